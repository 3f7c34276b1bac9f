//! Where an Attack takes a formation of shooters: into range, clear of what blocks its shots, and not too near.

use crate::grid::{Rect, Tile};
use crate::rules::combat::{attack, sight, slopes};
use crate::rules::content::Weapon;
use crate::rules::formation::Approach;
use crate::rules::state::UnitId;
use crate::rules::stats;
use std::cmp::Reverse;

/// The farthest that a formation looks around in one turn for a better place.
const MAX_SIDESTEPS: u32 = 6;

/// How well the shooters would be placed with the anchor on some tile.
#[derive(Clone, Copy, Default)]
struct Coverage {
    with_a_shot: usize,
    /// How many have an enemy near enough, and still no shot.
    hindered: usize,
    /// The total of the tiles by which the hindered are inside their minimum range.
    too_near: u32,
}

impl Coverage {
    /// A greater value is a better place.
    fn worth(self) -> (usize, Reverse<u32>) {
        (self.with_a_shot, Reverse(self.too_near))
    }
}

impl Approach<'_> {
    /// The tiles that the anchor takes, given the part of its route that it could take this turn.
    pub(super) fn to_firing_position(&self, route: &[Tile]) -> Vec<Tile> {
        let here = self.coverage(self.anchor);
        let steps = if here.too_near > 0 { 0 } else { self.steps_into_range(route, here) };
        let path = self.around_friends(&route[..steps]);
        let stop = path.last().copied().unwrap_or(self.anchor);
        let there = if stop == self.anchor { here } else { self.coverage(stop) };
        if there.hindered == 0 {
            return path;
        }
        self.sidestep(there).unwrap_or(path)
    }

    fn coverage(&self, anchor: Tile) -> Coverage {
        let mut coverage = Coverage::default();
        for &(offset, unit) in self.armed_with(Weapon::Missile) {
            let from = anchor + offset;
            let weapon = &stats::weapons(self.battle, unit)[0];
            let around = Rect::around(from, weapon.range + slopes::most_range(self.battle)).within(self.area.rect());
            let enemies = || self.battle.occupancy().within(around, self.battle.enemies_of(self.side));
            if enemies().any(|enemy| self.can_shoot(unit, from, enemy.unit)) {
                coverage.with_a_shot += 1;
                continue;
            }

            let seen = enemies().filter(|enemy| sight::sees(self.battle, self.side, enemy.unit));
            let distances = seen.map(|enemy| from.distance(enemy.at));
            if let Some(farthest) = distances.filter(|&distance| distance <= weapon.range).max() {
                coverage.hindered += 1;
                coverage.too_near += weapon.min_range.saturating_sub(farthest);
            }
        }
        coverage
    }

    fn can_shoot(&self, unit: UnitId, from: Tile, enemy: UnitId) -> bool {
        let weapon = &stats::weapons(self.battle, unit)[0];
        attack::covers(self.battle, weapon, from, self.battle[enemy].at)
            && attack::has_shot(self.battle, unit, from, enemy)
            && attack::is_allowed_by_hooks(self.battle, unit, weapon, from, enemy)
    }

    /// The shooters advance until two thirds have a shot, and on from there for as long as that gives more of them one.
    /// If any have a shot already, they do not go downhill.
    fn steps_into_range(&self, route: &[Tile], here: Coverage) -> usize {
        let map = &self.battle.state().map;
        let shooters = self.armed_with(Weapon::Missile).count();
        let mut best_count = None;
        let mut best_steps = route.len();
        for (steps, stop) in self.stops(route).enumerate() {
            if here.with_a_shot > 0 && map.level(stop) < map.level(self.anchor) {
                return best_steps.min(steps - 1);
            }

            let count = if steps == 0 { here.with_a_shot } else { self.coverage(stop).with_a_shot };
            if best_count.is_some_and(|best| count <= best || self.makes_contact(stop, Weapon::Missile)) {
                break;
            }
            if best_count.is_some() || 3 * count >= 2 * shooters {
                best_count = Some(count);
                best_steps = steps;
            }
            if count == shooters {
                break;
            }
        }
        best_steps
    }

    /// The path to the best place within its pace, if that is better than where its route would take it.
    fn sidestep(&self, to_beat: Coverage) -> Option<Vec<Tile>> {
        let map = &self.battle.state().map;
        let mut best_rank = None;
        let mut best_path = None;
        for tile in Rect::around(self.anchor, self.pace.min(MAX_SIDESTEPS)).tiles() {
            let Some(path) = self.straight_to(tile) else { continue };
            let worth = self.coverage(tile).worth();
            let rank = (worth, map.level(tile), Reverse(tile.distance_squared(self.anchor)), self.tie_break(tile));
            let is_better = worth > to_beat.worth() && best_rank.is_none_or(|best| rank > best);
            if is_better
                && self.is_clear_of_friends(tile)
                && !self.makes_contact(tile, Weapon::Missile)
                && self.is_unopposed(&path)
            {
                best_rank = Some(rank);
                best_path = Some(path);
            }
        }
        best_path
    }
}
