//! Files, undo, time, and who plays each side.

use super::Intent;
use crate::files::Player;
use crate::ui::app::App;
use crate::ui::pace::SPEEDS;
use crate::ui::theme::side_ink;
use egui::{Button, RichText, Ui};

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.horizontal_wrapped(|ui| {
        ui.menu_button("File", |ui| file_menu(app, ui));
        if ui.add_enabled(app.session.game.can_undo(), Button::new("Undo")).on_hover_text("Ctrl+Z").clicked() {
            app.undo();
        }
        if ui.add_enabled(app.session.game.can_redo(), Button::new("Redo")).on_hover_text("Ctrl+Y").clicked() {
            app.redo();
        }
        ui.separator();
        let paused = app.pace.paused || app.session.game.is_in_the_past();
        if ui
            .add(Button::new(if paused { "Resume" } else { "Pause" }).selected(paused).min_size([56.0, 0.0].into()))
            .on_hover_text("P")
            .clicked()
        {
            app.toggle_pause();
        }
        if ui.button("Step").on_hover_text("One actor, then pause (N)").clicked() {
            app.step(true);
        }
        for (speed, (label, _)) in SPEEDS.into_iter().enumerate() {
            ui.selectable_value(&mut app.pace.speed, speed, label);
        }
        ui.separator();
        for side in app.session.battle().sides().take(8) {
            let (battle, is_human) = (app.session.battle(), app.session.is_human(side));
            let label = format!(
                "{} {}: {}",
                battle[side].name,
                battle.occupancy().living(side),
                if is_human { "you" } else { "AI" }
            );
            let button = ui
                .button(RichText::new(label).color(side_ink(side)))
                .on_hover_text("Switch between you and its stances");
            if super::widgets::traced(&format!("side {}", side.0), button).clicked() {
                app.session.game.mark_for_undo();
                app.session.set_player(side, if is_human { Player::Ai } else { Player::Human });
            }
        }
        ui.checkbox(&mut app.controls.fog, "Fog").on_hover_text("Show only what your sides see (F)");
        ui.separator();
        ui.toggle_value(&mut app.panels.workshop.open, "Workshop")
            .on_hover_text("Try any formation with any roster (K)");
        if ui.button("What if").on_hover_text("Play this battle again under the rules as they are now (F5)").clicked() {
            app.panels.what_if.start(&app.session);
        }
        ui.toggle_value(&mut app.panels.help_open, "Help (F1)");
    });
}

fn file_menu(app: &mut App, ui: &mut Ui) {
    type Choice = fn(&mut App);
    let items: [(&str, &str, Choice); 7] = [
        ("Open…", "Ctrl+O", |app| app.panels.choose_file_to_open()),
        ("Save battle…", "Ctrl+S", |app| app.panels.choose_file_to_save(&app.session, true, None)),
        ("Save as scenario…", "Ctrl+Shift+S", |app| app.panels.choose_file_to_save(&app.session, false, None)),
        ("Restart", "", |app| app.restart(None)),
        ("Restart with the next seed", "", |app| {
            app.restart(Some(app.session.battle().state().settings.seed.wrapping_add(1)))
        }),
        ("New empty field", "", |app| app.intend(Intent::empty_field())),
        ("Quit", "Ctrl+Q", |app| app.intend(Intent::Quit)),
    ];
    for (label, shortcut, action) in items {
        if ui.add(Button::new(label).shortcut_text(shortcut)).clicked() {
            ui.close_menu();
            action(app);
        }
    }
}
