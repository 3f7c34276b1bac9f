//! What units fight with, and the kinds of damage that mods add.

use crate::rules::content::{About, Id, Looks, Stat};
use crate::rules::string_enum;

string_enum! {
    #[derive(serde::Serialize, serde::Deserialize)]
    Weapon { Melee = "melee", Missile = "missile" }
}

impl Weapon {
    /// The stat that a plain `damage` sets for a weapon of this kind.
    pub fn usual_damage(self) -> Stat {
        match self {
            Self::Melee => Stat::MeleeDamage,
            Self::Missile => Stat::PierceDamage,
        }
    }
}

#[derive(Clone, Debug)]
pub struct WeaponType {
    pub name: Id,
    pub kind: Weapon,
    pub min_range: u32,
    /// It is None for a weapon that never runs out.
    pub ammo: Option<u32>,
    /// These replace the unit's own stats while it uses the weapon.
    pub stats: Vec<(Stat, f64)>,
    pub looks: Looks,
}

impl WeaponType {
    pub fn stat(&self, stat: Stat) -> Option<f64> {
        self.stats.iter().find(|&&(other, _)| other == stat).map(|&(_, value)| value)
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
