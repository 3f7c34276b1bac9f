//! What a unit could strike from each tile that it might move to, and what that would be worth.

use super::Weights;
use super::enemies::THREAT_HORIZON;
use super::tie_breaks::unit_tie_break;
use crate::grid::{Facing, Facings, Rect, Tile};
use crate::rules::combat::{AttackArc, Stand, attack, blow, sight, slopes, targeting, weapons};
use crate::rules::content::Weapon;
use crate::rules::state::{Area, Unit, UnitId};
use crate::rules::stats::WeaponStats;
use crate::rules::{Battle, Fault, stats};
use smallvec::SmallVec;

/// A shooter among many enemies weighs only this many of those that it could hit.
const MAX_SHOTS_WEIGHED: u32 = 3;

pub struct Enemy {
    pub unit: UnitId,
    pub at: Tile,
    /// The facing from which its arcs are measured. This is None until it is needed.
    front: Option<Facing>,
    /// Whether its worth must be worked out afresh for each tile.
    varies_by_place: bool,
    /// The worth of striking it, for each arc. This is used only where no hook can change the worth.
    cached_worths: [CachedWorth; 3],
}

/// Each field is None until it has been worked out, and then holds what `StrikeScorer::worth` returned.
#[derive(Default)]
struct CachedWorth {
    as_engaged_shooter: Option<Option<f64>>,
    otherwise: Option<Option<f64>>,
}

impl Enemy {
    #[inline(always)]
    fn cached_worth(&mut self, arc: AttackArc, engaged_shooter: bool) -> &mut Option<Option<f64>> {
        let cached = &mut self.cached_worths[arc as usize];
        if engaged_shooter { &mut cached.as_engaged_shooter } else { &mut cached.otherwise }
    }
}

/// The best that a unit could do from one tile.
#[derive(Default)]
pub struct Strike {
    /// Only a fight hand to hand decides the facing.
    pub facing: Option<Facing>,
    pub target: Option<UnitId>,
    pub worth: f64,
}

pub struct StrikeScorer<'a> {
    battle: &'a Battle,
    unit: UnitId,
    weights: &'a Weights,
    /// The longest range that the unit has, with any weapon and from any height.
    pub range: u32,
    melee_range: Option<u32>,
    missiles: SmallVec<[&'a WeaponStats; 2]>,
    /// Whether nothing blocks sight between any tile that it can reach and any of the enemies.
    is_all_clear: bool,
    /// The area that it has been told to attack.
    area: Option<Area>,
    /// For a melee unit these are in order of placing, and for other units the nearest comes first.
    pub enemies: Vec<Enemy>,
}

impl<'a> StrikeScorer<'a> {
    /// Gathers the seen enemies that matter to a move of so many steps.
    pub fn new(battle: &'a Battle, unit: UnitId, weights: &'a Weights, steps: u32, salt: u64) -> Self {
        let Unit { at: start, side, .. } = battle[unit];
        let range = stats::longest_range(battle, unit) + slopes::most_range(battle);
        let horizon = range.max(if weights.threatened == 0.0 { 1 } else { THREAT_HORIZON / 2 });
        let around = Rect::around(start, steps + horizon);

        let mut seen = sight::seen_enemies_with_view(battle, side, around, sight::in_plain_view(battle, unit, around));
        if stats::weapon(battle, unit) != Some(Weapon::Melee) {
            seen.sort_by_cached_key(|&enemy| (start.distance_squared(battle[enemy].at), unit_tie_break(salt, enemy)));
        }
        let enemies = seen.into_iter().map(|enemy| Enemy {
            unit: enemy,
            at: battle[enemy].at,
            front: None,
            varies_by_place: blow::varies_by_place(battle, unit, enemy),
            cached_worths: Default::default(),
        });

        Self {
            battle,
            unit,
            weights,
            range,
            melee_range: stats::melee_range(battle, unit),
            missiles: stats::usable_weapons(battle, unit, Weapon::Missile).collect(),
            is_all_clear: battle.has_no_obstacles(around),
            area: targeting::area_of(battle.state(), unit),
            enemies: enemies.collect(),
        }
    }

    /// The better of fighting and shooting from a tile.
    pub fn best_from(&mut self, tile: Tile, idle_facing: impl Fn(Tile) -> Facing) -> Result<Strike, Fault> {
        let mut fight = Strike::default();
        let has_enemy_beside =
            self.battle.occupancy().enemies_around(self.battle[self.unit].side, tile) != Facings::NONE;
        if let Some(range) = self.melee_range {
            if has_enemy_beside || range > 1 {
                fight = self.fight_from(tile, idle_facing(tile))?;
            } else {
                fight.facing = Some(idle_facing(tile));
            }
        }
        if self.missiles.is_empty() {
            return Ok(fight);
        }

        let Some(shot) = self.shoot_from(tile, has_enemy_beside)? else { return Ok(fight) };
        if fight.target.is_none() {
            Ok(shot)
        } else if shot.worth > fight.worth {
            // It still faces the enemy that it could fight.
            Ok(Strike { facing: fight.facing, ..shot })
        } else {
            Ok(fight)
        }
    }

    fn fight_from(&mut self, tile: Tile, idle_facing: Facing) -> Result<Strike, Fault> {
        let posture = targeting::best_posture(self.battle, self.unit, tile, idle_facing, |enemy, arc| {
            match self.enemies.binary_search_by_key(&enemy, |known| known.unit) {
                Ok(index) => self.worth_with_cache(index, arc, tile, false),
                Err(_) => self.worth(enemy, arc, tile, false),
            }
        })?;
        let worth_of_target = posture.target.map_or(0.0, |(_, worth)| self.weights.strike + worth);
        Ok(Strike {
            facing: Some(posture.facing),
            target: posture.target.map(|(target, _)| target),
            worth: worth_of_target + self.weights.exposed * f64::from(posture.exposed_to),
        })
    }

    /// Returns None if there is nobody to shoot at.
    fn shoot_from(&mut self, tile: Tile, has_enemy_beside: bool) -> Result<Option<Strike>, Fault> {
        let engaged_shooter = has_enemy_beside && blow::is_engaged_shooter(self.battle, self.unit, tile)?;
        let mut best: Option<(UnitId, f64)> = None;
        let mut weighed = 0;
        for index in 0..self.enemies.len() {
            if !self.can_shoot(tile, &self.enemies[index]) {
                continue;
            }

            let Enemy { unit: enemy, at, ref mut front, .. } = self.enemies[index];
            let arc = AttackArc::of(at, *front.get_or_insert_with(|| blow::front_of(self.battle, enemy)), tile);
            if let Some(worth) = self.worth_with_cache(index, arc, tile, engaged_shooter)? {
                let is_no_better = best.is_some_and(|(_, best_worth)| best_worth >= worth);
                if !is_no_better {
                    best = Some((enemy, worth));
                }
            }

            weighed += 1;
            if weighed == MAX_SHOTS_WEIGHED {
                break;
            }
        }
        Ok(best.map(|(enemy, worth)| Strike { facing: None, target: Some(enemy), worth: self.weights.strike + worth }))
    }

    #[inline(always)]
    fn can_shoot(&self, from: Tile, enemy: &Enemy) -> bool {
        let battle = self.battle;
        let reaches = |weapon: &&WeaponStats| {
            attack::covers(battle, weapon, from, enemy.at)
                && attack::is_allowed_by_hooks(battle, self.unit, weapon, from, enemy.unit)
        };
        from.distance(enemy.at) <= self.range
            && self.missiles.iter().any(reaches)
            && (self.is_all_clear || battle.clear_line(from, enemy.at))
    }

    #[inline(always)]
    fn worth_with_cache(
        &mut self,
        index: usize,
        arc: AttackArc,
        from: Tile,
        engaged_shooter: bool,
    ) -> Result<Option<f64>, Fault> {
        let Enemy { unit: enemy, at, varies_by_place, .. } = self.enemies[index];
        if varies_by_place || !self.uses_main_weapon(from, at) {
            return self.worth(enemy, arc, from, engaged_shooter);
        }
        if let Some(known) = *self.enemies[index].cached_worth(arc, engaged_shooter) {
            return Ok(known);
        }

        let worth = self.worth(enemy, arc, from, engaged_shooter)?;
        *self.enemies[index].cached_worth(arc, engaged_shooter) = Some(worth);
        Ok(worth)
    }

    #[inline(always)]
    fn uses_main_weapon(&self, from: Tile, to: Tile) -> bool {
        let weapons = stats::weapons(self.battle, self.unit);
        weapons.len() == 1
            || weapons::only_one_in_range(self.battle, self.unit, from, to)
                .is_some_and(|weapon| weapon.name == weapons[0].name)
    }

    /// What striking an enemy is worth beyond having a target at all, which is nothing if the enemy flees.
    /// Returns None for an enemy outside the area that the unit is to attack.
    fn worth(&self, enemy: UnitId, arc: AttackArc, from: Tile, engaged_shooter: bool) -> Result<Option<f64>, Fault> {
        let Self { battle, unit, weights, .. } = *self;
        let is_in_area = self.area.is_none_or(|area| area.contains(battle[enemy].at));
        if stats::flees(battle, enemy) {
            return Ok(if is_in_area { Some(0.0) } else { None });
        }

        let steps = if blow::varies_by_place(battle, unit, enemy) { blow::steps_to(battle, unit, from)? } else { 0 };
        let stand = Stand { from, steps, engaged_shooter, overhead: 1.0, facing: None };
        let blow = blow::preview_in_arc(battle, unit, enemy, arc, stand)?;

        let arc_bonus = match arc {
            AttackArc::Front => 0.0,
            AttackArc::Flank => weights.flank,
            AttackArc::Rear => weights.rear,
        };
        let committed = if arc != AttackArc::Front && battle[enemy].turn.moved { 1.0 } else { 0.0 };
        let worth = weights.damage * blow.expected()
            + weights.wounded * (1.0 - battle[enemy].health.share())
            + arc_bonus
            + weights.committed * committed;
        Ok(if is_in_area { Some(worth) } else { None })
    }
}
