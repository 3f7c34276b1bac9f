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
        let paid = &route.tiles[..self.footing.affordable(self.anchor, &route.tiles, self.pace)];
        let clear = &paid[..advance::until_contact(self.battle, self.formation, self.footprint, paid)];
        let has_melee_troops = self.footprint.iter().any(|&(_, unit)| is_melee_troop(self.battle, unit));
        let shoots = !has_melee_troops && self.armed_with(Weapon::Missile).next().is_some();
        if shoots {
            return self.to_firing_position(clear);
        }
        self.dressed(self.around_friends(&clear[..self.steps_to_contact(clear)]))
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

    /// The other friendly formations that it would stand among. Shooters make way for melee troops, so not those.
    fn friends_under(&self, anchor: Tile) -> impl Iterator<Item = FormationId> {
        let battle = self.battle;
        self.footprint.iter().filter_map(move |&(offset, own)| {
            let friend = battle.unit_at(anchor + offset).filter(|&unit| battle.is_friend(self.side, unit))?;
            let other = battle[friend].formation().filter(|&other| other != self.formation)?;
            let makes_way =
                is_melee_troop(battle, own) && !battle[other].members().any(|unit| is_melee_troop(battle, unit));
            (!makes_way).then_some(other)
        })
    }

    pub(super) fn is_clear_of_friends(&self, anchor: Tile) -> bool {
        self.friends_under(anchor).next().is_none()
    }

    /// The straight way to an anchor, if this turn's pace pays for it and no enemy stops it.
    pub(super) fn straight_to(&self, anchor: Tile) -> Option<Vec<Tile>> {
        let path: Vec<Tile> = self.anchor.line_to(anchor).collect();
        let cost: u32 = self.footing.steps(self.anchor, &path).sum::<Option<u32>>()?;
        (cost <= self.pace || path.len() == 1).then_some(path)
    }

    /// A formation that would run into a friend's ranks makes for the ground beside it, or else waits behind it.
    pub(super) fn around_friends(&self, path: &[Tile]) -> Vec<Tile> {
        let battle = self.battle;
        let ground = self.footing.ground;
        let Some((&stop, friend)) = path.last().and_then(|stop| Some((stop, self.friends_under(*stop).next()?))) else {
            return path.to_vec();
        };
        let behind = || {
            path[..path.iter().rposition(|&tile| self.is_clear_of_friends(tile)).map_or(0, |last| last + 1)].to_vec()
        };
        let is_fighting = |unit: UnitId| battle.occupancy().enemies_around(self.side, battle[unit].at).next().is_some();
        let friend_is_fighting = battle[friend].members().any(is_fighting);
        if self.in_contact || (!friend_is_fighting && !battle[friend].moved) {
            return behind();
        }
        let has_room = |anchor: Tile| {
            let tiles = self.footprint.iter().map(|&(offset, _)| anchor + offset);
            advance::on_same_ground(ground, stop, anchor)
                && self.is_clear_of_friends(anchor)
                && 4 * tiles.filter(|&tile| !ground.passable(tile)).count() <= self.footprint.len()
        };
        let most = self.footprint.len() + battle[friend].slots.len();
        let Some(aside) = spacing::beside(stop, self.facing, self.anchor, most, has_room) else {
            // In a gap, only a friend who is fighting is worth waiting for. Others can be walked through.
            return if friend_is_fighting { behind() } else { path.to_vec() };
        };
        let mut stops: Vec<Tile> = Rect::around(self.anchor, self.pace.min(16)).tiles().collect();
        stops.sort_by_key(|&tile| (tile.spread(aside), self.handedness(tile)));
        let unopposed =
            |path: &Vec<Tile>| advance::until_contact(battle, self.formation, self.footprint, path) == path.len();
        let mut paths =
            stops.into_iter().filter(|&tile| self.is_clear_of_friends(tile)).filter_map(|tile| self.straight_to(tile));
        paths.find(unopposed).unwrap_or_else(|| path.to_vec())
    }

    /// Breaks ties relative to the facing, so that no compass direction is favoured.
    pub(super) fn handedness(&self, tile: Tile) -> (i64, i64) {
        (self.facing.offset().cross(tile - self.anchor), self.facing.offset().dot(tile - self.anchor))
    }

    /// How much of the front would have an enemy before it. An enemy in the ranks counts against.
    fn contact_at(&self, anchor: Tile) -> i32 {
        let score = |&(offset, _): &(Tile, UnitId)| {
            let tile = anchor + offset;
            let enemies = self.battle.occupancy().enemies_around(self.side, anchor + offset);
            if self.battle.enemy_at(self.side, tile).is_some() {
                -4
            } else if enemies.has(self.facing) {
                2
            } else {
                i32::from(enemies.has(self.facing.turned(-1)) || enemies.has(self.facing.turned(1)))
            }
        };
        self.armed_with(Weapon::Melee).map(score).sum()
    }

    /// First contact is often at one corner, so the anchor shifts a little where that brings more men to grips.
    fn dressed(&self, path: Vec<Tile>) -> Vec<Tile> {
        let stop = path.last().copied().unwrap_or(self.anchor);
        if self.pace == 0 || !self.makes_contact(stop, Weapon::Melee) {
            return path;
        }
        let mut best = None;
        let to_beat = self.contact_at(stop);
        let ahead = self.facing.offset();
        for tile in Rect::around(stop, if self.in_contact { 1 } else { 2 }).tiles() {
            if (0..=ahead.dot(ahead)).contains(&ahead.dot(tile - stop))
                && let contact = self.contact_at(tile)
                && contact > to_beat
                && let rank = (Reverse(contact), tile.spread(stop), self.handedness(tile))
                && best.as_ref().is_none_or(|(best, _)| rank < *best)
                && self.is_clear_of_friends(tile)
                && let Some(path) = self.straight_to(tile)
            {
                best = Some((rank, path));
            }
        }
        best.map_or(path, |(_, path)| path)
    }
}
