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

/// This reads the terrain and not the cached `Ground`, which would be rebuilt for every tile that a mod changes.
pub fn can_stand(battle: &Battle, unit: UnitId, tile: Tile) -> bool {
    battle.terrain_at(tile).is_some_and(|terrain| terrain.cost_for(&battle.kind_of(unit).classes).is_some())
}

/// The nearest free tile for a unit that cannot stay where it is: one that it could walk to, else one that it could
/// wade to over the terrain that is under it, else any.
pub(in crate::rules) fn refuge(battle: &Battle, unit: UnitId, first: Facing) -> Option<Tile> {
    let start = battle[unit].at;
    let is_vacant = |tile| check_vacant(battle, battle[unit].kind, tile).is_ok();
    let can_walk = |tile| can_stand(battle, unit, tile);
    let can_wade = |tile| can_walk(tile) || battle.state().map.terrain(tile) == battle.state().map.terrain(start);
    nearest_by_path(start, first, can_walk, is_vacant)
        .or_else(|| nearest_by_path(start, first, can_wade, is_vacant))
        .or_else(|| nearest_tile(battle.bounds(), start, first, is_vacant))
}

/// The tile that `suits` and takes the fewest steps to get to. Ties go to the nearest, and then to the first
/// clockwise from `first`.
fn nearest_by_path(
    start: Tile,
    first: Facing,
    can_cross: impl Fn(Tile) -> bool,
    suits: impl Fn(Tile) -> bool,
) -> Option<Tile> {
    let mut seen = FxHashSet::from_iter([start]);
    let mut ring = vec![start];
    while !ring.is_empty() {
        if let Some(tile) =
            ring.iter().copied().filter(|&tile| suits(tile)).min_by_key(|tile| tile.distance_squared(start))
        {
            return Some(tile);
        }

        let mut next_ring = Vec::new();
        for from in ring {
            for to in from.ring(1, first) {
                let has_room = from.x == to.x
                    || from.y == to.y
                    || can_cross(Tile::new(from.x, to.y))
                    || can_cross(Tile::new(to.x, from.y));
                if can_cross(to) && has_room && seen.insert(to) {
                    next_ring.push(to);
                }
            }
        }
        ring = next_ring;
    }
    None
}

/// The tile on the map nearest to `near` that `suits`. Ties go to the first clockwise from `first`.
pub fn nearest_tile(bounds: Rect, near: Tile, first: Facing, suits: impl Fn(Tile) -> bool) -> Option<Tile> {
    let centre = bounds.clamp(near);
    (0..bounds.width().max(bounds.height())).find_map(|radius| {
        let suitable = centre.ring(radius, first).filter(|&tile| bounds.contains(tile) && suits(tile));
        suitable.min_by_key(|tile| tile.distance_squared(near))
    })
}

/// The wanted tiles, with each that is not usable replaced by the nearest that is and that nobody else has.
/// Once no usable tile is left, the rest are all given the first place.
pub(in crate::rules) fn usable_places(
    bounds: Rect,
    wanted: &[Tile],
    facing: Facing,
    is_usable: impl Fn(Tile) -> bool,
) -> Vec<Tile> {
    let mut places: Vec<Option<Tile>> =
        wanted.iter().map(|&tile| if is_usable(tile) { Some(tile) } else { None }).collect();

    if places.contains(&None) {
        let mut taken: FxHashSet<Tile> = places.iter().flatten().copied().collect();
        for (place, &tile) in places.iter_mut().zip(wanted) {
            if place.is_some() {
                continue;
            }
            let is_free = |tile| is_usable(tile) && !taken.contains(&tile);
            let Some(found) = nearest_tile(bounds, tile, facing.turned(4), is_free) else { break };
            *place = Some(found);
            taken.insert(found);
        }
    }

    let last_resort = places.iter().flatten().next().copied();
    places.iter().zip(wanted).map(|(place, &tile)| place.or(last_resort).unwrap_or(tile)).collect()
}
