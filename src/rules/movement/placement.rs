//! Finding tiles that a unit can stand on.

use crate::grid::{Facing, Ground, Rect, Tile};
use crate::rules::content::Id;
use crate::rules::state::UnitId;
use crate::rules::{Battle, Refusal, require};
use rustc_hash::FxHashSet;

pub(in crate::rules) fn check_ground(ground: &Ground, tile: Tile) -> Result<(), Refusal> {
    require(ground.bounds().contains(tile), Refusal::OffMap(tile))?;
    require(ground.passable(tile), Refusal::Impassable(tile))
}

/// Whether a unit of a type could be put on a tile.
pub fn check_vacant(battle: &Battle, kind: Id, tile: Tile) -> Result<(), Refusal> {
    let terrain = battle.terrain_at(tile).ok_or(Refusal::OffMap(tile))?;
    require(terrain.cost_for(&battle.rules().units[kind].classes).is_some(), Refusal::Impassable(tile))?;
    require(battle.unit_at(tile).is_none(), Refusal::Occupied(tile))
}

/// Asks the terrain and not the ground, which a mod that changes tile after tile would have remade each time.
pub fn can_stand(battle: &Battle, unit: UnitId, tile: Tile) -> bool {
    battle.terrain_at(tile).is_some_and(|terrain| terrain.cost_for(&battle.kind_of(unit).classes).is_some())
}

/// The nearest free tile for a unit that cannot stay where it is.
pub(in crate::rules) fn refuge(battle: &Battle, unit: UnitId, first: Facing) -> Option<Tile> {
    nearest_tile(battle.bounds(), battle[unit].at, first, |tile| check_vacant(battle, battle[unit].kind, tile).is_ok())
}

/// The tile on the map nearest to `near` that `suits`. Of equals, the first clockwise from `first`.
pub fn nearest_tile(bounds: Rect, near: Tile, first: Facing, suits: impl Fn(Tile) -> bool) -> Option<Tile> {
    let centre = bounds.clamp(near);
    (0..bounds.width().max(bounds.height())).find_map(|radius| {
        centre.ring(radius, first).filter(|&tile| bounds.contains(tile) && suits(tile)).min_by_key(|&t| t.spread(near))
    })
}

/// The tiles as drawn, with each that is not usable replaced by the nearest that is and that nobody else has.
/// Once there are no more, the rest are given the first place.
pub(in crate::rules) fn usable_places(
    bounds: Rect,
    drawn: &[Tile],
    facing: Facing,
    usable: impl Fn(Tile) -> bool,
) -> Vec<Tile> {
    let mut places: Vec<Option<Tile>> = drawn.iter().map(|&tile| usable(tile).then_some(tile)).collect();
    if places.contains(&None) {
        let mut taken: FxHashSet<Tile> = places.iter().flatten().copied().collect();
        for (place, &tile) in places.iter_mut().zip(drawn).filter(|(place, _)| place.is_none()) {
            *place = nearest_tile(bounds, tile, facing.turned(4), |tile| usable(tile) && !taken.contains(&tile));
            let Some(found) = *place else { break };
            taken.insert(found);
        }
    }
    let last_resort = places.iter().flatten().next().copied();
    places.iter().zip(drawn).map(|(place, &tile)| place.or(last_resort).unwrap_or(tile)).collect()
}
