//! Reading a type of unit.

use crate::rules::content::{
    ATTACKS_ON_THE_MOVE, About, Category, FLIES, Id, Kind, Looks, Names, Stat, UnitType, Weapon, WeaponType, split_id,
};
use crate::rules::{Fault, StringEnum};
use crate::script::load::definitions::Reader;
use crate::script::load::pictures::{read_looks, read_picture};
use crate::script::mods::library::Library;
use crate::script::value::fields::Fields;
use crate::script::value::located_value::{LocatedValue, Shape};
use std::collections::BTreeSet;

const DEFAULT_HITPOINTS: f64 = 100.0;
/// The range of a missile weapon for which neither it nor its unit gives one.
const DEFAULT_MISSILE_RANGE: f64 = 6.0;

impl Reader<'_> {
    pub fn unit(&mut self, about: About) -> UnitType {
        let mut unit = UnitType { about, ..UnitType::default() };
        unit.classes = self.fields.list("classes", LocatedValue::tag);
        unit.classes.sort_unstable();
        unit.classes.dedup();
        unit.traits = self.fields.list("traits", LocatedValue::tag);
        unit.attacks_on_the_move = unit.traits.iter().any(|word| *word == ATTACKS_ON_THE_MOVE);
        unit.flies = unit.traits.iter().any(|word| *word == FLIES);

        let formations = self.fields.get("formations", |value| match &value.shape {
            Shape::Text(word) if word == "any" => Ok(None),
            Shape::Text(_) => Err(value.expected("a list of formations, or \"any\"")),
            _ => value.list(|item| item.id(self.names, Kind::Formation)).map(Some),
        });
        let default_formations = if self.fields.is_false("formations") { Some(Vec::new()) } else { None };
        unit.formations = formations.unwrap_or(default_formations);
        unit.default_formation = self.id("default_formation", Kind::Formation);

        self.weapons_and_category(&mut unit);
        unit.cost = self.fields.get("cost", |value| value.number(0.0)).unwrap_or(0.0);
        self.fields.each("counters", |class, factor| {
            let factor = factor.number(0.0)?;
            unit.counters.push((class.into(), factor));
            Ok(())
        });
        unit.skills = self.ids("skills", Kind::Skill);
        unit.stance = self.id("stance", Kind::Stance);
        unit.sprite = self.sprite();
        unit.figure = self.fields.get("figure", |value| read_picture(value, self.library));
        unit.figure_size = self.fields.get("figure_size", positive_number).unwrap_or(1.0);
        unit.hooks = self.bearer_hooks();
        self.base_stats(&mut unit);
        self.fields.explain_unknown(hint_for_field);
        unit
    }

    /// Whichever of the weapon and the category is left out follows from the other.
    fn weapons_and_category(&mut self, unit: &mut UnitType) {
        let category = self.fields.get("category", |value| value.word::<Category>("category"));
        let given = self.fields.get("weapon", |value| value.word::<Weapon>("weapon"));
        let looks = read_looks(&mut self.fields, self.library, self.sounds);
        let read_weapon = |fields: &mut _, table| weapon(fields, table, self.names, self.library, self.sounds, &looks);
        unit.weapons = self.fields.tables("weapons", read_weapon);

        // With no list, it has one weapon, which is named after its kind and uses the unit's stats.
        if unit.weapons.is_empty()
            && let Some(kind) = given.or_else(|| self.implied_weapon(category))
        {
            let name = kind.as_str().into();
            unit.weapons.push(WeaponType { name, kind, min_range: 0, ammo: None, stats: Vec::new(), looks });
        }
        self.check_weapon_names(unit);

        let first_weapon = unit.weapons.first().map(|weapon| weapon.kind);
        unit.category = category.unwrap_or(match given.or(first_weapon) {
            Some(Weapon::Melee) => Category::Melee,
            Some(Weapon::Missile) => Category::Ranged,
            None => Category::Protected,
        });
        unit.weapon = given.or(usual_weapon(unit.category));
    }

    /// The weapon of a unit that gives damage and says nothing of weapons. Where that is in doubt, it is a fault.
    fn implied_weapon(&mut self, category: Option<Category>) -> Option<Weapon> {
        let definition = &self.draft.definition;
        if definition.field("weapon").is_some() || definition.field("weapons").is_some() {
            return None;
        }
        let fields = definition.named().unwrap_or_default();
        let (damage, _) = fields.into_iter().find(|(name, value)| is_some_damage(name, value, self.names))?;

        let kind = match category {
            Some(category) => usual_weapon(category),
            // A range may be a spear's as well as a bow's.
            None if self.fields.has("range") => None,
            None => Some(Weapon::Melee),
        };
        if kind.is_none() {
            let fault = Fault::new(format!("it has `{damage}`, and no weapon to deal it with"));
            self.fields.report(damage, fault.hint("add `weapon = \"melee\"` or `weapon = \"missile\"`"));
        }
        kind
    }

    fn check_weapon_names(&mut self, unit: &UnitType) {
        let mut seen = BTreeSet::new();
        for WeaponType { name, .. } in &unit.weapons {
            if !seen.insert(name) {
                let fault = Fault::new(format!("two weapons are named `{name}`"));
                self.fields.report("weapons", fault.hint("give each a `name` of its own"));
                break;
            }
        }
    }

    fn base_stats(&mut self, unit: &mut UnitType) {
        // Hitpoints are the first of the built-in stats.
        unit.stats[0] = self.fields.get("hitpoints", positive_number).unwrap_or(DEFAULT_HITPOINTS);

        // These come first, so that a single stat such as `melee_armour` overwrites what they gave.
        let main_weapon = unit.main_weapon().map_or(Weapon::Melee, |weapon| weapon.kind);
        self.read_stats("damage", &[main_weapon.usual_damage()], unit);
        self.read_stats("armour", &Stat::ARMOURS, unit);
        if !self.fields.has("range") {
            give_missiles_a_range(unit);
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

/// What a modder most likely meant by a field that a unit does not have, where no misspelling explains it.
fn hint_for_field(name: &str, value: &LocatedValue) -> Option<String> {
    if matches!(name, "hp" | "health" | "max_hp" | "life") {
        return Some("did you mean `hitpoints`?".to_owned());
    }
    if matches!(value.shape, Shape::Flag(true)) {
        return Some(format!("if it is a trait, write `traits = {{ \"{name}\" }}`"));
    }
    None
}

fn usual_weapon(category: Category) -> Option<Weapon> {
    match category {
        Category::Lead | Category::Melee => Some(Weapon::Melee),
        Category::Ranged => Some(Weapon::Missile),
        Category::Protected => None,
    }
}

/// Whether a field gives more than 0 of any type of damage.
fn is_some_damage(field: &str, value: &LocatedValue, names: &Names) -> bool {
    if !matches!(value.shape, Shape::Number(amount) if amount > 0.0) {
        return false;
    }
    let stat = Stat::resolve(names, field, Some(value.place.mod_id())).ok();
    field == "damage" || Stat::damage_types(names).iter().any(|&(damage, _)| Some(damage) == stat)
}

/// A lone weapon uses the unit's own range. Among several, each missile gets its own, so that a knife stays short.
fn give_missiles_a_range(unit: &mut UnitType) {
    let is_lone = unit.weapons.len() == 1;
    for weapon in &mut unit.weapons {
        if weapon.kind != Weapon::Missile || weapon.stat(Stat::Range).is_some() {
            continue;
        }
        match Stat::Range.position() {
            Some(position) if is_lone => unit.stats[position] = DEFAULT_MISSILE_RANGE,
            _ => weapon.stats.push((Stat::Range, DEFAULT_MISSILE_RANGE)),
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
    kind: Weapon,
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

    let usual = fields.get("damage", |value| value.number(0.0));
    if usual.is_none() && stats.is_empty() {
        return stats;
    }
    for &stat in damages {
        if stats.iter().all(|&(given, _)| given != stat) {
            let amount = if stat == kind.usual_damage() { usual.unwrap_or(0.0) } else { 0.0 };
            stats.push((stat, amount));
        }
    }
    stats
}

/// A missile weapon that has no looks of its own takes those of its unit.
fn weapon<'a>(
    fields: &mut Fields<'a>,
    table: &'a LocatedValue,
    names: &Names,
    library: &Library,
    sounds: &[Id],
    units_looks: &Looks,
) -> WeaponType {
    let kind = fields.require("kind", |value| value.word("kind of weapon")).unwrap_or(Weapon::Melee);
    let damages: Vec<Stat> = Stat::damage_types(names).into_iter().map(|(damage, _)| damage).collect();
    let mut stats = weapon_damage(fields, table, names, kind, &damages);
    for stat in [Stat::Accuracy, Stat::AttackRate, Stat::Range, Stat::Splash] {
        if let Some(amount) = fields.get(stat.name(), |value| value.number(0.0)) {
            stats.push((stat, amount));
        }
    }
    fields.suggest(damages.iter().map(|stat| split_id(stat.name()).1));

    let mut looks = read_looks(fields, library, sounds);
    if kind == Weapon::Missile && looks == Looks::default() {
        looks = units_looks.clone();
    }
    let weapon = WeaponType {
        looks,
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
