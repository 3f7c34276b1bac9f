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
    // Matched in order of placing, so that the order of a selection changes nothing.
    let mut sorted = units.to_vec();
    sorted.sort_unstable();
    let start = Tile::centre_of(units.iter().map(|&unit| battle[unit].at)).ok_or(Refusal::NotAllowed("no units"))?;
    let ordered_goal = order.to.or(order.via.last().copied());
    let goal = ordered_goal.unwrap_or(start);
    let can_get_to = |unit: UnitId, tile| footing::ground_of(battle, unit).connected(battle[unit].at, tile);
    let (able, unable): (Vec<UnitId>, Vec<UnitId>) = sorted.iter().partition(|&&unit| can_get_to(unit, goal));
    if able.is_empty() && ordered_goal.is_some() {
        placement::check_ground(footing::ground_of(battle, sorted[0]), goal)?;
        return Err(Refusal::NoWay(goal));
    }
    let previous = order.via.iter().rev().find(|&&tile| tile != goal).unwrap_or(&start);
    let facing = order.facing.or(previous.direction_to(goal)).unwrap_or(battle[sorted[0]].facing);
    let width = width.unwrap_or_else(|| (2.0 * units.len() as f64).sqrt().ceil() as u32);

    let outsider_at = |tile| battle.unit_at(tile).is_some_and(|other| sorted.binary_search(&other).is_err());
    let ground = footing::common_ground(battle, able.iter().copied());
    let drawn: Vec<Tile> = rows(width, able.len()).iter().map(|slot| slot.tile(goal, facing)).collect();
    let usable = |tile| ground.connected(goal, tile) && !outsider_at(tile);
    let in_rows = placement::usable_places(battle.bounds(), &drawn, facing, usable);
    let from: Vec<Tile> = able.iter().map(|&unit| battle[unit].at).collect();
    let mut places = FxHashMap::default();
    for (&unit, index) in able.iter().zip(least_walk(&from, &in_rows)) {
        places.insert(unit, in_rows[index]);
    }
    let mut taken = FxHashSet::from_iter(in_rows);
    for unit in unable {
        let suits = |tile| can_get_to(unit, tile) && !outsider_at(tile) && !taken.contains(&tile);
        let place = placement::nearest_tile(battle.bounds(), goal, facing.turned(4), suits).unwrap_or(battle[unit].at);
        taken.insert(place);
        places.insert(unit, place);
    }
    Ok((units.iter().map(|unit| places[unit]).collect(), facing))
}

/// Gives each loose unit a standing Move to its own place. It leaves out the waypoints that only others can get to.
pub fn order(battle: &mut Battle, units: &[UnitId], order: &Move, width: Option<u32>) -> Result<(), Failure> {
    let (places, facing) = places(battle, units, order, width)?;
    let waypoints = &order.via[..order.via.len().saturating_sub(usize::from(order.to.is_none()))];
    battle.transact(|battle| {
        let can_get_to =
            |battle: &Battle, unit: UnitId, tile| footing::ground_of(battle, unit).connected(battle[unit].at, tile);
        // One that nobody can get to is kept, so that the order is refused for it.
        let is_for_some: Vec<bool> =
            waypoints.iter().map(|&tile| units.iter().any(|&unit| can_get_to(battle, unit, tile))).collect();
        for (&unit, place) in units.iter().zip(places) {
            let mut via = Vec::new();
            for (&tile, &is_for_some) in waypoints.iter().zip(&is_for_some) {
                if can_get_to(battle, unit, tile) || !is_for_some {
                    via.push(tile);
                }
            }
            let own = Move { to: Some(place), via, facing: Some(facing) };
            orders::give(battle, Actor::Unit(unit), &Command::Move(own))?;
        }
        Ok(())
    })
}
