//! The tiles that melee units hold, and how they hinder enemies.

use super::*;
use crate::grid::{Facing, Facings, Tile};
use smallvec::SmallVec;

words! { Engagement { None = "none", Partial = "partial", Full = "full" } }

impl Engagement {
    /// How a unit that faces one way engages its neighbour in a direction.
    pub fn toward(facing: Facing, direction: Facing) -> Self {
        match facing.angle_to(direction) {
            0 => Self::Full,
            1 => Self::Partial,
            _ => Self::None,
        }
    }
}

/// What holds a unit where it stands.
#[derive(Clone, Default)]
pub(super) struct Holds {
    pub by: SmallVec<[(UnitId, Engagement); 4]>,
    /// Enemies whose hold a hook has lifted. Their tiles do not end this move.
    pub slipped: SmallVec<[UnitId; 4]>,
}

impl Holds {
    pub fn strongest(&self) -> Engagement {
        self.by.iter().map(|&(_, engagement)| engagement).max().unwrap_or(Engagement::None)
    }
}

impl Battle {
    pub(super) fn fights_hand_to_hand(&self, unit: UnitId) -> bool {
        self.weapon_of(unit) == Some(Weapon::Melee) && self.check_free_to_fight(unit).is_ok()
    }

    fn holds_ground(&self, unit: UnitId) -> bool {
        self.fights_hand_to_hand(unit) && self.stat(unit, Stat::AttackRate) > 0.0
    }

    /// The directions in which `engages_toward` could be more than none.
    pub fn may_engage(&self, unit: UnitId) -> Facings {
        let facing = self[unit].facing;
        let front = Facings::default().with(facing.turned(-1)).with(facing).with(facing.turned(1));
        if self.has_hook(HookKind::Engages, Some(unit)) { Facings::ALL } else { front }
    }

    /// How a unit engages the tile next to it in a direction.
    #[inline]
    pub fn engages_toward(&self, unit: UnitId, direction: Facing) -> Result<Engagement, Fault> {
        if !self.may_engage(unit).has(direction) {
            return Ok(Engagement::None);
        }
        let by_facing = Engagement::toward(self[unit].facing, direction);
        let plain = if by_facing != Engagement::None && self.holds_ground(unit) { by_facing } else { Engagement::None };
        let context = HookContext::Zone { unit, tile: self[unit].at.step(direction) };
        self.hooked(HookKind::Engages, Some(unit), context, plain)
    }

    pub fn engages(&self, unit: UnitId, tile: Tile) -> Result<Engagement, Fault> {
        let adjacent = self[unit].alive() && self[unit].at.distance(tile) == 1;
        let direction = self[unit].at.direction_to(tile).filter(|_| adjacent);
        direction.map_or(Ok(Engagement::None), |direction| self.engages_toward(unit, direction))
    }

    pub fn engaged_tiles(&self, unit: UnitId) -> Result<Vec<(Tile, Engagement)>, Fault> {
        let mut tiles = Vec::new();
        for tile in self[unit].at.neighbours().filter(|&tile| self.ground().bounds().contains(tile)) {
            let engagement = self.engages(unit, tile)?;
            tiles.extend((engagement != Engagement::None).then_some((tile, engagement)));
        }
        Ok(tiles)
    }

    pub(super) fn holds_at(&self, unit: UnitId, tile: Tile) -> Result<Holds, Fault> {
        let mut holds = Holds::default();
        for direction in self.occupancy().enemies_around(self[unit].side, tile) {
            let Some(enemy) = self.unit_at(tile.step(direction)) else { continue };
            let plain = self.engages_toward(enemy, direction.turned(4))?;
            match self.hooked(HookKind::EngagedBy, Some(unit), HookContext::Contact { unit, enemy }, plain)? {
                Engagement::None if plain == Engagement::None => {}
                Engagement::None => holds.slipped.push(enemy),
                engagement => holds.by.push((enemy, engagement)),
            }
        }
        Ok(holds)
    }

    pub fn engagement(&self, unit: UnitId) -> Result<Engagement, Fault> {
        if self[unit].alive() { Ok(self.holds_at(unit, self[unit].at)?.strongest()) } else { Ok(Engagement::None) }
    }

    /// The enemies that engage a unit where it stands, in order of placing.
    pub fn engagers(&self, unit: UnitId) -> Result<Vec<UnitId>, Fault> {
        let mut enemies: Vec<UnitId> = self.holds_at(unit, self[unit].at)?.by.iter().map(|hold| hold.0).collect();
        enemies.sort_unstable();
        Ok(enemies)
    }

    /// Why engagement at the start forbids a move to `to`, if it does.
    pub(super) fn engagement_forbids(&self, holds: &Holds, from: Tile, to: Tile) -> Result<Option<Refusal>, Fault> {
        let too_far = from.distance(to) > 1;
        for &(enemy, engagement) in &holds.by {
            if engagement == Engagement::Full && (too_far || self.engages(enemy, to)? != Engagement::Partial) {
                return Ok(Some(Refusal::FullyEngaged(self[enemy].at)));
            }
        }
        Ok(holds.by.first().filter(|_| too_far).map(|&(enemy, _)| Refusal::PartiallyEngaged(self[enemy].at)))
    }
}
