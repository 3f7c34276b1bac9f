//! Reading a value as a number, a word, a list and so on, with a clear fault if it is something else.

use crate::rules::content::{Colour, Id, Kind, Names, TunableValue, TunableValues};
use crate::rules::{Fault, StringEnum, limits};
use crate::script::value::located_value::{Label, LocatedValue, Shape};
use mlua::Function;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// Returns the number if it is whole and in range. Otherwise the error describes what was expected.
pub fn whole_in(number: f64, range: RangeInclusive<i64>) -> Result<i64, String> {
    let (low, high) = range.into_inner();
    let is_whole = number.fract() == 0.0;
    if is_whole && number >= low as f64 && number <= high as f64 {
        Ok(number as i64)
    } else if number < low as f64 && low >= 0 {
        Err(format!("a whole number, {low} or more"))
    } else if is_whole {
        Err(format!("a whole number from {low} to {high}"))
    } else {
        Err("a whole number".to_owned())
    }
}

/// Returns the number if it is finite and at least `least`. Otherwise the error describes what was expected.
pub fn number_from(number: f64, least: f64) -> Result<f64, String> {
    if !number.is_finite() {
        Err("a finite number".to_owned())
    } else if number.abs() > limits::NUMBER {
        Err("a number no larger than 1e15".to_owned())
    } else if number < least {
        Err(format!("a number, {least} or more"))
    } else {
        Ok(number)
    }
}

impl LocatedValue {
    /// Points a fault at this value, unless the value was written in no file.
    pub fn locate(&self, fault: Fault) -> Fault {
        if self.place.call().file.is_empty() { fault } else { fault.at(self.place.origin()) }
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

    /// Reads a class, trait, tag or faction, which may be any short word.
    pub fn tag(&self) -> Result<Id, Fault> {
        let text = self.text()?;
        if text.len() <= 100 { Ok(Id::from(text)) } else { Err(self.expected("a short word")) }
    }

    pub fn word<W: StringEnum>(&self, what: &str) -> Result<W, Fault> {
        let text = self.text()?;
        W::from_name(text).ok_or_else(|| self.locate(Fault::unknown(what, text, W::names())))
    }

    pub fn function(&self) -> Result<&Function, Fault> {
        if let Shape::Function(function) = &self.shape { Ok(function) } else { Err(self.expected("a function")) }
    }

    pub fn id(&self, names: &Names, kind: Kind) -> Result<Id, Fault> {
        names.resolve(kind, self.text()?, Some(self.place.mod_id())).map_err(|fault| self.locate(fault))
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

    pub fn tunable_value(&self) -> Result<TunableValue, Fault> {
        match &self.shape {
            Shape::Flag(flag) => Ok(TunableValue::Flag(*flag)),
            Shape::Number(_) => self.number(f64::MIN).map(TunableValue::Number),
            Shape::Text(text) => Ok(TunableValue::Text(text.clone())),
            _ => Err(self.expected("a number, a string, true or false")),
        }
    }

    pub fn tunable_values(&self) -> Result<TunableValues, Fault> {
        self.named()?.into_iter().map(|(name, value)| Ok((name.into(), value.tunable_value()?))).collect()
    }

    /// One of the two entries of a pair, which is written `{3, 4}` or `{x = 3, y = 4}`.
    pub fn pair_part(&self, position: i64, name: &str) -> Result<&Self, Fault> {
        let part = self.table()?.get(&Label::Position(position)).or_else(|| self.field(name));
        part.ok_or_else(|| self.expected("two numbers, as in {3, 4}"))
    }

    /// Reads a colour that is written `"#rrggbb"`.
    pub fn colour(&self) -> Result<Colour, Fault> {
        let digits = self.text()?.strip_prefix('#').filter(|digits| digits.len() == 6);
        let Some(bits) = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()) else {
            return Err(self.expected("a colour like \"#5a8f3c\""));
        };
        let [_, red, green, blue] = bits.to_be_bytes();
        Ok([red, green, blue])
    }
}
