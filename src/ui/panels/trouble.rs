//! What is wrong with the mods, over the field: a mistake, a failure, a missing mod, or a reload that is held back.

use crate::ui::documents::mods::{HeldBack, ModStatus};
use crate::ui::intent::{Intents, RulesIntent, TimeIntent};
use crate::ui::panels::faults;
use crate::ui::panels::widgets::{button, heading};
use crate::ui::theme::BAD;
use crate::ui::view::View;
use egui::{Align2, Area, Frame, Id, Stroke, Ui, vec2};

const MOST_LOSSES: usize = 6;

pub fn show(context: &egui::Context, view: View, intents: &mut Intents) {
    let status = &view.workspace.mods.status;
    let missing_mods = &view.workspace.missing_mods;
    if status.errors.is_empty() && status.failure.is_none() && status.held_back.is_none() && missing_mods.is_none() {
        return;
    }

    let free = view.field.camera.focus;
    let area = Area::new(Id::unique("trouble")).pivot(Align2::CENTER_TOP).fixed_pos(free.center_top() + vec2(0.0, 8.0));
    area.show(context, |ui| {
        Frame::popup(ui.style()).stroke(Stroke::new(1.5, BAD)).show(ui, |ui| {
            ui.set_width((free.width() - 60.0).clamp(100.0, 680.0));
            if let Some(why) = missing_mods {
                ui.colored_label(BAD, format!("This is the last position, which cannot be played on: {why}"));
            }
            show_first_fault(ui, status, intents);
            if let Some(held_back) = &status.held_back {
                show_held_back(ui, held_back, intents);
            }
        });
    });
}

fn show_first_fault(ui: &mut Ui, status: &ModStatus, intents: &mut Intents) {
    if let Some((first, others)) = status.errors.split_first() {
        ui.strong("The mods have a mistake, so the old rules stay");
        faults::show(ui, first, BAD, intents);
        if !others.is_empty() {
            ui.weak(format!("and {} more, in the Mods panel", others.len()));
        }
    } else if let Some(failure) = &status.failure {
        ui.strong("A mod failed. The battle is as it was, and waits until the mod is mended");
        faults::show(ui, failure, BAD, intents);
        if button(ui, "Try again").clicked() {
            intents.push(TimeIntent::TryAgain);
        }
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
