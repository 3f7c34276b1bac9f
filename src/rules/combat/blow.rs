//! The chance and damage of one attack. Previews and real attacks share this.

use crate::grid::{Facing, Tile};
use crate::rules::combat::engagement;
use crate::rules::content::{Ruleset, Stat, Weapon};
use crate::rules::hooks::{HookContext, HookKind};
use crate::rules::state::{State, Unit, UnitId};
use crate::rules::{Battle, Fault, hooks, stats, string_enum};

string_enum! { AttackArc { Front = "front", Flank = "flank", Rear = "rear" } }

impl AttackArc {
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
    /// The damage if it hits.
    pub damage: f64,
    pub arc: AttackArc,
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

pub fn preview(battle: &Battle, attacker: UnitId, target: UnitId) -> Result<Preview, Fault> {
    preview_from(battle, attacker, battle[attacker].at, target)
}

pub fn preview_from(battle: &Battle, attacker: UnitId, from: Tile, target: UnitId) -> Result<Preview, Fault> {
    preview_in_arc(
        battle,
        attacker,
        target,
        arc_from(battle.state(), from, target),
        is_engaged_shooter(battle, attacker, from)?,
    )
}

#[inline]
pub fn arc_from(state: &State, from: Tile, target: UnitId) -> AttackArc {
    AttackArc::of(state[target].at, state[target].facing, from)
}

/// Whether a unit on a tile would be a shooter who is engaged.
pub fn is_engaged_shooter(battle: &Battle, unit: UnitId, from: Tile) -> Result<bool, Fault> {
    let has_company = || battle.occupancy().enemies_around(battle[unit].side, from).next().is_some();
    Ok(stats::weapon(battle, unit) == Some(Weapon::Missile)
        && has_company()
        && !engagement::holds_at(battle, unit, from)?.by.is_empty())
}

/// A preview, given the two things that depend on the attacker's tile.
pub fn preview_in_arc(
    battle: &Battle,
    attacker: UnitId,
    target: UnitId,
    arc: AttackArc,
    engaged_shooter: bool,
) -> Result<Preview, Fault> {
    let accuracy = stats::value(battle, attacker, Stat::Accuracy) / if engaged_shooter { 2.0 } else { 1.0 };
    let (cover, support) = match stats::weapon(battle, attacker) {
        Some(Weapon::Missile) => (battle.terrain_at(battle[target].at).map_or(0.0, |terrain| terrain.cover), 0.0),
        _ => (0.0, support_for(battle, target)),
    };
    let chance = (accuracy + arc.chance_bonus() - cover - support).clamp(0.05, 0.95);
    let context = HookContext::Blow { attacker, target, arc };
    let chance = hooks::apply(battle, HookKind::Chance, Some(attacker), context, chance)?.clamp(0.0, 1.0);
    Ok(Preview { chance, damage: damage_against(battle, attacker, target, arc)?, arc, accuracy, cover, support })
}

fn support_for(battle: &Battle, target: UnitId) -> f64 {
    let (Unit { at, side, .. }, Some(formation)) = (&battle[target], battle[target].formation()) else { return 0.0 };
    let friends = battle.occupancy().friends_around(*side, *at).filter_map(|way| battle.unit_at(at.step(way)));
    let same_type = friends.filter(|&unit| battle[unit].formation() == Some(formation)).take(MOST_SUPPORTERS);
    battle.rules().formations[battle[formation].kind].support * same_type.count() as f64
}

#[inline]
pub(super) fn damage_against(battle: &Battle, attacker: UnitId, target: UnitId, arc: AttackArc) -> Result<f64, Fault> {
    let (attack, armour) = (battle.stats_of(attacker), battle.stats_of(target));
    let through = |kind: usize| match attack.stat(Stat::DAMAGES[kind]) {
        0.0 => 0.0,
        damage => damage * 10.0 / (10.0 + armour.stat(Stat::ARMOURS[kind])),
    };
    let dealt =
        (through(0) + through(1) + through(2)) * counter_factor(battle.state(), battle.rules(), attacker, target);
    let context = HookContext::Blow { attacker, target, arc };
    let dealt = hooks::apply(battle, HookKind::DamageDealt, Some(attacker), context, dealt)?;
    Ok(hooks::apply(battle, HookKind::DamageTaken, Some(target), context, dealt)?.max(0.0))
}

/// The attacker's highest factor among the target's classes.
pub fn counter_factor(state: &State, rules: &Ruleset, attacker: UnitId, target: UnitId) -> f64 {
    let applies = rules
        .type_of(&state[attacker])
        .counters
        .iter()
        .filter(|(class, _)| rules.type_of(&state[target]).classes.contains(class));
    applies.map(|&(_, factor)| factor).reduce(f64::max).unwrap_or(1.0)
}
