//! Which of a unit's weapons an attack is made with, and their ammunition.

use crate::grid::Tile;
use crate::rules::combat::{Stand, attack, blow};
use crate::rules::content::{Id, WeaponType};
use crate::rules::state::{Event, UnitId};
use crate::rules::stats::Arm;
use crate::rules::{Battle, Failure, Fault, Refusal, require, stats};
use std::cmp::Reverse;

pub fn named(battle: &Battle, unit: UnitId, name: Id) -> Result<&Arm, Refusal> {
    let has_any = !battle.kind_of(unit).weapons.is_empty();
    stats::arms(battle, unit).iter().find(|arm| has_any && arm.name == name).ok_or(Refusal::NoSuchWeapon(name))
}

/// Of those that reach, the one that is expected to do most harm. Failing that, the one that comes nearest.
#[inline]
pub fn best(battle: &Battle, attacker: UnitId, target: UnitId, stand: Stand) -> Result<&Arm, Fault> {
    match stats::arms(battle, attacker) {
        [only] => Ok(only),
        _ => match only_one_in_range(battle, attacker, stand.from, battle[target].at) {
            Some(arm) => Ok(arm),
            None => best_of_several(battle, attacker, target, stand),
        },
    }
}

/// The weapon that carries from one tile to another, unless none does or there is a choice.
pub fn only_one_in_range(battle: &Battle, attacker: UnitId, from: Tile, to: Tile) -> Option<&Arm> {
    let arms = stats::arms(battle, attacker);
    let mut in_range = arms.iter().filter(|arm| arm.usable && attack::covers(battle, arm, from, to));
    in_range.next().filter(|_| in_range.next().is_none())
}

fn best_of_several(battle: &Battle, attacker: UnitId, target: UnitId, stand: Stand) -> Result<&Arm, Fault> {
    let arms = stats::arms(battle, attacker);
    let from = stand.from;
    let to = battle[target].at;
    let pose = (from, stand.facing.or(from.direction_to(to)).unwrap_or_default());
    let mut best = (None, &arms[0]);
    for arm in arms.iter().filter(|arm| arm.usable) {
        let reaches = Failure::separate(attack::check_reach(battle, attacker, arm, pose, target))?.is_ok();
        let distance = from.distance(to);
        let range = attack::range_toward(battle, arm, from, to);
        let gap = distance.saturating_sub(range).max(arm.min_range.saturating_sub(distance));
        let arc = blow::arc_from(battle, from, target);
        let harm =
            if reaches { blow::preview_with(battle, (attacker, arm), target, arc, stand)?.expected() } else { 0.0 };
        let rank = Some((reaches, Reverse(gap), attack::attacks_left(battle, attacker, arm) > 0, harm));
        if rank > best.0 {
            best = (rank, arm);
        }
    }
    Ok(best.1)
}

/// The weapon with which an attack can be made now. A `free` one is not among the unit's attacks this turn.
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

/// None for a weapon that never runs out.
pub fn ammo(battle: &Battle, unit: UnitId, name: Id) -> Option<u32> {
    battle[unit].ammo(definition(battle, unit, name)?)
}

/// To no more than it starts with.
pub(in crate::rules) fn set_ammo(battle: &mut Battle, unit: UnitId, weapon: Id, left: u32) {
    if let Some(full) = definition(battle, unit, weapon).and_then(|weapon| weapon.ammo) {
        battle.emit(Event::AmmoUsed { unit, weapon, used: full.saturating_sub(left) });
    }
}
