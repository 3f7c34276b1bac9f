//! A unit's weapons as they are now, with every modifier applied.

use crate::rules::content::{Id, Looks, Ruleset, Stat, UnitType, Weapon, WeaponType};
use crate::rules::state::{State, Unit, UnitId};
use crate::rules::stats::{Membership, modifiers, whole_tiles};
use smallvec::SmallVec;
use std::sync::LazyLock;

/// A weapon of one unit, with that unit's modifiers applied.
#[derive(Debug, PartialEq)]
pub struct WeaponStats {
    pub name: Id,
    pub kind: Weapon,
    /// It is false once the ammunition is spent, and for the bare hands of an unarmed unit.
    pub usable: bool,
    pub range: u32,
    pub min_range: u32,
    pub accuracy: f64,
    pub attack_rate: f64,
    pub splash: f64,
    /// One for each type of damage that it deals.
    pub damages: SmallVec<[Damage; 3]>,
}

#[derive(Debug, PartialEq)]
pub struct Damage {
    pub amount: f64,
    /// The stat that is armour against it.
    pub armour: Stat,
}

static BARE_HANDS: LazyLock<WeaponType> = LazyLock::new(|| WeaponType {
    name: "hands".into(),
    kind: Weapon::Melee,
    min_range: 0,
    ammo: Some(0),
    stats: Vec::new(),
    looks: Looks::default(),
});

/// The first weapon of the unit's preferred kind that still has ammunition, or else the first of any kind that does.
pub(in crate::rules) fn main_weapon<'a>(kind: &'a UnitType, unit: &Unit) -> &'a WeaponType {
    let rank = |weapon: &&WeaponType| {
        let is_spent = unit.ammo(weapon) == Some(0);
        let is_other_kind = Some(weapon.kind) != kind.weapon;
        (is_spent, is_other_kind)
    };
    kind.weapons.iter().min_by_key(rank).unwrap_or(&BARE_HANDS)
}

/// A unit's weapons, the main one first. `unarmed_stats` are the unit's stats without any weapon.
pub(super) fn weapons_of(
    state: &State,
    rules: &Ruleset,
    unit: UnitId,
    membership: Option<Membership>,
    unarmed_stats: &[f64; Stat::BUILT_IN.len()],
) -> SmallVec<[WeaponStats; 1]> {
    let kind = rules.type_of(&state[unit]);
    let main = main_weapon(kind, &state[unit]);
    let others = kind.weapons.iter().filter(|other| other.name != main.name);
    let weapons = std::iter::once(main).chain(others);
    weapons.map(|weapon| apply_modifiers(state, rules, unit, membership, unarmed_stats, weapon)).collect()
}

fn apply_modifiers(
    state: &State,
    rules: &Ruleset,
    unit: UnitId,
    membership: Option<Membership>,
    unarmed_stats: &[f64; Stat::BUILT_IN.len()],
    weapon: &WeaponType,
) -> WeaponStats {
    let kind = rules.type_of(&state[unit]);
    let modified = |stat, base| modifiers::modified(state, rules, unit, stat, base, membership);
    let value = |stat: Stat| match (weapon.stat(stat), stat.position()) {
        (Some(base), _) => modified(stat, base),
        (None, Some(position)) => unarmed_stats[position],
        (None, None) => modified(stat, modifiers::of_type(rules, kind, stat)),
    };

    let damages = rules.damage_stats.iter().map(|&(stat, armour)| Damage { amount: value(stat), armour });
    WeaponStats {
        name: weapon.name,
        kind: weapon.kind,
        usable: state[unit].ammo(weapon) != Some(0),
        range: whole_tiles(value(Stat::Range)),
        min_range: weapon.min_range,
        accuracy: value(Stat::Accuracy),
        attack_rate: value(Stat::AttackRate),
        splash: value(Stat::Splash),
        damages: damages.filter(|damage| damage.amount > 0.0).collect(),
    }
}
