//! Where an Attack takes the anchor this turn: near enough to fight, clear of friends, and flush with the enemy.

use crate::grid::{Facing, Footing, Rect, Route, Tile};
use crate::rules::content::{Category, Weapon};
use crate::rules::formation::{advance, spacing};
use crate::rules::state::{Area, FormationId, SideId, UnitId};
use crate::rules::{Battle, stats};
use std::cmp::Reverse;

pub(super) struct Approach<'a> {
    pub battle: &'a Battle,
    pub formation: FormationId,
    pub footing: Footing<'a>,
    pub side: SideId,
    pub anchor: Tile,
    pub facing: Facing,
    /// The slots that are taken, as offsets from the anchor, with who takes them.
    pub footprint: &'a [(Tile, UnitId)],
    pub area: Area,
    pub pace: u32,
    /// Whether a member already stands next to an enemy in the area.
    pub in_contact: bool,
}

fn is_melee_troop(battle: &Battle, unit: UnitId) -> bool {
    stats::weapon(battle, unit) == Some(Weapon::Melee) && battle.kind_of(unit).category == Category::Melee
}

pub(super) fn touches_enemy(battle: &Battle, side: SideId, tile: Tile, area: Area) -> bool {
    battle.occupancy().enemies_around(side, tile).any(|direction| area.contains(tile.step(direction)))
}

impl Approach<'_> {
    /// The tiles that the anchor takes, given the route to the enemy.
    pub fn path(&self, route: &Route) -> Vec<Tile> {
        let affordable = &route.tiles[..self.footing.affordable(self.anchor, &route.tiles, self.pace)];
        let clear =
            &affordable[..advance::tiles_until_contact(self.battle, self.formation, self.footprint, affordable)];

        let has_melee_troops = self.footprint.iter().any(|&(_, unit)| is_melee_troop(self.battle, unit));
        let shoots = !has_melee_troops && self.armed_with(Weapon::Missile).next().is_some();
        if shoots {
            return self.to_firing_position(clear);
        }

        let to_contact = &clear[..self.steps_to_contact(clear)];
        self.align_with_enemy(self.around_friends(to_contact))
    }

    pub(super) fn armed_with(&self, weapon: Weapon) -> impl Iterator<Item = &(Tile, UnitId)> {
        self.footprint.iter().filter(move |&&(_, unit)| stats::weapon(self.battle, unit) == Some(weapon))
    }

    /// The anchor, then each tile of a path.
    pub(super) fn stops(&self, path: &[Tile]) -> impl Iterator<Item = Tile> {
        std::iter::once(self.anchor).chain(path.iter().copied())
    }

    pub(super) fn makes_contact(&self, anchor: Tile, weapon: Weapon) -> bool {
        self.armed_with(weapon).map(|&(offset, _)| anchor + offset).any(|tile| {
            touches_enemy(self.battle, self.side, tile, self.area)
                && advance::on_same_ground(self.footing.ground, anchor, tile)
        })
    }

    fn steps_to_contact(&self, path: &[Tile]) -> usize {
        self.stops(path).take(path.len()).take_while(|&stop| !self.makes_contact(stop, Weapon::Melee)).count()
    }

    /// The first other friendly formation that it would stand among. Shooters make way for melee troops, so they do
    /// not count where a melee troop would stand.
    fn friend_in_the_way(&self, anchor: Tile) -> Option<FormationId> {
        let battle = self.battle;
        for &(offset, member) in self.footprint {
            let Some(occupant) = battle.unit_at(anchor + offset) else { continue };
            let Some(other) = battle[occupant].formation() else { continue };
            if other == self.formation || !battle.is_friend(self.side, occupant) {
                continue;
            }
            let makes_way =
                is_melee_troop(battle, member) && !battle[other].members().any(|unit| is_melee_troop(battle, unit));
            if !makes_way {
                return Some(other);
            }
        }
        None
    }

    pub(super) fn is_clear_of_friends(&self, anchor: Tile) -> bool {
        self.friend_in_the_way(anchor).is_none()
    }

    /// Whether no enemy stops the anchor before the end of a path.
    pub(super) fn is_unopposed(&self, path: &[Tile]) -> bool {
        advance::tiles_until_contact(self.battle, self.formation, self.footprint, path) == path.len()
    }

    /// The straight path to an anchor, if this turn's pace pays for it.
    pub(super) fn straight_to(&self, anchor: Tile) -> Option<Vec<Tile>> {
        let path: Vec<Tile> = self.anchor.line_to(anchor).collect();
        let cost: u32 = self.footing.steps(self.anchor, &path).sum::<Option<u32>>()?;
        if cost <= self.pace || path.len() == 1 { Some(path) } else { None }
    }

    /// A formation that would run into a friend's ranks makes for the ground beside it, or else waits behind it.
    pub(super) fn around_friends(&self, path: &[Tile]) -> Vec<Tile> {
        let battle = self.battle;
        let Some(&stop) = path.last() else { return Vec::new() };
        let Some(friend) = self.friend_in_the_way(stop) else { return path.to_vec() };

        let is_fighting = |unit: UnitId| battle.occupancy().enemies_around(self.side, battle[unit].at).next().is_some();
        let friend_is_fighting = battle[friend].members().any(is_fighting);
        if self.in_contact || (!friend_is_fighting && !battle[friend].moved) {
            return self.stop_behind_friends(path);
        }

        let max_shift = self.footprint.len() + battle[friend].slots.len();
        let has_room = |anchor| self.has_room_beside(stop, anchor);
        match spacing::beside(stop, self.facing, self.anchor, max_shift, has_room) {
            Some(aside) => self.straight_toward(aside).unwrap_or_else(|| path.to_vec()),
            None => {
                // In a narrow gap, only a friend who is fighting is worth waiting for. Others can be walked through.
                if friend_is_fighting { self.stop_behind_friends(path) } else { path.to_vec() }
            }
        }
    }

    /// The path up to its last tile that is clear of friends.
    fn stop_behind_friends(&self, path: &[Tile]) -> Vec<Tile> {
        match path.iter().rposition(|&tile| self.is_clear_of_friends(tile)) {
            Some(last) => path[..=last].to_vec(),
            None => Vec::new(),
        }
    }

    /// Whether it could stand at `anchor` instead of `stop`, with at most a quarter of its slots on impassable ground.
    fn has_room_beside(&self, stop: Tile, anchor: Tile) -> bool {
        let ground = self.footing.ground;
        if !advance::on_same_ground(ground, stop, anchor) || !self.is_clear_of_friends(anchor) {
            return false;
        }
        let blocked = self.footprint.iter().filter(|&&(offset, _)| !ground.passable(anchor + offset)).count();
        4 * blocked <= self.footprint.len()
    }

    /// The straight path that gets nearest to a goal this turn, without meeting an enemy or ending among friends.
    fn straight_toward(&self, goal: Tile) -> Option<Vec<Tile>> {
        let mut stops: Vec<Tile> = Rect::around(self.anchor, self.pace.min(16)).tiles().collect();
        stops.sort_by_key(|&tile| (tile.distance_squared(goal), self.tie_break(tile)));
        for stop in stops {
            if self.is_clear_of_friends(stop)
                && let Some(path) = self.straight_to(stop)
                && self.is_unopposed(&path)
            {
                return Some(path);
            }
        }
        None
    }

    /// Breaks ties relative to the facing, so that no compass direction is favoured.
    pub(super) fn tie_break(&self, tile: Tile) -> (i64, i64) {
        let to_the_right = self.facing.offset().cross(tile - self.anchor);
        let ahead = self.facing.offset().dot(tile - self.anchor);
        (to_the_right, ahead)
    }

    /// Scores how much of the front would have an enemy before it. An enemy on one of the slots lowers the score.
    /// `fighters` are the offsets of those who fight hand to hand.
    fn contact_score(&self, fighters: &[Tile], anchor: Tile) -> i32 {
        let mut score = 0;
        for &offset in fighters {
            let tile = anchor + offset;
            let enemies = self.battle.occupancy().enemies_around(self.side, tile);
            if self.battle.enemy_at(self.side, tile).is_some() {
                score -= 4;
            } else if enemies.has(self.facing) {
                score += 2;
            } else if enemies.has(self.facing.turned(-1)) || enemies.has(self.facing.turned(1)) {
                score += 1;
            }
        }
        score
    }

    /// First contact is often at one corner, so the anchor shifts a little where that brings more men into the fight.
    fn align_with_enemy(&self, path: Vec<Tile>) -> Vec<Tile> {
        let stop = path.last().copied().unwrap_or(self.anchor);
        if self.pace == 0 || !self.makes_contact(stop, Weapon::Melee) {
            return path;
        }

        let fighters: Vec<Tile> = self.armed_with(Weapon::Melee).map(|&(offset, _)| offset).collect();
        let score_to_beat = self.contact_score(&fighters, stop);
        let ahead = self.facing.offset();
        let radius = if self.in_contact { 1 } else { 2 };
        let mut best_path = path;
        let mut best_rank = None;
        for tile in Rect::around(stop, radius).tiles() {
            let is_level_or_one_step_ahead = (0..=ahead.dot(ahead)).contains(&ahead.dot(tile - stop));
            if !is_level_or_one_step_ahead {
                continue;
            }
            let score = self.contact_score(&fighters, tile);
            if score <= score_to_beat {
                continue;
            }

            let rank = (Reverse(score), tile.distance_squared(stop), self.tie_break(tile));
            if best_rank.is_none_or(|best| rank < best)
                && self.is_clear_of_friends(tile)
                && let Some(path) = self.straight_to(tile)
            {
                best_rank = Some(rank);
                best_path = path;
            }
        }
        best_path
    }
}
