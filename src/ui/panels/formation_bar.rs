//! The shapes that the selection can take, and whom each would leave out.

use egui::{Align2, Color32, FontId, Sense, Ui, vec2};

use super::widgets::{self, traced};
use crate::grid::{Facing, Tile};
use crate::lab::describe_modifiers;
use crate::rules::command::Command;
use crate::rules::content::{FormationType, Id};
use crate::rules::formation::{Design, Seating, membership};
use crate::rules::state::UnitId;
use crate::rules::{Battle, limits};
use crate::ui::app::App;
use crate::ui::theme::{BAD, GOLD};

struct Choice {
    kind: Id,
    slots: Vec<Tile>,
    refusal: Option<String>,
    left_out: Option<String>,
}

#[derive(Default)]
pub struct FormationBar {
    made_for: Option<(u64, u64, Vec<UnitId>)>,
    choices: Vec<Choice>,
}

fn left_out(battle: &Battle, seating: &Seating) -> Option<String> {
    let (_, why) = seating.left_out.first()?;
    Some(format!("Leaves out {}: {why}", widgets::by_type(battle, seating.left_out.iter().map(|left| left.0))))
}

fn choices(app: &mut App, units: &[UnitId]) -> Vec<Choice> {
    let battle = app.session.view();
    let choice = |formation: &FormationType| {
        let kind = formation.about.id;
        let checked = match app.controls.sole_formation(battle) {
            _ if units.is_empty() => Err("select some of your units".to_owned()),
            _ if units.len() > limits::SLOTS => Err("a formation has at most 4,096 slots".to_owned()),
            Some(own) => membership::check_become(battle, own, kind).map_err(|why| why.to_string()),
            None => membership::check_form(battle, kind, units, None, None).map_err(|why| why.to_string()),
        };
        let sample = app.panels.sketches.get(
            &app.session,
            Design::plain(kind),
            &widgets::sample_roster(battle.rules(), formation),
            Facing::N,
            None,
        );
        let seating = checked.as_ref().ok().or((*sample).as_ref().ok().map(|preview| &preview.seating));
        let tiles = seating
            .iter()
            .flat_map(|seating| seating.slots.iter())
            .map(|slot| Tile::new(slot.right, slot.back))
            .collect();
        Choice {
            kind,
            slots: tiles,
            left_out: checked.as_ref().ok().and_then(|seating| left_out(battle, seating)),
            refusal: checked.err(),
        }
    };
    battle.rules().formations.iter().take(100).map(choice).collect()
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let units = app.controls.own_units(&app.session);

    let key = Some((app.session.rules_revision, app.moment(), units.clone()));
    if app.panels.formation_bar.made_for != key {
        app.panels.formation_bar = FormationBar { choices: choices(app, &units), made_for: key };
    }
    let battle = app.session.view();
    let current = app.controls.sole_formation(battle).map(|formation| battle[formation].kind);
    let mut chosen = None;
    ui.spacing_mut().item_spacing.x = 3.0;
    for Choice { kind, slots: tiles, refusal, left_out } in &app.panels.formation_bar.choices {
        let definition = &battle.rules().formations[*kind];
        let name = ui.painter().layout_no_wrap(
            definition.about.name.clone(),
            FontId::proportional(10.5),
            Color32::PLACEHOLDER,
        );
        let (rect, response) = ui.allocate_exact_size(vec2((name.size().x + 6.0).max(42.0), 50.0), Sense::click());
        let ink =
            if current == Some(*kind) { GOLD } else { Color32::from_gray(if refusal.is_none() { 235 } else { 105 }) };
        ui.painter().rect_filled(
            rect,
            6.0,
            Color32::from_gray(if refusal.is_some() { 40 } else { 56 + 20 * u8::from(response.hovered()) }),
        );
        if left_out.is_some() {
            ui.painter().circle_filled(rect.right_top() + vec2(-6.0, 6.0), 3.0, BAD);
        }
        widgets::slot_dots(ui, rect.with_max_y(rect.bottom() - 15.0).shrink(3.0), tiles, ink);
        ui.painter().galley(
            Align2::CENTER_BOTTOM.anchor_size(rect.center_bottom() - vec2(0.0, 2.0), name.size()).min,
            name,
            ink,
        );
        let response = traced(kind, response).on_hover_ui(|ui| {
            ui.strong(&definition.about.name);
            ui.label(&definition.about.description);
            ui.label(format!(
                "Bonus: {}\nPenalty: {}",
                describe_modifiers(&definition.bonus),
                describe_modifiers(&definition.penalty)
            ));
            left_out.iter().for_each(|whom| drop(ui.colored_label(BAD, whom)));
            refusal.iter().for_each(|why| drop(ui.colored_label(BAD, format!("Not now: {why}"))));
        });
        chosen = chosen.or(response.clicked().then(|| (*kind, left_out.clone())));
    }
    if let Some((kind, left_out)) = chosen {
        left_out.into_iter().for_each(|whom| app.tell(whom, true));
        let actions =
            app.controls.orders(&app.session, |_| Command::Pass).map(|_| vec![app.controls.form(&app.session, kind)]);
        app.perform(actions);
    }
}
