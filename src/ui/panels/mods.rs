//! What is loaded, and how the last reload went.

use super::tunables;
use super::widgets::{heading, source};
use crate::history::Action;
use crate::rules::Battle;
use crate::rules::content::{Id, Setting};
use crate::ui::app::App;
use crate::ui::theme::{BAD, GOLD};
use egui::Ui;

pub fn show(app: &mut App, ui: &mut Ui) {
    let session = &app.session;
    let status = &session.status;
    let mut switched = None;
    for (title, texts, ink) in [
        ("Errors", [status.failure.as_slice(), &status.errors].concat(), BAD),
        ("Warnings", status.warnings.clone(), GOLD),
    ] {
        if !texts.is_empty() {
            heading(ui, title);
            texts.iter().for_each(|text| source(ui, text, ink));
        }
    }
    if !status.changes.is_empty() {
        heading(ui, "The last reload changed");
        status.changes.iter().take(100).for_each(|change| drop(ui.label(change)));
    }
    let switched_rule = named_rules(session.battle(), ui);
    for (index, overlay) in session.battle().rules().overlays.iter().enumerate() {
        if index == 0 {
            heading(ui, "Overlays");
        }
        let mut is_shown = app.renderer.drawings.is_shown(overlay);
        if ui.checkbox(&mut is_shown, &overlay.about.name).on_hover_text(&overlay.about.description).changed() {
            app.renderer.drawings.switch(overlay.about.id, is_shown);
        }
    }
    let out = crate::script::left_out(&session.library, &session.options.enabled, &session.options.disabled);
    heading(ui, "Mods");
    for (id, found) in &session.library.mods {
        let mut loaded = session.mods.iter().any(|other| other.id == *id) || session.options.enabled.contains(id);
        let place = found.folder.as_ref().map_or("built in".to_owned(), |folder| folder.display().to_string());
        let switch = ui.checkbox(&mut loaded, format!("{id} {}", found.manifest.version));
        let hint = out.get(id).map_or(place.clone(), |why| format!("{place}\nLeft out: {why}"));
        if switch.on_hover_text(hint).changed() {
            switched = Some((id.clone(), loaded));
        }
        ui.indent(id, |ui| ui.label(egui::RichText::new(&found.manifest.description).size(11.0).weak()));
    }
    let chosen = settings(session.battle(), ui);
    app.perform(Ok(chosen));
    if let Some((id, on)) = switched_rule {
        app.session.switch_rule(id, on);
    }
    if let Some((id, on)) = switched {
        app.session.switch_mod(&id, on);
    }
}

/// Returns the one that was just switched on or off.
fn named_rules(battle: &Battle, ui: &mut Ui) -> Option<(Id, bool)> {
    let mut switched = None;
    for (index, rule) in battle.rules().named_rules.iter().enumerate() {
        if index == 0 {
            heading(ui, "Rules");
        }
        let mut is_on = rule.is_on;
        let switch = ui.checkbox(&mut is_on, &rule.about.name).on_hover_text(&rule.about.description);
        if switch.changed() {
            switched = Some((rule.about.id, is_on));
        }
    }
    switched
}

fn settings(battle: &Battle, ui: &mut Ui) -> Vec<Action> {
    let mut chosen = Vec::new();
    for (index, Setting { about, tunable }) in battle.rules().settings.iter().enumerate() {
        if index == 0 {
            heading(ui, "Settings");
        }
        ui.horizontal(|ui| {
            ui.label(&about.name).on_hover_text(format!("{}, by default {}", about.id, tunable.default));
            let now = tunable.read(battle.state().chosen.get(&about.id));
            chosen.extend(tunables::tunable(ui, &about.id, tunable, now).map(|value| Action::Choose(about.id, value)));
        });
        ui.indent(about.id, |ui| ui.label(egui::RichText::new(&about.description).size(11.0).weak()));
    }
    chosen
}
