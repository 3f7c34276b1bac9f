//! Reading a table field by field, with a clear fault for each that is wrong, missing or unknown.

use super::datum::{Label, LocatedValue, Shape};
use crate::grid::Tile;
use crate::rules::content::{Accepts, Category, Colour, Id, Kind, Modifier, ModifierKind, Names, Slot, Stat};
use crate::rules::{Fault, StringEnum, limits};
use mlua::Function;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// Returns a number if it is whole and in range.
pub fn whole_in(number: f64, range: RangeInclusive<i64>) -> Result<i64, String> {
    let fits = number.fract() == 0.0 && number >= *range.start() as f64 && number <= *range.end() as f64;
    fits.then_some(number as i64).ok_or_else(|| match range.into_inner() {
        (low, _) if number < low as f64 && low >= 0 => format!("a whole number, {low} or more"),
        (low, high) if number.fract() == 0.0 => format!("a whole number from {low} to {high}"),
        _ => "a whole number".to_owned(),
    })
}

/// Returns a number if it is finite and at least `least`.
pub fn number_from(number: f64, least: f64) -> Result<f64, String> {
    match number {
        _ if !number.is_finite() => Err("a finite number".to_owned()),
        _ if number.abs() > limits::NUMBER => Err("a number no larger than 1e15".to_owned()),
        _ if number < least => Err(format!("a number, {least} or more")),
        _ => Ok(number),
    }
}

impl LocatedValue {
    pub fn locate(&self, fault: Fault) -> Fault {
        if self.origin.file.is_empty() { fault } else { fault.at((*self.origin).clone()) }
    }

    pub fn expected(&self, wanted: &str) -> Fault {
        let found = match &self.shape {
            Shape::Text(text) => format!("the string {:?}", text.chars().take(40).collect::<String>()),
            Shape::Table(_) => "a table".to_owned(),
            _ => self.written(),
        };
        self.locate(Fault::new(format!("expected {wanted}, found {found}")))
    }

    pub fn flag(&self) -> Result<bool, Fault> {
        if let Shape::Flag(flag) = self.shape { Ok(flag) } else { Err(self.expected("true or false")) }
    }

    pub fn number(&self, least: f64) -> Result<f64, Fault> {
        let Shape::Number(number) = self.shape else { return Err(self.expected("a number")) };
        number_from(number, least).map_err(|wanted| self.expected(&wanted))
    }

    pub fn whole(&self, range: RangeInclusive<i64>) -> Result<i64, Fault> {
        let Shape::Number(number) = self.shape else { return Err(self.expected("a whole number")) };
        whole_in(number, range).map_err(|wanted| self.expected(&wanted))
    }

    pub fn count(&self) -> Result<u32, Fault> {
        self.whole(0..=1_000_000).map(|count| count as u32)
    }

    pub fn text(&self) -> Result<&str, Fault> {
        if let Shape::Text(text) = &self.shape { Ok(text) } else { Err(self.expected("a string")) }
    }

    pub fn string(&self) -> Result<String, Fault> {
        self.text().map(str::to_owned)
    }

    /// A class, trait, tag or faction: any short word.
    pub fn tag(&self) -> Result<Id, Fault> {
        Some(self.text()?).filter(|text| text.len() <= 100).map(Id::from).ok_or_else(|| self.expected("a short word"))
    }

    pub fn word<W: StringEnum>(&self, what: &str) -> Result<W, Fault> {
        let text = self.text()?;
        W::from_name(text).ok_or_else(|| self.locate(Fault::unknown(what, text, W::names())))
    }

    pub fn function(&self) -> Result<&Function, Fault> {
        if let Shape::Function(function) = &self.shape { Ok(function) } else { Err(self.expected("a function")) }
    }

    pub fn id(&self, names: &Names, kind: Kind) -> Result<Id, Fault> {
        names.resolve(kind, self.text()?, Some(&self.origin.mod_id)).map_err(|fault| self.locate(fault))
    }

    pub fn table(&self) -> Result<&BTreeMap<Label, Self>, Fault> {
        self.entries().ok_or_else(|| self.expected("a table"))
    }

    pub fn items(&self) -> Result<impl Iterator<Item = &Self>, Fault> {
        let entries = self.entries().ok_or_else(|| self.expected("a list"))?;
        match entries.keys().zip(1..).find(|&(label, position)| *label != Label::Position(position)) {
            Some((label, _)) => {
                Err(self.locate(Fault::new(format!("expected a list with no gaps, found the key `{label}`"))))
            }
            None => Ok(entries.values()),
        }
    }

    pub fn list<T>(&self, read: impl FnMut(&Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        self.items()?.map(read).collect()
    }

    /// The entries of a table whose keys are all names.
    pub fn named(&self) -> Result<Vec<(&str, &Self)>, Fault> {
        let named = self.table()?.iter().map(|(label, value)| match label {
            Label::Name(name) => Ok((name.as_str(), value)),
            Label::Position(_) => Err(self.locate(Fault::new("expected `name = value` entries, found a list"))),
        });
        named.collect()
    }

    /// `{3, 4}` or `{x = 3, y = 4}`.
    pub fn pair(&self) -> Result<(i64, i64), Fault> {
        let entries = self.table()?;
        let part = |position, name: &str| {
            let part = entries.get(&Label::Position(position)).or_else(|| entries.get(&Label::name(name)));
            part.ok_or_else(|| self.expected("two numbers, as in {3, 4}"))?
                .whole(-i64::from(Tile::FARTHEST)..=i64::from(Tile::FARTHEST))
        };
        Ok((part(1, "x")?, part(2, "y")?))
    }

    /// `"#rrggbb"`.
    pub fn colour(&self) -> Result<Colour, Fault> {
        let digits = self.text()?.strip_prefix('#').filter(|digits| digits.len() == 6);
        let bits = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        bits.map(|bits| [(bits >> 16) as u8, (bits >> 8) as u8, bits as u8])
            .ok_or_else(|| self.expected("a colour like \"#5a8f3c\""))
    }
}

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
        self.raw(name).is_some_and(|datum| !matches!(datum.shape, Shape::Flag(false)))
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

    /// `bonus`, `penalty` or `add`. `damage` and `armour` each name three stats.
    pub fn modifiers(&mut self, names: &Names, kinds: &[ModifierKind]) -> Vec<Modifier> {
        let mut modifiers = Vec::new();
        for &kind in kinds {
            self.each(kind.as_str(), |name, value| {
                let stats = match Stat::family(name) {
                    Some(family) => family.to_vec(),
                    None => vec![Stat::resolve(names, name, Some(&value.origin.mod_id))?],
                };
                let value = value.number(if kind == ModifierKind::Amount { f64::MIN } else { 0.0 })?;
                modifiers.extend(stats.into_iter().map(|stat| Modifier { stat, kind, value }));
                Ok(())
            });
        }
        modifiers
    }

    /// What a drawn slot and a laid-out one may both have.
    pub fn slot_extras(&mut self, names: &Names, slot: &mut Slot) {
        slot.facing = self.get("facing", |facing| facing.word("facing")).unwrap_or_default();
        slot.bonus = self.modifiers(names, ModifierKind::ALL);
        slot.tags = self.list("tags", LocatedValue::tag);
    }

    /// One slot of a layout.
    pub fn slot(&mut self, names: &Names) -> Slot {
        let reach = 2 * limits::SLOTS as i64;
        let mut offset = |name| self.require(name, |offset| offset.whole(-reach..=reach)).unwrap_or(0) as i32;
        let (right, back) = (offset("right"), offset("back"));
        let accepts = self.require("accepts", |accepts| accepts.list(|category| category.word::<Category>("category")));
        let mut slot = Slot::new(right, back, accepts.into_iter().flatten().collect::<Accepts>());
        self.slot_extras(names, &mut slot);
        slot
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
