//! Where an Attack takes a formation of shooters: into range, clear of what blocks its shots, and not too near.

use crate::grid::{Rect, Tile};
use crate::rules::combat::{attack, sight, slopes};
use crate::rules::content::Weapon;
use crate::rules::formation::{Approach, advance};
use crate::rules::state::UnitId;
use crate::rules::stats;
use std::cmp::Reverse;

/// The farthest that it looks around in one turn for a better place.
const MOST_SIDESTEPS: u32 = 6;

/// How well its shooters would be placed with the anchor on some tile.
#[derive(Clone, Copy, Default)]
struct Outlook {
    with_a_shot: usize,
    /// Those who have an enemy near enough, and still no shot.
    hindered: usize,
    /// The tiles by which those are inside their least range, in all.
    too_near: u32,
}

impl Approach<'_> {
    /// The tiles that the anchor takes, given the part of its route that it could take this turn.
    pub(super) fn to_firing_position(&self, route: &[Tile]) -> Vec<Tile> {
        let here = self.outlook(self.anchor);
        let steps = if here.too_near > 0 { 0 } else { self.steps_into_range(route, here) };
        let path = self.around_friends(&route[..steps]);
        let stop = path.last().copied().unwrap_or(self.anchor);
        let there = if stop == self.anchor { here } else { self.outlook(stop) };
        if there.hindered == 0 {
            return path;
        }
        self.sidestep(there).unwrap_or(path)
    }

    fn outlook(&self, anchor: Tile) -> Outlook {
        let mut outlook = Outlook::default();
        for &(offset, unit) in self.armed_with(Weapon::Missile) {
            let from = anchor + offset;
            let arm = &stats::arms(self.battle, unit)[0];
            let around = Rect::around(from, arm.range + slopes::most_range(self.battle)).within(self.area.rect());
            let enemies = || self.battle.occupancy().within(around, self.battle.enemies_of(self.side));
            if enemies().any(|enemy| self.can_shoot(unit, from, enemy.unit)) {
                outlook.with_a_shot += 1;
                continue;
            }
            let seen = enemies().filter(|enemy| sight::sees(self.battle, self.side, enemy.unit));
            if let Some(farthest) = seen.map(|enemy| from.distance(enemy.at)).filter(|&far| far <= arm.range).max() {
                outlook.hindered += 1;
                outlook.too_near += arm.min_range.saturating_sub(farthest);
            }
        }
        outlook
    }

    fn can_shoot(&self, unit: UnitId, from: Tile, enemy: UnitId) -> bool {
        let arm = &stats::arms(self.battle, unit)[0];
        attack::covers(self.battle, arm, from, self.battle[enemy].at)
            && attack::has_shot(self.battle, unit, from, enemy)
            && attack::is_let_through(self.battle, unit, arm, from, enemy)
    }

    /// They close until most have a shot, and on from there for as long as that gives more of them one. Once any have
    /// a shot, they give up no height.
    fn steps_into_range(&self, route: &[Tile], here: Outlook) -> usize {
        let map = &self.battle.state().map;
        let shooters = self.armed_with(Weapon::Missile).count();
        let mut most = None;
        let mut best = route.len();
        for (steps, stop) in self.stops(route).enumerate() {
            if here.with_a_shot > 0 && map.level(stop) < map.level(self.anchor) {
                return best.min(steps - 1);
            }
            let count = if steps == 0 { here.with_a_shot } else { self.outlook(stop).with_a_shot };
            if most.is_some_and(|most| count <= most || self.makes_contact(stop, Weapon::Missile)) {
                break;
            }
            if most.is_some() || 3 * count >= 2 * shooters {
                most = Some(count);
                best = steps;
            }
            if count == shooters {
                break;
            }
        }
        best
    }

    /// The way to the best place within its pace, if that is better than where its route would take it.
    fn sidestep(&self, to_beat: Outlook) -> Option<Vec<Tile>> {
        let map = &self.battle.state().map;
        let worth = |outlook: Outlook| (outlook.with_a_shot, Reverse(outlook.too_near));
        let mut best = None;
        for tile in Rect::around(self.anchor, self.pace.min(MOST_SIDESTEPS)).tiles() {
            let Some(path) = self.straight_to(tile) else { continue };
            let outlook = self.outlook(tile);
            let rank = (worth(outlook), map.level(tile), Reverse(tile.spread(self.anchor)), self.handedness(tile));
            if worth(outlook) > worth(to_beat)
                && best.as_ref().is_none_or(|(best, _)| rank > *best)
                && self.is_clear_of_friends(tile)
                && !self.makes_contact(tile, Weapon::Missile)
                && advance::until_contact(self.battle, self.formation, self.footprint, &path) == path.len()
            {
                best = Some((rank, path));
            }
        }
        best.map(|(_, path)| path)
    }
}
