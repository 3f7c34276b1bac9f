//! Deciding where each member's walk ends, so that no two end on one tile.

use crate::grid::{Rect, Tile};
use crate::rules::formation::Walker;
use crate::rules::movement::{footing, journey};
use crate::rules::state::UnitId;
use crate::rules::{Battle, Fault};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Settles where each walker ends, so that no two end on one tile.
pub(super) struct Claims<'a> {
    battle: &'a Battle,
    walkers: &'a mut [Walker],
    claimed: FxHashMap<Tile, usize>,
    paths: Vec<Option<Vec<Tile>>>,
}

impl Claims<'_> {
    /// Sets each walker's `end`, and gives its path there.
    pub fn paths(battle: &Battle, walkers: &mut [Walker]) -> Result<Vec<Option<Vec<Tile>>>, Fault> {
        let paths = vec![None; walkers.len()];
        let claimed = FxHashMap::with_capacity_and_hasher(walkers.len(), FxBuildHasher);
        let mut claims = Claims { battle, walkers, claimed, paths };
        claims.settle()?;
        for (walker, path) in claims.walkers.iter().zip(&mut claims.paths) {
            if path.is_none() {
                *path = walker.path_to(battle, walker.end)?;
            }
        }
        Ok(claims.paths)
    }

    fn is_fellow(&self, unit: UnitId) -> bool {
        self.battle[unit].formation() == self.battle[self.walkers[0].unit].formation()
    }

    fn is_open(&self, tile: Tile) -> bool {
        self.battle.unit_at(tile).is_none_or(|unit| self.is_fellow(unit)) && !self.claimed.contains_key(&tile)
    }

    #[inline]
    fn rank(&self, index: usize, tile: Tile) -> (u32, i64) {
        let walker = &self.walkers[index];
        let guide =
            || journey::guide_to(self.battle, walker.unit, walker.goal, walker.steps, |unit| !self.is_fellow(unit));
        walker.guide.get_or_init(|| guide().map(Box::new)).as_ref().map_or((0, 0), |guide| guide.rank(tile))
    }

    /// Returns the walker that had claimed the tile before, if any.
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
        // On open ground nobody needs to go round by the front, which would put it before its own line.
        let ahead = self.battle[walker.unit]
            .formation()
            .map_or(Tile::default(), |formation| self.battle[formation].facing.offset());
        let is_open =
            footing::of(self.battle, walker.unit).is_open(Rect::at(walker.start).including(walker.goal).grown(1));
        let foremost = if is_open { ahead.dot(walker.start).max(ahead.dot(walker.goal)) } else { i64::MAX };
        let nearer = ranked.filter(|&(rank, tile)| rank.0 < now && ahead.dot(tile) <= foremost && self.is_open(tile));
        let aside = |tile: Tile| (walker.goal - walker.start).cross(tile - walker.start);
        Ok(nearer.min_by_key(|&(rank, tile)| (rank, aside(tile))).map_or(walker.start, |(_, tile)| tile))
    }

    /// A member that other members block changes places with one of them. The sum of squared distances falls with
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
