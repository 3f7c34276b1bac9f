//! The Mods tab: how the last reload went, and switches for rules, overlays, mods and settings.

use crate::history::Action;
use crate::rules::Battle;
use crate::rules::content::{Ruleset, Setting};
use crate::script::left_out;
use crate::ui::documents::mods::{ModStatus, Mods};
use crate::ui::intent::{FieldIntent, Intents, RulesIntent};
use crate::ui::panels::widgets::{checkbox, heading, traced};
use crate::ui::panels::{faults, tunables};
use crate::ui::theme::{BAD, GOLD};
use crate::ui::view::View;
use egui::{RichText, Ui};

const MOST_CHANGES: usize = 100;

pub fn show(ui: &mut Ui, view: View, intents: &mut Intents) {
    show_status(ui, &view.workspace.mods.status, intents);
    show_rules(ui, view.rules(), intents);
    show_overlays(ui, view, intents);
    show_mods(ui, &view.workspace.mods, intents);
    show_settings(ui, view.battle(), intents);
}

fn show_description(ui: &mut Ui, id: &str, description: &str) {
    ui.indent(id, |ui| ui.label(RichText::new(description).size(11.0).weak()));
}

fn show_status(ui: &mut Ui, status: &ModStatus, intents: &mut Intents) {
    if status.failure.is_some() || !status.errors.is_empty() {
        heading(ui, "Errors");
    }
    for error in status.failure.iter().chain(&status.errors) {
        faults::show(ui, &error.text, BAD, intents);
    }
    if !status.warnings.is_empty() {
        heading(ui, "Warnings");
    }
    for warning in &status.warnings {
        faults::show(ui, &warning.text, GOLD, intents);
    }
    if !status.changes.is_empty() {
        heading(ui, "The last reload changed");
    }
    for change in status.changes.iter().take(MOST_CHANGES) {
        ui.label(change);
    }
}

fn show_rules(ui: &mut Ui, rules: &Ruleset, intents: &mut Intents) {
    if rules.named_rules.iter().next().is_some() {
        heading(ui, "Rules");
    }
    for rule in rules.named_rules.iter() {
        if let Some(is_on) = checkbox(ui, rule.is_on, &rule.about.name, &rule.about.description) {
            intents.push(RulesIntent::SwitchRule(rule.about.id, is_on));
        }
    }
}

fn show_overlays(ui: &mut Ui, view: View, intents: &mut Intents) {
    let overlays = &view.rules().overlays;
    if overlays.iter().next().is_some() {
        heading(ui, "Overlays");
    }
    for overlay in overlays.iter() {
        let is_shown = view.field.renderer.drawings.is_shown(overlay);
        if let Some(is_shown) = checkbox(ui, is_shown, &overlay.about.name, &overlay.about.description) {
            intents.push(FieldIntent::ShowOverlay(overlay.about.id, is_shown));
        }
    }
}

fn show_mods(ui: &mut Ui, mods: &Mods, intents: &mut Intents) {
    heading(ui, "Mods");
    let left_out = left_out(&mods.library, &mods.options.enabled, &mods.options.disabled);
    for (id, source) in &mods.library.mods {
        let mut hint = match &source.folder {
            Some(folder) => folder.display().to_string(),
            None if source.is_built_in => "built in".to_owned(),
            None => "from the shared file".to_owned(),
        };
        if let Some(why) = left_out.get(id) {
            hint += &format!("\nLeft out: {why}");
        }
        let is_on = mods.is_loaded(id) || mods.options.enabled.contains(id);
        if let Some(is_on) = checkbox(ui, is_on, &format!("{id} {}", source.manifest.version), &hint) {
            intents.push(RulesIntent::SwitchMod(id.clone(), is_on));
        }
        show_description(ui, id, &source.manifest.description);
    }
}

fn show_settings(ui: &mut Ui, battle: &Battle, intents: &mut Intents) {
    let settings = &battle.rules().settings;
    if settings.iter().next().is_some() {
        heading(ui, "Settings");
    }
    let mut groups = Vec::new();
    for setting in settings.iter() {
        match &setting.group {
            Some(group) if groups.contains(&group) => {}
            Some(group) => groups.push(group),
            None => show_setting(ui, battle, setting, intents),
        }
    }
    for group in groups {
        let section = ui.collapsing(group, |ui| {
            for setting in settings.iter().filter(|setting| setting.group.as_ref() == Some(group)) {
                show_setting(ui, battle, setting, intents);
            }
        });
        traced(group, section.header_response);
    }
}

fn show_setting(ui: &mut Ui, battle: &Battle, setting: &Setting, intents: &mut Intents) {
    let Setting { about, tunable, .. } = setting;
    ui.horizontal(|ui| {
        ui.label(&about.name).on_hover_text(format!("{}, by default {}", about.id, tunable.default));
        let now = tunable.read(battle.state().chosen.get(&about.id));
        if let Some(value) = tunables::control(ui, &about.id, tunable, now) {
            intents.push(Action::Choose(about.id, value));
        }
    });
    show_description(ui, &about.id, &about.description);
}
