//! The card with which a scenario opens, if it has advice for the player: what happened, and which side to take.

use crate::history::Action;
use crate::rules::Battle;
use crate::rules::command::Command;
use crate::rules::content::ScenarioScript;
use crate::rules::state::{Actor, SideId};
use crate::ui::intent::{GameIntent, Intents};
use crate::ui::panels::layout::MARGIN;
use crate::ui::panels::widgets;
use crate::ui::theme::{self, GOLD, side_ink};
use crate::ui::view::View;
use egui::{Align2, RichText, Ui, vec2};

#[derive(Default)]
pub struct Briefing {
    /// The player has chosen a side, or chosen to watch.
    is_answered: bool,
}

impl Briefing {
    /// The script whose advice is on show, if any is.
    fn script<'a>(&self, battle: &'a Battle) -> Option<&'a ScenarioScript> {
        let script = &battle.rules().scenarios[battle.state().script?];
        let is_due = !script.advice.is_empty() && battle.turn() <= 1 && !self.is_answered;
        if is_due { Some(script) } else { None }
    }

    /// The battle waits while it is open.
    pub fn is_open(&self, view: View) -> bool {
        self.script(view.games().battle()).is_some()
    }

    pub fn show(&mut self, context: &egui::Context, view: View, intents: &mut Intents) {
        let battle = view.games().battle();
        let Some(script) = self.script(battle) else { return };
        let corner = view.field.camera.focus.right_center() - vec2(MARGIN, 0.0);
        widgets::card(context, "briefing", Align2::RIGHT_CENTER, corner, |ui| {
            self.show_contents(ui, battle, script, intents);
        });
    }

    fn show_contents(&mut self, ui: &mut Ui, battle: &Battle, script: &ScenarioScript, intents: &mut Intents) {
        ui.set_width(330.0);
        ui.label(RichText::new(&script.about.name).font(theme::bold(20.0)).color(GOLD));
        ui.label(&script.about.description);
        for side in battle.sides() {
            let name = &battle[side].name;
            let Some((_, advice)) = script.advice.iter().find(|(advised, _)| advised == name) else { continue };
            ui.separator();
            ui.colored_label(side_ink(side), advice);
            if widgets::main_button(ui, &format!("Lead {name}"), vec2(150.0, 24.0)).clicked() {
                self.is_answered = true;
                intents.push(GameIntent::TakeSide(Some(side)));
                intents.push(dismiss_commander(battle, side));
            }
        }
        ui.separator();
        if widgets::button(ui, "Watch").on_hover_text("Both sides follow their own plans").clicked() {
            self.is_answered = true;
            intents.push(GameIntent::TakeSide(None));
        }
    }
}

/// Dismisses a side's commander, and takes back whatever he has already ordered.
fn dismiss_commander(battle: &Battle, side: SideId) -> Vec<Action> {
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
