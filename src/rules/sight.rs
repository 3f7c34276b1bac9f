//! What each side sees.

use super::occupancy::BLOCK_SIDE;
use super::*;
use crate::grid::{Rect, Tile};
use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Shortens searches without ever changing their answers.
#[derive(Default)]
pub(super) struct SightHints {
    /// Nobody sees farther.
    farthest: Cell<u32>,
    /// Who last saw each unit, and so probably still does.
    spotters: RefCell<Vec<Option<UnitId>>>,
}

/// A distance stat in whole tiles. The slack keeps 5 × 1.2 from falling short of 6.
pub(super) fn whole_tiles(stat: f64) -> u32 {
    (stat + 1e-9).min(f64::from(2 * limits::MAP_SIDE)) as u32
}

impl Battle {
    pub(super) fn note_sight(&self, unit: UnitId) {
        let farthest = &self.sight.farthest;
        farthest.set(farthest.get().max(whole_tiles(self.stat_ceiling(unit, Stat::Sight))));
    }

    pub(super) fn note_all_sight(&mut self) {
        self.sight = SightHints::default();
        self.units().for_each(|unit| self.note_sight(unit));
    }

    #[inline]
    pub fn sight_of(&self, unit: UnitId) -> u32 {
        self.figures(unit).sight
    }

    fn spots(&self, watcher: UnitId, tile: Tile) -> bool {
        let from = self[watcher].at;
        from.distance(tile) <= self.sight_of(watcher) && self.ground().clear_line(from, tile)
    }

    fn spotter(&self, side: SideId, tile: Tile) -> Option<UnitId> {
        let watchers = self.occupancy().within(Rect::around(tile, self.sight.farthest.get()), Sides::only(side));
        watchers.map(|watcher| watcher.unit).find(|&watcher| self.spots(watcher, tile))
    }

    pub fn sees_tile(&self, side: SideId, tile: Tile) -> bool {
        self.spotter(side, tile).is_some()
    }

    /// A side sees its own living units, and nobody who is dead.
    pub fn sees(&self, side: SideId, unit: UnitId) -> bool {
        if !self[unit].alive() || self[unit].side == side {
            return self[unit].alive();
        }
        let tile = self[unit].at;
        let last = self.sight.spotters.borrow().get(unit.index()).copied().flatten();
        let on_watch =
            |&other: &UnitId| self.state().knows(Actor::Unit(other)) && self[other].alive() && self[other].side == side;
        if last.filter(on_watch).is_some_and(|watcher| self.spots(watcher, tile)) {
            return true;
        }
        let spotter = self.spotter(side, tile);
        let mut spotters = self.sight.spotters.borrow_mut();
        spotters.resize(self.state().units.len(), None);
        spotters[unit.index()] = spotter;
        spotter.is_some()
    }

    /// The enemies that a side sees in an area, in order of placing.
    pub fn seen_enemies(&self, side: SideId, area: Rect) -> Vec<UnitId> {
        let enemies = self.occupancy().within(area, Sides::against(side)).map(|enemy| enemy.unit);
        let mut seen: Vec<UnitId> = enemies.filter(|&enemy| self.sees(side, enemy)).collect();
        seen.sort_unstable();
        seen
    }

    /// The enemy in an area that is nearest to a tile, of those that a side sees and `wanted` accepts.
    /// `rank` settles equal distances.
    pub fn nearest_seen_enemy(
        &self,
        side: SideId,
        (from, area): (Tile, Rect),
        wanted: impl Fn(UnitId) -> bool,
        rank: impl Fn(UnitId) -> u64,
    ) -> Option<UnitId> {
        let mut best: Option<(u32, i64, u64, UnitId)> = None;
        let search = |part: Rect, best: &mut Option<(u32, i64, u64, UnitId)>| {
            for enemy in self.occupancy().within(part.within(area), Sides::against(side)) {
                let distance = from.distance(enemy.at);
                if best.is_none_or(|best| distance <= best.0) {
                    let key = (distance, from.spread(enemy.at), rank(enemy.unit), enemy.unit);
                    if best.is_none_or(|best| key < best) && wanted(enemy.unit) && self.sees(side, enemy.unit) {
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
        let presence = self.occupancy().presence();
        let mut open = BinaryHeap::from([Reverse((0, presence.whole))]);
        while let Some(Reverse((distance, square))) = open.pop()
            && best.is_none_or(|(nearest, ..)| distance <= nearest)
        {
            if !presence.may_hold(square.extent().grown(self.sight.farthest.get()), Sides::only(side)) {
                continue;
            }
            let Some(quarters) = square.quarters() else {
                search(square.extent(), &mut best);
                continue;
            };
            for quarter in quarters.into_iter().filter(|&part| presence.sides_in(part).meets(Sides::against(side))) {
                let part = quarter.extent().within(area);
                open.extend((!part.is_empty()).then(|| Reverse((from.distance(part.clamp(from)), quarter))));
            }
        }
        best.map(|(.., enemy)| enemy)
    }
}
