//! Choosing whom to strike, and which way to face for it.

use super::*;
use crate::grid::{Facing, Rect, Tile};

/// Expected damages closer than this are equal, so that rounding never picks a target.
const SAME_HURT: f64 = 1e-9;

/// The best that a melee unit can do from one tile.
#[derive(Clone, Copy)]
pub struct Posture {
    pub facing: Facing,
    pub target: Option<(UnitId, Preview)>,
    /// Enemies next to the tile that the facing leaves on a flank or at the rear.
    pub exposed_to: u32,
}

impl Battle {
    /// The enemies that a unit's weapon reaches as it stands, in order of placing.
    pub fn targets(&self, unit: UnitId) -> Result<Vec<UnitId>, Fault> {
        let Unit { at, facing, side, .. } = self[unit];
        let mut targets = Vec::new();
        let Some(weapon) = self.kind_of(unit).weapon.filter(|_| self[unit].alive()) else { return Ok(targets) };
        let range = self.range_of(unit).max(1);
        let mut consider = |enemy| {
            targets.extend(Failure::sift(self.check_reach(unit, at, facing, enemy))?.map(|()| enemy));
            Ok::<(), Fault>(())
        };
        match weapon {
            Weapon::Missile => self
                .occupancy()
                .within(Rect::around(at, range), Sides::against(side))
                .try_for_each(|enemy| consider(enemy.unit))?,
            Weapon::Melee => {
                for direction in Facing::ALL {
                    let met = self.enemy_along(side, at, direction, if direction == facing { range } else { 1 });
                    met.map_or(Ok(()), |(enemy, _)| consider(enemy))?;
                }
            }
        }
        targets.sort_unstable();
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

    /// The enemies that a unit could attack now and would hurt most; of equals, the most wounded.
    /// Under an Attack they are those in the area, or failing that those that engage it.
    pub fn best_targets(&self, unit: UnitId) -> Result<Vec<UnitId>, Fault> {
        let mut targets = self.targets(unit)?;
        if targets.is_empty() || self.check_can_attack(unit).is_err() {
            return Ok(Vec::new());
        }
        if let Some(area) = self.area_of(unit) {
            if targets.iter().any(|&target| area.contains(self[target].at)) {
                targets.retain(|&target| area.contains(self[target].at));
            } else {
                let engagers = self.engagers(unit)?;
                targets.retain(|target| engagers.contains(target));
            }
        }
        if targets.len() > 1 {
            let (striker, from) = (self.striker(unit), self[unit].at);
            let hampered = striker.is_hampered(from)?;
            let arc = |target: UnitId| Arc::of(self[target].at, self[target].facing, from);
            let hurts = targets.iter().map(|&target| Ok(striker.work_out(target, arc(target), hampered)?.expected()));
            let hurts = hurts.collect::<Result<Vec<f64>, Fault>>()?;
            let most = hurts.iter().copied().fold(0.0, f64::max);
            let mut hurts = hurts.into_iter();
            targets.retain(|_| hurts.next().is_some_and(|hurt| hurt >= most - SAME_HURT));
            let least = targets.iter().map(|&target| self[target].health.share()).fold(1.0, f64::min);
            targets.retain(|&target| self[target].health.share() <= least + SAME_HURT);
        }
        Ok(targets)
    }

    /// The first enemy that a melee weapon of this range would meet along a direction.
    #[inline]
    pub(super) fn enemy_along(&self, side: SideId, from: Tile, direction: Facing, range: u32) -> Option<(UnitId, u32)> {
        let mut tile = from;
        (1..=range.max(1)).find_map(|distance| {
            tile = tile.step(direction);
            let enemy = self.enemy_at(side, tile)?;
            Some((distance == 1 || self.ground().clear_line(from, tile)).then_some((enemy, distance)))
        })?
    }
}

impl Striker<'_> {
    /// The facing from which a melee unit on a tile hurts most, leaves fewest enemies beside and behind it, and
    /// pins one fully; of equals, the nearest to `preferred`. `worth` weighs an attack, and none rules it out.
    pub fn posture(
        &self,
        at: Tile,
        preferred: Facing,
        worth: impl Fn(UnitId, &Preview) -> Option<f64>,
    ) -> Result<Posture, Fault> {
        let (battle, side, range) = (self.battle, self.battle[self.unit].side, self.battle.range_of(self.unit));
        let mut adjacent = [false; 8];
        let mut prospects: [Option<(f64, UnitId, Preview)>; 8] = [None; 8];
        let mut met_any = false;
        for direction in Facing::ALL {
            if let Some((enemy, distance)) = battle.enemy_along(side, at, direction, range) {
                let preview = self.preview(at, false, enemy)?;
                (adjacent[direction as usize], met_any) = (distance == 1, true);
                prospects[direction as usize] = worth(enemy, &preview).map(|worth| (worth, enemy, preview));
            }
        }
        let mut best = (Posture { facing: preferred, target: None, exposed_to: 0 }, f64::NEG_INFINITY, 0);
        for facing in preferred.fan().take(if met_any { 8 } else { 0 }) {
            let mut choice = &prospects[facing as usize];
            for way in [facing.turned(-1) as usize, facing.turned(1) as usize] {
                if adjacent[way]
                    && prospects[way].as_ref().is_some_and(|other| choice.as_ref().is_none_or(|best| other.0 > best.0))
                {
                    choice = &prospects[way];
                }
            }
            let value = choice.as_ref().map_or(-1.0, |choice| choice.0);
            if value <= best.1 - SAME_HURT {
                continue;
            }
            let at_angle = |eighths: i32| u32::from(adjacent[facing.turned(eighths) as usize]);
            let (flanks, quarters, rear) = (at_angle(2) + at_angle(-2), at_angle(3) + at_angle(-3), at_angle(4));
            let footing = i64::from(at_angle(0)) - 2 * i64::from(2 * flanks + 3 * quarters + 4 * rear);
            if value > best.1 + SAME_HURT || footing > best.2 {
                let target = choice.map(|(_, enemy, preview)| (enemy, preview));
                best = (Posture { facing, target, exposed_to: flanks + quarters + rear }, value, footing);
            }
        }
        Ok(best.0)
    }
}
