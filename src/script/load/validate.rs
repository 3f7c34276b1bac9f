//! Checks across definitions, once all of them have been read.

use crate::rules::content::{
    ATTACKS_ON_THE_MOVE, About, Arrangement, Brief, Category, FormationType, Id, Kind, Ruleset, Terrain, UnitType,
    split_id,
};
use crate::rules::{Fault, StringEnum, format_number};
use crate::script::load::registry::Draft;
use crate::script::mods::library::Library;
use crate::script::value::located_value::{Label, Shape};
use std::collections::{BTreeMap, BTreeSet};

pub fn loops(rules: &Ruleset) -> Vec<Fault> {
    let mut faults = Vec::new();
    type Link = fn(&FormationType) -> Option<Id>;
    let links: [(&str, Link); 2] = [("next", |body| body.next), ("prior", |body| body.prior)];
    for (field, link) in links {
        let mut visited = BTreeSet::new();
        for first in rules.formations.iter() {
            let mut trail = Vec::new();
            let mut next = Some(first.about.id);
            while let Some(id) = next.filter(|&id| visited.insert(id)) {
                trail.push(id.as_str());
                next = link(&rules.formations[id]);
            }
            if let Some((start, id)) = next.and_then(|id| Some((trail.iter().position(|&other| id == other)?, id))) {
                let fault = Fault::new(format!("a loop of `{field}`: {} → {id}", trail[start..].join(" → ")));
                faults.push(fault.about(field).at(rules.formations[id].about.origin_of(field)));
            }
        }
    }
    faults
}

/// Returns errors, for a symbol twice in one mod, and warnings, for one that a scenario must settle.
pub fn shared_symbols(rules: &Ruleset) -> (Vec<Fault>, Vec<Fault>) {
    let mut owners: BTreeMap<char, Vec<&About>> = BTreeMap::new();
    let clash = |terrain: &Terrain, first: &About| {
        Fault::new(format!(
            "the terrains `{}` and `{}` have the same symbol `{}`",
            first.id, terrain.about.id, terrain.symbol
        ))
        .at(terrain.about.origin_of("symbol"))
        .related("first used here", first.origin_of("symbol"))
    };
    let with_symbol = rules.terrains.iter().filter(|terrain| terrain.about.has("symbol"));
    let mut errors = Vec::new();
    let mut warnings = Vec::new();
    for terrain in with_symbol {
        let earlier = owners.entry(terrain.symbol).or_default();
        match earlier.iter().find(|other| split_id(&other.id).0 == split_id(&terrain.about.id).0) {
            Some(own) => errors.push(clash(terrain, own)),
            None => warnings.extend(
                earlier.first().map(|other| clash(terrain, other).hint("a scenario's `legend` says which it means")),
            ),
        }
        earlier.push(&terrain.about);
    }
    (errors, warnings)
}

/// Calls each layout once, so that a mistake in one shows when it is saved and not in some later battle.
pub fn failing_layouts(rules: &Ruleset, library: &Library) -> Vec<Fault> {
    // Built-in mods have been tested, and every battle of a lab would pay for trying them again.
    let is_on_disk = |callback| {
        library.mods.get(&rules.scripts.origin(callback).mod_id).is_some_and(|source| source.folder.is_some())
    };
    let trial = |formation: &FormationType| {
        let takers =
            rules.units.iter().filter(|unit| formation.takes_class_of(unit) && unit.category != Category::Lead);
        let mut brief = Brief::default();
        let anyone = UnitType { category: Category::Melee, ..UnitType::default() };
        brief.roster.add(takers.min_by_key(|unit| unit.category).unwrap_or(&anyone), formation.min.max(2));
        let fault = formation.slots_for(brief, &*rules.scripts).err()?;
        Some(fault.within(format!("formation `{}`", formation.about.id)))
    };
    rules
        .formations
        .iter()
        .filter(|formation| matches!(formation.arrangement, Arrangement::Layout(layout) if is_on_disk(layout)))
        .filter_map(trial)
        .collect()
}

/// A formation must give more than it takes. Totals are of what was written, so `armour` and `damage` count once.
pub fn penalty_outweighs_bonus(draft: &Draft) -> Option<Fault> {
    let field = |name: &str| draft.definition.entries()?.get(&Label::name(name));
    let total = |name: &str| -> f64 {
        let values = field(name).and_then(|definition| definition.entries()).into_iter().flat_map(BTreeMap::values);
        values.map(|value| if let Shape::Number(number) = value.shape { number } else { 0.0 }).sum()
    };
    let bonus = total("bonus");
    let penalty = total("penalty");
    (draft.kind == Kind::Formation && penalty > 0.0 && penalty >= bonus - 1e-9).then(|| {
        let id = draft.id;
        let bonus = format_number(bonus);
        let penalty = format_number(penalty);
        let fault = Fault::new(format!(
            "formation `{id}` takes as much as it gives: its penalty is {penalty} in all, and its bonus {bonus}"
        ));
        field("penalty")
            .unwrap_or(&draft.definition)
            .locate(fault.about("penalty").hint("raise its `bonus`, or lower its `penalty`"))
    })
}

/// Classes and traits are open words, so a misspelt one can be told only by its likeness to one in use.
/// Returns errors and warnings.
pub fn misspelt_words(rules: &Ruleset) -> (Vec<Fault>, Vec<Fault>) {
    let classes: BTreeSet<&str> = rules.units.iter().flat_map(|unit| &unit.classes).map(Id::as_str).collect();
    let with_categories: BTreeSet<&str> = classes.iter().copied().chain(Category::names()).collect();
    let misspelling = |about: &About, field: &str, what: &str, word: &Id, known: &BTreeSet<&str>| {
        let close =
            known.iter().copied().filter(|other| strsim::damerau_levenshtein(word, other) <= 1 + word.len() / 8);
        let close: Vec<&str> = if known.contains(word.as_str()) { Vec::new() } else { close.collect() };
        let fault = || Fault::unknown(what, word, close.iter().copied()).within(format!("`{}`: `{field}`", about.id));
        (!close.is_empty()).then(|| fault().at(about.origin_of(field)))
    };
    let mut errors = Vec::new();
    let mut warnings = Vec::new();
    for FormationType { about, classes: taken, bonus_for, penalty_for, .. } in rules.formations.iter() {
        warnings.extend(taken.iter().filter_map(|word| misspelling(about, "classes", "class", word, &classes)));
        for (field, words) in [("bonus_for", bonus_for), ("penalty_for", penalty_for)] {
            errors.extend(
                words.iter().filter_map(|word| misspelling(about, field, "category or class", word, &with_categories)),
            );
        }
    }
    for Terrain { about, costs, closed_to, open_to, .. } in rules.terrains.iter() {
        for (field, words) in
            [("costs", &costs.iter().map(|entry| entry.0).collect()), ("closed_to", closed_to), ("open_to", open_to)]
        {
            warnings.extend(words.iter().filter_map(|word| misspelling(about, field, "class", word, &classes)));
        }
    }
    let traits = BTreeSet::from([ATTACKS_ON_THE_MOVE]);
    for unit in rules.units.iter() {
        warnings.extend(
            unit.counters.iter().filter_map(|(word, _)| misspelling(&unit.about, "counters", "class", word, &classes)),
        );
        warnings
            .extend(unit.traits.iter().filter_map(|word| misspelling(&unit.about, "traits", "trait", word, &traits)));
    }
    (errors, warnings)
}
