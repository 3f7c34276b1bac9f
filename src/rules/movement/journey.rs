//! A loose unit's way to a goal that is more than one move away.

use crate::grid::{Guide, Patch, Rect, Route, Tile};
use crate::rules::combat::{Engagement, engagement, sight};
use crate::rules::movement::{footing, passing, reach, walk};
use crate::rules::state::{Journey, Order, UnitId};
use crate::rules::{Battle, Fault};

/// Beyond four moves and this many tiles, whoever is in the way will have gone.
const LOOK_AHEAD: usize = 12;
/// The extra cost of a tile that holds a friend whom the walker can pass through.
const FRIEND_TOLL: u32 = 1;
/// The extra cost of a tile that holds an enemy, or a friend whom the walker cannot get beyond.
const BLOCKER_TOLL: u32 = 40;

/// How far the tiles that a unit could reach with `steps` are from a goal. The way keeps clear of seen enemies,
/// and of friends for which `in_the_way` holds, where it can. Returns None if terrain leaves no way.
pub fn guide_to(
    battle: &Battle,
    unit: UnitId,
    goal: Tile,
    steps: u32,
    in_the_way: impl Fn(UnitId) -> bool,
) -> Option<Guide> {
    let start = battle[unit].at;
    let footing = footing::of(battle, unit);
    let ground = footing.ground;
    let nearby = Rect::around(start, steps + 1);
    let flies = battle.kind_of(unit).flies;
    let is_obstacle =
        |other| !flies && other != unit && in_the_way(other) && sight::sees(battle, battle[unit].side, other);
    let obstructs = |tile: Tile| tile != goal && battle.unit_at(tile).is_some_and(is_obstacle);
    if footing.is_open(nearby.including(goal)) && !start.line_to(goal).take(4 * steps as usize + 4).any(obstructs) {
        return Some(Guide::straight(goal));
    }

    let route = Route::toward(&footing, start, goal, 4 * steps as usize + LOOK_AHEAD)?;
    let toll = |tile: Tile| {
        if !obstructs(tile) {
            return 0;
        }
        // Friends can be passed through, but only by a walker that has a step left to get beyond them.
        let is_friend = battle.enemy_at(battle[unit].side, tile).is_none();
        if is_friend && steps > ground.cost(tile).unwrap_or(1) { FRIEND_TOLL } else { BLOCKER_TOLL }
    };
    let patch = Patch::new(ground, nearby);
    if !route.tiles.iter().any(|&tile| obstructs(tile)) {
        return Some(patch.guide(&footing, start, &route, toll));
    }

    let end = route.tiles.last().copied().unwrap_or(start);
    let max_tiles = 400 + 16 * start.distance(end) as usize;
    let Some(mut detour) = Route::with_tolls(&footing, start, end, max_tiles, toll) else {
        return Some(patch.guide(&footing, start, &route, |_| 0));
    };
    // The route's tiles may stop short of the goal, so the cost of the rest is added to the detour.
    let cost_to_end: u32 = footing.steps(start, &route.tiles).flatten().sum();
    detour.cost += route.cost.saturating_sub(cost_to_end);
    Some(patch.guide(&footing, start, &detour, toll))
}

/// This turn's part of a loose unit's way to a far place. Returns None if there is no way.
pub fn path_toward(battle: &Battle, unit: UnitId, goal: Tile) -> Result<Option<Vec<Tile>>, Fault> {
    let start = battle[unit].at;
    let steps = reach::steps_of(battle, unit)?;
    let stride = start.line_to(goal).take(steps as usize).last().unwrap_or(start);
    if footing::of(battle, unit).is_open(Rect::at(start).including(goal))
        && battle.unit_at(stride).is_none_or(|other| !sight::sees(battle, battle[unit].side, other))
        && let Some(path) = reach::straight_path_as_seen(battle, unit, stride, steps)
    {
        return Ok(Some(path));
    }

    // Friends who are on their way somewhere will not stay in the way.
    let stays = |other: UnitId| {
        !battle.is_friend(battle[unit].side, other)
            || !matches!(battle.state().order_of(battle.state().mover(other)), Some(Order::Move(_)))
    };
    let Some(guide) = guide_to(battle, unit, goal, steps, stays) else { return Ok(None) };
    let reach = reach::of(battle, unit)?;
    let ends = reach.ends(battle).into_iter().map(|(tile, _)| tile);
    // Ties go to staying put, and then to the tile farthest to the left of the straight line.
    let best = ends.min_by_key(|&tile| (guide.rank(tile), tile != start, (goal - start).cross(tile - start)));
    Ok(reach.path_to(best.unwrap_or(start)))
}

/// Makes one move of a journey, and returns what is left of it.
pub(in crate::rules) fn follow(battle: &mut Battle, unit: UnitId, journey: &Journey) -> Result<Option<Journey>, Fault> {
    let mut rest = journey.clone();
    while rest.via.first().is_some_and(|&waypoint| has_reached(battle, unit, waypoint)) {
        rest.via.remove(0);
    }
    let next = rest.via.first().copied().unwrap_or(rest.goal);
    let Some(path) = path_toward(battle, unit, next)? else {
        walk::take_move(battle, unit, &[], None)?;
        return Ok(None);
    };

    // If someone is staying on the goal, the unit has arrived once it can get no nearer.
    let is_taken =
        battle.unit_at(next).is_some_and(|other| battle.state().order_of(battle.state().mover(other)).is_none());
    let is_as_near_as_possible = path.is_empty()
        && is_taken
        && reach::steps_of(battle, unit)? > 0
        && engagement::strongest_on(battle, unit)? == Engagement::None;
    if path.is_empty() && !is_as_near_as_possible && battle[unit].at != next {
        passing::squeeze_past(battle, unit, next, reach::steps_of(battle, unit)?)?;
    }

    let end = path.last().copied().unwrap_or(battle[unit].at);
    let arrives = rest.via.is_empty() && (end == rest.goal || is_as_near_as_possible);
    let facing = if arrives { journey.facing } else { None };
    walk::take_move(battle, unit, &path, facing)?;

    if !rest.via.is_empty() && (is_as_near_as_possible || has_reached(battle, unit, next)) {
        rest.via.remove(0);
    }
    // An ambush or a handler may have stopped the unit short of the end.
    Ok(if arrives && battle[unit].at == end { None } else { Some(rest) })
}

/// If someone stands on a waypoint, it is enough to be next to it.
fn has_reached(battle: &Battle, unit: UnitId, waypoint: Tile) -> bool {
    let slack = if battle.unit_at(waypoint).is_some() { 1 } else { 0 };
    battle[unit].at.distance(waypoint) <= slack
}
