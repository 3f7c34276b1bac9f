//! Choosing whom to strike, and which way to face for it.

use super::*;
use crate::grid::{Facing, Facings, Rect, Tile};
use smallvec::SmallVec;

/// Expected damages closer than this are equal, so that rounding never picks a target.
const SAME_HURT: f64 = 1e-9;

/// The best that a melee unit can do from one tile.
#[derive(Clone, Copy)]
pub struct Posture {
    pub facing: Facing,
    /// With the worth of striking it.
    pub target: Option<(UnitId, f64)>,
    /// Enemies next to the tile that the facing leaves on a flank or at the rear.
    pub exposed_to: u32,
}

type Targets = SmallVec<[UnitId; 16]>;

impl Battle {
    /// The enemies that a unit's weapon reaches as it stands, in order of placing.
    pub fn targets(&self, unit: UnitId) -> Result<Vec<UnitId>, Fault> {
        let mut targets = self.targets_in_no_order(unit)?.into_vec();
        targets.sort_unstable();
        Ok(targets)
    }

    fn targets_in_no_order(&self, unit: UnitId) -> Result<Targets, Fault> {
        let Unit { at, facing, side, .. } = self[unit];
        let (mut targets, range) = (Targets::new(), self.range_of(unit));
        match self.weapon_of(unit).filter(|_| self[unit].alive()) {
            None => {}
            Some(Weapon::Missile) => {
                for enemy in self.occupancy().within(Rect::around(at, range), Sides::against(side)) {
                    if self.has_shot(unit, at, enemy.unit) {
                        targets.push(enemy.unit);
                    }
                }
            }
            Some(Weapon::Melee) => {
                for direction in self.occupancy().enemies_around(side, at).with(facing) {
                    if let Some((enemy, _)) = self.enemy_along(side, at, direction, range)
                        && Failure::sift(self.check_reach(unit, at, facing, enemy))?.is_ok()
                    {
                        targets.push(enemy);
                    }
                }
            }
        }
        Ok(targets)
    }

    /// The area that the unit, or its formation, is attacking this turn.
    pub fn area_of(&self, unit: UnitId) -> Option<Area> {
        let chosen = self[unit].formation().and_then(|formation| self[formation].area);
        match self.order_of(self.mover(unit)) {
            Some(Order::Attack { assault, .. }) => chosen.or(Some(assault.area)),
            _ => chosen,
        }
    }

    /// The enemies that a unit could attack now and would hurt most; of equals, the most wounded. In no order.
    /// Under an Attack they are those in the area, or failing that those that engage it.
    pub fn best_targets(&self, unit: UnitId) -> Result<Targets, Fault> {
        let mut targets = self.targets_in_no_order(unit)?;
        if targets.is_empty() || self.check_can_attack(unit).is_err() {
            return Ok(Targets::new());
        }
        if let Some(area) = self.area_of(unit) {
            if targets.iter().any(|&target| area.contains(self[target].at)) {
                targets.retain(|target| area.contains(self[*target].at));
            } else {
                let engagers = self.engagers(unit)?;
                targets.retain(|target| engagers.contains(target));
            }
        }
        if targets.len() > 1 {
            let (from, mut hurts) = (self[unit].at, SmallVec::<[f64; 16]>::new());
            let hampered = self.is_hampered(unit, from)?;
            for &target in &targets {
                hurts.push(self.blow(unit, target, self.arc_from(from, target), hampered)?.expected());
            }
            let (most, mut hurts) = (hurts.iter().copied().fold(0.0, f64::max), hurts.iter());
            targets.retain(|_| hurts.next().is_some_and(|&hurt| hurt >= most - SAME_HURT));
            let least = targets.iter().map(|&target| self[target].health.share()).fold(1.0, f64::min);
            targets.retain(|target| self[*target].health.share() <= least + SAME_HURT);
        }
        Ok(targets)
    }

    /// The first enemy that a melee weapon of this range would meet along a direction.
    #[inline]
    fn enemy_along(&self, side: SideId, from: Tile, direction: Facing, range: u32) -> Option<(UnitId, u32)> {
        let mut tile = from;
        for distance in 1..range.max(1) + 1 {
            tile = tile.step(direction);
            if let Some(enemy) = self.enemy_at(side, tile) {
                return (distance == 1 || self.ground().clear_line(from, tile)).then_some((enemy, distance));
            }
        }
        None
    }

    /// The same in every direction, with the direction and the distance.
    #[inline]
    pub(super) fn enemies_along(
        &self,
        side: SideId,
        from: Tile,
        range: u32,
    ) -> impl Iterator<Item = (Facing, UnitId, u32)> {
        let directions = if range > 1 { Facings::ALL } else { self.occupancy().enemies_around(side, from) };
        directions.filter_map(move |direction| {
            self.enemy_along(side, from, direction, range).map(|(enemy, distance)| (direction, enemy, distance))
        })
    }

    /// The facing from which a melee unit on a tile hurts most, leaves fewest enemies beside and behind it, and
    /// pins one fully; of equals, the nearest to `preferred`. `worth` weighs an attack, and none rules it out.
    pub fn posture(
        &self,
        unit: UnitId,
        at: Tile,
        preferred: Facing,
        mut worth: impl FnMut(UnitId, Arc) -> Result<Option<f64>, Fault>,
    ) -> Result<Posture, Fault> {
        let (mut adjacent, mut met_any) = (Facings::default(), false);
        let mut prospects: [Option<(UnitId, f64)>; 8] = [None; 8];
        for (direction, enemy, distance) in self.enemies_along(self[unit].side, at, self.range_of(unit)) {
            (adjacent, met_any) = (if distance == 1 { adjacent.with(direction) } else { adjacent }, true);
            prospects[direction as usize] = worth(enemy, self.arc_from(at, enemy))?.map(|worth| (enemy, worth));
        }
        let mut best = (Posture { facing: preferred, target: None, exposed_to: 0 }, f64::NEG_INFINITY, 0);
        if !met_any {
            return Ok(best.0);
        }
        for facing in preferred.fan() {
            let mut target = prospects[facing as usize];
            for way in [facing.turned(-1), facing.turned(1)] {
                let other = prospects[way as usize];
                if adjacent.has(way) && other.is_some_and(|other| target.is_none_or(|best| other.1 > best.1)) {
                    target = other;
                }
            }
            let value = target.map_or(-1.0, |target| target.1);
            if value <= best.1 - SAME_HURT {
                continue;
            }
            let at_angle = |eighths: i32| u32::from(adjacent.has(facing.turned(eighths)));
            let (flanks, quarters, rear) = (at_angle(2) + at_angle(-2), at_angle(3) + at_angle(-3), at_angle(4));
            let footing = i64::from(at_angle(0)) - 2 * i64::from(2 * flanks + 3 * quarters + 4 * rear);
            if value > best.1 + SAME_HURT || footing > best.2 {
                best = (Posture { facing, target, exposed_to: flanks + quarters + rear }, value, footing);
            }
        }
        Ok(best.0)
    }
}
