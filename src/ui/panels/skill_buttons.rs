//! The skills of the selected troops: ordering one, and keeping it from the stance.

use crate::history::Action;
use crate::rules::Battle;
use crate::rules::command::skill_orders;
use crate::rules::content::Id;
use crate::rules::state::{Actor, Order};
use crate::ui::input::controls::Aim;
use crate::ui::input::skills::{ordered_actors, skills_of_selection};
use crate::ui::intent::{FieldIntent, Intents};
use crate::ui::panels::widgets::{self, traced};
use crate::ui::view::View;
use egui::Ui;

const MOST_SKILLS: usize = 6;

pub fn show(ui: &mut Ui, view: View, intents: &mut Intents) {
    let controls = &view.field.controls;
    for skill in skills_of_selection(view.games(), controls).into_iter().take(MOST_SKILLS) {
        let actors = ordered_actors(view.games(), controls, skill);
        let users: Vec<Actor> =
            actors.iter().flat_map(|&actor| skill_orders::users(view.battle(), actor, skill)).collect();
        ui.separator();
        order_button(ui, view, skill, &users, intents);
        if view.rules().skills[skill].score.is_some() {
            auto_box(ui, view.battle(), skill, &users, intents);
        }
    }
}

fn order_button(ui: &mut Ui, view: View, skill: Id, users: &[Actor], intents: &mut Intents) {
    let state = view.battle().state();
    let about = &view.rules().skills[skill].about;
    let label = match users.iter().map(|&user| state.cooldown(user, skill)).min().unwrap_or(0) {
        0 => about.name.clone(),
        turns => format!("{} ({turns})", about.name),
    };
    let is_ordered =
        |&user: &Actor| matches!(state.order_of(user), Some(&Order::Skill(ordered, _)) if ordered == skill);
    let is_lit = view.field.controls.aim == Some(Aim::Skill(skill)) || users.iter().any(is_ordered);

    let hint = format!("{}\nThe order stands until the skill is used.", about.description);
    if traced(&skill, ui.add(widgets::toggle(&label, is_lit))).on_hover_text(hint.trim_start()).clicked() {
        intents.push(FieldIntent::UseSkill(skill));
    }
}

fn auto_box(ui: &mut Ui, battle: &Battle, skill: Id, users: &[Actor], intents: &mut Intents) {
    let mut is_automatic = users.iter().any(|&user| !battle.state().reserved_skills.contains(&(user, skill)));
    let tick_box = traced(&format!("auto {skill}"), ui.checkbox(&mut is_automatic, "auto"));
    if tick_box
        .on_hover_text("They may use it whenever they see fit. Untick this to save it for your own order.")
        .changed()
    {
        intents.push(Vec::from_iter(users.iter().map(|&user| Action::ReserveSkill(user, skill, !is_automatic))));
    }
}
