//! What each side sees.

use crate::grid::{Rect, Tile};
use crate::rules::cache::{BLOCK_SIDE, SightHints};
use crate::rules::combat::slopes;
use crate::rules::content::Stat;
use crate::rules::hooks::{self, HookContext, HookKind};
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

/// Nobody sees farther than this.
fn farthest(battle: &Battle) -> u32 {
    battle.sight.farthest.get() + slopes::most_sight(battle)
}

/// Whether a unit would itself see a tile from another.
#[inline]
pub(in crate::rules) fn spots_from(battle: &Battle, unit: UnitId, from: Tile, tile: Tile) -> bool {
    from.distance(tile) <= stats::sight(battle, unit) + slopes::sight(battle, from, tile) && {
        let clear = battle.clear_line(from, tile);
        let ask = || hooks::apply(battle, HookKind::Sees, Some(unit), HookContext::View { unit, from, tile }, clear);
        if hooks::any(battle, HookKind::Sees, Some(unit)) { battle.deferring(ask).unwrap_or(clear) } else { clear }
    }
}

fn spots(battle: &Battle, watcher: UnitId, tile: Tile) -> bool {
    spots_from(battle, watcher, battle[watcher].at, tile)
}

fn find_spotter(battle: &Battle, side: SideId, tile: Tile) -> Option<UnitId> {
    let watchers = battle.occupancy().within(Rect::around(tile, farthest(battle)), battle.allies_of(side));
    watchers.map(|watcher| watcher.unit).find(|&watcher| spots(battle, watcher, tile))
}

pub fn sees_tile(battle: &Battle, side: SideId, tile: Tile) -> bool {
    find_spotter(battle, side, tile).is_some()
}

/// A side sees its own and its allies' living units, and nobody who is dead.
pub fn sees(battle: &Battle, side: SideId, unit: UnitId) -> bool {
    if !battle[unit].alive() || battle.is_friend(side, unit) {
        return battle[unit].alive();
    }
    let tile = battle[unit].at;
    let last = battle.sight.spotters.borrow().get(unit.index()).copied().flatten();
    let on_watch = |&other: &UnitId| {
        battle.state().knows(Actor::Unit(other)) && battle[other].alive() && battle.is_friend(side, other)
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
    let enemies = battle.occupancy().within(area, battle.enemies_of(side)).map(|enemy| enemy.unit);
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
        for enemy in battle.occupancy().within(part.within(area), battle.enemies_of(side)) {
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
        if !quadtree.may_hold(square.extent().grown(farthest(battle)), battle.allies_of(side)) {
            continue;
        }
        let Some(quarters) = square.quarters() else {
            search(square.extent(), &mut best);
            continue;
        };
        for quarter in quarters.into_iter().filter(|&part| quadtree.sides_in(part).meets(battle.enemies_of(side))) {
            let part = quarter.extent().within(area);
            if !part.is_empty() {
                open.push(Reverse((from.distance(part.clamp(from)), quarter)));
            }
        }
    }
    best.map(|(.., enemy)| enemy)
}
