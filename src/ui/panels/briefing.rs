//! The card with which a scenario opens: what is at stake, what to do and, if it has advice, which side to take.

use crate::history::Action;
use crate::rules::Battle;
use crate::rules::command::Command;
use crate::rules::state::{Actor, SideId};
use crate::ui::documents::games::Games;
use crate::ui::intent::{GameIntent, Intents};
use crate::ui::panels::layout::MARGIN;
use crate::ui::panels::widgets;
use crate::ui::theme::{self, GOLD, side_ink};
use crate::ui::view::View;
use egui::{Align2, RichText, Ui, vec2};

#[derive(Clone, Copy, Default, PartialEq)]
enum Showing {
    /// A battle that is fought again has no briefing, unless there is a side to choose.
    #[default]
    OnlyAdvice,
    Always,
    Closed,
}

#[derive(Default)]
pub struct Briefing {
    showing: Showing,
}

/// What to try, by the name of each side that the player may take.
fn advice(battle: &Battle) -> &[(String, String)] {
    battle.state().script.map_or(&[], |script| &battle.rules().scenarios[script].advice)
}

impl Briefing {
    /// A scenario that says nothing of itself has no briefing.
    pub fn open_for_new_scenario(&mut self, games: &Games) {
        let scenario = games.scenario();
        let has_words = !scenario.description.is_empty() || !scenario.objective(games.battle()).is_empty();
        if has_words && games.current.opened.save.is_none() {
            self.showing = Showing::Always;
        }
    }

    /// The battle waits while it is open.
    pub fn is_open(&self, view: View) -> bool {
        let battle = view.games().battle();
        let is_wanted = match self.showing {
            Showing::OnlyAdvice => !advice(battle).is_empty(),
            Showing::Always => true,
            Showing::Closed => false,
        };
        is_wanted && battle.turn() <= 1
    }

    pub fn close(&mut self) {
        self.showing = Showing::Closed;
    }

    /// The player may look the field over before he chooses a side.
    pub fn close_unless_it_asks(&mut self, games: &Games) {
        if advice(games.battle()).is_empty() {
            self.close();
        }
    }

    pub fn show(&mut self, context: &egui::Context, view: View, intents: &mut Intents) {
        if !self.is_open(view) {
            return;
        }
        let battle = view.games().battle();
        // A short card fits between the armies. A long one would hide them there.
        let pivot = if advice(battle).is_empty() { Align2::CENTER_CENTER } else { Align2::RIGHT_CENTER };
        let place = pivot.pos_in_rect(&view.field.camera.focus.shrink(MARGIN));
        widgets::card(context, "briefing", pivot, place, |ui| {
            ui.set_width(310.0);
            show_story(ui, view.games());
            if advice(battle).is_empty() {
                self.show_start(ui, view.games());
            } else {
                self.show_choice_of_sides(ui, battle, intents);
            }
        });
    }

    fn show_start(&mut self, ui: &mut Ui, games: &Games) {
        let battle = games.battle();
        for side in battle.sides().filter(|&side| games.is_human(side)) {
            ui.colored_label(side_ink(side), format!("You lead {}.", battle[side].name));
        }
        ui.add_space(4.0);
        let label = if games.has_a_player() { "Begin" } else { "Watch" };
        if widgets::main_button(ui, label, vec2(150.0, 24.0)).on_hover_text("Enter").clicked() {
            self.close();
        }
    }

    fn show_choice_of_sides(&mut self, ui: &mut Ui, battle: &Battle, intents: &mut Intents) {
        for side in battle.sides() {
            let name = &battle[side].name;
            let Some((_, advice)) = advice(battle).iter().find(|(advised, _)| advised == name) else { continue };
            ui.separator();
            ui.colored_label(side_ink(side), advice);
            if widgets::main_button(ui, &format!("Lead {name}"), vec2(150.0, 24.0)).clicked() {
                self.close();
                intents.push(GameIntent::TakeSide(Some(side)));
                intents.push(dismiss_commander(battle, side));
            }
        }
        ui.separator();
        if widgets::button(ui, "Watch").on_hover_text("Both sides follow their own plans (Enter).").clicked() {
            self.close();
            intents.push(GameIntent::TakeSide(None));
        }
    }
}

/// A scenario file that only names a script takes that one's words.
fn show_story(ui: &mut Ui, games: &Games) {
    let battle = games.battle();
    let scenario = games.scenario();
    let (name, description) = match battle.state().script {
        Some(script) if scenario.description.is_empty() => {
            let about = &battle.rules().scenarios[script].about;
            (&about.name, &about.description)
        }
        _ => (&scenario.name, &scenario.description),
    };
    ui.label(RichText::new(name).font(theme::bold(20.0)).color(GOLD));
    if !description.is_empty() {
        ui.label(description);
    }
    widgets::heading(ui, "Objective");
    let objective = scenario.objective(battle);
    ui.label(if objective.is_empty() { "Defeat the enemy." } else { objective });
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
