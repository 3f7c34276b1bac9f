//! Values that a player or a scenario can adjust: mods' settings, and formations' parameters.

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

/// Chosen values, by a setting's id or a parameter's name.
pub type TunableValues = BTreeMap<Id, TunableValue>;

/// The default of a setting or parameter, and the values that it allows.
#[derive(Clone, Debug, Default)]
pub struct Tunable {
    pub default: TunableValue,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// The distance between allowed numbers, counting from the default.
    pub step: Option<f64>,
    /// If any are listed, the value must be one of them.
    pub choices: Vec<TunableValue>,
}

#[derive(Clone, Debug, Default)]
pub struct Setting {
    pub about: About,
    /// The heading under which the window lists it.
    pub group: Option<String>,
    pub tunable: Tunable,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: Id,
    pub description: String,
    pub tunable: Tunable,
}

impl Tunable {
    /// Checks that a value is allowed. The error reads like "must be from 1 to 5, not 7".
    pub fn check(&self, value: &TunableValue) -> Result<(), String> {
        match self.unmet_requirement(value) {
            Some(requirement) => Err(format!("must be {requirement}, not {value}")),
            None => Ok(()),
        }
    }

    fn unmet_requirement(&self, value: &TunableValue) -> Option<String> {
        if self.choices.contains(value) {
            return None;
        }
        if !self.choices.is_empty() {
            let choices: Vec<String> = self.choices.iter().map(ToString::to_string).collect();
            return Some(format!("one of {}", choices.join(", ")));
        }

        match (&self.default, value) {
            (&TunableValue::Number(default), &TunableValue::Number(number)) if number.is_finite() => {
                self.unmet_number_requirement(number, default)
            }
            (TunableValue::Flag(_), TunableValue::Flag(_)) | (TunableValue::Text(_), TunableValue::Text(_)) => None,
            (TunableValue::Flag(_), _) => Some("true or false".to_owned()),
            (TunableValue::Number(_), _) => Some("a number".to_owned()),
            (TunableValue::Text(_), _) => Some("a string".to_owned()),
        }
    }

    fn unmet_number_requirement(&self, number: f64, default: f64) -> Option<String> {
        match (self.min, self.max) {
            (Some(min), Some(max)) if number < min || number > max => return Some(format!("from {min} to {max}")),
            (Some(min), None) if number < min => return Some(format!("{min} or more")),
            (None, Some(max)) if number > max => return Some(format!("{max} or less")),
            _ => {}
        }

        let step = self.step?;
        let steps_from_default = (number - default) / step;
        let is_between_steps = (steps_from_default - steps_from_default.round()).abs() > 1e-6;
        if is_between_steps { Some(format!("in steps of {step}")) } else { None }
    }

    /// Returns the chosen value. If there is none, or a reload has made it invalid, it returns the default.
    pub fn read<'a>(&'a self, chosen: Option<&'a TunableValue>) -> &'a TunableValue {
        chosen.filter(|value| self.check(value).is_ok()).unwrap_or(&self.default)
    }
}

impl Default for TunableValue {
    fn default() -> Self {
        Self::Flag(false)
    }
}

/// Equality is total, since no tunable accepts NaN.
impl Eq for TunableValue {}

impl Hash for TunableValue {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Flag(flag) => flag.hash(state),
            // Adding zero turns -0 into 0, so that equal numbers have equal hashes.
            Self::Number(number) => (number + 0.0).to_bits().hash(state),
            Self::Text(text) => text.hash(state),
        }
    }
}

/// Reads a value as it is typed on the command line.
impl From<&str> for TunableValue {
    fn from(text: &str) -> Self {
        if let Ok(number) = text.parse::<f64>()
            && number.is_finite()
        {
            Self::Number(number)
        } else if let Ok(flag) = text.parse() {
            Self::Flag(flag)
        } else {
            Self::Text(text.to_owned())
        }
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
