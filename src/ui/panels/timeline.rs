//! The battle's past: a slider over its turns, and the log.

use crate::history::Deed;
use crate::rules::state::{Actor, UnitId};
use crate::ui::app::App;
use crate::ui::theme::{GOLD, side_ink};
use egui::{RichText, Ui};

/// The log shows no more than this many of the latest deeds.
const LONGEST_LOG: usize = 5000;

pub fn show(app: &mut App, ui: &mut Ui) {
    let game = &app.session.game;
    // One stop for the start of each turn, and a last one for now.
    let now = game.last_turn() + 1;
    let shown = if game.is_in_the_past() { game.battle().turn() } else { now };
    let mut wanted = shown;
    ui.horizontal_centered(|ui| {
        ui.label("Timeline");
        ui.spacing_mut().slider_width = (ui.available_width() - 290.0).max(60.0);
        super::widgets::traced("timeline", ui.add(egui::Slider::new(&mut wanted, 1..=now).show_value(false)));
        match game.is_in_the_past() {
            true => ui.colored_label(GOLD, format!("Start of turn {shown} of {}: play on to branch", now - 1)),
            false => ui.label("Now"),
        };
    });
    if wanted != shown {
        if let Err(fault) = app.session.game.scrub(Some(wanted).filter(|&turn| turn < now)) {
            app.tell(fault.to_string(), true);
        }
        app.after_jump();
    }
}

fn doer(deed: &Deed) -> Option<UnitId> {
    match *deed {
        Deed::Moved(unit, _)
        | Deed::Pushed(unit, _)
        | Deed::Hit(unit, ..)
        | Deed::Missed(unit, _)
        | Deed::Used(unit, _)
        | Deed::Died(unit) => Some(unit),
        _ => None,
    }
}

pub fn log(app: &mut App, ui: &mut Ui) {
    let foggy = app.watchers().is_some();
    ui.add_enabled(!foggy, egui::Checkbox::new(&mut app.panels.log_shows_moves, "Show moves"))
        .on_disabled_hover_text("Not under fog of war");
    let (battle, with_moves) = (app.session.battle(), app.panels.log_shows_moves && !foggy);
    let latest = app.session.game.record().deeds.iter().rev().take(20 * LONGEST_LOG);
    let deeds: Vec<&Deed> = latest.filter(|deed| with_moves || !deed.is_movement()).take(LONGEST_LOG).collect();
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
