//! A unit's weapons as they are now, with every modifier applied.

use crate::rules::content::{Id, Looks, Ruleset, Stat, UnitType, Weapon, WeaponType};
use crate::rules::state::Unit;
use crate::rules::stats::modifiers::Modifiers;
use crate::rules::stats::whole_tiles;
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
    pub damages: SmallVec<[Damage; 2]>,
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
    if let [only] = &kind.weapons[..] {
        return only;
    }
    let rank = |weapon: &&WeaponType| {
        let is_spent = unit.ammo(weapon) == Some(0);
        let is_other_kind = Some(weapon.kind) != kind.weapon;
        (is_spent, is_other_kind)
    };
    kind.weapons.iter().min_by_key(rank).unwrap_or(&BARE_HANDS)
}

/// A unit's weapons, the main one first.
#[inline]
pub(super) fn weapons_of(
    rules: &Ruleset,
    unit: &Unit,
    main: &WeaponType,
    modifiers: &Modifiers,
) -> SmallVec<[WeaponStats; 2]> {
    let mut weapons = SmallVec::new();
    weapons.push(apply_modifiers(rules, unit, main, modifiers));
    for other in &rules.type_of(unit).weapons {
        if other.name != main.name {
            weapons.push(apply_modifiers(rules, unit, other, modifiers));
        }
    }
    weapons
}

#[inline]
fn apply_modifiers(rules: &Ruleset, unit: &Unit, weapon: &WeaponType, modifiers: &Modifiers) -> WeaponStats {
    let built_in = modifiers.built_in_with(weapon);
    let value = |stat: Stat| match stat.position() {
        Some(position) => built_in[position],
        None => modifiers.custom_with(weapon, stat),
    };

    let mut damages = SmallVec::new();
    for &(stat, armour) in &rules.damage_stats {
        let amount = value(stat);
        if amount > 0.0 {
            damages.push(Damage { amount, armour });
        }
    }
    WeaponStats {
        name: weapon.name,
        kind: weapon.kind,
        usable: unit.ammo(weapon) != Some(0),
        range: whole_tiles(value(Stat::Range)),
        min_range: weapon.min_range,
        accuracy: value(Stat::Accuracy),
        attack_rate: value(Stat::AttackRate),
        splash: value(Stat::Splash),
        damages,
    }
}
