//! Reading a type of unit.

use crate::rules::content::{
    ATTACKS_ON_THE_MOVE, About, Category, Kind, Names, Stat, UnitType, Weapon, WeaponType, split_id,
};
use crate::rules::{Fault, StringEnum};
use crate::script::load::definitions::Reader;
use crate::script::value::fields::Fields;
use crate::script::value::located_value::{LocatedValue, Shape};
use std::collections::BTreeSet;

impl Reader<'_> {
    pub fn unit(&mut self, about: About) -> UnitType {
        let mut unit = UnitType { about, ..UnitType::default() };
        unit.category = self.fields.require("category", |value| value.word("category")).unwrap_or(unit.category);
        unit.classes = self.fields.list("classes", LocatedValue::tag);
        unit.classes.sort_unstable();
        unit.classes.dedup();
        unit.traits = self.fields.list("traits", LocatedValue::tag);
        unit.attacks_on_the_move = unit.traits.iter().any(|word| *word == ATTACKS_ON_THE_MOVE);

        let formations = self.fields.get("formations", |value| match &value.shape {
            Shape::Text(word) if word == "any" => Ok(None),
            Shape::Text(_) => Err(value.expected("a list of formations, or \"any\"")),
            _ => value.list(|item| item.id(self.names, Kind::Formation)).map(Some),
        });
        unit.formations = formations.unwrap_or(unit.formations);
        unit.default_formation = self.id("default_formation", Kind::Formation);

        self.weapons(&mut unit);
        unit.cost = self.fields.get("cost", |value| value.number(0.0)).unwrap_or(0.0);
        self.fields.each("counters", |class, factor| {
            let factor = factor.number(0.0)?;
            unit.counters.push((class.into(), factor));
            Ok(())
        });
        unit.skills = self.ids("skills", Kind::Skill);
        unit.stance = self.id("stance", Kind::Stance);
        unit.sprite = self.sprite();
        unit.hooks = self.bearer_hooks();
        self.base_stats(&mut unit);
        unit
    }

    /// A unit with `weapon` and no `weapons` gets one weapon, which is named after its kind and uses the unit's stats.
    fn weapons(&mut self, unit: &mut UnitType) {
        let names = self.names;
        let given = self.fields.get("weapon", |value| value.word::<Weapon>("weapon"));
        unit.weapons = self.fields.list("weapons", |value| Fields::read(value, |fields| weapon(fields, value, names)));
        if unit.weapons.is_empty()
            && let Some(kind) = given
        {
            unit.weapons.push(WeaponType {
                name: kind.as_str().into(),
                kind,
                min_range: 0,
                ammo: None,
                stats: Vec::new(),
            });
        }

        let mut seen = BTreeSet::new();
        for WeaponType { name, .. } in &unit.weapons {
            if !seen.insert(name) {
                let fault = Fault::new(format!("two weapons are named `{name}`"));
                self.fields.report("weapons", fault.hint("give each a `name` of its own"));
                break;
            }
        }

        let by_category = match unit.category {
            Category::Lead | Category::Melee => Some(Weapon::Melee),
            Category::Ranged => Some(Weapon::Missile),
            Category::Protected => None,
        };
        unit.weapon = given.or(by_category);
    }

    fn base_stats(&mut self, unit: &mut UnitType) {
        // Hitpoints are the first of the built-in stats, and the only one that is required.
        unit.stats[0] = self.fields.require("hitpoints", positive_number).unwrap_or(1.0);

        // The families come first, so that a single stat such as `melee_armour` overwrites its part of `armour`.
        for name in ["damage", "armour"] {
            if let Some(family) = Stat::family(name) {
                self.read_stats(name, &family, unit);
            }
        }
        for &(stat, name, _) in &Stat::BUILT_IN[1..] {
            self.read_stats(name, &[stat], unit);
        }

        for (name, value) in self.draft.definition.named().unwrap_or_default() {
            if let Some(id) = Stat::custom(self.names, name, Some(value.place.mod_id()))
                && let Some(amount) = self.fields.get(name, |value| value.number(0.0))
            {
                unit.custom_stats.push((id, amount));
            }
        }
        self.fields.suggest(self.names.ids(Kind::Stat).iter().map(|id| split_id(id.as_str()).1));
    }

    /// Gives each of `stats` the value of one field, if that field is there.
    fn read_stats(&mut self, field: &'static str, stats: &[Stat], unit: &mut UnitType) {
        let Some(amount) = self.fields.get(field, |value| value.number(0.0)) else { return };
        for position in stats.iter().filter_map(|stat| stat.position()) {
            unit.stats[position] = amount;
        }
    }
}

fn positive_number(value: &LocatedValue) -> Result<f64, Fault> {
    let number = value.number(f64::MIN)?;
    if number > 0.0 { Ok(number) } else { Err(value.expected("a number above 0")) }
}

/// A weapon that gives any damage deals only that and none of the unit's, so it then gets a value for every type.
fn weapon_damage<'a>(
    fields: &mut Fields<'a>,
    table: &'a LocatedValue,
    names: &Names,
    damages: &[Stat],
) -> Vec<(Stat, f64)> {
    let mut stats = Vec::new();
    for (name, value) in table.named().unwrap_or_default() {
        if let Ok(stat) = Stat::resolve(names, name, Some(value.place.mod_id()))
            && damages.contains(&stat)
            && let Some(amount) = fields.get(name, |value| value.number(0.0))
        {
            stats.push((stat, amount));
        }
    }

    // `damage` stands for the three built-in types.
    let built_in = fields.get("damage", |value| value.number(0.0));
    if built_in.is_none() && stats.is_empty() {
        return stats;
    }
    for &stat in damages {
        if stats.iter().all(|&(given, _)| given != stat) {
            let amount = if Stat::DAMAGES.contains(&stat) { built_in.unwrap_or(0.0) } else { 0.0 };
            stats.push((stat, amount));
        }
    }
    stats
}

fn weapon<'a>(fields: &mut Fields<'a>, table: &'a LocatedValue, names: &Names) -> WeaponType {
    let kind = fields.require("kind", |value| value.word("kind of weapon")).unwrap_or(Weapon::Melee);
    let damages: Vec<Stat> = Stat::damage_types(names).into_iter().map(|(damage, _)| damage).collect();
    let mut stats = weapon_damage(fields, table, names, &damages);
    for stat in [Stat::Accuracy, Stat::AttackRate, Stat::Range, Stat::Splash] {
        if let Some(amount) = fields.get(stat.name(), |value| value.number(0.0)) {
            stats.push((stat, amount));
        }
    }
    fields.suggest(damages.iter().map(|stat| split_id(stat.name()).1));

    let weapon = WeaponType {
        name: fields.get("name", LocatedValue::tag).unwrap_or_else(|| kind.as_str().into()),
        kind,
        min_range: fields.get("min_range", LocatedValue::count).unwrap_or(0),
        ammo: fields.get("ammo", LocatedValue::count),
        stats,
    };
    if weapon.stat(Stat::Range).is_some_and(|range| range < f64::from(weapon.min_range)) {
        fields.report("min_range", Fault::new("`min_range` is more than `range`"));
    }
    weapon
}
