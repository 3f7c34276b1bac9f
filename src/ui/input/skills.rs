//! Aiming and ordering the skills of the selected troops.

use crate::ai::skill_targets;
use crate::grid::{Rect, Tile};
use crate::history::Action;
use crate::rules::Battle;
use crate::rules::combat::skills::skills_of;
use crate::rules::command::{Command, Target, skill_orders};
use crate::rules::content::{Id, TargetKind};
use crate::rules::state::{Actor, Entry};
use crate::ui::documents::games::Games;
use crate::ui::input::actors::units_of;
use crate::ui::input::controls::Controls;
use crate::ui::input::previews::Preview;
use crate::ui::render::canvas::Ink;
use crate::ui::render::marks::Mark;
use crate::ui::theme::{GOLD_INK, HOSTILE_INK};

/// The range is shown for no more actors than this.
const MOST_RANGES: usize = 6;

/// Each skill that any of the player's selected troops has, once. One that is meant for loose men is offered to a
/// member only if he is selected alone.
pub fn skills_of_selection(games: &Games, controls: &Controls) -> Vec<Id> {
    let battle = games.visible_battle();
    let units = controls.own_units(games).into_iter().map(Actor::Unit);
    let mut skills = Vec::new();
    for actor in controls.own_actors(games).into_iter().chain(units) {
        for &skill in skills_of(battle, actor) {
            let is_among_members =
                matches!(actor, Actor::Unit(unit) if battle[unit].seat.is_some()) && controls.selection.len() > 1;
            let is_offered = !is_among_members || battle.rules().skills[skill].score_members;
            if is_offered && !skills.contains(&skill) {
                skills.push(skill);
            }
        }
    }
    skills
}

/// Who gets the order. A formation does if the skill is its own or all of it is selected, and otherwise its selected
/// members do.
pub fn ordered_actors(games: &Games, controls: &Controls, skill: Id) -> Vec<Actor> {
    let battle = games.visible_battle();
    let mut actors = Vec::new();
    for actor in controls.own_actors(games) {
        let is_selected = |unit: &_| controls.selection.contains(unit);
        if skills_of(battle, actor).contains(&skill) || units_of(battle, actor).all(|unit| is_selected(&unit)) {
            actors.push(actor);
        } else {
            actors.extend(units_of(battle, actor).filter(is_selected).map(Actor::Unit));
        }
    }
    actors.retain(|&actor| !skill_orders::users(battle, actor, skill).is_empty());
    actors
}

/// A member's skill can be used on its formation's turn, and a formation's on the turn of any member.
fn has_the_turn(battle: &Battle, user: Actor) -> bool {
    let Some(Entry { actor: active, .. }) = battle.active() else { return false };
    let mover = |actor| match actor {
        Actor::Unit(unit) => battle.state().mover(unit),
        Actor::Formation(_) => actor,
    };
    active == user || mover(active) == user || active == mover(user)
}

/// One who is selected alone uses the skill at once if he can. Otherwise it becomes a standing order.
pub fn skill_actions(games: &Games, controls: &Controls, skill: Id, target: Target) -> Vec<Action> {
    let command = Command::Skill(skill, target);
    let actors = ordered_actors(games, controls, skill);
    if let [actor] = actors[..] {
        let at_once = match actor {
            Actor::Unit(unit) => Command::Member(unit, Box::new(command.clone())),
            Actor::Formation(_) => command.clone(),
        };
        let battle = games.battle();
        if skills_of(battle, actor).contains(&skill) && has_the_turn(battle, actor) && battle.check(&at_once).is_ok() {
            return vec![Action::Play(at_once)];
        }
    }
    actors.into_iter().map(|actor| Action::Order(actor, command.clone())).collect()
}

/// The tiles that an actor has in range without moving.
fn range_of(battle: &Battle, actor: Actor, skill: Id) -> Rect {
    let users = skill_orders::users(battle, actor, skill);
    let mut tiles = users.iter().flat_map(|&user| units_of(battle, user)).map(|unit| battle[unit].at);
    let first = Rect::at(tiles.next().unwrap_or_default());
    tiles.fold(first, Rect::including).grown(battle.rules().skills[skill].range).within(battle.bounds())
}

/// Shows the range of a skill that is being aimed, and the units in it that it can be used on.
pub fn range_marks(games: &Games, controls: &Controls, skill: Id) -> Vec<Mark> {
    let battle = games.visible_battle();
    let mut marks = Vec::new();
    for actor in ordered_actors(games, controls, skill).into_iter().take(MOST_RANGES) {
        marks.push(Mark::Area(range_of(battle, actor, skill), GOLD_INK));
        if battle.rules().skills[skill].target == TargetKind::Tile {
            continue;
        }
        for user in skill_orders::users(battle, actor, skill).into_iter().take(MOST_RANGES) {
            for target in skill_targets(battle, user, skill).unwrap_or_default() {
                if let Target::Unit(unit) = target {
                    marks.push(Mark::Target(battle[unit].at, Ink::WHITE));
                }
            }
        }
    }
    marks
}

/// The area that a skill would cover, used on a tile.
pub fn area_mark(battle: &Battle, skill: Id, tile: Tile, opacity: f32) -> Mark {
    let area = Rect::around(tile, battle.rules().skills[skill].area).within(battle.bounds());
    Mark::Area(area, HOSTILE_INK.faded(opacity))
}

/// What a click on a tile would do while a skill is being aimed.
pub fn preview_skill(games: &Games, controls: &Controls, skill: Id, tile: Tile) -> Preview {
    let battle = games.visible_battle();
    let mut preview = Preview::default();
    let Some(&actor) = ordered_actors(games, controls, skill).first() else { return preview };
    if let Err(reason) = skill_orders::check(battle, actor, skill, Target::Tile(tile)) {
        preview.refuse(reason);
        return preview;
    }

    let definition = &battle.rules().skills[skill];
    preview.marks.push(area_mark(battle, skill, tile, 1.0));
    preview.add_line(&definition.about.name);
    if definition.area > 0 {
        let side = battle.state().side_of(actor);
        let count = |sides| battle.occupancy().within(Rect::around(tile, definition.area), sides).count();
        let enemies = count(battle.enemies_of(side));
        preview.add_line(format!("Enemies in its area: {enemies}. Friends: {}", count(battle.allies_of(side))));
    }
    if !range_of(battle, actor, skill).contains(tile) {
        let is_member = matches!(actor, Actor::Unit(unit) if battle[unit].seat.is_some());
        preview.add_line(if is_member {
            "Out of range: it waits for its formation to bring it near"
        } else {
            "Out of range: it moves up first"
        });
    }
    preview
}
