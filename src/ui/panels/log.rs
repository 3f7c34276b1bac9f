//! The Log tab: what has happened, as far as the player knows.

use crate::history::{LogEntry, Witness};
use crate::rules::Battle;
use crate::rules::state::{Life, Topic, UnitId};
use crate::ui::theme::{GOLD, side_ink};
use crate::ui::view::View;
use egui::{Label, RichText, ScrollArea, TextStyle, Ui};

/// The log shows no more than this many of the latest entries.
const LONGEST_LOG: usize = 5000;
/// It looks no further back than this for them, which matters when moves are left out.
const MOST_SEARCHED: usize = 20 * LONGEST_LOG;
const MOST_SEARCHED_FOR_A_REASON: usize = 200;

/// The unit that an entry is about, if the battle as it is known has it.
fn subject(battle: &Battle, entry: &LogEntry) -> Option<UnitId> {
    match *entry {
        LogEntry::Moved(unit, _)
        | LogEntry::Pushed(unit, _)
        | LogEntry::Hit(unit, ..)
        | LogEntry::Missed(unit, _)
        | LogEntry::Hurt(unit, ..)
        | LogEntry::Used(unit, _)
        | LogEntry::Died(unit)
            if battle.state().knows(unit.into()) =>
        {
            Some(unit)
        }
        _ => None,
    }
}

/// The entry in words, with the reason that its unit's stance gave, if it gave one.
fn with_reason(battle: &Battle, entry: &LogEntry) -> Option<String> {
    let unit = subject(battle, entry)?;
    if matches!(entry, LogEntry::Died(_)) || battle[unit].life == Life::Unseen {
        return None;
    }
    for actor in [unit.into(), battle.state().mover(unit)] {
        if let Some(why) = battle.state().reasons.get(&Topic::LastAction(actor)) {
            return Some(format!("{}. {} is {why}", entry.describe(battle), battle.label(actor)));
        }
    }
    None
}

/// The latest entry of this turn or the last for which a stance gave a reason, with that reason.
pub fn latest_reason(view: View) -> Option<String> {
    let battle = view.battle();
    let witness = Witness::of(view.game());
    for entry in view.game().record().log.iter().rev().take(MOST_SEARCHED_FOR_A_REASON) {
        if matches!(*entry, LogEntry::Turn(turn) if turn < battle.turn()) {
            break;
        }
        if witness.knows_of(entry)
            && let Some(text) = with_reason(battle, entry)
        {
            return Some(text);
        }
    }
    None
}

#[derive(Default)]
pub struct Log {
    shows_moves: bool,
}

impl Log {
    pub fn show(&mut self, ui: &mut Ui, view: View) {
        ui.checkbox(&mut self.shows_moves, "Show moves");
        let battle = view.battle();
        let witness = Witness::of(view.game());
        let known = view.game().record().log.iter().rev().filter(|entry| witness.knows_of(entry)).take(MOST_SEARCHED);
        let mut entries: Vec<&LogEntry> =
            known.filter(|entry| self.shows_moves || !entry.is_movement()).take(LONGEST_LOG).collect();
        entries.reverse();

        let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
        area.show_rows(ui, ui.text_style_height(&TextStyle::Body), entries.len(), |ui, rows_in_view| {
            for entry in &entries[rows_in_view] {
                let colour = subject(battle, entry).map_or(GOLD, |unit| side_ink(battle[unit].side));
                ui.add(Label::new(RichText::new(entry.describe(battle)).color(colour)).truncate());
            }
        });
    }
}
