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
    /// The tables that are being copied, from the outermost in.
    inside: Vec<*const c_void>,
    parts: usize,
    bytes: usize,
}

impl Copier<'_> {
    fn copy(&mut self, value: &Value, place: Rc<Place>) -> Result<LocatedValue, Fault> {
        let bytes = value.as_string().map_or(0, |text| text.as_bytes().len());
        self.parts += 1;
        self.bytes += bytes;
        self.host.budget.spend(10 + bytes / 4)?;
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
        }
        if self.inside.len() >= DEEPEST {
            return Err(Fault::new(format!("the table is past the limit of {DEEPEST} levels")).at(place.origin()));
        }

        self.inside.push(table.to_pointer());
        let mut entries = BTreeMap::new();
        for (key, value) in self.pairs_of(table)? {
            let (label, place) = label_and_place(&key, place)?;
            let copy = self.copy(&value, Rc::clone(&place))?;
            if entries.insert(label.clone(), copy).is_some() {
                return Err(Fault::new(format!("`{label}` is given twice, in two spellings")).at(place.origin()));
            }
        }
        self.inside.pop();
        Ok(entries)
    }

    fn pairs_of(&self, table: &Table) -> Result<Vec<(Value, Value)>, Fault> {
        let plain = if table.has_metatable() { &self.host.prelude().plain.call(table)? } else { table };
        let mut pairs = Vec::new();
        plain.for_each(|key, value| {
            if pairs.len() <= MOST_ENTRIES {
                pairs.push((key, value));
            }
            Ok(())
        })?;
        if pairs.len() > MOST_ENTRIES {
            return Err(Fault::new(format!("a table is past the limit of {MOST_ENTRIES} entries")));
        }
        Ok(pairs)
    }
}

/// The label for a key of the table at `table`, and the place of that key's entry.
fn label_and_place(key: &Value, table: &Rc<Place>) -> Result<(Label, Rc<Place>), Fault> {
    if let Value::String(name) = key
        && name.as_bytes().len() <= 256
    {
        let name = name.to_string_lossy();
        return Ok((Label::name(&name), table.field(&name)));
    }
    if let Some(position) = as_number(key)
        && position.fract() == 0.0
    {
        let label = Label::Position(position as i64);
        let place = table.field(&label);
        return Ok((label, place));
    }
    Err(Fault::new(format!("{} cannot be a key here", describe(key))))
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

    /// Whether it is a list that holds no tables. An empty table counts as one.
    fn is_list(&self) -> bool {
        let Some(entries) = self.entries() else { return false };
        let is_in_sequence = entries.keys().zip(1..).all(|(label, position)| *label == Label::Position(position));
        is_in_sequence && entries.values().all(|item| item.entries().is_none())
    }

    /// An empty patch leaves a table of fields as it is, but empties a list.
    fn merges_with(&self, patch: &Self) -> bool {
        let Some(entries) = self.entries() else { return false };
        let Some(changes) = patch.entries() else { return false };
        if changes.is_empty() {
            return entries.keys().any(|label| !label.is_position());
        }
        !self.is_list() && !patch.is_list()
    }

    /// Merges maps, and replaces lists and everything else.
    pub fn merge(&mut self, patch: Self) {
        let merges = self.merges_with(&patch);
        match (&mut self.shape, patch.shape) {
            (Shape::Table(entries), Shape::Table(changes)) if merges => {
                for (label, change) in changes {
                    if let Some(entry) = entries.get_mut(&label) {
                        entry.merge(change);
                    } else {
                        entries.insert(label, change);
                    }
                }
            }
            (_, shape) => *self = Self { shape, place: patch.place },
        }
    }

    /// Call this after a Lua function has edited a copy of `original`. Each value that it left alone gets its old place
    /// back, so that a name in it is still looked up in the mod that wrote it.
    pub fn inherit_places(&mut self, original: &Self) {
        let is_same = |one: &Self, other: &Self| one.entries().is_none() && one.written() == other.written();
        if is_same(self, original) {
            self.place = Rc::clone(&original.place);
        }

        let Shape::Table(entries) = &mut self.shape else { return };
        let Some(before) = original.entries() else { return };
        self.place = Rc::clone(&original.place);
        for (label, entry) in entries {
            // An item of a list may have moved to another position.
            let moved = if label.is_position() { before.values().find(|old| is_same(entry, old)) } else { None };
            if let Some(old) = moved.or(before.get(label)) {
                entry.inherit_places(old);
            }
        }
    }

    /// The value as a message would quote it.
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

    /// Adds each value that is not a map to `into`, under its dotted path.
    fn flatten(&self, path: &str, into: &mut BTreeMap<String, String>) {
        if let Some(entries) = self.entries()
            && !self.is_list()
        {
            for (label, entry) in entries {
                let inner_path = if path.is_empty() { label.to_string() } else { format!("{path}.{label}") };
                entry.flatten(&inner_path, into);
            }
        } else {
            into.insert(path.to_owned(), self.written());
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
