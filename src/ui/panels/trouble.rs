//! Why the mods have stopped the battle: a mistake, a failure, a pause, a missing mod, or a reload that is held back.

use crate::ui::documents::mods::HeldBack;
use crate::ui::documents::pauses::PausedAt;
use crate::ui::intent::{Intents, RulesIntent, Tab, TimeIntent, WindowIntent};
use crate::ui::panels::widgets::{self, button, heading};
use crate::ui::panels::{callers, faults};
use crate::ui::theme::{BAD, GOLD};
use crate::ui::view::View;
use egui::{Align2, Area, Frame, Id, Stroke, Ui, vec2};

const MOST_LOSSES: usize = 6;
const PAUSE_WIDTH: f32 = 330.0;

pub fn show(context: &egui::Context, view: View, intents: &mut Intents) {
    let status = &view.workspace.mods.status;
    let missing_mods = &view.workspace.missing_mods;
    let pause = view.games().pauses.current();
    let is_sound =
        status.errors.is_empty() && status.failure.is_none() && status.held_back.is_none() && missing_mods.is_none();
    if is_sound && pause.is_none() {
        return;
    }

    let free = view.field.camera.focus;
    if let Some(pause) = pause {
        widgets::card(context, "pause", Align2::LEFT_BOTTOM, free.left_bottom() + vec2(8.0, -48.0), |ui| {
            show_pause(ui, pause, intents)
        });
        return;
    }
    let area = Area::new(Id::unique("trouble")).pivot(Align2::CENTER_TOP).fixed_pos(free.center_top() + vec2(0.0, 8.0));
    area.show(context, |ui| {
        Frame::popup(ui.style()).stroke(Stroke::new(1.5, BAD)).show(ui, |ui| {
            ui.set_width((free.width() - 60.0).clamp(100.0, 680.0));
            if let Some(why) = missing_mods {
                ui.colored_label(BAD, format!("This is the last position, which cannot be played on: {why}"));
            }
            show_first_fault(ui, view, intents);
            if let Some(held_back) = &status.held_back {
                show_held_back(ui, held_back, intents);
            }
        });
    });
}

fn console_button(ui: &mut Ui, intents: &mut Intents) {
    if button(ui, "Open the console").on_hover_text("Its lines can use these locals by name").clicked() {
        intents.push(WindowIntent::OpenTab(Tab::Console));
    }
}

/// It is narrow, so that the field stays in view.
fn show_pause(ui: &mut Ui, pause: &PausedAt, intents: &mut Intents) {
    ui.set_width(PAUSE_WIDTH);
    heading(ui, "Paused in Lua");
    if !pause.note.is_empty() {
        ui.colored_label(GOLD, &pause.note);
    }
    callers::show(ui, &pause.battle, &pause.callers, intents);
    ui.horizontal(|ui| {
        if button(ui, "Go on").on_hover_text("Enter").clicked() {
            intents.push(TimeIntent::LeavePause);
        }
        if button(ui, "Ignore this line").clicked() {
            intents.push(TimeIntent::IgnorePausedLine);
        }
        console_button(ui, intents);
    });
}

fn show_first_fault(ui: &mut Ui, view: View, intents: &mut Intents) {
    let status = &view.workspace.mods.status;
    if let Some((first, others)) = status.errors.split_first() {
        ui.strong("The mods have a mistake, so the old rules stay");
        faults::show(ui, &first.text, BAD, intents);
        if !others.is_empty() {
            ui.weak(format!("and {} more, in the Mods tab", others.len()));
        }
    } else if let Some(failure) = &status.failure {
        ui.strong("A mod failed. The battle is as it was, and waits until the mod is mended");
        faults::show(ui, &failure.text, BAD, intents);
        callers::show(ui, view.games().battle(), &failure.fault.callers, intents);
        ui.horizontal(|ui| {
            if button(ui, "Try again").clicked() {
                intents.push(TimeIntent::TryAgain);
            }
            console_button(ui, intents);
        });
    }
}

fn show_held_back(ui: &mut Ui, held_back: &HeldBack, intents: &mut Intents) {
    heading(ui, "The reload is held back");
    for loss in held_back.losses.iter().take(MOST_LOSSES) {
        ui.label(loss);
    }
    ui.horizontal(|ui| {
        if button(ui, "Apply anyway").clicked() {
            intents.push(RulesIntent::ForceHeldBackReload);
        }
        if button(ui, "Keep the old rules").clicked() {
            intents.push(RulesIntent::KeepOldRules);
        }
    });
}
