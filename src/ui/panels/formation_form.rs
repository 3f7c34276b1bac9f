//! In the set-up, the name, the men, the shape and the stance of the selected formation.

use crate::lab::challenge::Terms;
use crate::rules::content::FormationType;
use crate::rules::edit::FormationSetup;
use crate::rules::state::FormationId;
use crate::rules::{Battle, format_number, limits};
use crate::ui::input::copying::setup_like;
use crate::ui::intent::{GameIntent, Intents};
use crate::ui::panels::layout::MARGIN;
use crate::ui::panels::widgets::{self, traced};
use crate::ui::panels::{orders, tunables};
use crate::ui::theme::FAINT;
use crate::ui::view::View;
use egui::{Align2, ComboBox, DragValue, Response, TextEdit, Ui, vec2};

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

    /// In a challenge, men of any type that is for sale can be added.
    fn offer(&mut self, terms: &Terms) {
        for &(for_sale, _) in &terms.units {
            if !self.setup.units.iter().any(|&(kind, _)| kind == for_sale) {
                self.setup.units.push((for_sale, 0));
            }
        }
        self.setup.units.sort();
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
            if let Some(terms) = view.terms() {
                draft.offer(&terms);
            }
            let corner = context.content_rect().right_bottom() - vec2(MARGIN, MARGIN);
            is_being_changed = widgets::card(context, "formation form", Align2::RIGHT_BOTTOM, corner, |ui| {
                let is_being_changed = ui.horizontal(|ui| show_name_and_men(ui, view, draft)).inner;
                ui.horizontal(|ui| show_shape_and_stance(ui, view, draft, intents));
                is_being_changed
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
fn show_name_and_men(ui: &mut Ui, view: View, draft: &mut Draft) -> bool {
    let is_in_use = |response: Response| response.has_focus() || response.dragged();
    let label = view.battle().label(draft.formation.into());
    let name = TextEdit::singleline(&mut draft.name).hint_text(label).char_limit(LONGEST_NAME).desired_width(96.0);
    let mut is_being_changed = is_in_use(traced("formation name", ui.add(name)).on_hover_text("Type a name for it."));

    let mut cost = 0.0;
    for (kind, count) in &mut draft.setup.units {
        let unit = &view.rules().units[*kind];
        let men = DragValue::new(count).range(0..=limits::SLOTS).speed(0.2).suffix(format!(" × {}", unit.about.name));
        let response = traced(&format!("men {kind}"), ui.add(men)).on_hover_text("Drag, or click and type a number.");
        is_being_changed |= is_in_use(response);
        cost += unit.cost * f64::from(*count);
    }
    ui.colored_label(FAINT, format!("Cost {}", format_number(cost)));
    is_being_changed
}

fn show_shape_and_stance(ui: &mut Ui, view: View, draft: &mut Draft, intents: &mut Intents) {
    choose_shape(ui, view, &mut draft.setup);
    orders::stance_list(ui, view, &[draft.formation.into()], intents);
    let kind = &view.rules().formations[draft.setup.kind];
    draft.setup.params.extend(tunables::params(ui, kind, &draft.setup.params.clone()));
}

fn choose_shape(ui: &mut Ui, view: View, setup: &mut FormationSetup) {
    let rules = view.rules();
    let terms = view.terms();
    let is_offered =
        |shape: &&FormationType| terms.as_ref().is_none_or(|terms| terms.allows_shape(shape.about.id, rules));
    let before = setup.kind;
    let list = ComboBox::from_id_salt("its shape").height(420.0).selected_text(rules.formations.name(before)).show_ui(
        ui,
        |ui| {
            for FormationType { about, .. } in rules.formations.iter().filter(is_offered) {
                let choice = ui.selectable_value(&mut setup.kind, about.id, &about.name);
                traced(&format!("its shape {}", about.id), choice).on_hover_text(&about.description);
            }
        },
    );
    traced("its shape", list.response);
    if setup.kind != before {
        setup.params.clear();
    }
}
