//! What has happened, deed by deed.

use crate::history::{LogEntry, Witness};
use crate::rules::state::{Actor, Life, Topic, UnitId};
use crate::ui::app::App;
use crate::ui::theme::{GOLD, side_ink};
use egui::{RichText, Ui};

/// The log shows no more than this many of the latest deeds.
const LONGEST_LOG: usize = 5000;

fn doer(deed: &LogEntry) -> Option<UnitId> {
    match *deed {
        LogEntry::Moved(unit, _)
        | LogEntry::Pushed(unit, _)
        | LogEntry::Hit(unit, ..)
        | LogEntry::Missed(unit, _)
        | LogEntry::Used(unit, _)
        | LogEntry::Died(unit) => Some(unit),
        _ => None,
    }
}

/// The latest deed of this turn or the last whose stance gave a reason, with that reason.
pub fn last_reason(app: &App) -> Option<String> {
    let battle = app.session.view();
    let explained = |deed: &LogEntry| {
        let unit = doer(deed).filter(|&unit| {
            !matches!(deed, LogEntry::Died(_)) && battle.state().knows(unit.into()) && battle[unit].life != Life::Unseen
        })?;
        let (actor, why) = [unit.into(), battle.state().mover(unit)]
            .into_iter()
            .find_map(|actor| Some((actor, battle.state().reasons.get(&Topic::LogEntry(actor))?)))?;
        Some(format!("{}. {} is {why}", deed.describe(battle), battle.label(actor)))
    };
    let is_recent = |deed: &&LogEntry| !matches!(**deed, LogEntry::Turn(turn) if turn < battle.turn());
    let witness = Witness::of(&app.session.game);
    let latest = app.session.game.record().deeds.iter().rev().take(200).take_while(is_recent);
    latest.filter(|deed| witness.knows_of(deed)).find_map(explained)
}

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.checkbox(&mut app.panels.log_shows_moves, "Show moves");
    let witness = Witness::of(&app.session.game);
    let battle = app.session.view();
    let with_moves = app.panels.log_shows_moves;
    let latest =
        app.session.game.record().deeds.iter().rev().filter(|deed| witness.knows_of(deed)).take(20 * LONGEST_LOG);
    let deeds: Vec<&LogEntry> = latest.filter(|deed| with_moves || !deed.is_movement()).take(LONGEST_LOG).collect();
    let area = egui::ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
    area.show_rows(ui, ui.text_style_height(&egui::TextStyle::Body), deeds.len(), |ui, rows| {
        for deed in rows.map(|row| deeds[deeds.len() - 1 - row]) {
            let ink = doer(deed)
                .filter(|&unit| battle.state().knows(Actor::Unit(unit)))
                .map_or(GOLD, |unit| side_ink(battle[unit].side));
            ui.add(egui::Label::new(RichText::new(deed.describe(battle)).color(ink)).truncate());
        }
    });
}
