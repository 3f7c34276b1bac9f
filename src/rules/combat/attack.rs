//! Whether a unit can attack, and whom its weapon reaches.

use crate::grid::{Facing, Tile};
use crate::rules::combat::{Engagement, engagement, sight, slopes};
use crate::rules::content::Weapon;
use crate::rules::hooks::{self, HookContext, HookKind};
use crate::rules::state::UnitId;
use crate::rules::stats::WeaponStats;
use crate::rules::{Battle, Failure, Refusal, limits, require, stats};

#[inline]
pub fn attacks_left(battle: &Battle, unit: UnitId, weapon: &WeaponStats) -> u32 {
    let attacks = stats::whole_on_turn(weapon.attack_rate, battle.turn()).min(limits::ATTACKS);
    if battle[unit].turn.acted { 0 } else { attacks.saturating_sub(battle[unit].turn.attacks) }
}

pub fn has_attacks_left(battle: &Battle, unit: UnitId) -> bool {
    stats::weapons(battle, unit).iter().any(|weapon| weapon.usable && attacks_left(battle, unit, weapon) > 0)
}

/// The conditions that attacks and attack skills share.
#[inline]
pub(in crate::rules) fn check_free_to_fight(battle: &Battle, unit: UnitId) -> Result<(), Refusal> {
    if let Some(kind) = battle.stats_of(unit).forbidden_by {
        return Err(Refusal::FormationForbids(kind));
    }
    if let Some(status) = battle.stats_of(unit).disarmed_by {
        return Err(Refusal::StatusForbids(status));
    }
    if battle[unit].turn.marched && !battle.kind_of(unit).attacks_on_the_move {
        return Err(Refusal::Marching);
    }
    Ok(())
}

pub fn check_usable(battle: &Battle, unit: UnitId, weapon: &WeaponStats) -> Result<(), Refusal> {
    if weapon.usable {
        Ok(())
    } else if battle.kind_of(unit).weapons.is_empty() {
        Err(Refusal::Unarmed)
    } else {
        Err(Refusal::Spent(weapon.name))
    }
}

/// How far a weapon carries from one tile toward another.
#[inline]
pub fn range_toward(battle: &Battle, weapon: &WeaponStats, from: Tile, to: Tile) -> u32 {
    if weapon.kind == Weapon::Missile { weapon.range + slopes::range(battle, from, to) } else { weapon.range.max(1) }
}

/// Whether a tile is within a weapon's range from another. Facing and line of sight are ignored.
#[inline]
pub fn covers(battle: &Battle, weapon: &WeaponStats, from: Tile, to: Tile) -> bool {
    (weapon.min_range..=range_toward(battle, weapon, from, to)).contains(&from.distance(to))
}

pub fn check_can_attack(battle: &Battle, unit: UnitId) -> Result<(), Refusal> {
    check_usable(battle, unit, &stats::weapons(battle, unit)[0])?;
    check_free_to_fight(battle, unit)?;
    require(has_attacks_left(battle, unit), Refusal::OutOfAttacks)
}

/// Whether the mods' `reaches` hooks allow an attack that could otherwise be made.
#[inline]
pub fn is_allowed_by_hooks(
    battle: &Battle,
    attacker: UnitId,
    weapon: &WeaponStats,
    from: Tile,
    target: UnitId,
) -> bool {
    if !hooks::any(battle, HookKind::Reaches, Some(attacker)) {
        return true;
    }
    let context = HookContext::Aim { attacker, target, from, weapon: (weapon.name, weapon.kind) };
    battle.defer_fault(|| hooks::apply(battle, HookKind::Reaches, Some(attacker), context, true)).unwrap_or(false)
}

/// Whether a weapon would reach the target from a tile, facing one way.
pub fn check_reach(
    battle: &Battle,
    attacker: UnitId,
    weapon: &WeaponStats,
    from: Tile,
    facing: Facing,
    target: UnitId,
) -> Result<(), Failure> {
    let is_living_enemy = battle[target].alive() && !battle.is_friend(battle[attacker].side, target);
    require(is_living_enemy, Refusal::WrongTarget("a living enemy"))?;

    let to = battle[target].at;
    let distance = from.distance(to);
    let range = range_toward(battle, weapon, from, to);
    require(distance <= range, Refusal::TooFar { distance, range })?;
    require(distance >= weapon.min_range, Refusal::TooNear { distance, least: weapon.min_range })?;

    match weapon.kind {
        Weapon::Missile => require(has_shot(battle, attacker, from, target), Refusal::Hidden)?,
        Weapon::Melee if distance <= 1 => check_adjacent_melee(battle, attacker, from, facing, to)?,
        Weapon::Melee => check_long_melee(battle, attacker, from, facing, to)?,
    }

    require(is_allowed_by_hooks(battle, attacker, weapon, from, target), Refusal::RuledOut)?;
    Ok(())
}

/// A melee weapon reaches the three tiles in front of the attacker.
fn check_adjacent_melee(
    battle: &Battle,
    attacker: UnitId,
    from: Tile,
    facing: Facing,
    to: Tile,
) -> Result<(), Failure> {
    let direction = from.direction_to(to).unwrap_or(facing);
    if facing.angle_to(direction) <= 1 {
        return Ok(());
    }

    // A hook that widens a unit's engagement widens its reach with it, but only as the unit stands now.
    let is_current_pose = from == battle[attacker].at && facing == battle[attacker].facing;
    if is_current_pose && engagement::engages_toward(battle, attacker, direction)? != Engagement::None {
        return Ok(());
    }
    Err(Refusal::OutsideArc.into())
}

/// Beyond the next tile, a melee weapon reaches only straight ahead, and not past another enemy.
fn check_long_melee(battle: &Battle, attacker: UnitId, from: Tile, facing: Facing, to: Tile) -> Result<(), Refusal> {
    let direction = from.direction_to(to).unwrap_or(facing);
    let is_straight_ahead = direction == facing && facing.offset().cross(to - from) == 0;
    require(is_straight_ahead, Refusal::OutsideArc)?;

    let side = battle[attacker].side;
    let is_screened = from.line_to(to).any(|tile| tile != to && battle.enemy_at(side, tile).is_some());
    require(!is_screened && battle.clear_line(from, to), Refusal::Hidden)
}

/// Whether a shooter on a tile has a clear line to an enemy whom it or its side sees, at whatever range.
#[inline]
pub(in crate::rules) fn has_shot(battle: &Battle, shooter: UnitId, from: Tile, target: UnitId) -> bool {
    let to = battle[target].at;
    battle.clear_line(from, to)
        && (sight::spots_from(battle, shooter, from, to) || sight::sees(battle, battle[shooter].side, target))
}
