//! In the set-up, the name, the stance and the men of the selected formation.

use crate::rules::edit::FormationSetup;
use crate::rules::state::FormationId;
use crate::rules::{Battle, format_number, limits};
use crate::ui::input::copying::setup_like;
use crate::ui::intent::{GameIntent, Intents};
use crate::ui::panels::layout::MARGIN;
use crate::ui::panels::orders;
use crate::ui::panels::widgets::{self, traced};
use crate::ui::theme::FAINT;
use crate::ui::view::View;
use egui::{Align2, DragValue, Response, TextEdit, Ui, vec2};

const LONGEST_NAME: usize = 60;

/// What is being typed or dragged. It takes effect, as one step for undo, when the user lets go.
struct Draft {
    formation: FormationId,
    name: String,
    setup: FormationSetup,
}

#[derive(Default)]
pub struct FormationForm {
    draft: Option<Draft>,
}

impl Draft {
    fn of(battle: &Battle, formation: FormationId) -> Self {
        let body = &battle[formation];
        let name = body.name.as_deref().unwrap_or_default().to_owned();
        Self { formation, name, setup: setup_like(battle, formation, body.anchor, body.facing) }
    }

    fn finished(&self) -> FormationSetup {
        let name = self.name.trim();
        let mut setup = self.setup.clone();
        setup.name = if name.is_empty() { None } else { Some(name.to_owned()) };
        setup.units.retain(|&(_, count)| count > 0);
        setup
    }
}

impl FormationForm {
    pub fn show(&mut self, context: &egui::Context, view: View, intents: &mut Intents) {
        let battle = view.battle();
        let selected = view.field.controls.sole_formation(battle);
        let mut is_being_changed = false;
        if let Some(formation) = selected {
            // A click on other troops ends the typing, and what was typed still counts.
            if self.draft.as_ref().is_some_and(|draft| draft.formation != formation) {
                self.finish(battle, intents);
            }
            let draft = self.draft.get_or_insert_with(|| Draft::of(battle, formation));
            let corner = view.field.camera.focus.right_bottom() - vec2(MARGIN, 0.0);
            is_being_changed = widgets::card(context, "formation form", Align2::RIGHT_BOTTOM, corner, |ui| {
                ui.horizontal(|ui| show_fields(ui, view, draft, intents)).inner
            });
        }
        if !is_being_changed {
            self.finish(battle, intents);
        }
    }

    fn finish(&mut self, battle: &Battle, intents: &mut Intents) {
        let Some(draft) = self.draft.take() else { return };
        let formation = draft.formation;
        let is_there = battle.state().knows(formation.into()) && battle[formation].alive();
        if is_there && draft.finished() != Draft::of(battle, formation).finished() {
            intents.push(GameIntent::Replace(formation, Box::new(draft.finished())));
        }
    }
}

/// Says whether the user is in the middle of changing any.
fn show_fields(ui: &mut Ui, view: View, draft: &mut Draft, intents: &mut Intents) -> bool {
    let is_in_use = |response: Response| response.has_focus() || response.dragged();
    let label = view.battle().label(draft.formation.into());
    ui.colored_label(FAINT, "Name");
    let name = TextEdit::singleline(&mut draft.name).hint_text(label).char_limit(LONGEST_NAME).desired_width(130.0);
    let mut is_being_changed = is_in_use(traced("formation name", ui.add(name)));

    let mut cost = 0.0;
    for (kind, count) in &mut draft.setup.units {
        let unit = &view.rules().units[*kind];
        let men = DragValue::new(count).range(0..=limits::SLOTS).speed(0.2).suffix(format!(" × {}", unit.about.name));
        let response = traced(&format!("men {kind}"), ui.add(men)).on_hover_text("Drag, or click and type a number.");
        is_being_changed |= is_in_use(response);
        cost += unit.cost * f64::from(*count);
    }
    orders::stance_list(ui, view, &[draft.formation.into()], intents);
    ui.colored_label(FAINT, format!("Cost {}", format_number(cost)));
    is_being_changed
}
