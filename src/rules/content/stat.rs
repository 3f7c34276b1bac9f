//! The stats that units have, and the modifiers that change them.

use crate::rules::content::{DamageType, Id, Kind, Names, bare_name};
use crate::rules::{Fault, FaultKind, format_number, string_enum};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stat {
    Hitpoints,
    Regen,
    Speed,
    Sight,
    Initiative,
    ArmourWeight,
    Accuracy,
    AttackRate,
    Range,
    Splash,
    MeleeDamage,
    PierceDamage,
    CrushDamage,
    MeleeArmour,
    PierceArmour,
    CrushArmour,
    Custom(Id),
}

impl Stat {
    /// Each built-in stat, with its name and its default.
    pub const BUILT_IN: [(Self, &str, f64); 16] = [
        (Self::Hitpoints, "hitpoints", 1.0),
        (Self::Regen, "regen", 0.0),
        (Self::Speed, "speed", 4.0),
        (Self::Sight, "sight", 12.0),
        (Self::Initiative, "initiative", 0.0),
        (Self::ArmourWeight, "armour_weight", 0.0),
        (Self::Accuracy, "accuracy", 0.8),
        (Self::AttackRate, "attack_rate", 1.0),
        (Self::Range, "range", 1.0),
        (Self::Splash, "splash", 0.0),
        (Self::MeleeDamage, "melee_damage", 0.0),
        (Self::PierceDamage, "pierce_damage", 0.0),
        (Self::CrushDamage, "crush_damage", 0.0),
        (Self::MeleeArmour, "melee_armour", 0.0),
        (Self::PierceArmour, "pierce_armour", 0.0),
        (Self::CrushArmour, "crush_armour", 0.0),
    ];
    pub const DAMAGES: [Self; 3] = [Self::MeleeDamage, Self::PierceDamage, Self::CrushDamage];
    pub const ARMOURS: [Self; 3] = [Self::MeleeArmour, Self::PierceArmour, Self::CrushArmour];

    /// Its place in `BUILT_IN`.
    #[inline]
    pub fn position(self) -> Option<usize> {
        Some(match self {
            Self::Hitpoints => 0,
            Self::Regen => 1,
            Self::Speed => 2,
            Self::Sight => 3,
            Self::Initiative => 4,
            Self::ArmourWeight => 5,
            Self::Accuracy => 6,
            Self::AttackRate => 7,
            Self::Range => 8,
            Self::Splash => 9,
            Self::MeleeDamage => 10,
            Self::PierceDamage => 11,
            Self::CrushDamage => 12,
            Self::MeleeArmour => 13,
            Self::PierceArmour => 14,
            Self::CrushArmour => 15,
            Self::Custom(_) => return None,
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Custom(id) => id.as_str(),
            _ => {
                let Some(position) = self.position() else { return "" };
                let (_, name, _) = Self::BUILT_IN[position];
                name
            }
        }
    }

    /// The built-in stat of that name. The spelling `armor` is accepted too.
    pub fn built_in(name: &str) -> Option<Self> {
        if let Some(stat) = Self::built_in_spelt_exactly(name) {
            return Some(stat);
        }
        if name.contains("armor") { Self::built_in_spelt_exactly(&name.replace("armor", "armour")) } else { None }
    }

    fn built_in_spelt_exactly(name: &str) -> Option<Self> {
        let &(stat, _, _) = Self::BUILT_IN.iter().find(|&&(_, stat_name, _)| stat_name == name)?;
        Some(stat)
    }

    /// The three stats that `damage` or `armour` names.
    pub fn family(name: &str) -> Option<[Self; 3]> {
        match name {
            "damage" => Some(Self::DAMAGES),
            "armour" | "armor" => Some(Self::ARMOURS),
            _ => None,
        }
    }

    /// The stat of that name that a mod registered. The ending `_armor` is accepted for `_armour`.
    pub fn custom(names: &Names, name: &str, in_mod: Option<&str>) -> Option<Id> {
        if let Some(id) = names.find(Kind::Stat, name, in_mod) {
            return Some(id);
        }
        let damage_type = name.strip_suffix("_armor")?;
        names.find(Kind::Stat, &format!("{damage_type}_armour"), in_mod)
    }

    /// For each type of damage, the built-in ones first: the stat that deals it, and the armour against it.
    pub fn damage_types(names: &Names) -> Vec<(Self, Self)> {
        let mut types: Vec<(Self, Self)> = Self::DAMAGES.into_iter().zip(Self::ARMOURS).collect();
        for &id in names.ids(Kind::DamageType) {
            let damage = Self::Custom(DamageType::stat_of(id, "damage"));
            let armour = Self::Custom(DamageType::stat_of(id, "armour"));
            types.push((damage, armour));
        }
        types
    }

    pub fn resolve(names: &Names, name: &str, in_mod: Option<&str>) -> Result<Self, Fault> {
        if let Some(stat) = Self::built_in(name) {
            return Ok(stat);
        }
        match Self::custom(names, name, in_mod) {
            Some(id) => Ok(Self::Custom(id)),
            None => Err(Fault::unknown("stat", name, Self::spellings(names)).of_kind(FaultKind::UnknownId)),
        }
    }

    /// Every word that names a stat or a family of stats.
    pub fn spellings(names: &Names) -> impl Iterator<Item = &'static str> {
        let built_in = Self::BUILT_IN.iter().map(|&(_, name, _)| name);
        let custom = names.ids(Kind::Stat).iter().flat_map(|id| [bare_name(id.as_str()), id.as_str()]);
        built_in.chain(["damage", "armour"]).chain(custom)
    }
}

string_enum! {
    ModifierKind {
        Amount = "add" saved "Amount",
        Bonus = "bonus" saved "Bonus",
        Penalty = "penalty" saved "Penalty",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Modifier {
    pub stat: Stat,
    pub kind: ModifierKind,
    pub value: f64,
}

impl Modifier {
    /// The modifier as text, such as `+20%`, `-10%` or `+2`.
    pub fn signed(&self) -> String {
        match self.kind {
            ModifierKind::Amount if self.value < 0.0 => format_number(self.value),
            ModifierKind::Amount => format!("+{}", format_number(self.value)),
            ModifierKind::Bonus => format!("+{}%", format_number(self.value * 100.0)),
            ModifierKind::Penalty => format!("-{}%", format_number(self.value * 100.0)),
        }
    }
}
