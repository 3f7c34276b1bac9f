//! The window of settings.

use crate::platform::IS_PAGE;
use crate::ui::documents::preferences::INTERFACE_SIZES;
use crate::ui::input::keys::for_this_keyboard;
use crate::ui::intent::{Intents, WindowIntent};
use crate::ui::panels::widgets::{self, traced};
use crate::ui::playback::speed::Speed;
use crate::ui::view::View;
use egui::{Grid, Key, Order, Slider, Ui};

const SIZE_STEP: f32 = 0.1;

pub fn show(context: &egui::Context, view: View, is_open: &mut bool, intents: &mut Intents) {
    if context.input(|input| input.key_pressed(Key::Escape)) {
        *is_open = false;
    }
    let mut chosen = view.preferences;
    let window =
        widgets::floating_window("Settings", context.content_rect().center(), is_open).order(Order::Foreground);
    window.show(context, |ui| {
        Grid::new("settings").spacing([16.0, 8.0]).show(ui, |ui| {
            row(ui, "Volume", |ui| {
                let slider = Slider::new(&mut chosen.volume, 0.0..=1.0).show_value(false);
                traced("Volume", ui.add_enabled(!chosen.is_muted, slider));
                traced("Mute", ui.checkbox(&mut chosen.is_muted, for_this_keyboard("Mute (Ctrl+M)")));
            });
            // A slider would move away from under the pointer as it changed its own size.
            row(ui, "Interface size", |ui| {
                if widgets::button(ui, "Smaller").clicked() {
                    chosen.interface_size = (chosen.interface_size - SIZE_STEP).max(*INTERFACE_SIZES.start());
                }
                if widgets::button(ui, "Larger").on_hover_text("It grows only as far as the window has room.").clicked()
                {
                    chosen.interface_size += SIZE_STEP;
                }
                ui.label(format!("{:.0}%", 100.0 * chosen.interface_size));
            });
            // A browser has its own full screen.
            if !IS_PAGE {
                row(ui, "Window", |ui| {
                    traced("Full screen", ui.checkbox(&mut chosen.is_full_screen, "Full screen (F11)"));
                });
            }
            row(ui, "Speed", |ui| {
                for speed in Speed::ALL {
                    ui.selectable_value(&mut chosen.speed, speed, speed.label());
                }
            });
        });
    });
    if chosen != view.preferences {
        intents.push(WindowIntent::SetPreferences(chosen));
    }
}

fn row(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.label(title);
    ui.horizontal(contents);
    ui.end_row();
}
