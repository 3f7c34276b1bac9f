//! Members walking to their slots, all at once and each within its own limits.

use crate::grid::{Facing, Guide, Patch, Rect, Spread, Tile};
use crate::rules::engagement::Holds;
use crate::rules::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::cell::OnceCell;

pub(super) struct Walker {
    pub unit: UnitId,
    pub slot: usize,
    pub start: Tile,
    pub steps: u32,
    pub holds: Holds,
    /// It has made a move of its own this turn.
    pub spent: bool,
    pub goal: Tile,
    pub facing: Facing,
    end: Tile,
    reach: OnceCell<Box<Reach>>,
    guide: OnceCell<Option<Box<Guide>>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Footing {
    /// A slot is worth any detour.
    AtRest,
    /// A slot that only a long detour leads to, such as one on the far bank, counts as blocked.
    Passing,
}

impl Walker {
    pub fn is_free(&self) -> bool {
        self.steps > 0 && self.holds.by.is_empty()
    }

    fn is_pinned(&self) -> bool {
        self.spent || self.holds.strongest() == Engagement::Full
    }

    pub fn reach(&self, battle: &Battle) -> Result<&Reach, Fault> {
        if let Some(reach) = self.reach.get() {
            return Ok(reach);
        }
        let reach = battle.reach_with(self.unit, self.steps, &self.holds)?;
        Ok(self.reach.get_or_init(|| Box::new(reach)))
    }

    fn path_to(&self, battle: &Battle, tile: Tile) -> Result<Option<Vec<Tile>>, Fault> {
        if tile == self.start {
            return Ok(Some(Vec::new()));
        }
        if self.start.distance(tile) > self.steps {
            return Ok(None);
        }
        match battle.plain_path(self.unit, tile, self.steps) {
            Some(path) => Ok(Some(path)),
            None => Ok(self.reach(battle)?.path_to(tile)),
        }
    }
}

/// Settles where each walker ends, so that no two end on one tile.
struct Claims<'a> {
    battle: &'a Battle,
    walkers: &'a mut [Walker],
    claimed: FxHashMap<Tile, usize>,
    paths: Vec<Option<Vec<Tile>>>,
}

impl Claims<'_> {
    fn is_fellow(&self, unit: UnitId) -> bool {
        self.battle[unit].formation() == self.battle[self.walkers[0].unit].formation()
    }

    fn is_open(&self, tile: Tile) -> bool {
        self.battle.unit_at(tile).is_none_or(|unit| self.is_fellow(unit)) && !self.claimed.contains_key(&tile)
    }

    #[inline]
    fn rank(&self, index: usize, tile: Tile) -> (u32, i64) {
        let walker = &self.walkers[index];
        let guide = || self.battle.guide(walker.unit, walker.goal, walker.steps, |unit| !self.is_fellow(unit));
        walker.guide.get_or_init(|| guide().map(Box::new)).as_ref().map_or((0, 0), |guide| guide.rank(tile))
    }

    /// Gives whoever had claimed the tile before.
    fn claim(&mut self, index: usize, tile: Tile, path: Option<Vec<Tile>>) -> Option<usize> {
        (self.walkers[index].end, self.paths[index]) = (tile, path);
        self.claimed.insert(tile, index)
    }

    fn settle(&mut self) -> Result<(), Fault> {
        let mut undecided = Vec::new();
        for index in 0..self.walkers.len() {
            let Walker { start, goal, steps, .. } = self.walkers[index];
            if start == goal || steps == 0 {
                self.claim(index, start, None);
            } else {
                undecided.push(index);
            }
        }
        let mut short_of_goal = Vec::new();
        for index in undecided {
            let goal = self.walkers[index].goal;
            match self.is_open(goal).then(|| self.walkers[index].path_to(self.battle, goal)).transpose()?.flatten() {
                Some(path) => drop(self.claim(index, goal, Some(path))),
                None => short_of_goal.push(index),
            }
        }
        // Those nearest their goals choose first, which lets a queue at a gap move up.
        short_of_goal.sort_by_cached_key(|&index| {
            let walker = &self.walkers[index];
            (!walker.is_pinned()).then(|| self.rank(index, walker.start))
        });
        for &index in &short_of_goal {
            let mut chooser = Some(index);
            while let Some(index) = chooser {
                let tile = self.best_open_tile(index)?;
                // One that gets no nearer keeps its tile, and whoever had counted on that tile chooses again.
                chooser = self.claim(index, tile, None);
            }
        }
        for index in (0..self.walkers.len()).rev() {
            let walker = &self.walkers[index];
            if walker.end == walker.start && walker.end != walker.goal && walker.is_free() {
                self.shoulder_through(index)?;
            }
        }
        Ok(())
    }

    fn best_open_tile(&self, index: usize) -> Result<Tile, Fault> {
        let walker = &self.walkers[index];
        if walker.is_pinned() {
            return Ok(walker.start);
        }
        let now = self.rank(index, walker.start).0;
        let ranked = walker.reach(self.battle)?.tiles().map(|tile| (self.rank(index, tile), tile));
        let nearer = ranked.filter(|&(rank, tile)| rank.0 < now && self.is_open(tile));
        let aside = |tile: Tile| (walker.goal - walker.start).cross(tile - walker.start);
        Ok(nearer.min_by_key(|&(rank, tile)| (rank, aside(tile))).map_or(walker.start, |(_, tile)| tile))
    }

    /// A member that fellows wall off changes places with one of them. The sum of squared distances falls with
    /// every such exchange, so a straggler always works its way in, however deep the block.
    fn shoulder_through(&mut self, index: usize) -> Result<(), Fault> {
        let start = self.walkers[index].start;
        let squared = |index: usize, tile: Tile| i128::from(self.rank(index, tile).0).pow(2);
        let mut best: Option<(i128, usize, Tile)> = None;
        for tile in self.walkers[index].reach(self.battle)?.tiles() {
            let Some(&other) = self.claimed.get(&tile).filter(|&&other| self.walkers[other].is_free()) else {
                continue;
            };
            let gain = squared(index, start) - squared(index, tile);
            if gain > 0 && self.walkers[other].reach(self.battle)?.cost(start).is_some() {
                let net = gain - (squared(other, start) - squared(other, tile));
                if net > 0 && best.is_none_or(|(most, ..)| net > most) {
                    best = Some((net, other, tile));
                }
            }
        }
        if let Some((_, other, tile)) = best {
            self.claim(index, tile, None);
            self.claim(other, start, None);
        }
        Ok(())
    }
}

impl Battle {
    pub(super) fn walker(&self, unit: UnitId, steps: u32) -> Result<Walker, Fault> {
        let Unit { at, facing, seat, turn, .. } = self[unit];
        Ok(Walker {
            unit,
            slot: seat.map_or(0, |seat| seat.slot),
            start: at,
            steps: if turn.moved { 0 } else { steps },
            holds: self.holds_at(unit, at)?,
            spent: turn.moved,
            goal: at,
            facing,
            end: at,
            reach: OnceCell::new(),
            guide: OnceCell::new(),
        })
    }

    /// The tiles as drawn, with each that is not usable replaced by the nearest that is and that nobody else has.
    /// Once there are no more, the rest are given the first place.
    pub(in crate::rules) fn stand_ins(
        &self,
        drawn: &[Tile],
        facing: Facing,
        usable: impl Fn(Tile) -> bool,
    ) -> Vec<Tile> {
        let mut places: Vec<Option<Tile>> = drawn.iter().map(|&tile| usable(tile).then_some(tile)).collect();
        if places.contains(&None) {
            let mut taken: FxHashSet<Tile> = places.iter().flatten().copied().collect();
            for (place, &tile) in places.iter_mut().zip(drawn).filter(|(place, _)| place.is_none()) {
                *place = self.nearest_tile(tile, facing.turned(4), |tile| usable(tile) && !taken.contains(&tile));
                let Some(found) = *place else { break };
                taken.insert(found);
            }
        }
        let last_resort = places.iter().flatten().next().copied();
        places.iter().zip(drawn).map(|(place, &tile)| place.or(last_resort).unwrap_or(tile)).collect()
    }

    /// Where each walker should stand with the anchor on a tile: its slot, or the nearest free tile to it.
    pub(super) fn slot_goals(
        &self,
        formation: FormationId,
        walkers: &[Walker],
        anchor: Tile,
        footing: Footing,
    ) -> Vec<Tile> {
        let (body, ground) = (&self[formation], self.ground());
        let drawn: Vec<Tile> = walkers.iter().map(|walker| body.slots[walker.slot].tile(anchor, body.facing)).collect();
        let area = drawn.iter().fold(Rect::at(anchor), |rect, &tile| rect.including(tile)).grown(4);
        let foothold =
            walkers.first().map(|walker| walker.start).filter(|_| !ground.passable(anchor)).unwrap_or(anchor);
        let nearby = (footing == Footing::Passing && foothold == anchor && !ground.is_open(area))
            .then(|| Patch::new(ground, area).spread(anchor, u32::MAX >> 1));
        // A pinned member blocks another's slot, but not its own.
        let blocking: FxHashSet<Tile> = walkers
            .iter()
            .zip(&drawn)
            .filter(|&(walker, &slot)| walker.is_pinned() && walker.start != slot)
            .map(|(walker, _)| walker.start)
            .collect();
        self.stand_ins(&drawn, body.facing, |tile| {
            let without_detour =
                |nearby: &Spread| nearby.cost(tile).is_some_and(|cost| cost <= 2 * anchor.distance(tile) + 2);
            let within_reach = nearby.as_ref().filter(|_| area.contains(tile)).is_none_or(without_detour);
            ground.connected(foothold, tile)
                && within_reach
                && self
                    .unit_at(tile)
                    .is_none_or(|unit| self[unit].formation() == Some(formation) && !blocking.contains(&tile))
        })
    }

    pub(super) fn aim_at_slots(&self, formation: FormationId, walkers: &mut [Walker], footing: Footing) {
        let goals = self.slot_goals(formation, walkers, self[formation].anchor, footing);
        for (walker, goal) in walkers.iter_mut().zip(goals) {
            (walker.goal, walker.facing) = (goal, self[formation].slot_facing(walker.slot));
        }
    }

    /// Walks everyone as near to their goals as they can get. Says whether they are still forming up.
    pub(super) fn walk_together(&mut self, walkers: &mut [Walker], marching: bool) -> Result<bool, Fault> {
        let paths = vec![None; walkers.len()];
        let claimed = FxHashMap::with_capacity_and_hasher(walkers.len(), FxBuildHasher);
        let mut claims = Claims { battle: self, walkers, claimed, paths };
        claims.settle()?;
        let mut paths = Vec::with_capacity(claims.walkers.len());
        for (walker, known) in claims.walkers.iter().zip(claims.paths) {
            paths.push(if known.is_some() { known } else { walker.path_to(self, walker.end)? });
        }

        for walker in walkers.iter().filter(|walker| !walker.spent) {
            self.emit(Event::MoveSpent { unit: walker.unit, marched: marching && walker.end != walker.start });
        }
        // Whoever stands on a walker's end goes before it, so that tiles are shared only in a ring of exchanges.
        let by_start: FxHashMap<Tile, usize> =
            walkers.iter().enumerate().map(|(index, walker)| (walker.start, index)).collect();
        let mut chain = Vec::new();
        for first in 0..walkers.len() {
            let mut next = Some(first);
            while let Some((index, path)) = next.and_then(|index| Some((index, paths[index].take()?))) {
                chain.push((index, path));
                next = by_start.get(&walkers[index].end).copied();
            }
            while let Some((index, path)) = chain.pop() {
                if self[walkers[index].unit].at == walkers[index].start {
                    self.walk(walkers[index].unit, &path)?;
                }
            }
        }
        self.make_room()?;

        let off_goal = || walkers.iter().filter(|walker| walker.end != walker.goal && walker.holds.by.is_empty());
        let resting = |walker: &Walker| walker.steps == 0 && self.stat(walker.unit, Stat::Speed) > 0.0;
        let anyone_moved = walkers.iter().any(|walker| walker.end != walker.start);
        Ok(off_goal().any(|walker| anyone_moved || resting(walker)))
    }

    /// Members that are held back in a fight keep their faces to it.
    pub(super) fn face_as_slots(&mut self, walkers: &[Walker]) {
        for walker in walkers {
            let held_back = !walker.holds.by.is_empty() && walker.end == walker.start && walker.end != walker.goal;
            if !walker.spent && !held_back {
                self.turn_to(walker.unit, walker.facing);
            }
        }
    }
}
