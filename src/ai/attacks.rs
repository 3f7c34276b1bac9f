//! Choosing an attack with some common sense.

use super::skills::{SkillChoice, best_skill};
use super::tie_breaks::{salt, unit_tie_break};
use crate::rules::combat::{Stand, blow, damage, targeting, weapons};
use crate::rules::command::Command;
use crate::rules::content::Weapon;
use crate::rules::state::{Actor, UnitId};
use crate::rules::{Battle, Fault, stats};

/// Harm to a friend counts this many times the same harm to an enemy.
const FRIENDLY_FIRE_WEIGHT: f64 = 1.5;

/// How good an attack is. The fields are compared in order, and the greatest is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Worth {
    kills: bool,
    /// The chance of the kill if it kills, and otherwise the harm to be expected.
    millionths: i64,
}

/// A target and what ranks it. The fields are compared in order, and the greatest is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RankedTarget {
    worth: Worth,
    /// This is its share of health, negated so that the most wounded ranks highest.
    weakness: i64,
    tie_break: u64,
    target: UnitId,
}

/// What a unit does in the attack phase.
#[derive(Clone, Copy)]
pub enum Action {
    Skill(SkillChoice),
    Attack(UnitId),
}

impl From<Action> for Command {
    fn from(action: Action) -> Self {
        match action {
            Action::Attack(target) => Self::Attack(target),
            Action::Skill(SkillChoice { unit: None, skill, target, .. }) => Self::Skill(skill, target),
            Action::Skill(SkillChoice { unit: Some(unit), skill, target, .. }) => {
                Self::Member(unit, Box::new(Self::Skill(skill, target)))
            }
        }
    }
}

/// A skill if one is worth using, and otherwise the unit's best attack.
pub fn strike(battle: &Battle, unit: UnitId) -> Result<Option<Action>, Fault> {
    if let Some(choice) = best_skill(battle, Actor::Unit(unit))? {
        return Ok(Some(Action::Skill(choice)));
    }
    Ok(best_attack(battle, unit)?.map(Action::Attack))
}

/// One of a unit's best targets, favouring none.
pub fn best_target(battle: &Battle, unit: UnitId) -> Result<Option<UnitId>, Fault> {
    let salt = salt(battle, Actor::Unit(unit));
    let targets = targeting::best_targets(battle, unit)?;
    Ok(targets.iter().copied().min_by_key(|&target| unit_tie_break(salt, target)))
}

/// Whom a unit had best attack now: an armed enemy that a hit would kill, or else the one where it does most harm,
/// counting splash on friends against it. Under an Attack with nobody in the area, a shooter takes on anyone armed.
pub fn best_attack(battle: &Battle, unit: UnitId) -> Result<Option<UnitId>, Fault> {
    let shoots = stats::weapon(battle, unit) == Some(Weapon::Missile);
    let targets = targeting::candidates(battle, unit, |target| shoots && is_armed(battle, target))?;
    if targets.is_empty() {
        return Ok(None);
    }
    // A single target needs no weighing, unless the splash might do more harm than good.
    let splashes = damage::splashes(battle, unit);
    if targets.len() == 1 && !splashes {
        return Ok(targets.first().copied());
    }

    let salt = salt(battle, Actor::Unit(unit));
    // If one of the candidates flees, they all do. The one who is nearest to death goes first.
    if !splashes && stats::flees(battle, targets[0]) {
        let rank = |target: UnitId| (millionths(stats::hp(battle, target)), unit_tie_break(salt, target));
        return Ok(targets.into_iter().min_by_key(|&target| rank(target)));
    }

    let stand = blow::stand_now(battle, unit)?;
    let mut best: Option<RankedTarget> = None;
    for target in targets {
        let Some(worth) = worth_of_attack(battle, unit, target, stand, splashes)? else { continue };
        if best.is_none_or(|best| worth >= best.worth) {
            let weakness = -millionths(battle[target].health.share());
            best = best.max(Some(RankedTarget { worth, weakness, tie_break: unit_tie_break(salt, target), target }));
        }
    }
    Ok(best.map(|best| best.target))
}

/// Returns None for an attack whose splash does at least as much harm as good.
#[inline]
fn worth_of_attack(
    battle: &Battle,
    unit: UnitId,
    target: UnitId,
    stand: Stand,
    splashes: bool,
) -> Result<Option<Worth>, Fault> {
    let arc = blow::arc_from(battle, stand.from, target);
    let blow = blow::preview_in_arc(battle, unit, target, arc, stand)?;
    let mut harm = blow.damage;
    if splashes {
        let weapon = weapons::best(battle, unit, target, stand)?;
        for (victim, amount, _) in damage::splash_on(battle, unit, weapon, target, stand)? {
            harm += if battle.is_friend(battle[unit].side, victim) { -FRIENDLY_FIRE_WEIGHT * amount } else { amount };
        }
    }

    let kills = blow.damage >= stats::hp(battle, target) && is_armed(battle, target);
    let value = if kills { blow.chance } else { blow.chance * harm };
    let is_worthwhile = !splashes || harm > 0.0;
    Ok(if is_worthwhile { Some(Worth { kills, millionths: millionths(value) }) } else { None })
}

fn is_armed(battle: &Battle, unit: UnitId) -> bool {
    stats::weapon(battle, unit).is_some()
}

/// Numbers are rounded before they are compared, so that the last digits of a sum never pick a target.
fn millionths(number: f64) -> i64 {
    (number * 1e6 + 0.5) as i64
}
