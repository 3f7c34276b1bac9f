//! Finding misspelt classes and traits.
//!
//! Any word may be a class or a trait, so a misspelt one can be told only by its likeness to one that is in use. A word
//! is in use if some definition gives it and something looks for it.

use crate::rules::content::{ATTACKS_ON_THE_MOVE, About, Arrangement, Category, FLIES, Id, Ruleset, Terrain};
use crate::rules::{Fault, StringEnum};
use crate::script::mods::library::Library;
use crate::script::value::in_force::as_written;
use std::collections::BTreeSet;

/// A word that is shorter than this is one letter away from too many others.
const SHORTEST_CHECKED: usize = 4;

/// The words that are known for one purpose, and what a message calls such a word.
struct Vocabulary<'a> {
    what: &'static str,
    known: BTreeSet<&'a str>,
}

/// A word without its English ending, so that "fly", "flying" and "flies" are the same.
fn stem(word: &str) -> String {
    let word = word.to_lowercase();
    let bare = ["ing", "es", "s"].into_iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(&word);
    match bare.strip_suffix('y') {
        Some(start) => format!("{start}i"),
        None => bare.to_owned(),
    }
}

impl Vocabulary<'_> {
    /// The known word that an unknown one is another form of, or is a slip of the finger away from.
    fn likely_meant(&self, word: &str) -> Option<&str> {
        if self.known.contains(word) {
            return None;
        }
        if let Some(other_form) = self.known.iter().find(|other| stem(other) == stem(word)) {
            return Some(other_form);
        }
        let distance = |other: &str| strsim::damerau_levenshtein(&word.to_lowercase(), &other.to_lowercase());
        let nearest = self.known.iter().min_by_key(|other| distance(other))?;
        let is_near = word.len() >= SHORTEST_CHECKED && distance(nearest) <= 1 + word.len() / 8;
        if is_near { Some(nearest) } else { None }
    }

    /// A fault for each word of a field that is not known, but is close to one that is.
    fn misspellings<'w>(&self, about: &About, field: &str, words: impl IntoIterator<Item = &'w Id>) -> Vec<Fault> {
        let mut faults = Vec::new();
        for word in words {
            if let Some(meant) = self.likely_meant(word) {
                let fault = Fault::new(format!("`{}`: `{field}`: unknown {} `{word}`", about.id, self.what));
                faults.push(fault.about(word).hint(format!("did you mean `{meant}`?")).at(about.origin_of(field)));
            }
        }
        faults
    }
}

/// The words that the loaded mods' Lua passes to a method such as `has_trait`, where it spells them out.
fn asked_in_lua<'a>(rules: &Ruleset, library: &'a Library, method: &str) -> Vec<&'a str> {
    let mut words = Vec::new();
    for source in library.mods.values().filter(|source| rules.names.search_paths.contains_key(&source.id)) {
        for file in source.lua.values() {
            for after_call in file.document.text.split(method).skip(1) {
                let argument = after_call.trim_start_matches(['(', ' ']).strip_prefix(['"', '\'']);
                words.extend(argument.and_then(|argument| argument.split(['"', '\'']).next()));
            }
        }
    }
    words
}

/// The classes that formations, slots, terrains and counters look for.
fn classes_asked_by_definitions(rules: &Ruleset) -> Vec<Id> {
    let mut asked = Vec::new();
    for formation in rules.formations.iter() {
        asked.extend([&formation.classes, &formation.bonus_for, &formation.penalty_for].into_iter().flatten());
        if let Arrangement::Drawn(slots) = &formation.arrangement {
            asked.extend(slots.iter().flat_map(|slot| slot.classes.iter()));
        }
    }
    for Terrain { costs, closed_to, open_to, .. } in rules.terrains.iter() {
        asked.extend(costs.iter().map(|&(class, _)| class));
        asked.extend(closed_to.iter().chain(open_to));
    }
    for unit in rules.units.iter() {
        asked.extend(unit.counters.iter().map(|&(class, _)| class));
    }
    asked
}

/// Checks the words that definitions look for against those that units have.
fn check_asked_words(rules: &Ruleset, faults: &mut Vec<Fault>) {
    let given: BTreeSet<&str> = rules.units.iter().flat_map(|unit| &unit.classes).map(Id::as_str).collect();
    let with_categories = given.iter().copied().chain(Category::names()).collect();
    let categories_and_classes = Vocabulary { what: "category or class", known: with_categories };
    let classes = Vocabulary { what: "class", known: given };

    for formation in rules.formations.iter() {
        let about = &formation.about;
        faults.extend(classes.misspellings(about, "classes", &formation.classes));
        faults.extend(categories_and_classes.misspellings(about, "bonus_for", &formation.bonus_for));
        faults.extend(categories_and_classes.misspellings(about, "penalty_for", &formation.penalty_for));
    }
    for Terrain { about, costs, closed_to, open_to, .. } in rules.terrains.iter() {
        faults.extend(classes.misspellings(about, "costs", costs.iter().map(|(class, _)| class)));
        faults.extend(classes.misspellings(about, "closed_to", closed_to));
        faults.extend(classes.misspellings(about, "open_to", open_to));
    }
    for unit in rules.units.iter() {
        faults.extend(classes.misspellings(&unit.about, "counters", unit.counters.iter().map(|(class, _)| class)));
    }
}

/// Checks the words that definitions give against those that something looks for, or that a built-in unit has.
fn check_given_words(rules: &Ruleset, library: &Library, faults: &mut Vec<Fault>) {
    let is_built_in = |mod_id: &str| library.mods.get(mod_id).is_some_and(|source| source.is_built_in);
    let mut classes =
        Vocabulary { what: "class", known: asked_in_lua(rules, library, "has_class").into_iter().collect() };
    classes.known.extend(classes_asked_by_definitions(rules).iter().map(|class| class.as_str()));
    let mut traits = Vocabulary { what: "trait", known: BTreeSet::from([ATTACKS_ON_THE_MOVE, FLIES]) };
    traits.known.extend(asked_in_lua(rules, library, "has_trait"));
    for unit in rules.units.iter() {
        let Some(written) = as_written(&unit.about).and_then(|unit| unit.field("classes")?.entries()) else { continue };
        let built_in = written.values().filter(|class| is_built_in(class.place.mod_id()));
        classes.known.extend(built_in.filter_map(|class| class.text().ok()));
    }

    for unit in rules.units.iter() {
        faults.extend(classes.misspellings(&unit.about, "classes", &unit.classes));
        faults.extend(traits.misspellings(&unit.about, "traits", &unit.traits));
        if !classes.known.contains(FLIES) && !unit.flies && unit.classes.iter().any(|class| *class == FLIES) {
            let fault = Fault::new(format!("`{}`: `classes`: `{FLIES}` is a trait, and not a class", unit.about.id));
            faults.push(fault.about(FLIES).hint("move it to `traits`").at(unit.about.origin_of("classes")));
        }
    }
    for formation in rules.formations.iter() {
        faults.extend(traits.misspellings(&formation.about, "traits", &formation.traits));
    }
}

pub fn misspelt_words(rules: &Ruleset, library: &Library) -> Vec<Fault> {
    let mut faults = Vec::new();
    // The built-in mods have been tested, and every start-up would pay for searching their Lua.
    let has_users_mod =
        rules.names.search_paths.keys().any(|id| library.mods.get(id).is_some_and(|source| !source.is_built_in));
    if has_users_mod {
        check_asked_words(rules, &mut faults);
        check_given_words(rules, library, &mut faults);
    }
    faults
}
