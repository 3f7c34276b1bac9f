//! The numbers in a definition, and where each was written.

use crate::rules::Origin;
use crate::rules::content::{Id, Kind, Ruleset, TunableValue, TweakPath};
use crate::script::authoring::lua_text;
use crate::script::load::options::Tweak;
use crate::script::mods::library::Library;
use crate::script::value::in_force::definition_in_force;
use crate::script::value::located_value::{Label, LocatedValue, Shape};
use crate::script::value::place::Place;
use std::ops::Range;

/// Where a number's value comes from, which decides how it can be changed.
#[derive(Clone, Debug, PartialEq)]
pub enum NumberSource {
    /// It is written at these bytes of one of the user's files.
    Literal(Range<usize>),
    /// An expression in one of the user's files works it out.
    Computed,
    /// It is in a mod that is not a folder of the user's.
    BuiltIn,
    /// The definition leaves it at its default.
    Default,
    /// It is in no file, but was set from outside.
    Set,
}

#[derive(Clone, Debug)]
pub struct Number {
    pub kind: Kind,
    pub id: Id,
    /// The keys that lead to it, as they are shown to the user. A weapon is shown by its name.
    pub words: Vec<String>,
    pub value: f64,
    pub origin: Origin,
    pub source: NumberSource,
    labels: Vec<Label>,
}

impl Number {
    /// The path by which `--set` would change it.
    pub fn path(&self) -> TweakPath {
        let mut keys = Vec::new();
        for label in &self.labels {
            match label {
                Label::Position(position) => keys.push(position.to_string()),
                // A save keeps the path as text, in which every dot starts a new key.
                Label::Name(name) => keys.extend(name.split('.').map(str::to_owned)),
            }
        }
        TweakPath::Field { kind: self.kind, name: self.id.to_string(), keys }
    }

    pub fn tweak(&self, value: f64) -> Tweak {
        Tweak { path: self.path(), value: TunableValue::Number(value) }
    }

    /// A line of Lua that gives it this value.
    pub fn as_override(&self, value: f64) -> String {
        let mut patch = value.to_string();
        for label in self.labels.iter().rev() {
            patch = format!("{{ {} = {patch} }}", lua_text::key(label));
        }
        format!("acies.override(\"{}\", {}, {patch})\n", self.kind, lua_text::quoted(&self.id))
    }
}

fn source_of(library: &Library, value: &LocatedValue, origin: &Origin) -> NumberSource {
    if matches!(*value.place, Place::Default(_)) {
        return NumberSource::Default;
    }
    if origin.file.is_empty() {
        return NumberSource::Set;
    }
    let folder = library.mods.get(&origin.mod_id).and_then(|source| source.folder.as_ref());
    if !folder.is_some_and(|folder| folder.is_dir()) {
        return NumberSource::BuiltIn;
    }
    value.place.literal().map_or(NumberSource::Computed, NumberSource::Literal)
}

/// Adds each number within `value` to `found`. `number` holds the keys that lead to `value`.
fn gather(library: &Library, value: &LocatedValue, mut number: Number, found: &mut Vec<Number>) {
    if let Shape::Number(amount) = value.shape {
        number.value = amount;
        number.origin = value.place.origin();
        number.source = source_of(library, value, &number.origin);
        found.push(number);
        return;
    }

    let Some(entries) = value.entries() else { return };
    let is_tunable = value.field("default").is_some();
    for (label, inner) in entries {
        // Only the default of a setting or a parameter is offered, and not its bounds.
        if is_tunable && *label != Label::name("default") {
            continue;
        }
        let word = inner.field("name").map_or_else(|| label.to_string(), LocatedValue::written);
        let mut deeper = number.clone();
        deeper.labels.push(label.clone());
        deeper.words.push(word.replace('_', " "));
        gather(library, inner, deeper, found);
    }
}

pub fn numbers_of(rules: &Ruleset, library: &Library, kind: Kind, id: Id) -> Vec<Number> {
    let mut found = Vec::new();
    if let Some(definition) = definition_in_force(rules, kind, id) {
        let root = Number {
            kind,
            id,
            words: Vec::new(),
            value: 0.0,
            origin: Origin::default(),
            source: NumberSource::Set,
            labels: Vec::new(),
        };
        gather(library, &definition, root, &mut found);
    }
    // What the mod wrote comes before what it left out.
    found.sort_by_key(|number| number.source == NumberSource::Default);
    found
}
