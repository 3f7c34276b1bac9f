//! Checks across definitions, once all of them have been read.

use crate::rules::content::{
    About, Arrangement, Category, FormationType, Id, Kind, LayoutInput, Ruleset, Terrain, UnitType, WeaponType,
    split_id,
};
use crate::rules::stats::modifiers;
use crate::rules::{Fault, format_number};
use crate::script::load::registry::Draft;
use crate::script::load::spelling::misspelt_words;
use crate::script::mods::library::Library;
use crate::script::value::located_value::{LocatedValue, Shape};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Findings {
    pub errors: Vec<Fault>,
    pub warnings: Vec<Fault>,
}

pub fn check_ruleset(rules: &Ruleset, library: &Library) -> Findings {
    let mut findings = Findings::default();
    findings.errors.extend(misspelt_words(rules, library));
    findings.warnings.extend(rules.units.iter().filter_map(|unit| harmless_unit(rules, unit)));
    check_symbols(rules, &mut findings);
    findings.errors.extend(loops(rules, "next", |formation| formation.next));
    findings.errors.extend(loops(rules, "prior", |formation| formation.prior));
    findings.errors.extend(failing_layouts(rules, library));
    findings
}

/// Finds the formations that lead back to themselves by one field, which `link` reads.
fn loops(rules: &Ruleset, field: &str, link: fn(&FormationType) -> Option<Id>) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut visited = BTreeSet::new();
    for first in rules.formations.iter() {
        let mut trail = Vec::new();
        let mut next = Some(first.about.id);
        while let Some(id) = next
            && visited.insert(id)
        {
            trail.push(id.as_str());
            next = link(&rules.formations[id]);
        }

        // The trail has ended at a formation that was visited before. That is a loop if it was on this same trail.
        if let Some(id) = next
            && let Some(start) = trail.iter().position(|&earlier| id == earlier)
        {
            let fault = Fault::new(format!("a loop of `{field}`: {} → {id}", trail[start..].join(" → ")));
            faults.push(fault.about(field).at(rules.formations[id].about.origin_of(field)));
        }
    }
    faults
}

/// Two terrains with one symbol are an error within a mod. Between mods they are only a warning.
fn check_symbols(rules: &Ruleset, findings: &mut Findings) {
    let mut users: BTreeMap<char, Vec<&About>> = BTreeMap::new();
    for terrain in rules.terrains.iter().filter(|terrain| terrain.about.has("symbol")) {
        let earlier = users.entry(terrain.symbol).or_default();
        let (own_mod, _) = split_id(&terrain.about.id);
        if let Some(of_same_mod) = earlier.iter().find(|other| split_id(&other.id).0 == own_mod) {
            findings.errors.push(symbol_clash(terrain, of_same_mod));
        } else if let Some(first) = earlier.first() {
            findings.warnings.push(symbol_clash(terrain, first).hint("a scenario's `legend` says which it means"));
        }
        earlier.push(&terrain.about);
    }
}

fn symbol_clash(terrain: &Terrain, first: &About) -> Fault {
    let Terrain { about, symbol, .. } = terrain;
    Fault::new(format!("the terrains `{}` and `{}` have the same symbol `{symbol}`", first.id, about.id))
        .at(about.origin_of("symbol"))
        .related("first used here", first.origin_of("symbol"))
}

/// Calls each layout once, so that a mistake in one shows when it is saved and not in some later battle.
fn failing_layouts(rules: &Ruleset, library: &Library) -> Vec<Fault> {
    let mut faults = Vec::new();
    for formation in rules.formations.iter() {
        let Arrangement::Layout(layout) = formation.arrangement else { continue };
        // Built-in mods have been tested, and every battle of a lab would pay for trying them again.
        let source = library.mods.get(&rules.scripts.origin(layout).mod_id);
        let is_on_disk = source.is_some_and(|source| source.folder.is_some());
        if is_on_disk && let Err(fault) = try_layout(rules, formation) {
            faults.push(fault.within(format!("formation `{}`", formation.about.id)));
        }
    }
    faults
}

/// Lays the formation out for a few units of a type that it takes.
fn try_layout(rules: &Ruleset, formation: &FormationType) -> Result<(), Fault> {
    let accepted = rules.units.iter().filter(|unit| formation.takes_class_of(unit) && unit.category != Category::Lead);
    let fallback = UnitType { category: Category::Melee, ..UnitType::default() };
    let mut input = LayoutInput::default();
    input.roster.add(accepted.min_by_key(|unit| unit.category).unwrap_or(&fallback), formation.min.max(2));
    formation.slots_for(input, &*rules.scripts)?;
    Ok(())
}

/// The sum of the numbers in a table, as they were written. So `armour` and `damage` each count once.
fn total(table: &LocatedValue) -> f64 {
    let Some(entries) = table.entries() else { return 0.0 };
    entries.values().map(|value| if let Shape::Number(number) = value.shape { number } else { 0.0 }).sum()
}

/// Warns of a formation that does not give more than it takes.
pub fn penalty_outweighs_bonus(draft: &Draft) -> Option<Fault> {
    if draft.kind != Kind::Formation {
        return None;
    }
    let penalties = draft.definition.field("penalty")?;
    let penalty = total(penalties);
    let bonus = draft.definition.field("bonus").map_or(0.0, total);
    let outweighs = penalty > 0.0 && penalty >= bonus - 1e-9;
    if !outweighs {
        return None;
    }

    let totals = format!("its penalty is {} in all, and its bonus {}", format_number(penalty), format_number(bonus));
    let fault = Fault::new(format!("formation `{}` takes as much as it gives: {totals}", draft.id));
    Some(penalties.locate(fault.about("penalty").hint("raise its `bonus`, or lower its `penalty`")))
}

/// Warns of a unit that is meant to fight, and could never hurt anyone.
fn harmless_unit(rules: &Ruleset, unit: &UnitType) -> Option<Fault> {
    let is_a_fighter = !unit.weapons.is_empty() || matches!(unit.category, Category::Melee | Category::Ranged);
    let has_other_means = !unit.skills.is_empty() || !unit.hooks.is_empty();
    let is_disarmed_on_purpose = unit.weapons.is_empty() && unit.about.has("weapon");
    let deals = |weapon: &WeaponType, stat| weapon.stat(stat).unwrap_or(modifiers::of_type(rules, unit, stat)) > 0.0;
    let deals_damage =
        unit.weapons.iter().any(|weapon| rules.damage_stats.iter().any(|&(stat, _)| deals(weapon, stat)));
    if !is_a_fighter || has_other_means || is_disarmed_on_purpose || deals_damage {
        return None;
    }
    let fault = Fault::new(format!("unit `{}` deals no damage", unit.about.id));
    Some(fault.at(unit.about.origin.clone()).hint("give it `damage`, as in `damage = 30`"))
}
