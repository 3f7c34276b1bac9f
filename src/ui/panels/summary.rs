//! The selection at a glance.

use crate::history::narration::describe_order;
use crate::lab::describe_modifiers;
use crate::rules::command::orders;
use crate::rules::state::{Actor, FormationId};
use crate::rules::{Battle, capitalised, stats};
use crate::ui::panels::layout::MARGIN;
use crate::ui::panels::troops::{self, GaugeText};
use crate::ui::panels::widgets::caption;
use crate::ui::theme::{self, BAD, FAINT, GOOD, side_ink};
use crate::ui::view::View;
use egui::{Align2, Color32, RichText, Ui, vec2};

pub fn show(context: &egui::Context, view: View) {
    let battle = view.battle();
    let selection = &view.field.controls.selection;
    let Some(&first) = selection.first() else { return };
    let sole_actor = match view.field.controls.sole_formation(battle) {
        Some(formation) => Some(Actor::Formation(formation)),
        None if selection.len() == 1 => Some(Actor::Unit(first)),
        None => None,
    };
    let title = sole_actor.map_or(format!("{} selected", selection.len()), |actor| battle.label(actor));
    let who = match sole_actor {
        Some(Actor::Unit(unit)) => {
            format!("{}, with {:.0} health", battle.kind_of(unit).about.name, stats::hp(battle, unit).ceil())
        }
        _ => troops::count_by_type(battle, selection.iter().copied()),
    };

    // The card goes to the right when it would cover those whom it describes.
    let free = view.field.camera.focus;
    let (pivot, corner) = if view.field.camera.centre_of(battle[first].at).x < free.left() + 320.0 {
        (Align2::RIGHT_TOP, free.right_top() - vec2(MARGIN, 0.0))
    } else {
        (Align2::LEFT_TOP, free.left_top() + vec2(MARGIN, 0.0))
    };
    caption(context, "summary", pivot, corner, |ui| {
        ui.set_width(204.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.label(RichText::new(title).font(theme::bold(15.0)).color(side_ink(battle[first].side)));
        ui.label(who);
        if let Some(actor) = sole_actor {
            describe(ui, battle, actor);
        }
    });
}

fn describe(ui: &mut Ui, battle: &Battle, actor: Actor) {
    troops::gauges(ui, battle, actor, GaugeText::Nothing);
    if let Actor::Formation(formation) = actor {
        describe_formation(ui, battle, formation);
    }
    if let Some(status) = orders::status_ignoring_player(battle, actor) {
        ui.colored_label(BAD, &status.about.description);
    } else if let Some(order) = battle.state().order_of(actor) {
        ui.label(format!("Ordered to {}.", describe_order(battle, order)));
    }
    troops::reasons(ui, battle, actor);
}

fn note(ui: &mut Ui, colour: Color32, text: String) {
    ui.label(RichText::new(text).size(11.5).color(colour));
}

fn describe_formation(ui: &mut Ui, battle: &Battle, id: FormationId) {
    let formation = &battle[id];
    let shape = &battle.rules().formations[formation.form];
    if formation.form != formation.kind {
        note(ui, FAINT, format!("On the march, as {}:", shape.about.name));
    }
    if !shape.bonus.is_empty() {
        note(ui, GOOD, capitalised(&describe_modifiers(&shape.bonus)));
    }
    if !shape.penalty.is_empty() {
        note(ui, BAD, capitalised(&describe_modifiers(&shape.penalty)));
    }
    let out_of_place = formation.members().filter(|&unit| !battle.state().in_place(unit)).count();
    if out_of_place > 0 {
        note(ui, BAD, format!("{out_of_place} of them are out of place, and so do not get the bonus."));
    }
}
