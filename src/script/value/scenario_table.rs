//! A scenario written as a Lua table, as tests and `build` functions write them.

use crate::files::Scenario;
use crate::rules::Fault;
use crate::script::value::located_value::{Label, LocatedValue, Shape};
use serde::Deserialize;

/// These decide how the mods are loaded, and that is done by the time that Lua runs.
const ONLY_IN_FILES: [&str; 2] = ["disable", "challenge"];

/// The table has the fields of a scenario file, and is read into the same type. Only the differences are handled here.
pub fn scenario(table: &LocatedValue) -> Result<Scenario, Fault> {
    for field in ONLY_IN_FILES {
        if let Some(value) = table.field(field) {
            return Err(value.locate(Fault::new(format!("`{field}` works only in a scenario file")).about(field)));
        }
    }

    let mut scenario = Scenario::deserialize(&with_version(table)?).map_err(without_offering_file_fields)?;

    // For `dice`, `false` is a value, and not a field left out.
    let is_diceless = table.field("dice").is_some_and(LocatedValue::is_false);
    scenario.dice = Some(!is_diceless);
    Ok(scenario)
}

/// The hint for an unknown field lists those of a file, and some would only lead to another fault.
fn without_offering_file_fields(mut fault: Fault) -> Fault {
    for field in ONLY_IN_FILES {
        fault.hint = fault.hint.take().map(|hint| hint.replace(&format!(" {field},"), ""));
    }
    fault
}

/// A table may leave out the `version` that a file must have.
fn with_version(table: &LocatedValue) -> Result<LocatedValue, Fault> {
    let newest = Scenario::empty().version;
    if let Some(version) = table.field("version")
        && !version.is_false()
    {
        version.whole(1..=newest.into()).map_err(|fault| fault.within("`version`").about("version"))?;
    }

    let mut table = table.clone();
    let version = LocatedValue { shape: Shape::Number(newest.into()), place: table.place.clone() };
    if let Some(fields) = table.entries_mut() {
        fields.insert(Label::name("version"), version);
    }
    Ok(table)
}
