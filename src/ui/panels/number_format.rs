//! How a number of a definition is named, shown and dragged.

use crate::rules::content::{Kind, Ruleset, Tunable};
use crate::rules::{capitalised, format_number};
use crate::script::authoring::{Number, NumberSource};
use std::ops::RangeInclusive;

/// These words of a number's path say nothing that its label needs.
const UNSAID: [&str; 5] = ["bonus", "penalty", "default", "weapons", "params"];
/// These fields take fractions even where their value is whole.
const FRACTIONAL: [&str; 6] = ["accuracy", "attack rate", "cover", "splash", "support", "figure size"];
/// The end of the slider of a count that is 0.
const MOST_FROM_ZERO: f64 = 10.0;

/// A bonus or a penalty is shown as a percentage, with this sign. Other numbers have none.
fn percentage_sign(number: &Number) -> Option<&'static str> {
    match number.words.iter().rev().nth(1)?.as_str() {
        "bonus" => Some("+"),
        "penalty" => Some("−"),
        _ => None,
    }
}

pub fn label(number: &Number) -> String {
    let words: Vec<&str> = number.words.iter().map(String::as_str).filter(|word| !UNSAID.contains(word)).collect();
    if words.is_empty() { "Value".to_owned() } else { capitalised(&words.join(" ")) }
}

pub fn format(number: &Number, value: f64) -> String {
    match percentage_sign(number) {
        Some(sign) => format!("{sign}{:.0}%", 100.0 * value),
        None => format_number(value),
    }
}

/// Reads back what `format` writes, and takes a comma for the decimal point too.
pub fn parse(number: &Number, text: &str) -> Option<f64> {
    let typed: f64 = text.trim_matches(['+', '−', '%', ' ']).replace(',', ".").parse().ok()?;
    Some(if percentage_sign(number).is_some() { typed / 100.0 } else { typed })
}

/// The ends of a number's slider, and its step. Values beyond them can be typed.
pub struct Scale {
    pub range: RangeInclusive<f64>,
    pub step: f64,
}

/// The setting or the formation's parameter that the number belongs to, if it belongs to one.
fn tunable_of<'a>(rules: &'a Ruleset, number: &Number) -> Option<&'a Tunable> {
    match (number.kind, &number.words[..]) {
        (Kind::Setting, _) => Some(&rules.settings.find(number.id)?.tunable),
        (Kind::Formation, [field, name, ..]) if field == "params" => {
            let params = &rules.formations[number.id].params;
            Some(&params.iter().find(|param| param.name.replace('_', " ") == *name)?.tunable)
        }
        _ => None,
    }
}

impl Scale {
    /// It goes from zero to twice the value, unless the number's definition gives limits.
    pub fn of(rules: &Ruleset, number: &Number) -> Self {
        let tunable = tunable_of(rules, number);
        let is_whole = number.value.fract() == 0.0 && (number.value != 0.0 || number.source == NumberSource::Default);
        let is_fractional = number.words.last().is_some_and(|field| FRACTIONAL.contains(&field.as_str()));
        let is_count = is_whole && !is_fractional && percentage_sign(number).is_none() && tunable.is_none();

        let mut most = (2.0 * number.value.abs()).max(if is_count { 4.0 } else { 1.0 }).ceil();
        if is_count && number.value == 0.0 {
            most = MOST_FROM_ZERO;
        }
        let mut least = if number.value < 0.0 { -most } else { 0.0 };
        let mut step = if is_count { 1.0 } else { 0.01 };
        if let Some(tunable) = tunable {
            least = tunable.min.unwrap_or(least);
            most = tunable.max.unwrap_or(most);
            step = tunable.step.unwrap_or(step);
        }
        Self { range: least..=most.max(least + 0.01), step }
    }
}
