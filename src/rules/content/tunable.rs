//! Values that can be turned from outside: mods' settings, and formations' parameters.

use crate::rules::content::{About, Id};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number, a string, true or false")]
pub enum TunableValue {
    Flag(bool),
    Number(f64),
    Text(String),
}

/// By a setting's id, or a parameter's name.
pub type TunableValues = BTreeMap<Id, TunableValue>;

#[derive(Clone, Debug, Default)]
pub struct Tunable {
    pub default: TunableValue,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Values are so far apart, counting from the default.
    pub step: Option<f64>,
    /// If there are any, it is one of these.
    pub choices: Vec<TunableValue>,
}

#[derive(Clone, Debug, Default)]
pub struct Setting {
    pub about: About,
    pub tunable: Tunable,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: Id,
    pub description: String,
    pub tunable: Tunable,
}

impl Tunable {
    /// The error says what it must be.
    pub fn check(&self, value: &TunableValue) -> Result<(), String> {
        let wanted = match (&self.default, value) {
            _ if self.choices.contains(value) => return Ok(()),
            _ if !self.choices.is_empty() => {
                format!("one of {}", self.choices.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
            }
            (&TunableValue::Number(default), &TunableValue::Number(number)) if number.is_finite() => {
                let is_between =
                    |step: f64| ((number - default) / step - ((number - default) / step).round()).abs() > 1e-6;
                match (self.min, self.max, self.step) {
                    (Some(min), Some(max), _) if number < min || number > max => format!("from {min} to {max}"),
                    (Some(min), ..) if number < min => format!("{min} or more"),
                    (_, Some(max), _) if number > max => format!("{max} or less"),
                    (.., Some(step)) if is_between(step) => format!("in steps of {step}"),
                    _ => return Ok(()),
                }
            }
            (TunableValue::Flag(_), TunableValue::Flag(_)) | (TunableValue::Text(_), TunableValue::Text(_)) => {
                return Ok(());
            }
            (TunableValue::Flag(_), _) => "true or false".to_owned(),
            (TunableValue::Number(_), _) => "a number".to_owned(),
            (TunableValue::Text(_), _) => "a string".to_owned(),
        };
        Err(format!("must be {wanted}, not {value}"))
    }

    /// What was chosen, unless a reload has since ruled it out.
    pub fn read<'a>(&'a self, chosen: Option<&'a TunableValue>) -> &'a TunableValue {
        chosen.filter(|value| self.check(value).is_ok()).unwrap_or(&self.default)
    }
}

impl Default for TunableValue {
    fn default() -> Self {
        Self::Flag(false)
    }
}

/// No tunable takes a NaN.
impl Eq for TunableValue {}

impl Hash for TunableValue {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Flag(flag) => flag.hash(state),
            Self::Number(number) => (number + 0.0).to_bits().hash(state),
            Self::Text(text) => text.hash(state),
        }
    }
}

/// As it is typed on the command line.
impl From<&str> for TunableValue {
    fn from(text: &str) -> Self {
        let number = text.parse().ok().filter(|number: &f64| number.is_finite()).map(Self::Number);
        number.or(text.parse().ok().map(Self::Flag)).unwrap_or_else(|| Self::Text(text.to_owned()))
    }
}

impl fmt::Display for TunableValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
