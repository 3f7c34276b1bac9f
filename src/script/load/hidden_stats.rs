//! Changes to a unit that a narrower field, left from before, would hide.

use crate::rules::Fault;
use crate::rules::content::Stat;
use crate::script::value::located_value::{Label, LocatedValue, Shape};
use std::rc::Rc;

const OF_A_WEAPON: [&str; 4] = ["accuracy", "attack_rate", "range", "splash"];

fn is_changed(now: &LocatedValue, before: Option<&LocatedValue>, field: &str) -> bool {
    let old = before.and_then(|before| before.field(field));
    now.field(field).is_some_and(|new| {
        matches!(new.shape, Shape::Number(_)) && old.is_none_or(|old| !Rc::ptr_eq(&old.place, &new.place))
    })
}

/// A new `armour` or `damage` takes the place of the single stats that were there, unless it already stood beside them
/// for the rest.
fn drop_single_stats(now: &mut LocatedValue, before: Option<&LocatedValue>) {
    let counted_before = |family: &str| {
        before.is_some_and(|old| {
            old.field(family).is_some()
                && Stat::family(family).into_iter().flatten().any(|single| old.field(single.name()).is_none())
        })
    };
    let changed =
        ["damage", "armour"].into_iter().filter(|family| is_changed(now, before, family) && !counted_before(family));
    let singles = changed.filter_map(Stat::family).flatten().map(Stat::name);
    let stale: Vec<&str> = singles.filter(|single| !is_changed(now, before, single)).collect();
    if let Shape::Table(fields) = &mut now.shape {
        stale.into_iter().for_each(|single| drop(fields.remove(&Label::name(single))));
    }
}

/// A new stat that every weapon has its own of would change nothing.
fn check_weapons(unit: &LocatedValue, before: &LocatedValue) -> Result<(), Fault> {
    let weapons = unit.field("weapons").and_then(LocatedValue::entries).filter(|weapons| !weapons.is_empty());
    let Some(weapons) = weapons else { return Ok(()) };
    let all_have =
        |names: &[&str]| weapons.values().all(|weapon| names.iter().any(|name| weapon.field(name).is_some()));
    let mut hidden: Vec<&str> = OF_A_WEAPON.into_iter().filter(|name| all_have(&[name])).collect();
    let damages: Vec<&str> = Stat::DAMAGES.map(Stat::name).into_iter().chain(["damage"]).collect();
    if all_have(&damages) {
        hidden.extend(damages);
    }
    for name in hidden {
        if let Some(value) = unit.field(name).filter(|_| is_changed(unit, Some(before), name)) {
            let fault = Fault::new(format!("`{name}` would change nothing, since each of its weapons has its own"));
            return Err(value.locate(fault.about(name).hint("change it on one of the `weapons`")));
        }
    }
    Ok(())
}

pub fn uncover(unit: &mut LocatedValue, before: &LocatedValue) -> Result<(), Fault> {
    drop_single_stats(unit, Some(before));
    let weapons = unit.entries_mut().and_then(|fields| fields.get_mut(&Label::name("weapons"))?.entries_mut());
    for (label, weapon) in weapons.into_iter().flatten() {
        drop_single_stats(weapon, before.field("weapons").and_then(|old| old.entries()?.get(label)));
    }
    check_weapons(unit, before)
}
