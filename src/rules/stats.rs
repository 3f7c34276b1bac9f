//! Stats, what modifies them, and health.

use super::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stat {
    #[serde(rename = "Hitpoints")]
    Hitpoints,
    #[serde(rename = "Regen")]
    Regen,
    #[serde(rename = "Speed")]
    Speed,
    #[serde(rename = "Sight")]
    Sight,
    #[serde(rename = "Initiative")]
    Initiative,
    #[serde(rename = "ArmourWeight")]
    ArmourWeight,
    #[serde(rename = "Accuracy")]
    Accuracy,
    #[serde(rename = "AttackRate")]
    AttackRate,
    #[serde(rename = "Range")]
    Range,
    #[serde(rename = "Splash")]
    Splash,
    #[serde(rename = "MeleeDamage")]
    MeleeDamage,
    #[serde(rename = "PierceDamage")]
    PierceDamage,
    #[serde(rename = "CrushDamage")]
    CrushDamage,
    #[serde(rename = "MeleeArmour")]
    MeleeArmour,
    #[serde(rename = "PierceArmour")]
    PierceArmour,
    #[serde(rename = "CrushArmour")]
    CrushArmour,
    #[serde(rename = "Custom")]
    Custom(Id),
}

impl Stat {
    /// With their names and defaults.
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
            _ => self.position().map_or("", |position| Self::BUILT_IN[position].1),
        }
    }

    pub fn built_in(name: &str) -> Option<Self> {
        let find = |name: &str| Self::BUILT_IN.iter().find(|entry| entry.1 == name).map(|entry| entry.0);
        find(name).or_else(|| find(&name.replace("armor", "armour")))
    }

    /// The three stats that `damage` or `armour` names.
    pub fn family(name: &str) -> Option<[Self; 3]> {
        match name {
            "damage" => Some(Self::DAMAGES),
            "armour" | "armor" => Some(Self::ARMOURS),
            _ => None,
        }
    }

    pub fn resolve(names: &Names, name: &str, in_mod: Option<&str>) -> Result<Self, Fault> {
        let custom = || names.resolve(Kind::Stat, name, in_mod).map(Self::Custom).ok();
        Self::built_in(name).or_else(custom).ok_or_else(|| Fault::unknown("stat", name, Self::spellings(names)))
    }

    pub fn spellings(names: &Names) -> impl Iterator<Item = &'static str> {
        let custom = names.ids(Kind::Stat).iter().flat_map(|id| [split(id.as_str()).1, id.as_str()]);
        Self::BUILT_IN.iter().map(|entry| entry.1).chain(["damage", "armour"]).chain(custom)
    }
}

words! {
    ModifierKind { Amount = "add" saved "Amount", Bonus = "bonus" saved "Bonus", Penalty = "penalty" saved "Penalty" }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Modifier {
    pub stat: Stat,
    pub kind: ModifierKind,
    pub value: f64,
}

impl Modifier {
    /// As in `+20%`, `-10%` or `+2`.
    pub fn signed(&self) -> String {
        match self.kind {
            ModifierKind::Amount => format!("{}{}", if self.value < 0.0 { "" } else { "+" }, figure(self.value)),
            ModifierKind::Bonus => format!("+{}%", figure(self.value * 100.0)),
            ModifierKind::Penalty => format!("-{}%", figure(self.value * 100.0)),
        }
    }
}

/// What a modifier comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StatSource {
    Formation(Id),
    Slot(Id),
    Status(Id),
}

/// How a member stands to its formation, as far as stats go.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    pub form: Id,
    /// The slot, while the member is within one step of it.
    pub held: Option<Seat>,
}

/// Health below this is none.
pub(super) const LEAST_HEALTH: f64 = 1e-6;

#[derive(Clone, Copy, Default)]
struct Sum {
    amounts: f64,
    fractions: f64,
}

impl Sum {
    fn add(&mut self, kind: ModifierKind, value: f64) {
        match kind {
            ModifierKind::Amount => self.amounts += value,
            ModifierKind::Bonus => self.fractions += value,
            ModifierKind::Penalty => self.fractions -= value,
        }
    }

    fn applied_to(&self, base: f64) -> f64 {
        (base + self.amounts).max(0.0) * (1.0 + self.fractions).max(0.0)
    }
}

/// The whole steps or attacks that a rate gives on one turn. Fractions carry over from turn to turn.
pub(super) fn whole_on_turn(rate: f64, turn: u32) -> u32 {
    let thousandths = (rate.min(1e6) * 1000.0).round() as u64;
    let by_end_of = |turn: u32| u64::from(turn) * thousandths / 1000;
    (by_end_of(turn) - by_end_of(turn.saturating_sub(1))) as u32
}

impl Battle {
    #[inline]
    pub fn kind_of(&self, unit: UnitId) -> &UnitType {
        &self.rules().units[self[unit].kind]
    }

    #[inline]
    pub fn base_stat(&self, unit: UnitId, stat: Stat) -> f64 {
        let kind = self.kind_of(unit);
        match stat {
            Stat::Custom(id) => {
                let own = kind.custom_stats.iter().find(|entry| entry.0 == id);
                own.map_or_else(|| self.rules().stats[id].default, |entry| entry.1)
            }
            _ => stat.position().map_or(0.0, |position| kind.stats[position]),
        }
    }

    #[inline]
    pub fn stat(&self, unit: UnitId, stat: Stat) -> f64 {
        match stat {
            Stat::Custom(_) => self.stat_standing(unit, stat, self.standing(unit)),
            _ => self.figures(unit).stat(stat),
        }
    }

    pub(super) fn stat_standing(&self, unit: UnitId, stat: Stat, standing: Option<Standing>) -> f64 {
        let mut sum = Sum::default();
        self.each_modifier(unit, standing, |_, modifier| {
            if modifier.stat == stat {
                sum.add(modifier.kind, modifier.value);
            }
        });
        sum.applied_to(self.base_stat(unit, stat))
    }

    /// All of them, in one pass over the modifiers.
    pub(super) fn built_in_stats(&self, unit: UnitId, standing: Option<Standing>) -> [f64; Stat::BUILT_IN.len()] {
        let (bases, mut sums) = (&self.kind_of(unit).stats, [Sum::default(); Stat::BUILT_IN.len()]);
        let mut stats = *bases;
        self.each_modifier(unit, standing, |_, modifier| {
            if let Some(position) = modifier.stat.position() {
                sums[position].add(modifier.kind, modifier.value);
                stats[position] = sums[position].applied_to(bases[position]);
            }
        });
        stats
    }

    /// Why a stat differs from its base.
    pub fn stat_reasons(&self, unit: UnitId, stat: Stat) -> Vec<(StatSource, Modifier)> {
        let mut reasons = Vec::new();
        self.each_modifier(unit, self.standing(unit), |source, modifier| {
            reasons.extend((modifier.stat == stat).then_some((source, *modifier)));
        });
        reasons
    }

    /// The most that a stat can reach without a new status or seat: in its slot, and with every loss ended.
    pub(super) fn stat_ceiling(&self, unit: UnitId, stat: Stat) -> f64 {
        let standing = self[unit].seat.map(|seat| Standing { form: self[seat.formation].form, held: Some(seat) });
        let mut sum = Sum::default();
        self.each_modifier(unit, standing, |_, modifier| {
            if modifier.stat == stat && modifier.kind != ModifierKind::Penalty {
                sum.add(modifier.kind, modifier.value.max(0.0));
            }
        });
        sum.applied_to(self.base_stat(unit, stat))
    }

    #[inline]
    pub(super) fn standing(&self, unit: UnitId) -> Option<Standing> {
        let seat = self[unit].seat?;
        Some(Standing { form: self[seat.formation].form, held: self.state().in_place(unit).then_some(seat) })
    }

    #[inline(always)]
    fn each_modifier(&self, unit: UnitId, standing: Option<Standing>, mut visit: impl FnMut(StatSource, &Modifier)) {
        let mut all = |source, modifiers: &[Modifier]| modifiers.iter().for_each(|modifier| visit(source, modifier));
        if let Some(Standing { form, held }) = standing {
            let definition = &self.rules().formations[form];
            let covers = |words: &[Id]| words.is_empty() || words.iter().any(|&word| self.kind_of(unit).is(word));
            if let Some(seat) = held {
                if covers(&definition.bonus_for) {
                    all(StatSource::Formation(form), &definition.bonus);
                }
                all(StatSource::Slot(form), &self[seat.formation].slots[seat.slot].bonus);
            }
            if covers(&definition.penalty_for) {
                all(StatSource::Formation(form), &definition.penalty);
            }
        }
        for status in &self[unit].statuses {
            all(StatSource::Status(status.id), &self.rules().statuses[status.id].modifiers);
            all(StatSource::Status(status.id), &status.modifiers);
        }
    }

    /// Health now. A unit keeps its share when its hitpoints change.
    pub fn hp(&self, unit: UnitId) -> f64 {
        self.health(unit).points
    }

    pub(super) fn health(&self, unit: UnitId) -> Health {
        let (stored, out_of) = (self[unit].health, self.stat(unit, Stat::Hitpoints).max(LEAST_HEALTH));
        if out_of == stored.out_of { stored } else { Health { points: stored.share() * out_of, out_of } }
    }
}
