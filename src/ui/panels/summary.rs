//! The selection at a glance.

use egui::{Align2, Rect, RichText, Ui, vec2};

use super::widgets::{self, MARGIN, card};
use crate::lab::describe_modifiers;
use crate::rules::command::orders;
use crate::rules::state::{Actor, FormationId, Order, Topic};
use crate::rules::{Battle, capitalised, stats};
use crate::ui::app::App;
use crate::ui::theme::{self, BAD, FAINT, GOOD, side_ink};

pub fn show(app: &mut App, context: &egui::Context, free: Rect) {
    let battle = app.session.view();
    let selection = &app.controls.selection;
    let Some(&first) = selection.first() else { return };
    let sole = app.controls.sole_formation(battle).map(Actor::from).or((selection.len() == 1).then_some(first.into()));
    // It keeps to the edge that is further from those whom it describes.
    let (corner, at) = match app.camera.centre_of(battle[first].at).x < free.left() + 320.0 {
        true => (Align2::RIGHT_TOP, free.right_top() - vec2(MARGIN, 0.0)),
        false => (Align2::LEFT_TOP, free.left_top() + vec2(MARGIN, 0.0)),
    };
    card(context, "summary", corner, at, |ui| {
        ui.set_width(204.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        let title = sole.map_or(format!("{} selected", selection.len()), |actor| battle.label(actor));
        ui.label(RichText::new(title).font(theme::bold(15.0)).color(side_ink(battle[first].side)));
        ui.label(match sole {
            Some(Actor::Unit(unit)) => {
                format!("{}, with {:.0} health", battle.kind_of(unit).about.name, stats::hp(battle, unit).ceil())
            }
            _ => widgets::by_type(battle, selection.iter().copied()),
        });
        sole.into_iter().for_each(|actor| describe(ui, battle, actor));
    });
}

fn describe(ui: &mut Ui, battle: &Battle, actor: Actor) {
    widgets::gauges(ui, battle, actor, true);
    if let Actor::Formation(formation) = actor {
        describe_body(ui, battle, formation);
    }
    match battle.state().order_of(actor) {
        _ if let Some(status) = orders::unruly_by(battle, actor) => {
            drop(ui.colored_label(BAD, &status.about.description))
        }
        Some(Order::Move(journey)) if journey.withdraws => drop(ui.label("Ordered to withdraw.")),
        Some(Order::Move(_)) => drop(ui.label("Ordered to move.")),
        Some(Order::Attack { .. }) => drop(ui.label("Ordered to attack.")),
        None => {}
    }
    for why in [Topic::Role(actor), Topic::LogEntry(actor)].iter().filter_map(|topic| battle.state().reasons.get(topic))
    {
        ui.label(RichText::new(capitalised(why)).italics());
    }
}

fn describe_body(ui: &mut Ui, battle: &Battle, formation: FormationId) {
    let form = &battle.rules().formations[battle[formation].form];
    let support = battle.rules().formations[battle[formation].kind].support;
    let mut note = |text: String, ink| drop(ui.label(RichText::new(text).size(11.5).color(ink)));
    if battle[formation].form != battle[formation].kind {
        note(format!("On the march, as {}:", form.about.name), FAINT);
    }
    for (modifiers, ink) in [(&form.bonus, GOOD), (&form.penalty, BAD)].into_iter().filter(|part| !part.0.is_empty()) {
        note(capitalised(&describe_modifiers(modifiers)), ink);
    }
    let [front, flank, rear] = support.map(|share| (100.0 * share).round());
    if front + flank + rear > 0.0 {
        note(
            format!(
                "Support: each neighbour makes a man {front}% harder to hit in front, {flank}% on the flank and {rear}% behind."
            ),
            FAINT,
        );
    }
    let astray = battle[formation].members().filter(|&unit| !battle.state().in_place(unit)).count();
    if astray > 0 {
        note(format!("{astray} out of place, and so without the bonus."), BAD);
    }
}
