//! Which of a unit's weapons an attack is made with, and their ammunition.

use crate::grid::Tile;
use crate::rules::combat::blow::Blow;
use crate::rules::combat::{Stand, attack, blow};
use crate::rules::content::{Id, WeaponType};
use crate::rules::state::{Event, UnitId};
use crate::rules::stats::WeaponStats;
use crate::rules::{Battle, Failure, Fault, Refusal, require, stats};
use std::cmp::Reverse;

pub fn named(battle: &Battle, unit: UnitId, name: Id) -> Result<&WeaponStats, Refusal> {
    // An unarmed unit has bare hands among its weapons, but they cannot be named.
    if battle.kind_of(unit).weapons.is_empty() {
        return Err(Refusal::NoSuchWeapon(name));
    }
    stats::weapons(battle, unit).iter().find(|weapon| weapon.name == name).ok_or(Refusal::NoSuchWeapon(name))
}

/// Of the weapons that reach, the one that is expected to do most damage. If none does, the one that comes nearest.
#[inline]
pub fn best(battle: &Battle, attacker: UnitId, target: UnitId, stand: Stand) -> Result<&WeaponStats, Fault> {
    if let [only] = stats::weapons(battle, attacker) {
        return Ok(only);
    }
    match only_one_in_range(battle, attacker, stand.from, battle[target].at) {
        Some(weapon) => Ok(weapon),
        None => best_of_several(battle, attacker, target, stand),
    }
}

/// The weapon whose range covers one tile from another, if there is exactly one.
#[inline]
pub fn only_one_in_range(battle: &Battle, attacker: UnitId, from: Tile, to: Tile) -> Option<&WeaponStats> {
    let mut only = None;
    for weapon in stats::weapons(battle, attacker) {
        if weapon.usable && attack::covers(battle, weapon, from, to) {
            if only.is_some() {
                return None;
            }
            only = Some(weapon);
        }
    }
    only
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

fn best_of_several(battle: &Battle, attacker: UnitId, target: UnitId, stand: Stand) -> Result<&WeaponStats, Fault> {
    let weapons = stats::weapons(battle, attacker);
    let from = stand.from;
    let to = battle[target].at;
    let facing = stand.facing.or(from.direction_to(to)).unwrap_or_default();
    let distance = from.distance(to);
    let arc = blow::arc_from(battle, from, target);

    let mut best_weapon = &weapons[0];
    let mut best_suitability = None;
    for weapon in weapons.iter().filter(|weapon| weapon.usable) {
        let reaches = Failure::separate(attack::check_reach(battle, attacker, weapon, from, facing, target))?.is_ok();
        let too_far_by = distance.saturating_sub(attack::range_toward(battle, weapon, from, to));
        let too_near_by = weapon.min_range.saturating_sub(distance);
        let blow = Blow { attacker, weapon, target, arc, stand };
        let expected_damage = if reaches { blow::preview(battle, &blow)?.expected() } else { 0.0 };

        let suitability = Suitability {
            reaches,
            range_gap: Reverse(too_far_by.max(too_near_by)),
            has_attacks_left: attack::attacks_left(battle, attacker, weapon) > 0,
            expected_damage,
        };
        if best_suitability.is_none_or(|best| suitability > best) {
            best_weapon = weapon;
            best_suitability = Some(suitability);
        }
    }
    Ok(best_weapon)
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
    let weapon = match (with, stats::weapons(battle, attacker)) {
        (Some(name), _) => named(battle, attacker, name)?,
        (None, [only]) => only,
        (None, _) => best(battle, attacker, target, blow::stand_now(battle, attacker)?)?,
    };

    attack::check_usable(battle, attacker, weapon)?;
    attack::check_free_to_fight(battle, attacker)?;
    require(free || attack::attacks_left(battle, attacker, weapon) > 0, Refusal::OutOfAttacks)?;
    attack::check_reach(battle, attacker, weapon, battle[attacker].at, battle[attacker].facing, target)?;
    Ok(weapon.name)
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
