//! The list of controls that F1 opens.

use crate::ui::input::keys::{HELP, for_this_keyboard};
use crate::ui::panels::widgets;
use crate::ui::theme::GOLD;
use egui::{Align2, Grid, RichText, Vec2};

const LEGEND: &str = "Amber chevrons mark the tiles in front of an enemy and at his sides. A man who enters one must stop. \
                      A dashed line shows how far a spear reaches.";

pub fn show(context: &egui::Context, is_open: &mut bool) {
    let window = widgets::floating_window("Controls", context.content_rect().center(), is_open);
    window.default_width(520.0).anchor(Align2::CENTER_CENTER, Vec2::ZERO).show(context, |ui| {
        Grid::new("controls").min_row_height(14.0).spacing([24.0, 1.0]).show(ui, |ui| {
            for (title, rows) in HELP {
                ui.label(RichText::new(title).strong().color(GOLD));
                ui.end_row();
                for (keys, meaning) in rows {
                    ui.strong(for_this_keyboard(keys));
                    ui.label(*meaning);
                    ui.end_row();
                }
            }
        });
        ui.separator();
        ui.label(LEGEND);
    });
}
