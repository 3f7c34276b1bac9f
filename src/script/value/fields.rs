//! Reading a table field by field, with a clear fault for each that is wrong, missing or unknown.

use crate::rules::Fault;
use crate::script::value::located_value::{Label, LocatedValue, Shape};
use std::collections::BTreeMap;

pub struct Fields<'a> {
    table: &'a LocatedValue,
    asked: Vec<&'a str>,
    /// Known elsewhere, and so worth suggesting for a misspelling.
    suggestions: Vec<&'a str>,
    faults: Vec<Fault>,
}

impl<'a> Fields<'a> {
    pub fn of(table: &'a LocatedValue) -> Self {
        Self { table, asked: Vec::new(), suggestions: Vec::new(), faults: table.table().err().into_iter().collect() }
    }

    /// For a table inside another: gives its first fault.
    pub fn read<T>(table: &'a LocatedValue, read: impl FnOnce(&mut Self) -> T) -> Result<T, Fault> {
        let mut fields = Self::of(table);
        let value = read(&mut fields);
        fields.finish().into_iter().next().map_or(Ok(value), Err)
    }

    fn raw(&self, name: &str) -> Option<&'a LocatedValue> {
        let mut entries = self.table.entries()?.iter();
        entries.find(|(label, _)| matches!(label, Label::Name(own) if own == name)).map(|(_, value)| value)
    }

    /// `false` leaves out a field, so that an override can take one away.
    pub fn has(&self, name: &str) -> bool {
        self.raw(name).is_some_and(|value| !matches!(value.shape, Shape::Flag(false)))
    }

    pub fn is_false(&self, name: &str) -> bool {
        self.raw(name).is_some() && !self.has(name)
    }

    pub fn report(&mut self, field: &str, fault: Fault) {
        self.faults.push(self.raw(field).unwrap_or(self.table).locate(fault.about(field)));
    }

    pub fn get<T>(&mut self, name: &'a str, read: impl FnOnce(&'a LocatedValue) -> Result<T, Fault>) -> Option<T> {
        self.asked.push(name);
        let value = read(self.raw(name).filter(|_| self.has(name))?);
        value.map_err(|fault| self.report(name, fault.within(format!("`{name}`")))).ok()
    }

    pub fn require<T>(&mut self, name: &'a str, read: impl FnOnce(&'a LocatedValue) -> Result<T, Fault>) -> Option<T> {
        let keys = || self.table.entries().into_iter().flat_map(BTreeMap::keys).map(Label::to_string);
        // A misspelling is reported as that, not as a missing field too.
        let misspelt = || {
            keys().any(|key| {
                !self.asked.contains(&key.as_str()) && strsim::damerau_levenshtein(&key, name) <= name.len() / 4
            })
        };
        if !self.has(name) && self.table.entries().is_some() && (self.raw(name).is_some() || !misspelt()) {
            self.report(name, Fault::new(format!("the field `{name}` is missing")));
        }
        self.get(name, read)
    }

    #[cfg(test)]
    pub fn asked(&self) -> &[&'a str] {
        &self.asked
    }

    pub fn suggest(&mut self, names: impl Iterator<Item = &'a str>) {
        self.suggestions.extend(names);
    }

    pub fn flag(&mut self, name: &'a str, default: bool) -> bool {
        self.get(name, LocatedValue::flag).unwrap_or(default && self.raw(name).is_none())
    }

    pub fn list<T>(&mut self, name: &'a str, mut read: impl FnMut(&'a LocatedValue) -> Result<T, Fault>) -> Vec<T> {
        let items = self.get(name, LocatedValue::items).into_iter().flatten();
        items
            .filter_map(|item| read(item).map_err(|fault| self.report(name, fault.within(format!("`{name}`")))).ok())
            .collect()
    }

    /// Reads a map of names, going on after a faulty entry.
    pub fn each(&mut self, name: &'a str, mut read: impl FnMut(&'a str, &'a LocatedValue) -> Result<(), Fault>) {
        for (key, value) in self.get(name, LocatedValue::named).unwrap_or_default() {
            if let Err(fault) = read(key, value) {
                let context = if fault.culprit.is_some() { format!("`{name}`") } else { format!("`{name}.{key}`") };
                self.faults.push(value.locate(fault.about(key).within(context)));
            }
        }
    }

    /// All faults, with one for each field that nothing asked for.
    pub fn finish(mut self) -> Vec<Fault> {
        for (label, value) in self.table.entries().into_iter().flatten() {
            if !matches!(label, Label::Name(name) if self.asked.contains(&name.as_str())) {
                self.faults.push(value.locate(Fault::unknown(
                    "field",
                    &label.to_string(),
                    self.asked.iter().chain(&self.suggestions).copied(),
                )));
            }
        }
        self.faults
    }
}
