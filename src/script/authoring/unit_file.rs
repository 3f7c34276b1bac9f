//! A unit as the window's editor has it, and the Lua file that registers it.

use crate::rules::StringEnum;
use crate::rules::content::{BASE_MOD, Category, Id, Ruleset, Stat, UnitType, Weapon, WeaponType, bare_name, mod_of};
use crate::rules::stats::modifiers;
use crate::script::authoring::lua_text::{key, quoted};
use crate::script::value::in_force::as_written;
use crate::script::value::located_value::Label;

/// The stats, besides damage, that a weapon may have its own of.
const WEAPON_STATS: [Stat; 4] = [Stat::Range, Stat::Accuracy, Stat::AttackRate, Stat::Splash];
const LONGEST_ID: usize = 48;

/// Numbers by the names of their fields.
pub type Numbers = Vec<(&'static str, f64)>;

#[derive(Clone, PartialEq)]
pub struct WeaponDraft {
    pub name: String,
    pub kind: Weapon,
    /// With 0, it never runs out.
    pub ammo: u32,
    pub min_range: u32,
    pub damages: Numbers,
    pub numbers: Numbers,
}

#[derive(Clone, PartialEq)]
pub struct UnitFields {
    pub category: Category,
    /// A stock name or a PNG file, or empty.
    pub sprite: String,
    /// A PNG file, or empty.
    pub figure: String,
    pub numbers: Numbers,
    pub weapons: Vec<WeaponDraft>,
}

#[derive(Clone, PartialEq)]
pub struct UnitDraft {
    pub based_on: Id,
    pub name: String,
    pub fields: UnitFields,
    /// The fields of the unit that it is based on. Only what differs from these is written.
    pub original: UnitFields,
    /// Whether that unit lists its weapons. If not, its one weapon uses the unit's own stats.
    has_weapon_list: bool,
    /// What a weapon has where it gives nothing of its own.
    bare_weapon: WeaponDraft,
}

/// Any mod may name base's stats by their bare names, and all others in full.
fn field_of(stat: Stat) -> &'static str {
    let name = stat.name();
    if mod_of(name) == BASE_MOD { bare_name(name) } else { name }
}

fn weapon_draft(rules: &Ruleset, unit: &UnitType, weapon: Option<&WeaponType>) -> WeaponDraft {
    let number = |stat: Stat| {
        let own = weapon.and_then(|weapon| weapon.stat(stat));
        (field_of(stat), own.unwrap_or(modifiers::of_type(rules, unit, stat)))
    };
    WeaponDraft {
        name: weapon.map_or(String::new(), |weapon| weapon.name.to_string()),
        kind: weapon.map_or(Weapon::Melee, |weapon| weapon.kind),
        ammo: weapon.and_then(|weapon| weapon.ammo).unwrap_or(0),
        min_range: weapon.map_or(0, |weapon| weapon.min_range),
        damages: rules.damage_stats.iter().map(|&(damage, _)| number(damage)).collect(),
        numbers: WEAPON_STATS.map(number).to_vec(),
    }
}

fn field(name: &str, value: impl std::fmt::Display) -> String {
    format!("{} = {value}", key(&Label::name(name)))
}

fn changed_numbers(now: &Numbers, before: &Numbers) -> Vec<String> {
    now.iter().filter(|number| !before.contains(number)).map(|&(name, value)| field(name, value)).collect()
}

/// An empty text takes the field away.
fn text_or_false(text: &str) -> String {
    if text.is_empty() { "false".to_owned() } else { quoted(text) }
}

impl UnitDraft {
    pub fn based_on(rules: &Ruleset, id: Id) -> Self {
        let unit = &rules.units[id];
        let is_a_weapons =
            |stat| WEAPON_STATS.contains(&stat) || rules.damage_stats.iter().any(|&(own, _)| own == stat);
        let built_in = Stat::BUILT_IN.iter().map(|&(stat, _, _)| stat);
        let custom = rules.stats.iter().map(|stat| Stat::Custom(stat.about.id));
        let mut numbers = vec![("cost", unit.cost)];
        for stat in built_in.chain(custom).filter(|&stat| !is_a_weapons(stat)) {
            numbers.push((field_of(stat), modifiers::of_type(rules, unit, stat)));
        }

        let fields = UnitFields {
            category: unit.category,
            sprite: unit.sprite.as_ref().map(|sprite| sprite.file.clone()).unwrap_or_default(),
            figure: unit.figure.as_ref().map(|figure| figure.file.clone()).unwrap_or_default(),
            numbers,
            weapons: unit.weapons.iter().map(|weapon| weapon_draft(rules, unit, Some(weapon))).collect(),
        };
        let list = as_written(&unit.about).and_then(|written| written.field("weapons")?.entries());
        Self {
            based_on: id,
            name: format!("My {}", unit.about.name),
            original: fields.clone(),
            fields,
            has_weapon_list: list.is_some_and(|list| !list.is_empty()),
            bare_weapon: weapon_draft(rules, unit, None),
        }
    }

    pub fn set_cost(&mut self, cost: f64) {
        for (field, value) in &mut self.fields.numbers {
            if *field == "cost" {
                *value = cost;
            }
        }
    }

    /// Adds a plain weapon, under a name that no other has.
    pub fn add_weapon(&mut self, kind: Weapon) {
        let weapons = &mut self.fields.weapons;
        let mut names = (1..).map(|number| if number == 1 { kind.to_string() } else { format!("{kind}_{number}") });
        let name = names.find(|name| weapons.iter().all(|other| other.name != *name)).unwrap_or_default();
        let mut weapon = WeaponDraft { name, kind, ..self.bare_weapon.clone() };
        for (field, value) in &mut weapon.damages {
            *value = if *field == kind.usual_damage().name() { 20.0 } else { 0.0 };
        }
        for (field, value) in &mut weapon.numbers {
            if *field == Stat::Range.name() {
                *value = if kind == Weapon::Missile { 6.0 } else { 1.0 };
            }
        }
        weapons.push(weapon);
    }

    /// The id that its name gives it. A name with no Latin letter or digit gives one from the unit that it is based on.
    pub fn bare_id(&self) -> String {
        let lower = self.name.to_lowercase();
        let words = lower.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut id = words.collect::<Vec<_>>().join("_");
        if id.is_empty() {
            id = format!("my_{}", bare_name(&self.based_on));
        }
        id.truncate(LONGEST_ID);
        id
    }

    pub fn lua(&self) -> String {
        let Self { fields, original, .. } = self;
        let mut lines = vec![field("based_on", quoted(&self.based_on)), field("name", quoted(self.name.trim()))];
        if fields.category != original.category {
            lines.push(field("category", quoted(fields.category.as_str())));
        }
        if fields.sprite != original.sprite {
            lines.push(field("sprite", text_or_false(&fields.sprite)));
        }
        if fields.figure != original.figure {
            lines.push(field("figure", text_or_false(&fields.figure)));
        }
        lines.extend(changed_numbers(&fields.numbers, &original.numbers));
        lines.extend(self.weapon_lines());

        let body: String = lines.iter().map(|line| format!("  {line},\n")).collect();
        format!("acies.register_unit({}, {{\n{body}}})\n", quoted(&self.bare_id()))
    }

    fn weapon_lines(&self) -> Vec<String> {
        let now = &self.fields.weapons;
        let before = &self.original.weapons;
        if now == before {
            return Vec::new();
        }
        if now.is_empty() {
            return vec![field("weapon", false), field("weapons", false)];
        }

        // A lone weapon of which only the stats have changed stays in the unit's own fields.
        if let ([new], [old]) = (&now[..], &before[..])
            && !self.has_weapon_list
            && *old == (WeaponDraft { damages: old.damages.clone(), numbers: old.numbers.clone(), ..new.clone() })
        {
            return [changed_numbers(&new.damages, &old.damages), changed_numbers(&new.numbers, &old.numbers)].concat();
        }

        // The list is merged into the original's, weapon by weapon.
        let inherited: &[WeaponDraft] = if self.has_weapon_list { before } else { &[] };
        let mut list = String::new();
        for index in 0..now.len().max(inherited.len()) {
            let item = match now.get(index) {
                Some(weapon) => self.weapon_table(weapon, inherited.get(index)),
                None => "false".to_owned(),
            };
            list += &format!("    {item},\n");
        }
        vec![format!("weapons = {{\n{list}  }}")]
    }

    fn weapon_table(&self, weapon: &WeaponDraft, inherited: Option<&WeaponDraft>) -> String {
        let old = inherited.unwrap_or(&self.bare_weapon);
        let is_another_kind = inherited.is_none_or(|old| old.kind != weapon.kind);
        let mut fields = vec![field("name", quoted(weapon.name.trim())), field("kind", quoted(weapon.kind.as_str()))];

        // A weapon that gives any damage deals none of the unit's, so all of its damage is written or none.
        if is_another_kind || weapon.damages != old.damages {
            for (&(name, value), &(_, old_value)) in weapon.damages.iter().zip(&old.damages) {
                let is_usual = name == weapon.kind.usual_damage().name();
                if value > 0.0 || is_usual || (inherited.is_some() && old_value > 0.0) {
                    fields.push(field(name, value));
                }
            }
        }
        for (&(name, value), &(_, old_value)) in weapon.numbers.iter().zip(&old.numbers) {
            // The default range depends on the kind.
            if value != old_value || (is_another_kind && name == Stat::Range.name()) {
                fields.push(field(name, value));
            }
        }
        if weapon.min_range != old.min_range {
            fields.push(field("min_range", weapon.min_range));
        }
        if weapon.ammo != old.ammo {
            fields.push(if weapon.ammo == 0 { field("ammo", false) } else { field("ammo", weapon.ammo) });
        }
        format!("{{ {} }}", fields.join(", "))
    }
}
