//! A copy of a Lua value in which every part knows where it was written.

use crate::rules::content::{Source, Stat};
use crate::rules::{Fault, Origin};
use crate::script::mods::source::LuaFile;
use crate::script::value::place::Place;
use crate::script::vm::describe::{as_number, describe};
use crate::script::vm::host::Host;
use mlua::{Function, Lua, Table, Value};
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::rc::Rc;
use std::sync::Arc;

const DEEPEST: usize = 16;

const MOST_ENTRIES: usize = 60_000;

const MOST_PARTS: usize = 1_000_000;

const MOST_BYTES: usize = 32 << 20;

#[derive(Clone)]
pub struct LocatedValue {
    pub shape: Shape,
    pub place: Rc<Place>,
}

#[derive(Clone)]
pub enum Shape {
    Flag(bool),
    Number(f64),
    Text(String),
    Function(Function),
    Table(BTreeMap<Label, LocatedValue>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    Position(i64),
    Name(String),
}

impl std::fmt::Display for Label {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Position(position) => write!(f, "[{position}]"),
            Self::Name(name) => f.write_str(name),
        }
    }
}

impl Label {
    pub fn is_position(&self) -> bool {
        matches!(self, Self::Position(_))
    }

    /// The American `armor` is read as `armour` in the names of built-in stats.
    pub fn name(name: &str) -> Self {
        if !name.contains("armor") {
            return Self::Name(name.to_owned());
        }
        let british = name.replace("armor", "armour");
        Self::Name(if Stat::built_in(&british).is_some() || british == "armour" { british } else { name.to_owned() })
    }
}

struct Copier<'a> {
    host: &'a Host,
    inside: Vec<*const c_void>,
    parts: usize,
    bytes: usize,
}

impl Copier<'_> {
    fn copy(&mut self, value: &Value, place: Rc<Place>) -> Result<LocatedValue, Fault> {
        self.parts += 1;
        self.bytes += value.as_string().map_or(0, |text| text.as_bytes().len());
        self.host.budget.spend(10 + value.as_string().map_or(0, |text| text.as_bytes().len() / 4))?;
        if self.parts > MOST_PARTS || self.bytes > MOST_BYTES {
            return Err(Fault::new("the table is past the limit of a million values, or 32 MB"));
        }
        let shape = match value {
            Value::Boolean(flag) => Shape::Flag(*flag),
            Value::String(text) => Shape::Text(text.to_string_lossy()),
            Value::Function(function) => Shape::Function(function.clone()),
            Value::Table(table) => Shape::Table(self.copy_table(table, &place)?),
            other => {
                let unusable = || Fault::new(format!("{} cannot be used here", describe(other)));
                Shape::Number(as_number(other).ok_or_else(unusable)?)
            }
        };
        Ok(LocatedValue { shape, place })
    }

    fn copy_table(&mut self, table: &Table, place: &Rc<Place>) -> Result<BTreeMap<Label, LocatedValue>, Fault> {
        if self.inside.contains(&table.to_pointer()) {
            return Err(Fault::new("a cyclic table cannot be used: it contains itself").at(place.origin()));
        } else if self.inside.len() >= DEEPEST {
            return Err(Fault::new(format!("the table is past the limit of {DEEPEST} levels")).at(place.origin()));
        }
        self.inside.push(table.to_pointer());
        let mut entries = BTreeMap::new();
        let mut pairs: Vec<(Value, Value)> = Vec::new();
        let plain = if table.has_metatable() { &self.host.prelude().plain.call(table)? } else { table };
        plain.for_each(|key, value| {
            if pairs.len() <= MOST_ENTRIES {
                pairs.push((key, value));
            }
            Ok(())
        })?;
        if pairs.len() > MOST_ENTRIES {
            return Err(Fault::new(format!("a table is past the limit of {MOST_ENTRIES} entries")));
        }
        for (key, value) in pairs {
            let (label, place) = match (&key, as_number(&key)) {
                (Value::String(name), _) if name.as_bytes().len() <= 256 => {
                    let name = name.to_string_lossy();
                    (Label::name(&name), place.field(&name))
                }
                (_, Some(position)) if position.fract() == 0.0 => {
                    let label = Label::Position(position as i64);
                    let place = place.field(&label);
                    (label, place)
                }
                _ => return Err(Fault::new(format!("{} cannot be a key here", describe(&key)))),
            };
            if entries.insert(label.clone(), self.copy(&value, Rc::clone(&place))?).is_some() {
                return Err(Fault::new(format!("`{label}` is given twice, in two spellings")).at(place.origin()));
            }
        }
        self.inside.pop();
        Ok(entries)
    }
}

impl LocatedValue {
    pub fn of(host: &Host, value: &Value, origin: Origin, source: Option<Arc<LuaFile>>) -> Result<Self, Fault> {
        Copier { host, inside: Vec::new(), parts: 0, bytes: 0 }.copy(value, Rc::new(Place::Call(origin, source)))
    }

    pub fn empty_table(place: &Rc<Place>) -> Self {
        Self { shape: Shape::Table(BTreeMap::new()), place: Rc::clone(place) }
    }

    /// A field that is `false` counts as left out, so that an override can take it away.
    pub fn is_false(&self) -> bool {
        matches!(self.shape, Shape::Flag(false))
    }

    pub fn to_lua(&self, lua: &Lua) -> mlua::Result<Value> {
        match &self.shape {
            Shape::Flag(flag) => lua.pack(*flag),
            Shape::Number(number) => lua.pack(*number),
            Shape::Text(text) => lua.pack(text.as_str()),
            Shape::Function(function) => lua.pack(function),
            Shape::Table(entries) => {
                let table = lua.create_table()?;
                for (label, value) in entries {
                    match label {
                        Label::Position(position) => table.raw_set(*position, value.to_lua(lua)?)?,
                        Label::Name(name) => table.raw_set(name.as_str(), value.to_lua(lua)?)?,
                    }
                }
                lua.pack(table)
            }
        }
    }

    pub fn entries(&self) -> Option<&BTreeMap<Label, Self>> {
        if let Shape::Table(entries) = &self.shape { Some(entries) } else { None }
    }

    pub fn entries_mut(&mut self) -> Option<&mut BTreeMap<Label, Self>> {
        if let Shape::Table(entries) = &mut self.shape { Some(entries) } else { None }
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        self.entries()?.get(&Label::name(name))
    }

    /// An empty table counts as a list.
    fn is_list(&self) -> bool {
        self.entries().is_some_and(|entries| {
            entries
                .iter()
                .zip(1..)
                .all(|((label, item), position)| *label == Label::Position(position) && item.entries().is_none())
        })
    }

    /// Merges maps, and replaces lists and everything else.
    pub fn merge(&mut self, patch: Self) {
        let both_maps = !self.is_list() && !patch.is_list();
        match (&mut self.shape, patch.shape) {
            (Shape::Table(entries), Shape::Table(changes))
                if both_maps || (changes.is_empty() && entries.keys().any(|label| matches!(label, Label::Name(_)))) =>
            {
                for (label, change) in changes {
                    match entries.get_mut(&label) {
                        Some(entry) => entry.merge(change),
                        None => drop(entries.insert(label, change)),
                    }
                }
            }
            (_, shape) => *self = Self { shape, place: patch.place },
        }
    }

    /// After a function has edited a copy: what it left alone keeps its place, and so its mod's meaning of names.
    pub fn inherit_places(&mut self, original: &Self) {
        let same = |one: &Self, other: &Self| one.entries().is_none() && one.written() == other.written();
        if same(self, original) {
            self.place = Rc::clone(&original.place);
        }
        if let (Shape::Table(entries), Some(before)) = (&mut self.shape, original.entries()) {
            self.place = Rc::clone(&original.place);
            for (label, entry) in entries {
                let moved = before.values().find(|old| matches!(label, Label::Position(_)) && same(entry, old));
                moved.or(before.get(label)).into_iter().for_each(|old| entry.inherit_places(old));
            }
        }
    }

    /// As a message would quote it.
    pub fn written(&self) -> String {
        match &self.shape {
            Shape::Flag(flag) => flag.to_string(),
            Shape::Number(number) => number.to_string(),
            Shape::Text(text) => text.clone(),
            Shape::Function(_) => "a function".to_owned(),
            Shape::Table(entries) => {
                format!("{{{}}}", entries.values().map(Self::written).collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// Each value that is not a map, by dotted path.
    fn flatten(&self, path: &str, into: &mut BTreeMap<String, String>) {
        match self.entries().filter(|_| !self.is_list()) {
            Some(entries) => entries.iter().for_each(|(label, entry)| {
                entry.flatten(&if path.is_empty() { label.to_string() } else { format!("{path}.{label}") }, into);
            }),
            None => drop(into.insert(path.to_owned(), self.written())),
        }
    }
}

impl Source for LocatedValue {
    fn has(&self, field: &str) -> bool {
        self.field(field).is_some()
    }

    fn origin_of(&self, field: &str) -> Option<Origin> {
        self.field(field).map(|field| field.place.origin())
    }

    fn flattened(&self) -> BTreeMap<String, String> {
        let mut fields = BTreeMap::new();
        self.flatten("", &mut fields);
        fields
    }
}
