//! The Lua functions that were running at a pause or a failure, with their locals.

use crate::rules::Battle;
use crate::rules::breakpoint::{Caller, Local};
use crate::ui::intent::Intents;
use crate::ui::panels::{faults, widgets};
use egui::collapsing_header::CollapsingState;
use egui::{Label, RichText, Ui};

const MOST_HEIGHT: f32 = 240.0;
/// A table with no more entries than this, and no table among them, is shown on one line.
const MOST_ON_ONE_LINE: usize = 5;

pub fn show(ui: &mut Ui, battle: &Battle, callers: &[Caller], intents: &mut Intents) {
    widgets::scrolled(ui, "callers", MOST_HEIGHT, |ui| {
        for (depth, caller) in callers.iter().enumerate() {
            let id = ui.make_persistent_id((depth, caller.line.to_string()));
            let header = CollapsingState::load_with_default_open(ui.ctx(), id, depth == 0).show_header(ui, |ui| {
                ui.label(if caller.function.is_empty() { "a function" } else { &caller.function });
                faults::link(ui, &caller.line.to_string(), intents);
            });
            header.body(|ui| {
                for (index, (name, value)) in caller.locals.iter().enumerate() {
                    ui.push_id(index, |ui| show_local(ui, battle, name, value));
                }
                if caller.locals.is_empty() {
                    ui.weak("It has no locals here.");
                }
            });
        }
    });
}

fn show_local(ui: &mut Ui, battle: &Battle, name: &str, value: &Local) {
    let line = RichText::new(format!("{name} = {}", describe(battle, value))).monospace();
    let Local::Table { entries, is_whole } = value else {
        ui.add(Label::new(line).selectable(true));
        return;
    };
    if fits_on_one_line(entries) {
        ui.add(Label::new(line).selectable(true));
        return;
    }
    ui.collapsing(line, |ui| {
        for (index, (key, value)) in entries.iter().enumerate() {
            ui.push_id(index, |ui| show_local(ui, battle, &describe_key(battle, key), value));
        }
        if !is_whole {
            ui.weak("The rest was not copied.");
        }
    });
}

fn fits_on_one_line(entries: &[(Local, Local)]) -> bool {
    entries.len() <= MOST_ON_ONE_LINE && entries.iter().all(|(_, value)| !matches!(value, Local::Table { .. }))
}

fn describe_key(battle: &Battle, key: &Local) -> String {
    match key {
        Local::Text(name) => name.clone(),
        _ => format!("[{}]", describe(battle, key)),
    }
}

fn describe(battle: &Battle, value: &Local) -> String {
    match value {
        Local::Nil => "nil".to_owned(),
        Local::Flag(flag) => flag.to_string(),
        Local::Number(number) => number.to_string(),
        Local::Text(text) => format!("{text:?}"),
        Local::Battle => "the battle".to_owned(),
        &Local::Actor(actor) if battle.state().knows(actor) => battle.label(actor),
        Local::Actor(_) => "someone who has yet to arrive".to_owned(),
        Local::Other(kind) => format!("a {kind}"),
        Local::Table { entries, is_whole: true } if fits_on_one_line(entries) => {
            let entry =
                |(key, value): &(Local, Local)| format!("{} = {}", describe_key(battle, key), describe(battle, value));
            format!("{{ {} }}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
        Local::Table { .. } => "{ … }".to_owned(),
    }
}
