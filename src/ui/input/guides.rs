//! What is marked on the field without the pointer: standing orders, reach, holds and targets.

use super::controls::{Aim, Controls};
use crate::ai::skill_targets;
use crate::grid::{Route, Tile};
use crate::rules::combat::{Engagement, engagement, targeting};
use crate::rules::command::Target;
use crate::rules::movement::{footing, reach};
use crate::rules::state::{Actor, Order, Phase, UnitId};
use crate::rules::{Battle, stats};
use crate::ui::render::canvas::Ink;
use crate::ui::render::marks::Mark;
use crate::ui::table::session::Session;
use crate::ui::theme::{GOLD_INK, HOSTILE_INK};

const MOST_ARROWS: usize = 60;

/// The way over the ground through some places, with the start.
pub fn route_through(battle: &Battle, actor: Actor, places: impl IntoIterator<Item = Tile>) -> Vec<Tile> {
    let mut tiles = vec![battle.state().place_of(actor)];
    let footing = footing::of(battle, actor);
    for place in places {
        let leg = Route::over(&footing, tiles[tiles.len() - 1], place);
        tiles.extend(leg.map_or(vec![place], |leg| leg.tiles));
    }
    tiles
}

pub fn marks(session: &Session, controls: &Controls) -> Vec<Mark> {
    let battle = session.view();
    let selected = controls.own_actors(session);
    let formations = battle.formations().filter(|&body| session.is_human(battle[body].side)).map(Actor::from);
    let loose = selected.iter().copied().filter(|actor| matches!(actor, Actor::Unit(_)));
    let arrow = |actor: Actor| {
        let (places, ink) = match battle.state().order_of(actor)? {
            Order::Move(journey) => ([&journey.via[..], &[journey.goal]].concat(), GOLD_INK),
            Order::Attack { assault, .. } => (vec![assault.area.centre], HOSTILE_INK),
        };
        Some(Mark::Route {
            tiles: route_through(battle, actor, places),
            ink: ink.faded(if selected.contains(&actor) { 0.9 } else { 0.55 }),
        })
    };
    let mut marks: Vec<Mark> = formations.chain(loose).filter_map(arrow).take(MOST_ARROWS).collect();
    marks.extend(controls.waypoints.iter().map(|&tile| Mark::Place(tile, None)));
    if let Some(&unit) = controls.selection.first().filter(|_| controls.selection.len() == 1) {
        around_one(battle, unit, &mut marks);
    }
    let targets = match (controls.aim, controls.attacker(session)) {
        (Some(Aim::Skill(user, skill)), _) => skill_targets(battle, user, skill).unwrap_or_default(),
        (_, Some(unit)) => targeting::targets(battle, unit).unwrap_or_default().into_iter().map(Target::Unit).collect(),
        _ => Vec::new(),
    };
    marks.extend(targets.into_iter().filter_map(|target| match target {
        Target::Unit(unit) => Some(Mark::Target(battle[unit].at, Ink::WHITE)),
        Target::Tile(tile) => Some(Mark::Tint(tile, GOLD_INK.faded(0.25))),
        Target::None => None,
    }));
    marks
}

fn around_one(battle: &Battle, unit: UnitId, marks: &mut Vec<Mark>) {
    if battle.phase() == Phase::Move && !battle[unit].turn.moved {
        marks.extend(
            reach::tiles(battle, unit)
                .unwrap_or_default()
                .into_iter()
                .map(|tile| Mark::Tint(tile, Ink::WHITE.faded(0.2))),
        );
    }
    let near =
        battle.occupancy().within(crate::grid::Rect::around(battle[unit].at, 12), battle.enemies_of(battle[unit].side));
    for other in near.map(|found| found.unit).chain([unit]) {
        let at = battle[other].at;
        let facing = battle[other].facing;
        for (tile, hold) in
            engagement::engaged_tiles(battle, other).unwrap_or_default().into_iter().filter(|_| other != unit)
        {
            if battle.unit_at(tile).is_none() {
                marks.push(Mark::Held {
                    tile,
                    way: at.direction_to(tile).unwrap_or(facing),
                    fully: hold == Engagement::Full,
                });
            }
        }
        let beyond = std::iter::successors(Some(at.step(facing)), |tile| Some(tile.step(facing)));
        let reached = beyond.take(stats::melee_range(battle, other).unwrap_or(0).min(8) as usize).skip(1);
        marks.extend(reached.map(|tile| Mark::Reached { tile, way: facing }));
    }
}
