//! Reading the default and the allowed values of a setting, or of a formation's parameter.

use crate::rules::Fault;
use crate::rules::content::{Tunable, TunableValue};
use crate::script::value::fields::Fields;
use crate::script::value::located_value::LocatedValue;

impl Fields<'_> {
    pub fn tunable(&mut self) -> Tunable {
        let number = |value: &LocatedValue| value.number(f64::MIN);
        let choices = self.list("choices", LocatedValue::tunable_value);

        // Here `false` is a value, and not a field left out.
        let is_false = self.is_false("default");
        let given = if is_false || !choices.is_empty() {
            self.get("default", LocatedValue::tunable_value)
        } else {
            self.require("default", LocatedValue::tunable_value)
        };
        let default = if is_false { None } else { given.or(choices.first().cloned()) };

        let tunable = Tunable {
            default: default.unwrap_or(TunableValue::Flag(false)),
            min: self.get("min", number),
            max: self.get("max", number),
            step: self.get("step", |step| step.number(1e-9)),
            choices,
        };

        let is_bounded = tunable.min.is_some() || tunable.max.is_some() || tunable.step.is_some();
        if is_bounded && self.has("default") && !matches!(tunable.default, TunableValue::Number(_)) {
            self.report("default", Fault::new(format!("its value must be a number, not {}", tunable.default)));
        } else if let Err(problem) = tunable.check(&tunable.default) {
            self.report("default", Fault::new(format!("its value {problem}")));
        }
        tunable
    }
}
