//! What units fight with, and the kinds of damage that mods add.

use crate::rules::content::{About, Id, Stat};
use crate::rules::string_enum;

string_enum! { Weapon { Melee = "melee", Missile = "missile" } }

#[derive(Clone, Debug)]
pub struct WeaponType {
    pub name: Id,
    pub kind: Weapon,
    pub min_range: u32,
    /// None never runs out.
    pub ammo: Option<u32>,
    /// These take the place of the unit's.
    pub stats: Vec<(Stat, f64)>,
}

impl WeaponType {
    pub fn stat(&self, stat: Stat) -> Option<f64> {
        self.stats.iter().find(|entry| entry.0 == stat).map(|entry| entry.1)
    }
}

#[derive(Clone, Debug, Default)]
pub struct DamageType {
    pub about: About,
}

impl DamageType {
    /// The stat that a damage type makes, where `family` is `damage` or `armour`.
    pub fn stat_of(id: Id, family: &str) -> Id {
        Id::from(&format!("{id}_{family}"))
    }
}
