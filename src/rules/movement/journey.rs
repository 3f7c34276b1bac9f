//! A loose unit's way to a goal that is more than one move away.

use crate::grid::{Guide, Patch, Rect, Route, Tile};
use crate::rules::combat::{Engagement, engagement, sight};
use crate::rules::movement::{footing, passing, reach, walk};
use crate::rules::state::{Journey, Order, UnitId};
use crate::rules::{Battle, Fault};

/// Beyond four moves and this many tiles, whoever is in the way will have gone.
const LOOK_AHEAD: usize = 12;

/// How far the tiles that a unit could reach with `steps` are from a goal. The way keeps clear of seen enemies,
/// and of friends for which `in_the_way` holds, where it can. None if terrain leaves no way.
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
    let is_obstacle = |other| other != unit && in_the_way(other) && sight::sees(battle, battle[unit].side, other);
    let obstructs = |tile: Tile| tile != goal && battle.unit_at(tile).is_some_and(is_obstacle);
    if footing.is_open(nearby.including(goal)) && !start.line_to(goal).take(4 * steps as usize + 4).any(obstructs) {
        return Some(Guide::straight(goal));
    }
    let plain = Route::toward(&footing, start, goal, 4 * steps as usize + LOOK_AHEAD)?;
    // Friends can be passed through, but a walker with one step cannot get beyond one.
    let toll = |tile: Tile| match battle.enemy_at(battle[unit].side, tile) {
        _ if !obstructs(tile) => 0,
        None if steps > ground.cost(tile).unwrap_or(1) => 1,
        _ => 40,
    };
    let patch = Patch::new(ground, nearby);
    let end = plain.tiles.last().copied().unwrap_or(start);
    let patience = 400 + 16 * start.distance(end) as usize;
    let around = plain
        .tiles
        .iter()
        .any(|&tile| obstructs(tile))
        .then(|| Route::with_tolls(&footing, start, end, patience, toll));
    let beyond = || plain.cost.saturating_sub(footing.steps(start, &plain.tiles).flatten().sum());
    Some(match around {
        None => patch.guide(&footing, start, &plain, toll),
        Some(Some(route)) => patch.guide(&footing, start, &Route { cost: route.cost + beyond(), ..route }, toll),
        Some(None) => patch.guide(&footing, start, &plain, |_| 0),
    })
}

/// This turn's part of a loose unit's way to a far place. None if there is no way.
pub fn path_toward(battle: &Battle, unit: UnitId, goal: Tile) -> Result<Option<Vec<Tile>>, Fault> {
    let start = battle[unit].at;
    let steps = reach::steps_of(battle, unit)?;
    let stride = start.line_to(goal).take(steps as usize).last().unwrap_or(start);
    if footing::of(battle, unit).is_open(Rect::at(start).including(goal))
        && battle.unit_at(stride).is_none_or(|other| !sight::sees(battle, battle[unit].side, other))
        && let Some(path) = reach::seemingly_plain_path(battle, unit, stride, steps)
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
    let best = reach
        .ends(battle)
        .map(|(tile, _)| tile)
        .min_by_key(|&tile| (guide.rank(tile), tile != start, (goal - start).cross(tile - start)));
    Ok(reach.path_to(best.unwrap_or(start)))
}

/// Returns what is left of the journey.
pub(in crate::rules) fn follow(battle: &mut Battle, unit: UnitId, journey: &Journey) -> Result<Option<Journey>, Fault> {
    let mut left = journey.clone();
    let passed = |battle: &Battle, waypoint: Tile| {
        battle[unit].at.distance(waypoint) <= u32::from(battle.unit_at(waypoint).is_some())
    };
    while left.via.first().is_some_and(|&waypoint| passed(battle, waypoint)) {
        left.via.remove(0);
    }
    let next = left.via.first().copied().unwrap_or(left.goal);
    let Some(path) = path_toward(battle, unit, next)? else {
        return walk::take_move(battle, unit, &[], None).map(|()| None);
    };
    // If someone is staying on the goal, the unit has arrived once it can get no nearer.
    let taken =
        battle.unit_at(next).is_some_and(|other| battle.state().order_of(battle.state().mover(other)).is_none());
    let stuck = path.is_empty()
        && taken
        && reach::steps_of(battle, unit)? > 0
        && engagement::strongest_on(battle, unit)? == Engagement::None;
    if path.is_empty() && !stuck && battle[unit].at != next {
        passing::squeeze_past(battle, unit, next, reach::steps_of(battle, unit)?)?;
    }
    let end = path.last().copied().unwrap_or(battle[unit].at);
    let arrives = left.via.is_empty() && (end == left.goal || stuck);
    walk::take_move(battle, unit, &path, journey.facing.filter(|_| arrives))?;
    if !left.via.is_empty() && (stuck || passed(battle, next)) {
        left.via.remove(0);
    }
    Ok((!arrives || battle[unit].at != end).then_some(left))
}
