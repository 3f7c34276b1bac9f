//! Attacks: who can strike whom, with what chance and for how much.

use super::refusal::require;
use super::sight::whole_tiles;
use super::stats::{LEAST_HEALTH, whole_on_turn};
use super::*;
use crate::grid::{Facing, Tile};
use std::cell::{OnceCell, RefCell};

words! { Arc { Front = "front", Flank = "flank", Rear = "rear" } }

impl Arc {
    /// The arc of a unit at `at` in which `attacker` stands.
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

/// All that one attacker's previews differ by: the target, the arc, and whether it is a shooter who is engaged.
type Blow = (UnitId, Arc, bool);

/// One unit's attacks, for weighing many at once: nothing is worked out twice.
pub struct Striker<'a> {
    pub battle: &'a Battle,
    pub unit: UnitId,
    shoots: bool,
    /// Accuracy, and damage of each type.
    might: OnceCell<(f64, [f64; 3])>,
    known: RefCell<Vec<(Blow, Preview)>>,
}

impl Striker<'_> {
    fn might(&self) -> (f64, [f64; 3]) {
        *self.might.get_or_init(|| {
            (self.battle.stat(self.unit, Stat::Accuracy), self.battle.stat_family(self.unit, Stat::DAMAGES))
        })
    }

    /// Whether it would be a shooter who is engaged.
    pub fn is_hampered(&self, from: Tile) -> Result<bool, Fault> {
        Ok(self.shoots && !self.battle.holds_at(self.unit, from)?.by.is_empty())
    }

    pub fn preview(&self, from: Tile, hampered: bool, target: UnitId) -> Result<Preview, Fault> {
        let key = (target, Arc::of(self.battle[target].at, self.battle[target].facing, from), hampered);
        if let Some(&(_, known)) = self.known.borrow().iter().rev().take(32).find(|entry| entry.0 == key) {
            return Ok(known);
        }
        let preview = self.work_out(target, key.1, hampered)?;
        self.known.borrow_mut().push((key, preview));
        Ok(preview)
    }

    pub(super) fn work_out(&self, target: UnitId, arc: Arc, hampered: bool) -> Result<Preview, Fault> {
        let (battle, attacker) = (self.battle, self.unit);
        let (accuracy, mut cover, mut support) = (self.might().0 / if hampered { 2.0 } else { 1.0 }, 0.0, 0.0);
        if self.shoots {
            cover = battle.terrain_at(battle[target].at).map_or(0.0, |terrain| terrain.cover);
        } else if let Some(formation) = battle[target].formation() {
            let neighbours = battle[target].at.neighbours().filter_map(|tile| battle.unit_at(tile));
            let fellows = neighbours.filter(|&unit| battle[unit].formation() == Some(formation)).take(MOST_SUPPORTERS);
            support = battle.rules().formations[battle[formation].kind].support * fellows.count() as f64;
        }
        let chance = (accuracy + arc.chance_bonus() - cover - support).clamp(0.05, 0.95);
        let context = HookContext::Blow { attacker, target, arc };
        let chance = battle.hooked(HookKind::Chance, Some(attacker), context, chance)?.clamp(0.0, 1.0);
        Ok(Preview { chance, damage: self.damage_against(target, arc)?, arc, accuracy, cover, support })
    }

    fn damage_against(&self, target: UnitId, arc: Arc) -> Result<f64, Fault> {
        let (battle, attacker, armours) = (self.battle, self.unit, self.battle.stat_family(target, Stat::ARMOURS));
        let through: f64 =
            self.might().1.iter().zip(armours).map(|(damage, armour)| damage * 10.0 / (10.0 + armour)).sum();
        let context = HookContext::Blow { attacker, target, arc };
        let dealt = through * battle.counter_factor(attacker, target);
        let dealt = battle.hooked(HookKind::DamageDealt, Some(attacker), context, dealt)?;
        Ok(battle.hooked(HookKind::DamageTaken, Some(target), context, dealt)?.max(0.0))
    }
}

impl Battle {
    #[inline]
    pub fn range_of(&self, unit: UnitId) -> u32 {
        whole_tiles(self.stat(unit, Stat::Range))
    }

    pub fn attacks_left(&self, unit: UnitId) -> u32 {
        let attacks = whole_on_turn(self.stat(unit, Stat::AttackRate), self.turn()).min(limits::ATTACKS);
        if self[unit].turn.acted { 0 } else { attacks.saturating_sub(self[unit].turn.attacks) }
    }

    /// What bars weapons and attack skills alike.
    #[inline]
    pub(super) fn check_free_to_fight(&self, unit: UnitId) -> Result<(), Refusal> {
        if let Some(kind) = self[unit].formation().map(|formation| self[formation].kind)
            && !self.rules().formations[kind].can_attack
        {
            return Err(Refusal::FormationForbids(kind));
        }
        if self[unit].turn.marched && !self.kind_of(unit).attacks_on_the_move { Err(Refusal::Marching) } else { Ok(()) }
    }

    pub fn check_can_attack(&self, unit: UnitId) -> Result<(), Refusal> {
        require(self.kind_of(unit).weapon.is_some(), Refusal::Unarmed)?;
        self.check_free_to_fight(unit)?;
        require(self.attacks_left(unit) > 0, Refusal::OutOfAttacks)
    }

    /// Whether the attacker's weapon would reach the target from a tile, facing one way.
    pub fn check_reach(&self, attacker: UnitId, from: Tile, facing: Facing, target: UnitId) -> Result<(), Failure> {
        let (side, to) = (self[attacker].side, self[target].at);
        require(self[target].alive() && self[target].side != side, Refusal::WrongTarget("a living enemy"))?;
        let (distance, range) = (from.distance(to), self.range_of(attacker));
        if self.kind_of(attacker).weapon == Some(Weapon::Missile) {
            require(distance <= range, Refusal::TooFar { distance, range })?;
            require(self.ground().clear_line(from, to), Refusal::Hidden)?;
            return Ok(require(distance <= self.sight_of(attacker) || self.sees(side, target), Refusal::Hidden)?);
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

    pub fn preview(&self, attacker: UnitId, target: UnitId) -> Result<Preview, Fault> {
        self.preview_from(attacker, self[attacker].at, target)
    }

    pub fn preview_from(&self, attacker: UnitId, from: Tile, target: UnitId) -> Result<Preview, Fault> {
        let striker = self.striker(attacker);
        striker.work_out(target, Arc::of(self[target].at, self[target].facing, from), striker.is_hampered(from)?)
    }

    pub fn striker(&self, unit: UnitId) -> Striker<'_> {
        let shoots = self.kind_of(unit).weapon == Some(Weapon::Missile);
        Striker { battle: self, unit, shoots, might: OnceCell::new(), known: RefCell::default() }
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
                let arc = Arc::of(self[victim].at, self[victim].facing, self[attacker].at);
                splashed.push((victim, self.striker(attacker).damage_against(victim, arc)? * splash * share, arc));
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
