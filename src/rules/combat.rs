//! Attacks: who can strike whom, with what chance and for how much.

use super::refusal::require;
use super::stats::{LEAST_HEALTH, whole_on_turn};
use super::*;
use crate::grid::{Facing, Tile};

words! { Arc { Front = "front", Flank = "flank", Rear = "rear" } }

impl Arc {
    /// The arc of a unit at `at` in which `attacker` stands.
    #[inline]
    pub fn of(at: Tile, facing: Facing, attacker: Tile) -> Self {
        match at.direction_to(attacker).map_or(0, |direction| facing.angle_to(direction)) {
            0 | 1 => Self::Front,
            2 => Self::Flank,
            _ => Self::Rear,
        }
    }

    pub fn chance_bonus(self) -> f64 {
        [0.0, 0.1, 0.2][self as usize]
    }
}

const MOST_SUPPORTERS: usize = 3;

/// An attack worked out. The attack itself uses the same figures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preview {
    pub chance: f64,
    /// Of a hit.
    pub damage: f64,
    pub arc: Arc,
    /// Halved already, for an engaged shooter.
    pub accuracy: f64,
    pub cover: f64,
    pub support: f64,
}

impl Preview {
    pub fn expected(&self) -> f64 {
        self.chance * self.damage
    }
}

impl Battle {
    #[inline]
    pub fn weapon_of(&self, unit: UnitId) -> Option<Weapon> {
        self.figures(unit).weapon
    }

    #[inline]
    pub fn range_of(&self, unit: UnitId) -> u32 {
        self.figures(unit).range
    }

    pub fn attacks_left(&self, unit: UnitId) -> u32 {
        let attacks = whole_on_turn(self.stat(unit, Stat::AttackRate), self.turn()).min(limits::ATTACKS);
        if self[unit].turn.acted { 0 } else { attacks.saturating_sub(self[unit].turn.attacks) }
    }

    /// What bars weapons and attack skills alike.
    #[inline]
    pub(super) fn check_free_to_fight(&self, unit: UnitId) -> Result<(), Refusal> {
        if let Some(kind) = self.figures(unit).forbidden_by {
            return Err(Refusal::FormationForbids(kind));
        }
        if self[unit].turn.marched && !self.kind_of(unit).attacks_on_the_move { Err(Refusal::Marching) } else { Ok(()) }
    }

    pub fn check_can_attack(&self, unit: UnitId) -> Result<(), Refusal> {
        require(self.weapon_of(unit).is_some(), Refusal::Unarmed)?;
        self.check_free_to_fight(unit)?;
        require(self.attacks_left(unit) > 0, Refusal::OutOfAttacks)
    }

    /// Whether the attacker's weapon would reach the target from a tile, facing one way.
    pub fn check_reach(&self, attacker: UnitId, from: Tile, facing: Facing, target: UnitId) -> Result<(), Failure> {
        let (side, to) = (self[attacker].side, self[target].at);
        require(self[target].alive() && self[target].side != side, Refusal::WrongTarget("a living enemy"))?;
        let (distance, range) = (from.distance(to), self.range_of(attacker));
        if self.weapon_of(attacker) == Some(Weapon::Missile) {
            require(distance <= range, Refusal::TooFar { distance, range })?;
            return Ok(require(self.has_shot(attacker, from, target), Refusal::Hidden)?);
        }
        require(distance <= range.max(1), Refusal::TooFar { distance, range: range.max(1) })?;
        let direction = from.direction_to(to).unwrap_or(facing);
        if distance <= 1 {
            // A hook that widens a unit's engagement widens its reach with it.
            let as_it_stands = (from, facing) == (self[attacker].at, self[attacker].facing);
            let engaged = facing.angle_to(direction) <= 1
                || (as_it_stands && self.engages_toward(attacker, direction)? != Engagement::None);
            return Ok(require(engaged, Refusal::OutsideArc)?);
        }
        require(direction == facing && facing.offset().cross(to - from) == 0, Refusal::OutsideArc)?;
        let screened = from.line_to(to).any(|tile| tile != to && self.enemy_at(side, tile).is_some());
        Ok(require(!screened && self.ground().clear_line(from, to), Refusal::Hidden)?)
    }

    /// Whether a shooter on a tile has a clear line to an enemy whom it or its side sees, at whatever range.
    #[inline]
    pub(super) fn has_shot(&self, shooter: UnitId, from: Tile, target: UnitId) -> bool {
        let to = self[target].at;
        self.ground().clear_line(from, to)
            && (from.distance(to) <= self.sight_of(shooter) || self.sees(self[shooter].side, target))
    }

    pub fn preview(&self, attacker: UnitId, target: UnitId) -> Result<Preview, Fault> {
        self.preview_from(attacker, self[attacker].at, target)
    }

    pub fn preview_from(&self, attacker: UnitId, from: Tile, target: UnitId) -> Result<Preview, Fault> {
        self.blow(attacker, target, self.arc_from(from, target), self.is_hampered(attacker, from)?)
    }

    #[inline]
    pub fn arc_from(&self, from: Tile, target: UnitId) -> Arc {
        Arc::of(self[target].at, self[target].facing, from)
    }

    /// Whether a unit on a tile would be a shooter who is engaged.
    pub fn is_hampered(&self, unit: UnitId, from: Tile) -> Result<bool, Fault> {
        let has_company = || self.occupancy().enemies_around(self[unit].side, from).next().is_some();
        Ok(self.weapon_of(unit) == Some(Weapon::Missile) && has_company() && !self.holds_at(unit, from)?.by.is_empty())
    }

    /// A preview, from all that the attacker's tile has to do with it.
    pub fn blow(&self, attacker: UnitId, target: UnitId, arc: Arc, hampered: bool) -> Result<Preview, Fault> {
        let accuracy = self.stat(attacker, Stat::Accuracy) / if hampered { 2.0 } else { 1.0 };
        let (cover, support) = match self.weapon_of(attacker) {
            Some(Weapon::Missile) => (self.terrain_at(self[target].at).map_or(0.0, |terrain| terrain.cover), 0.0),
            _ => (0.0, self.support_for(target)),
        };
        let chance = (accuracy + arc.chance_bonus() - cover - support).clamp(0.05, 0.95);
        let context = HookContext::Blow { attacker, target, arc };
        let chance = self.hooked(HookKind::Chance, Some(attacker), context, chance)?.clamp(0.0, 1.0);
        Ok(Preview { chance, damage: self.damage_against(attacker, target, arc)?, arc, accuracy, cover, support })
    }

    fn support_for(&self, target: UnitId) -> f64 {
        let (Unit { at, side, .. }, Some(formation)) = (&self[target], self[target].formation()) else { return 0.0 };
        let friends = self.occupancy().friends_around(*side, *at).filter_map(|way| self.unit_at(at.step(way)));
        let fellows = friends.filter(|&unit| self[unit].formation() == Some(formation)).take(MOST_SUPPORTERS);
        self.rules().formations[self[formation].kind].support * fellows.count() as f64
    }

    #[inline]
    fn damage_against(&self, attacker: UnitId, target: UnitId, arc: Arc) -> Result<f64, Fault> {
        let (might, armour) = (self.figures(attacker), self.figures(target));
        let through = |kind: usize| match might.stat(Stat::DAMAGES[kind]) {
            0.0 => 0.0,
            damage => damage * 10.0 / (10.0 + armour.stat(Stat::ARMOURS[kind])),
        };
        let dealt = (through(0) + through(1) + through(2)) * self.counter_factor(attacker, target);
        let context = HookContext::Blow { attacker, target, arc };
        let dealt = self.hooked(HookKind::DamageDealt, Some(attacker), context, dealt)?;
        Ok(self.hooked(HookKind::DamageTaken, Some(target), context, dealt)?.max(0.0))
    }

    /// The attacker's highest factor among the target's classes.
    pub fn counter_factor(&self, attacker: UnitId, target: UnitId) -> f64 {
        let applies =
            self.kind_of(attacker).counters.iter().filter(|(class, _)| self.kind_of(target).classes.contains(class));
        applies.map(|&(_, factor)| factor).reduce(f64::max).unwrap_or(1.0)
    }

    /// Resolves one attack. A free one does not count against the attacker's attacks this turn.
    pub(super) fn strike(&mut self, attacker: UnitId, target: UnitId, free: bool) -> Result<(), Fault> {
        let Preview { chance, damage, arc, .. } = self.preview(attacker, target)?;
        let (hit, share) = match self.state().settings.dice {
            true => (self.draw(Stream::Rules, |dice| dice.chance(chance)), 1.0),
            false => (true, chance),
        };
        // Worked out before anyone falls, since a death can end a bonus.
        let mut splashed = Vec::new();
        let splash = self.stat(attacker, Stat::Splash);
        if hit && splash > 0.0 {
            for victim in self[target].at.neighbours().step_by(2).filter_map(|tile| self.unit_at(tile)) {
                let arc = self.arc_from(self[attacker].at, victim);
                splashed.push((victim, self.damage_against(attacker, victim, arc)? * splash * share, arc));
            }
        }
        let damage = if hit { damage * share } else { 0.0 };
        self.emit(Event::Attacked { attacker, target, arc, chance, hit, damage, free });
        for (victim, amount, arc) in std::iter::once((target, damage, arc)).chain(splashed) {
            self.wound(victim, amount, Some(attacker), Some(arc))?;
        }
        Ok(())
    }

    pub(super) fn wound(
        &mut self,
        unit: UnitId,
        amount: f64,
        by: Option<UnitId>,
        arc: Option<Arc>,
    ) -> Result<(), Fault> {
        if amount <= 0.0 || !self[unit].alive() {
            return Ok(());
        }
        let before = self.health(unit);
        let points = Some(before.points - amount).filter(|&left| left >= LEAST_HEALTH).unwrap_or(0.0);
        let health = Health { points, ..before };
        self.emit(Event::Damaged { unit, amount: amount.min(before.points), health, source: by, arc });
        if points == 0.0 {
            self.emit(Event::Died { unit, killer: by, formation: self[unit].formation() });
            self.lose_member(unit)?;
        }
        Ok(())
    }

    pub(super) fn restore(&mut self, unit: UnitId, amount: f64) {
        let before = self.health(unit);
        let points = (before.points + amount).min(before.out_of);
        if self[unit].alive() && points > before.points {
            self.emit(Event::Healed { unit, amount: points - before.points, health: Health { points, ..before } });
        }
    }
}
