//! The bar along the bottom: the shapes that the selection can take, the battle's course, and ending the turn.

use crate::ui::input::keys::Shortcut;
use crate::ui::intent::Intents;
use crate::ui::panels::formation_bar::FormationBar;
use crate::ui::panels::layout::MARGIN;
use crate::ui::panels::widgets::{self, card, traced};
use crate::ui::panels::{orders, timeline, turn_strip};
use crate::ui::shortcuts;
use crate::ui::theme::FAINT;
use crate::ui::view::View;
use egui::{Align2, Button, Label, RichText, Ui, Vec2, pos2, vec2};

const HEIGHT: f32 = 50.0;
/// The buttons at the right take this much of the bar.
const BUTTONS_WIDTH: f32 = 262.0;

#[derive(Default)]
pub struct CommandBar {
    formations: FormationBar,
}

impl CommandBar {
    pub fn show(&mut self, context: &egui::Context, view: View, intents: &mut Intents) {
        let has_own_troops = !view.is_editing && !view.field.controls.own_units(view.games()).is_empty();
        let free = view.field.camera.focus.with_min_x(context.content_rect().left());
        let width = (free.width() - 2.0 * MARGIN - 20.0).clamp(BUTTONS_WIDTH + 120.0, 1500.0);
        let left_part = vec2(0.72 * (width - BUTTONS_WIDTH), HEIGHT);
        let foot = pos2(free.center().x, context.content_rect().bottom() - MARGIN);

        card(context, "command bar", Align2::CENTER_BOTTOM, foot, |ui| {
            ui.horizontal(|ui| {
                ui.allocate_ui(left_part, |ui| self.show_left_part(ui, view, left_part, has_own_troops, intents));
                timeline::show(ui, view, vec2(width - BUTTONS_WIDTH - left_part.x, HEIGHT), intents);
                if let Some(shortcut) = time_buttons(ui, view)
                    && let Some(intent) = shortcuts::intent_of(shortcut, view)
                {
                    intents.push(intent);
                }
            });
        });
        if has_own_troops {
            let corner = foot - vec2(width / 2.0 + 10.0, HEIGHT + 19.0);
            card(context, "orders", Align2::LEFT_BOTTOM, corner, |ui| {
                ui.horizontal(|ui| orders::show(ui, view, intents));
            });
        }
    }

    fn show_left_part(&mut self, ui: &mut Ui, view: View, size: Vec2, has_own_troops: bool, intents: &mut Intents) {
        ui.set_min_size(size);
        let is_asked_in_a_duel = view.playback.awaited(view.games()).is_some() && view.playback.is_duel(view.games());
        if is_asked_in_a_duel && view.field.controls.selection.len() < 2 {
            turn_strip::show(ui, view, size.x, intents);
        } else if has_own_troops {
            self.formations.show(ui, view, size, intents);
        } else {
            ui.add(Label::new(RichText::new(hint(view)).color(FAINT)).wrap());
        }
    }
}

fn hint(view: View) -> &'static str {
    if view.is_editing {
        "The battle waits while you edit it."
    } else if view.games().has_a_player() {
        "Click your troops or their card to select them. Then right-click to move or attack, or right-drag to draw their new \
         front. F1 lists the controls."
    } else if view.games().attempt.is_some() {
        "Your army fights by its stances. Press E to change it."
    } else {
        "Both sides play by themselves. Click a side's name in the top bar to take it over."
    }
}

/// Each button does what its key does. Gives the shortcut of the one that was clicked.
fn time_buttons(ui: &mut Ui, view: View) -> Option<Shortcut> {
    let is_awaited = view.playback.awaited(view.games()).is_some();
    let mut clicked = None;
    let mut small_button = |ui: &mut Ui, label: &str, hint: &str, shortcut| {
        if traced(label, ui.add_sized([68.0, 23.0], Button::new(label))).on_hover_text(hint).clicked() {
            clicked = Some(shortcut);
        }
    };
    ui.vertical(|ui| {
        small_button(
            ui,
            if view.playback.is_paused(view.games()) { "Resume" } else { "Pause" },
            "Stop or start the battle (P)",
            Shortcut::Pause,
        );
        small_button(ui, view.playback.speed.label(), "Change the speed (S)", Shortcut::Speed);
    });
    ui.vertical(|ui| {
        if is_awaited {
            small_button(ui, "Wait", "This man does nothing (W)", Shortcut::Wait);
            small_button(ui, "Auto", "This man plays by himself (Space)", Shortcut::Auto);
        } else {
            small_button(ui, "Run on", "Play turns until something happens (R)", Shortcut::RunOn);
            small_button(ui, "Step", "Play a single move, and pause (N)", Shortcut::Step);
        }
    });

    let label = match view.battle().outcome() {
        Some(_) => "Again",
        None if is_awaited => "End phase",
        None => "End turn",
    };
    let is_enabled = !view.is_editing && !view.is_running();
    if widgets::main_button_if(ui, is_enabled, label, vec2(100.0, HEIGHT)).on_hover_text("Enter").clicked() {
        clicked = Some(Shortcut::GoOn);
    }
    clicked
}
