//! Reading a tunable, which settings and formations' parameters both are.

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
        let default = match is_false || !choices.is_empty() {
            true => self.get("default", LocatedValue::tunable_value),
            false => self.require("default", LocatedValue::tunable_value),
        };
        let tunable = Tunable {
            default: default.or(choices.first().cloned().filter(|_| !is_false)).unwrap_or_default(),
            min: self.get("min", number),
            max: self.get("max", number),
            step: self.get("step", |step| step.number(1e-9)),
            choices,
        };
        let is_bounded = tunable.min.or(tunable.max).or(tunable.step).is_some();
        if is_bounded && self.has("default") && !matches!(tunable.default, TunableValue::Number(_)) {
            self.report("default", Fault::new(format!("its value must be a number, not {}", tunable.default)));
        } else if let Err(problem) = tunable.check(&tunable.default) {
            self.report("default", Fault::new(format!("its value {problem}")));
        }
        tunable
    }
}
