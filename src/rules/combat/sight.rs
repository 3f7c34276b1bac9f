//! What each side sees.

use crate::grid::{Rect, Tile};
use crate::rules::cache::{BLOCK_SIDE, SideSet, SightHints};
use crate::rules::content::Stat;
use crate::rules::state::{Actor, SideId, UnitId};
use crate::rules::stats::modifiers;
use crate::rules::{Battle, stats};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub(in crate::rules) fn note_sight(battle: &Battle, unit: UnitId) {
    let farthest = &battle.sight.farthest;
    farthest.set(farthest.get().max(stats::whole_tiles(modifiers::ceiling(
        battle.state(),
        battle.rules(),
        unit,
        Stat::Sight,
    ))));
}

pub(in crate::rules) fn note_all_sight(battle: &mut Battle) {
    battle.sight = SightHints::default();
    battle.units().for_each(|unit| note_sight(battle, unit));
}

fn spots(battle: &Battle, watcher: UnitId, tile: Tile) -> bool {
    let from = battle[watcher].at;
    from.distance(tile) <= stats::sight(battle, watcher) && battle.ground().clear_line(from, tile)
}

fn find_spotter(battle: &Battle, side: SideId, tile: Tile) -> Option<UnitId> {
    let watchers = battle.occupancy().within(Rect::around(tile, battle.sight.farthest.get()), SideSet::only(side));
    watchers.map(|watcher| watcher.unit).find(|&watcher| spots(battle, watcher, tile))
}

pub fn sees_tile(battle: &Battle, side: SideId, tile: Tile) -> bool {
    find_spotter(battle, side, tile).is_some()
}

/// A side sees its own living units, and nobody who is dead.
pub fn sees(battle: &Battle, side: SideId, unit: UnitId) -> bool {
    if !battle[unit].alive() || battle[unit].side == side {
        return battle[unit].alive();
    }
    let tile = battle[unit].at;
    let last = battle.sight.spotters.borrow().get(unit.index()).copied().flatten();
    let on_watch = |&other: &UnitId| {
        battle.state().knows(Actor::Unit(other)) && battle[other].alive() && battle[other].side == side
    };
    if last.filter(on_watch).is_some_and(|watcher| spots(battle, watcher, tile)) {
        return true;
    }
    let spotter = find_spotter(battle, side, tile);
    let mut spotters = battle.sight.spotters.borrow_mut();
    spotters.resize(battle.state().units.len(), None);
    spotters[unit.index()] = spotter;
    spotter.is_some()
}

/// The enemies that a side sees in an area, in order of placing.
pub fn seen_enemies(battle: &Battle, side: SideId, area: Rect) -> Vec<UnitId> {
    let enemies = battle.occupancy().within(area, SideSet::against(side)).map(|enemy| enemy.unit);
    let mut seen: Vec<UnitId> = enemies.filter(|&enemy| sees(battle, side, enemy)).collect();
    seen.sort_unstable();
    seen
}

/// The enemy in an area that is nearest to a tile, of those that a side sees and `wanted` accepts.
/// `rank` settles equal distances.
pub fn nearest_seen_enemy(
    battle: &Battle,
    side: SideId,
    (from, area): (Tile, Rect),
    wanted: impl Fn(UnitId) -> bool,
    rank: impl Fn(UnitId) -> u64,
) -> Option<UnitId> {
    let mut best: Option<(u32, i64, u64, UnitId)> = None;
    let search = |part: Rect, best: &mut Option<(u32, i64, u64, UnitId)>| {
        for enemy in battle.occupancy().within(part.within(area), SideSet::against(side)) {
            let distance = from.distance(enemy.at);
            if best.is_none_or(|best| distance <= best.0) {
                let key = (distance, from.spread(enemy.at), rank(enemy.unit), enemy.unit);
                if best.is_none_or(|best| key < best) && wanted(enemy.unit) && sees(battle, side, enemy.unit) {
                    *best = Some(key);
                }
            }
        }
    };
    for radius in [2, BLOCK_SIDE as u32] {
        search(Rect::around(from, radius), &mut best);
        if let Some((.., enemy)) = best {
            return Some(enemy);
        }
    }
    // The nearest square is looked into first, and one with no enemy in it or no watcher near it not at all.
    let quadtree = battle.occupancy().quadtree();
    let mut open = BinaryHeap::from([Reverse((0, quadtree.whole))]);
    while let Some(Reverse((distance, square))) = open.pop()
        && best.is_none_or(|(nearest, ..)| distance <= nearest)
    {
        if !quadtree.may_hold(square.extent().grown(battle.sight.farthest.get()), SideSet::only(side)) {
            continue;
        }
        let Some(quarters) = square.quarters() else {
            search(square.extent(), &mut best);
            continue;
        };
        for quarter in quarters.into_iter().filter(|&part| quadtree.sides_in(part).meets(SideSet::against(side))) {
            let part = quarter.extent().within(area);
            if !part.is_empty() {
                open.push(Reverse((from.distance(part.clamp(from)), quarter)));
            }
        }
    }
    best.map(|(.., enemy)| enemy)
}
