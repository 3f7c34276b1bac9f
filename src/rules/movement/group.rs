//! Ordering many loose units to one place.

use crate::grid::{Facing, Tile};
use crate::rules::command::{Command, Move, orders};
use crate::rules::content::rows;
use crate::rules::movement::{footing, least_walk, placement};
use crate::rules::state::{Actor, UnitId};
use crate::rules::{Battle, Failure, Refusal};

/// Where each unit of a group would stand at the end of a Move, in rows `width` wide, and facing which way.
pub fn places(
    battle: &Battle,
    units: &[UnitId],
    order: &Move,
    width: Option<u32>,
) -> Result<(Vec<Tile>, Facing), Refusal> {
    let start = Tile::centre_of(units.iter().map(|&unit| battle[unit].at)).ok_or(Refusal::NotAllowed("no units"))?;
    let goal = order.to.or(order.via.last().copied()).unwrap_or(start);
    let ground = footing::common_ground(battle, units.iter().copied());
    if order.to.is_some() || !order.via.is_empty() {
        placement::check_ground(ground, goal)?;
    }
    let previous = order.via.iter().rev().find(|&&tile| tile != goal).unwrap_or(&start);
    let facing =
        order.facing.or(previous.direction_to(goal)).unwrap_or(battle[*units.iter().min().unwrap_or(&units[0])].facing);
    let width = width.unwrap_or_else(|| (2.0 * units.len() as f64).sqrt().ceil() as u32);

    let mut sorted = units.to_vec();
    sorted.sort_unstable();
    let outsider_at = |tile| battle.unit_at(tile).is_some_and(|other| sorted.binary_search(&other).is_err());
    let drawn: Vec<Tile> = rows(width, units.len()).iter().map(|slot| slot.tile(goal, facing)).collect();
    let usable = |tile| ground.connected(goal, tile) && !outsider_at(tile);
    let places = placement::usable_places(battle.bounds(), &drawn, facing, usable);
    // Matched in order of placing, so that the order of a selection changes nothing.
    let from: Vec<Tile> = sorted.iter().map(|&unit| battle[unit].at).collect();
    let taken = least_walk(&from, &places);
    Ok((units.iter().map(|unit| places[taken[sorted.partition_point(|other| other < unit)]]).collect(), facing))
}

/// Gives each loose unit a standing Move to its own place.
pub fn order(battle: &mut Battle, units: &[UnitId], order: &Move, width: Option<u32>) -> Result<(), Failure> {
    let (places, facing) = places(battle, units, order, width)?;
    let via = &order.via[..order.via.len().saturating_sub(usize::from(order.to.is_none()))];
    battle.transact(|battle| {
        units.iter().zip(places).try_for_each(|(&unit, place)| {
            let own = Move { to: Some(place), via: via.to_vec(), facing: Some(facing) };
            orders::give(battle, Actor::Unit(unit), &Command::Move(own))
        })
    })
}
