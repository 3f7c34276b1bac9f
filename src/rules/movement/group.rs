//! Ordering many loose units to one place.

use crate::grid::{Facing, Tile};
use crate::rules::command::{Command, Move, orders};
use crate::rules::content::rows;
use crate::rules::movement::{footing, least_walk, placement};
use crate::rules::state::{Actor, UnitId};
use crate::rules::{Battle, Failure, Refusal};
use rustc_hash::{FxHashMap, FxHashSet};

/// Where each unit of a group would stand at the end of a Move, in rows `width` wide, and facing which way. Those who
/// have no way to the goal go as near to it as they can.
pub fn places(
    battle: &Battle,
    units: &[UnitId],
    order: &Move,
    width: Option<u32>,
) -> Result<(Vec<Tile>, Facing), Refusal> {
    // Units are matched in order of placing, so that the order of a selection changes nothing.
    let mut sorted = units.to_vec();
    sorted.sort_unstable();
    let start = Tile::centre_of(units.iter().map(|&unit| battle[unit].at)).ok_or(Refusal::NotAllowed("no units"))?;
    let ordered_goal = order.to.or(order.via.last().copied());
    let goal = ordered_goal.unwrap_or(start);

    let (able, unable): (Vec<UnitId>, Vec<UnitId>) = sorted.iter().partition(|&&unit| can_get_to(battle, unit, goal));
    if able.is_empty() && ordered_goal.is_some() {
        placement::check_ground(footing::ground_of(battle, sorted[0]), goal)?;
        return Err(Refusal::NoWay(goal));
    }

    let last_leg_start = order.via.iter().rev().find(|&&tile| tile != goal).unwrap_or(&start);
    let facing = order.facing.or(last_leg_start.direction_to(goal)).unwrap_or(battle[sorted[0]].facing);
    let width = width.unwrap_or_else(|| (2.0 * units.len() as f64).sqrt().ceil() as u32);

    let has_outsider = |tile| battle.unit_at(tile).is_some_and(|other| sorted.binary_search(&other).is_err());
    let ground = footing::common_ground(battle, able.iter().copied());
    let slots: Vec<Tile> = rows(width, able.len()).iter().map(|slot| slot.tile(goal, facing)).collect();
    let is_usable = |tile| ground.connected(goal, tile) && !has_outsider(tile);
    let in_rows = placement::usable_places(battle.bounds(), &slots, facing, is_usable);

    let from: Vec<Tile> = able.iter().map(|&unit| battle[unit].at).collect();
    let mut places = FxHashMap::default();
    for (&unit, index) in able.iter().zip(least_walk(&from, &in_rows)) {
        places.insert(unit, in_rows[index]);
    }

    let mut taken = FxHashSet::from_iter(in_rows);
    for unit in unable {
        let suits = |tile| can_get_to(battle, unit, tile) && !has_outsider(tile) && !taken.contains(&tile);
        let place = placement::nearest_tile(battle.bounds(), goal, facing.turned(4), suits).unwrap_or(battle[unit].at);
        taken.insert(place);
        places.insert(unit, place);
    }
    Ok((units.iter().map(|unit| places[unit]).collect(), facing))
}

/// Gives each loose unit a standing Move to its own place. It leaves out the waypoints that only others can get to.
pub fn order(battle: &mut Battle, units: &[UnitId], order: &Move, width: Option<u32>) -> Result<(), Failure> {
    let (places, facing) = places(battle, units, order, width)?;
    let mut waypoints = order.via.clone();
    if order.to.is_none() {
        // The last waypoint stands for the goal, which each unit's own place replaces.
        waypoints.pop();
    }

    battle.transact(|battle| {
        // A waypoint that nobody can get to is kept, so that the order is refused for it.
        let nobody_can_get_to: Vec<bool> =
            waypoints.iter().map(|&tile| !units.iter().any(|&unit| can_get_to(battle, unit, tile))).collect();
        for (&unit, place) in units.iter().zip(places) {
            let mut via = Vec::new();
            for (&tile, &nobody_can) in waypoints.iter().zip(&nobody_can_get_to) {
                if can_get_to(battle, unit, tile) || nobody_can {
                    via.push(tile);
                }
            }
            let own_move = Move { to: Some(place), via, facing: Some(facing) };
            orders::give(battle, Actor::Unit(unit), &Command::Move(own_move))?;
        }
        Ok(())
    })
}

fn can_get_to(battle: &Battle, unit: UnitId, tile: Tile) -> bool {
    footing::ways_of(battle, unit).connected(battle[unit].at, tile)
}
