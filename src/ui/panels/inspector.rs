//! The Inspect tab: why things are as they are.

use crate::ui::intent::{FieldIntent, Intents};
use crate::ui::panels::widgets::checkbox;
use crate::ui::panels::{inspect_stats, inspect_tile, inspect_unit};
use crate::ui::render::marks::Mark;
use crate::ui::view::View;
use egui::Ui;

pub fn show(ui: &mut Ui, view: View, intents: &mut Intents) {
    let battle = view.battle();
    let field = view.field;
    let tile = field.pointer.position.map(|position| field.camera.tile_at(position));
    let hovered = tile.and_then(|tile| battle.unit_at(tile));

    let is_untouched = view.game().record().steps.is_empty() && battle.turn() == 1;
    if is_untouched && hovered.is_none() && field.controls.aim.is_none() {
        show_welcome(ui, view);
    }
    if field.controls.sole_unit().is_some() {
        show_scores_switch(ui, view, intents);
    }
    if let Some(tile) = tile {
        inspect_tile::show(ui, battle, tile, &field.controls.selection);
    }
    match hovered.or(field.controls.selection.first().copied()) {
        Some(unit) => {
            inspect_unit::show(ui, battle, &field.art, unit);
            inspect_stats::show(ui, battle, unit, intents);
        }
        None => {
            ui.weak("Point at a unit or select one to see its numbers.");
        }
    }
}

fn show_scores_switch(ui: &mut Ui, view: View, intents: &mut Intents) {
    let is_on = view.field.controls.shows_scores;
    let hint = "What its stance's `best_move` makes of each tile, were it to move now";
    if let Some(is_on) = checkbox(ui, is_on, "Show move scores", hint) {
        intents.push(FieldIntent::ShowScores(is_on));
    }
    if is_on && !view.field.hints.guides.iter().any(|mark| matches!(mark, Mark::Score { .. })) {
        ui.weak("Its stance does not call `best_move` for it now.");
    }
}

fn show_welcome(ui: &mut Ui, view: View) {
    let scenario = view.games().scenario();
    if !scenario.name.is_empty() {
        ui.heading(&scenario.name);
    }
    if !scenario.description.is_empty() {
        ui.label(&scenario.description);
    }

    let mods_folder = view.workspace.mods.library.mods.values().find_map(|source| source.folder.as_ref()?.parent());
    let what_to_do = match mods_folder {
        Some(folder) => format!("Edit a Lua file under {}", folder.display()),
        None => "Run `acies copy base` in this folder, edit a file in mods/base".to_owned(),
    };
    ui.label(format!("{what_to_do} and save: the battle changes as you watch."));
    ui.separator();
}
