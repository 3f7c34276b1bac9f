//! Turning the set-up into a challenge, in which a player buys and places the first side.

use crate::files::Challenge;
use crate::grid::Rect;
use crate::lab::challenge::{PLAYER, cost_of_army};
use crate::rules::Battle;
use crate::ui::intent::{FileIntent, Intents};
use crate::ui::panels::widgets::{self, traced};
use crate::ui::view::View;
use egui::{DragValue, TextEdit, Ui};

/// The zone begins this much larger than the first side's army.
const ROOM_AROUND_THE_ARMY: u32 = 3;
const BUDGET_WITH_NO_ARMY: f64 = 300.0;

#[derive(Default)]
pub struct ChallengeForm {
    /// There is one for as long as the form is open.
    draft: Option<Challenge>,
}

/// Terms that the first side's army would just meet.
fn terms_of_army(battle: &Battle) -> Challenge {
    let army: Vec<_> = battle.units().map(|unit| &battle[unit]).filter(|unit| unit.side == PLAYER).collect();
    let extent = army.iter().map(|unit| Rect::at(unit.at)).reduce(|all, one| all.including(one.min));
    let western_third = Rect::of_size((battle.bounds().width() / 3).max(1), battle.bounds().height());
    let zone = extent.map_or(western_third, |extent| extent.grown(ROOM_AROUND_THE_ARMY).within(battle.bounds()));

    let mut units: Vec<String> = army.iter().map(|unit| unit.kind.to_string()).collect();
    units.sort();
    units.dedup();
    let budget = if army.is_empty() { BUDGET_WITH_NO_ARMY } else { cost_of_army(battle) };
    Challenge { budget, zone: (zone.min, zone.max), units, ..Challenge::default() }
}

impl ChallengeForm {
    pub fn zone(&self) -> Option<Rect> {
        self.draft.as_ref().map(Challenge::zone)
    }

    pub fn show(&mut self, ui: &mut Ui, view: View, intents: &mut Intents) {
        let section = ui.collapsing("Make it a challenge", |ui| {
            let draft = self.draft.get_or_insert_with(|| terms_of_army(view.battle()));
            show_fields(ui, view.battle(), draft);
            let has_enemy = view.battle().units().any(|unit| !view.battle().is_friend(PLAYER, unit));
            let can_be_played = has_enemy && !draft.units.is_empty();
            let save = ui.add_enabled_ui(can_be_played, |ui| widgets::button(ui, "Save as a challenge…")).inner;
            if save.on_disabled_hover_text("It needs an enemy, and some troops for sale.").clicked() {
                intents.push(FileIntent::ChooseFileForChallenge(Box::new(draft.clone())));
            }
        });
        traced("Make it a challenge", section.header_response);
        if section.body_returned.is_none() {
            self.draft = None;
        }
    }
}

fn show_fields(ui: &mut Ui, battle: &Battle, draft: &mut Challenge) {
    ui.small(format!("A player will buy and place the army of {}.", battle[PLAYER].name));
    ui.add(DragValue::new(&mut draft.budget).range(1.0..=1e6).max_decimals(0).prefix("Budget "));
    let last = battle.bounds().max;
    for (words, corner) in [("The zone is from", &mut draft.zone.0), ("to", &mut draft.zone.1)] {
        ui.horizontal(|ui| {
            ui.label(words);
            ui.add(DragValue::new(&mut corner.x).range(0..=last.x).speed(0.1));
            ui.add(DragValue::new(&mut corner.y).range(0..=last.y).speed(0.1));
        });
    }

    ui.label("These troops are for sale:");
    for unit in battle.rules().units.iter() {
        let id = unit.about.id.to_string();
        match widgets::checkbox(ui, draft.units.contains(&id), &unit.about.name, "") {
            Some(true) => draft.units.push(id),
            Some(false) => draft.units.retain(|other| *other != id),
            None => {}
        }
    }
    ui.add(TextEdit::singleline(&mut draft.hint).hint_text("A hint"));
    ui.add(TextEdit::singleline(&mut draft.lesson).hint_text("Why the answer works"));
}
