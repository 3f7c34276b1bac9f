//! The numbers in a definition, and where each was written.

use crate::rules::Origin;
use crate::rules::content::{Id, Kind, Ruleset, TunableValue, TweakPath};
use crate::script::authoring::{definition_of, lua_text};
use crate::script::value::located_value::{Label, LocatedValue, Shape};
use crate::script::{Library, Tweak};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub enum Home {
    /// These bytes of a file's text.
    Literal(Range<usize>),
    Computed,
    /// In a mod that is not a folder of the user's.
    BuiltIn,
    /// In no file: it was set from outside.
    Set,
}

#[derive(Clone, Debug)]
pub struct Number {
    pub kind: Kind,
    pub id: Id,
    /// Its fields in words, with a weapon by its name.
    pub words: Vec<String>,
    pub value: f64,
    pub origin: Origin,
    pub home: Home,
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
        let patch = self
            .labels
            .iter()
            .rev()
            .fold(value.to_string(), |inner, label| format!("{{ {} = {inner} }}", lua_text::key(label)));
        format!("acies.override(\"{}\", {}, {patch})\n", self.kind, lua_text::quoted(&self.id))
    }
}

fn gather(library: &Library, value: &LocatedValue, mut number: Number, found: &mut Vec<Number>) {
    if let Shape::Number(amount) = value.shape {
        (number.value, number.origin) = (amount, value.place.origin());
        number.home = match library.mods.get(&number.origin.mod_id) {
            _ if number.origin.file.is_empty() => Home::Set,
            Some(source) if source.folder.as_ref().is_some_and(|folder| folder.is_dir()) => {
                value.place.literal().map_or(Home::Computed, Home::Literal)
            }
            _ => Home::BuiltIn,
        };
        return found.push(number);
    }
    // A tunable's bounds are not for turning.
    let is_a_bound = |label: &Label| value.field("default").is_some() && *label != Label::name("default");
    for (label, inner) in value.entries().into_iter().flatten().filter(|(label, _)| !is_a_bound(label)) {
        let mut deeper = number.clone();
        deeper.labels.push(label.clone());
        deeper
            .words
            .push(inner.field("name").map_or_else(|| label.to_string(), LocatedValue::written).replace('_', " "));
        gather(library, inner, deeper, found);
    }
}

pub fn numbers_of(rules: &Ruleset, library: &Library, kind: Kind, id: Id) -> Vec<Number> {
    let (words, origin, labels, mut found) = Default::default();
    if let Some(definition) = rules.about(kind, id).and_then(definition_of) {
        gather(
            library,
            definition,
            Number { kind, id, words, value: 0.0, origin, home: Home::Set, labels },
            &mut found,
        );
    }
    found
}
