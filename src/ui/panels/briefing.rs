//! The card with which a scenario opens, if it has advice for the player: what happened, and which side to take.

use super::widgets::{self, traced};
use crate::files::Player;
use crate::history::Action;
use crate::rules::Battle;
use crate::rules::command::Command;
use crate::rules::content::ScenarioScript;
use crate::rules::state::{Actor, SideId};
use crate::ui::app::{App, Mode};
use crate::ui::theme::{self, GOLD, side_ink};
use egui::{Align2, RichText, Ui, vec2};

enum Choice {
    Lead(SideId),
    Watch,
}

fn script_of(battle: &Battle) -> Option<&ScenarioScript> {
    battle.state().script.map(|script| &battle.rules().scenarios[script])
}

/// The battle waits while it is open.
pub fn is_open(app: &App) -> bool {
    let battle = app.session.battle();
    let has_advice = script_of(battle).is_some_and(|script| !script.advice.is_empty());
    has_advice && battle.turn() <= 1 && app.mode == Mode::Play && !app.panels.is_briefed
}

pub fn show(app: &mut App, context: &egui::Context) {
    let battle = app.session.battle();
    let Some(script) = script_of(battle).filter(|_| is_open(app)) else { return };
    let corner = app.camera.focus.right_center() - vec2(widgets::MARGIN, 0.0);
    let choice = widgets::card(context, "sides", Align2::RIGHT_CENTER, corner, |ui| card(ui, battle, script));
    let Some(choice) = choice else { return };
    app.panels.is_briefed = true;
    for side in app.session.battle().sides().collect::<Vec<_>>() {
        let is_chosen = matches!(choice, Choice::Lead(chosen) if chosen == side);
        app.session.set_player(side, if is_chosen { Player::Human } else { Player::Ai });
    }
    if let Choice::Lead(side) = choice {
        let actions = taking_over(app.session.battle(), side);
        app.perform(Ok(actions));
    }
}

fn card(ui: &mut Ui, battle: &Battle, script: &ScenarioScript) -> Option<Choice> {
    let mut choice = None;
    ui.set_width(330.0);
    ui.label(RichText::new(&script.about.name).font(theme::bold(20.0)).color(GOLD));
    ui.label(&script.about.description);
    for side in battle.sides() {
        let name = &battle[side].name;
        let Some((_, advice)) = script.advice.iter().find(|(advised, _)| advised == name) else { continue };
        ui.separator();
        ui.colored_label(side_ink(side), advice);
        if widgets::main_button(ui, &format!("Lead {name}"), vec2(150.0, 24.0)).clicked() {
            choice = Some(Choice::Lead(side));
        }
    }
    ui.separator();
    if traced("Watch", ui.button("Watch")).on_hover_text("Both sides follow their own plans").clicked() {
        choice = Some(Choice::Watch);
    }
    choice
}

/// Dismisses a side's commander, and takes back whatever he has already ordered.
fn taking_over(battle: &Battle, side: SideId) -> Vec<Action> {
    if battle[side].commander.is_none() {
        return Vec::new();
    }
    let mut actions = vec![Action::Appoint(side, None)];
    if !battle.state().plans_due {
        for formation in battle.formations().filter(|&formation| battle[formation].side == side) {
            actions.push(Action::SetStance(Actor::Formation(formation), None));
            actions.push(Action::Order(Actor::Formation(formation), Command::Pass));
        }
    }
    actions
}
