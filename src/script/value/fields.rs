//! Reading a table field by field, with a clear fault for each that is wrong, missing or unknown.

use crate::rules::Fault;
use crate::script::value::located_value::{Label, LocatedValue};

pub struct Fields<'a> {
    table: &'a LocatedValue,
    asked: Vec<&'a str>,
    /// Names that nothing has asked for, but that are worth suggesting for a misspelling.
    suggestions: Vec<&'a str>,
    faults: Vec<Fault>,
}

impl<'a> Fields<'a> {
    pub fn of(table: &'a LocatedValue) -> Self {
        let mut faults = Vec::new();
        if let Err(fault) = table.table() {
            faults.push(fault);
        }
        Self { table, asked: Vec::new(), suggestions: Vec::new(), faults }
    }

    /// Reads a table that is inside another, and fails with its first fault.
    pub fn read<T>(table: &'a LocatedValue, read: impl FnOnce(&mut Self) -> T) -> Result<T, Fault> {
        let mut fields = Self::of(table);
        let value = read(&mut fields);
        match fields.finish().into_iter().next() {
            Some(fault) => Err(fault),
            None => Ok(value),
        }
    }

    fn raw(&self, name: &str) -> Option<&'a LocatedValue> {
        let mut entries = self.table.entries()?.iter();
        entries.find(|(label, _)| matches!(label, Label::Name(own) if own == name)).map(|(_, value)| value)
    }

    /// `false` leaves out a field, so that an override can take one away.
    pub fn has(&self, name: &str) -> bool {
        self.raw(name).is_some_and(|value| !value.is_false())
    }

    pub fn is_false(&self, name: &str) -> bool {
        self.raw(name).is_some_and(LocatedValue::is_false)
    }

    pub fn report(&mut self, field: &str, fault: Fault) {
        self.faults.push(self.raw(field).unwrap_or(self.table).locate(fault.about(field)));
    }

    pub fn get<T>(&mut self, name: &'a str, read: impl FnOnce(&'a LocatedValue) -> Result<T, Fault>) -> Option<T> {
        self.asked.push(name);
        let value = self.raw(name).filter(|value| !value.is_false())?;
        self.ok_or_report(name, read(value))
    }

    fn ok_or_report<T>(&mut self, name: &str, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.report(name, fault.within(format!("`{name}`")))).ok()
    }

    pub fn require<T>(&mut self, name: &'a str, read: impl FnOnce(&'a LocatedValue) -> Result<T, Fault>) -> Option<T> {
        if self.is_missing(name) {
            self.report(name, Fault::new(format!("the field `{name}` is missing")));
        }
        self.get(name, read)
    }

    /// A misspelt field does not count as missing, since it will be reported as unknown.
    fn is_missing(&self, name: &str) -> bool {
        let Some(entries) = self.table.entries() else { return false };
        if let Some(value) = self.raw(name) {
            return value.is_false();
        }
        let is_misspelling = |key: String| {
            !self.asked.contains(&key.as_str()) && strsim::damerau_levenshtein(&key, name) <= name.len() / 4
        };
        !entries.keys().map(Label::to_string).any(is_misspelling)
    }

    #[cfg(test)]
    pub fn asked(&self) -> &[&'a str] {
        &self.asked
    }

    pub fn suggest(&mut self, names: impl Iterator<Item = &'a str>) {
        self.suggestions.extend(names);
    }

    pub fn flag(&mut self, name: &'a str, default: bool) -> bool {
        match self.get(name, LocatedValue::flag) {
            Some(flag) => flag,
            None if self.raw(name).is_none() => default,
            None => false,
        }
    }

    pub fn list<T>(&mut self, name: &'a str, mut read: impl FnMut(&'a LocatedValue) -> Result<T, Fault>) -> Vec<T> {
        let Some(items) = self.get(name, LocatedValue::items) else { return Vec::new() };
        items.filter_map(|item| self.ok_or_report(name, read(item))).collect()
    }

    /// Reads a list of tables, and reports every fault of each. An item that is `false` is left out.
    pub fn tables<T>(&mut self, name: &'a str, read: impl Fn(&mut Self, &'a LocatedValue) -> T) -> Vec<T> {
        let Some(items) = self.get(name, LocatedValue::items) else { return Vec::new() };
        let mut values = Vec::new();
        for item in items.filter(|item| !item.is_false()) {
            let mut fields = Self::of(item);
            values.push(read(&mut fields, item));
            for fault in fields.finish() {
                self.report(name, fault.within(format!("`{name}`")));
            }
        }
        values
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

    /// Reports each field that nothing has asked for, and for which there is a better hint than its nearest name.
    pub fn explain_unknown(&mut self, hint_for: impl Fn(&str, &LocatedValue) -> Option<String>) {
        for (name, value) in self.table.named().unwrap_or_default() {
            if !self.asked.contains(&name)
                && let Some(hint) = hint_for(name, value)
            {
                self.asked.push(name);
                self.report(name, Fault::new(format!("unknown field `{name}`")).hint(hint));
            }
        }
    }

    /// All faults, with one for each field that nothing asked for.
    pub fn finish(mut self) -> Vec<Fault> {
        let Some(entries) = self.table.entries() else { return self.faults };
        for (label, value) in entries {
            let was_asked_for = matches!(label, Label::Name(name) if self.asked.contains(&name.as_str()));
            if !was_asked_for {
                let known = self.asked.iter().chain(&self.suggestions).copied();
                self.faults.push(value.locate(Fault::unknown("field", &label.to_string(), known)));
            }
        }
        self.faults
    }
}
