//! Reading a type of unit.

use crate::rules::content::{
    ATTACKS_ON_THE_MOVE, About, Category, Kind, Names, Stat, UnitType, Weapon, WeaponType, split_id,
};
use crate::rules::{Fault, StringEnum};
use crate::script::load::definitions::Reader;
use crate::script::value::fields::Fields;
use crate::script::value::located_value::{LocatedValue, Shape};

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
            factor.number(0.0).map(|factor| unit.counters.push((class.into(), factor)))
        });
        unit.skills = self.ids("skills", Kind::Skill);
        unit.stance = self.id("stance", Kind::Stance);
        (unit.sprite, unit.hooks) = (self.sprite(), self.borne_hooks());
        self.base_stats(&mut unit);
        unit
    }

    /// A lone `weapon` is one that is named after its kind, and has the unit's own stats.
    fn weapons(&mut self, unit: &mut UnitType) {
        let names = self.names;
        let given = self.fields.get("weapon", |value| value.word::<Weapon>("weapon"));
        unit.weapons = self.fields.list("weapons", |value| Fields::read(value, |fields| weapon(fields, value, names)));
        if unit.weapons.is_empty() {
            unit.weapons.extend(given.map(|kind| WeaponType {
                name: kind.as_str().into(),
                kind,
                min_range: 0,
                ammo: None,
                stats: Vec::new(),
            }));
        }
        let mut seen = std::collections::BTreeSet::new();
        if let Some(WeaponType { name, .. }) = unit.weapons.iter().find(|weapon| !seen.insert(weapon.name)) {
            self.fields.report(
                "weapons",
                Fault::new(format!("two weapons are named `{name}`")).hint("give each a `name` of its own"),
            );
        }
        let by_category = match unit.category {
            Category::Lead | Category::Melee => Some(Weapon::Melee),
            Category::Ranged => Some(Weapon::Missile),
            Category::Protected => None,
        };
        unit.weapon = given.or(by_category);
    }

    fn base_stats(&mut self, unit: &mut UnitType) {
        let positive = |value: &LocatedValue| {
            value.number(f64::MIN).and_then(|hitpoints| match hitpoints > 0.0 {
                true => Ok(hitpoints),
                false => Err(value.expected("a number above 0")),
            })
        };
        unit.stats[0] = self.fields.require("hitpoints", positive).unwrap_or(1.0);
        let families = ["damage", "armour"].into_iter().filter_map(|name| Some((name, Stat::family(name)?.to_vec())));
        for (name, stats) in families.chain(Stat::BUILT_IN[1..].iter().map(|&(stat, name, _)| (name, vec![stat]))) {
            if let Some(value) = self.fields.get(name, |value| value.number(0.0)) {
                stats.iter().filter_map(|stat| stat.position()).for_each(|position| unit.stats[position] = value);
            }
        }
        for (name, value) in self.draft.definition.named().unwrap_or_default() {
            if let Some(id) = Stat::custom(self.names, name, Some(value.place.mod_id())) {
                unit.custom_stats.extend(self.fields.get(name, |value| value.number(0.0)).map(|value| (id, value)));
            }
        }
        self.fields.suggest(self.names.ids(Kind::Stat).iter().map(|id| split_id(id.as_str()).1));
    }
}

fn weapon<'a>(fields: &mut Fields<'a>, table: &'a LocatedValue, names: &Names) -> WeaponType {
    let kind = fields.require("kind", |value| value.word("kind of weapon")).unwrap_or(Weapon::Melee);
    let mut read = |stat: Stat, name| Some((stat, fields.get(name, |value| value.number(0.0))?));
    let damages: Vec<Stat> = Stat::damage_types(names).into_iter().map(|(damage, _)| damage).collect();
    let mut stats: Vec<(Stat, f64)> = Vec::new();
    for (name, value) in table.named().unwrap_or_default() {
        if let Ok(stat) = Stat::resolve(names, name, Some(value.place.mod_id()))
            && damages.contains(&stat)
        {
            stats.extend(read(stat, name));
        }
    }
    // One that gives any damage deals only that, and none of the unit's.
    let all_three = read(Stat::MeleeDamage, "damage").map(|entry| entry.1);
    if all_three.is_some() || !stats.is_empty() {
        for &stat in &damages {
            if stats.iter().all(|own| own.0 != stat) {
                stats.push((stat, all_three.filter(|_| Stat::DAMAGES.contains(&stat)).unwrap_or(0.0)));
            }
        }
    }
    stats.extend(
        [Stat::Accuracy, Stat::AttackRate, Stat::Range, Stat::Splash]
            .into_iter()
            .filter_map(|stat| read(stat, stat.name())),
    );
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
