//! A unit's stats and health as they are now.

use crate::rules::content::{Stat, Weapon};
use crate::rules::state::{Health, UnitId};
use crate::rules::stats::{WeaponStats, modifiers};
use crate::rules::{Battle, limits};

/// A unit with less health than this is dead.
pub(in crate::rules) const LEAST_HEALTH: f64 = 1e-6;

/// The whole steps or attacks that a rate gives on one turn. Fractions carry over from turn to turn.
pub(in crate::rules) fn whole_on_turn(rate: f64, turn: u32) -> u32 {
    let thousandths = (rate.min(1e6) * 1000.0 + 0.5) as u64;
    let by_end_of = |turn: u32| u64::from(turn) * thousandths / 1000;
    (by_end_of(turn) - by_end_of(turn.saturating_sub(1))) as u32
}

/// A distance stat in whole tiles. The slack keeps 5 × 1.2 from falling short of 6.
pub(in crate::rules) fn whole_tiles(stat: f64) -> u32 {
    (stat + 1e-9).min(f64::from(2 * limits::MAP_SIDE)) as u32
}

#[inline(always)]
pub fn value(battle: &Battle, unit: UnitId, stat: Stat) -> f64 {
    match stat {
        Stat::Custom(_) => custom_value(battle, unit, stat),
        _ => battle.stats_of(unit).stat(stat),
    }
}

#[inline(never)]
fn custom_value(battle: &Battle, unit: UnitId, stat: Stat) -> f64 {
    let membership = modifiers::membership_of(battle.state(), unit);
    modifiers::stat_as(battle.state(), battle.rules(), unit, stat, membership)
}

/// Whether a status says that it is running away.
#[inline]
pub fn flees(battle: &Battle, unit: UnitId) -> bool {
    battle[unit].statuses.iter().any(|status| battle.rules().statuses[status.id].flees)
}

/// The kind of its main weapon.
#[inline]
pub fn weapon(battle: &Battle, unit: UnitId) -> Option<Weapon> {
    battle.stats_of(unit).weapon
}

#[inline]
pub fn range(battle: &Battle, unit: UnitId) -> u32 {
    weapons(battle, unit)[0].range
}

/// A unit's weapons, the main one first. There is always at least one.
#[inline]
pub fn weapons(battle: &Battle, unit: UnitId) -> &[WeaponStats] {
    &battle.stats_of(unit).weapons
}

#[inline]
pub fn usable_weapons(battle: &Battle, unit: UnitId, kind: Weapon) -> impl Iterator<Item = &WeaponStats> {
    weapons(battle, unit).iter().filter(move |weapon| weapon.usable && weapon.kind == kind)
}

/// The range of its longest melee weapon, or None if it cannot fight hand to hand.
#[inline]
pub fn melee_range(battle: &Battle, unit: UnitId) -> Option<u32> {
    usable_weapons(battle, unit, Weapon::Melee).map(|weapon| weapon.range).max()
}

/// The longest range of any of its weapons, on level ground.
#[inline]
pub fn longest_range(battle: &Battle, unit: UnitId) -> u32 {
    let usable = weapons(battle, unit).iter().filter(|weapon| weapon.usable);
    usable.map(|weapon| weapon.range).fold(range(battle, unit), u32::max)
}

#[inline]
pub fn sight(battle: &Battle, unit: UnitId) -> u32 {
    battle.stats_of(unit).sight
}

/// A unit's health now. It keeps the same share of health when its hitpoints change.
pub fn hp(battle: &Battle, unit: UnitId) -> f64 {
    health(battle, unit).points
}

pub(in crate::rules) fn health(battle: &Battle, unit: UnitId) -> Health {
    let stored = battle[unit].health;
    let out_of = value(battle, unit, Stat::Hitpoints).max(LEAST_HEALTH);
    if out_of == stored.out_of { stored } else { Health { points: stored.share() * out_of, out_of } }
}

/// The total health of each side's units.
pub fn strength_by_side(battle: &Battle) -> Vec<f64> {
    let mut strength = vec![0.0; battle.state().sides.len()];
    for unit in battle.units() {
        strength[battle[unit].side.index()] += hp(battle, unit);
    }
    strength
}
