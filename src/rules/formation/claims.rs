//! Deciding where each member's walk ends, so that no two end on one tile.

use crate::grid::{GoalRank, Rect, Tile};
use crate::rules::formation::Walker;
use crate::rules::movement::{footing, journey};
use crate::rules::state::UnitId;
use crate::rules::{Battle, Fault};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(super) struct Claims<'a> {
    battle: &'a Battle,
    walkers: &'a mut [Walker],
    /// For each claimed tile, the index of the walker that will end on it.
    claimed: FxHashMap<Tile, usize>,
    /// For each walker, its path, if that has been found already.
    paths: Vec<Option<Vec<Tile>>>,
}

/// An exchange of places with another walker.
struct Swap {
    other: usize,
    /// The tile that the other walker gives up.
    tile: Tile,
    /// How much the sum of their squared distances to their goals falls.
    gain: i128,
}

impl Claims<'_> {
    /// Sets each walker's `end`, and returns its path there.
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

    fn is_member(&self, unit: UnitId) -> bool {
        self.battle[unit].formation() == self.battle[self.walkers[0].unit].formation()
    }

    fn is_open(&self, tile: Tile) -> bool {
        self.battle.unit_at(tile).is_none_or(|unit| self.is_member(unit)) && !self.claimed.contains_key(&tile)
    }

    /// How near a tile is to a walker's goal. If no path leads to the goal, all tiles rank the same.
    #[inline]
    fn rank(&self, index: usize, tile: Tile) -> GoalRank {
        let walker = &self.walkers[index];
        let guide = walker.guide.get_or_init(|| {
            let is_in_the_way = |unit| !self.is_member(unit);
            journey::guide_to(self.battle, walker.unit, walker.goal, walker.steps, is_in_the_way).map(Box::new)
        });
        guide.as_ref().map_or(GoalRank::default(), |guide| guide.rank(tile))
    }

    /// Returns the walker that had claimed the tile before, if any.
    fn claim(&mut self, index: usize, tile: Tile, path: Option<Vec<Tile>>) -> Option<usize> {
        self.walkers[index].end = tile;
        self.paths[index] = path;
        self.claimed.insert(tile, index)
    }

    fn settle(&mut self) -> Result<(), Fault> {
        let movers = self.claim_for_those_who_stay();
        let short_of_goal = self.claim_reachable_goals(movers)?;
        self.claim_tiles_on_the_way(short_of_goal)?;
        for index in (0..self.walkers.len()).rev() {
            if self.walkers[index].is_blocked() {
                self.swap_with_blocker(index)?;
            }
        }
        Ok(())
    }

    /// Returns the walkers that do want to move, and can.
    fn claim_for_those_who_stay(&mut self) -> Vec<usize> {
        let mut movers = Vec::new();
        for index in 0..self.walkers.len() {
            let Walker { start, goal, steps, .. } = self.walkers[index];
            if start == goal || steps == 0 {
                self.claim(index, start, None);
            } else {
                movers.push(index);
            }
        }
        movers
    }

    /// Returns the walkers that cannot get to their goals this turn.
    fn claim_reachable_goals(&mut self, movers: Vec<usize>) -> Result<Vec<usize>, Fault> {
        let mut short_of_goal = Vec::new();
        for index in movers {
            let goal = self.walkers[index].goal;
            if self.is_open(goal)
                && let Some(path) = self.walkers[index].path_to(self.battle, goal)?
            {
                self.claim(index, goal, Some(path));
            } else {
                short_of_goal.push(index);
            }
        }
        Ok(short_of_goal)
    }

    fn claim_tiles_on_the_way(&mut self, mut short_of_goal: Vec<usize>) -> Result<(), Fault> {
        // The pinned choose first and then those nearest their goals, which lets a queue at a gap move up.
        short_of_goal.sort_by_cached_key(|&index| {
            let walker = &self.walkers[index];
            if walker.is_pinned() { None } else { Some(self.rank(index, walker.start)) }
        });
        for first in short_of_goal {
            let mut chooser = Some(first);
            while let Some(index) = chooser {
                let tile = self.best_open_tile(index)?;
                // A walker that gets no nearer keeps its tile, and whoever had counted on that tile chooses again.
                chooser = self.claim(index, tile, None);
            }
        }
        Ok(())
    }

    /// The open tile within reach that is nearest to the walker's goal, or its own if none is nearer than that.
    fn best_open_tile(&self, index: usize) -> Result<Tile, Fault> {
        let walker = &self.walkers[index];
        if walker.is_pinned() {
            return Ok(walker.start);
        }
        let remaining_now = self.rank(index, walker.start).remaining;
        let reach = walker.reach(self.battle)?;

        // On open ground nobody needs to go round by the front, which would put it before its own line.
        let formation = self.battle[walker.unit].formation();
        let ahead = formation.map_or(Tile::default(), |formation| self.battle[formation].facing.offset());
        let surroundings = Rect::at(walker.start).including(walker.goal).grown(1);
        let is_on_open_ground = footing::of(self.battle, walker.unit).is_open(surroundings);
        let max_ahead = if is_on_open_ground { ahead.dot(walker.start).max(ahead.dot(walker.goal)) } else { i64::MAX };

        let ranked = reach.tiles().into_iter().map(|tile| (self.rank(index, tile), tile));
        let nearer = ranked.filter(|&(rank, tile)| {
            rank.remaining < remaining_now && ahead.dot(tile) <= max_ahead && self.is_open(tile)
        });
        let to_the_right = |tile: Tile| (walker.goal - walker.start).cross(tile - walker.start);
        let best = nearer.min_by_key(|&(rank, tile)| (rank, to_the_right(tile)));
        Ok(best.map_or(walker.start, |(_, tile)| tile))
    }

    /// A member that other members block changes places with one of them. The sum of squared distances falls with
    /// every such exchange, so a straggler always works its way in, however deep the block.
    fn swap_with_blocker(&mut self, index: usize) -> Result<(), Fault> {
        let start = self.walkers[index].start;
        let squared = |index: usize, tile: Tile| i128::from(self.rank(index, tile).remaining).pow(2);

        let mut best: Option<Swap> = None;
        for tile in self.walkers[index].reach(self.battle)?.tiles() {
            let Some(&other) = self.claimed.get(&tile) else { continue };
            if !self.walkers[other].is_free() {
                continue;
            }
            let own_gain = squared(index, start) - squared(index, tile);
            if own_gain <= 0 || self.walkers[other].reach(self.battle)?.cost(start).is_none() {
                continue;
            }

            let others_loss = squared(other, start) - squared(other, tile);
            let gain = own_gain - others_loss;
            if gain > 0 && best.as_ref().is_none_or(|best| gain > best.gain) {
                best = Some(Swap { other, tile, gain });
            }
        }

        if let Some(Swap { other, tile, .. }) = best {
            self.claim(index, tile, None);
            self.claim(other, start, None);
        }
        Ok(())
    }
}
