//! Which of a unit's weapons an attack is made with, and their ammunition.

use crate::grid::Tile;
use crate::rules::combat::blow::Blow;
use crate::rules::combat::{Stand, attack, blow};
use crate::rules::content::{Id, WeaponType};
use crate::rules::state::{Event, UnitId};
use crate::rules::stats::Arm;
use crate::rules::{Battle, Failure, Fault, Refusal, require, stats};
use std::cmp::Reverse;

pub fn named(battle: &Battle, unit: UnitId, name: Id) -> Result<&Arm, Refusal> {
    // An unarmed unit has bare hands among its arms, but they cannot be named.
    if battle.kind_of(unit).weapons.is_empty() {
        return Err(Refusal::NoSuchWeapon(name));
    }
    stats::arms(battle, unit).iter().find(|arm| arm.name == name).ok_or(Refusal::NoSuchWeapon(name))
}

/// Of the weapons that reach, the one that is expected to do most damage. If none does, the one that comes nearest.
#[inline]
pub fn best(battle: &Battle, attacker: UnitId, target: UnitId, stand: Stand) -> Result<&Arm, Fault> {
    if let [only] = stats::arms(battle, attacker) {
        return Ok(only);
    }
    match only_one_in_range(battle, attacker, stand.from, battle[target].at) {
        Some(arm) => Ok(arm),
        None => best_of_several(battle, attacker, target, stand),
    }
}

/// The weapon whose range covers one tile from another, if there is exactly one.
pub fn only_one_in_range(battle: &Battle, attacker: UnitId, from: Tile, to: Tile) -> Option<&Arm> {
    let arms = stats::arms(battle, attacker);
    let mut in_range = arms.iter().filter(|arm| arm.usable && attack::covers(battle, arm, from, to));
    let first = in_range.next()?;
    if in_range.next().is_none() { Some(first) } else { None }
}

/// How well a weapon suits an attack. The fields are compared in order, and the greatest wins.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Suitability {
    reaches: bool,
    /// By how many tiles the target is too far or too near.
    range_gap: Reverse<u32>,
    has_attacks_left: bool,
    expected_damage: f64,
}

fn best_of_several(battle: &Battle, attacker: UnitId, target: UnitId, stand: Stand) -> Result<&Arm, Fault> {
    let arms = stats::arms(battle, attacker);
    let from = stand.from;
    let to = battle[target].at;
    let facing = stand.facing.or(from.direction_to(to)).unwrap_or_default();
    let distance = from.distance(to);
    let arc = blow::arc_from(battle, from, target);

    let mut best_arm = &arms[0];
    let mut best_suitability = None;
    for arm in arms.iter().filter(|arm| arm.usable) {
        let reaches = Failure::separate(attack::check_reach(battle, attacker, arm, (from, facing), target))?.is_ok();
        let too_far_by = distance.saturating_sub(attack::range_toward(battle, arm, from, to));
        let too_near_by = arm.min_range.saturating_sub(distance);
        let blow = Blow { attacker, arm, target, arc, stand };
        let expected_damage = if reaches { blow::preview(battle, &blow)?.expected() } else { 0.0 };

        let suitability = Suitability {
            reaches,
            range_gap: Reverse(too_far_by.max(too_near_by)),
            has_attacks_left: attack::attacks_left(battle, attacker, arm) > 0,
            expected_damage,
        };
        if best_suitability.is_none_or(|best| suitability > best) {
            best_arm = arm;
            best_suitability = Some(suitability);
        }
    }
    Ok(best_arm)
}

/// Checks that an attack can be made now, and returns the name of its weapon. A `free` attack does not count against
/// the unit's attacks this turn.
pub fn check_attack(
    battle: &Battle,
    attacker: UnitId,
    target: UnitId,
    with: Option<Id>,
    free: bool,
) -> Result<Id, Failure> {
    let arm = match (with, stats::arms(battle, attacker)) {
        (Some(name), _) => named(battle, attacker, name)?,
        (None, [only]) => only,
        (None, _) => best(battle, attacker, target, blow::stand_now(battle, attacker)?)?,
    };

    attack::check_usable(battle, attacker, arm)?;
    attack::check_free_to_fight(battle, attacker)?;
    require(free || attack::attacks_left(battle, attacker, arm) > 0, Refusal::OutOfAttacks)?;
    attack::check_reach(battle, attacker, arm, (battle[attacker].at, battle[attacker].facing), target)?;
    Ok(arm.name)
}

fn definition(battle: &Battle, unit: UnitId, name: Id) -> Option<&WeaponType> {
    battle.kind_of(unit).weapons.iter().find(|weapon| weapon.name == name)
}

/// The shots that are left, or None for a weapon that never runs out.
pub fn ammo(battle: &Battle, unit: UnitId, name: Id) -> Option<u32> {
    battle[unit].ammo(definition(battle, unit, name)?)
}

/// Sets the shots that are left, up to the number that the weapon starts with.
pub(in crate::rules) fn set_ammo(battle: &mut Battle, unit: UnitId, weapon: Id, left: u32) {
    if let Some(full) = definition(battle, unit, weapon).and_then(|weapon| weapon.ammo) {
        battle.emit(Event::AmmoUsed { unit, weapon, used: full.saturating_sub(left) });
    }
}
