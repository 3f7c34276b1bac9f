//! Making sure that a change to a unit is not hidden by a narrower field that it had before.
//!
//! `melee_armour` hides `armour`, and a weapon's `range` hides the unit's.

use crate::rules::Fault;
use crate::rules::content::{Names, Stat};
use crate::script::value::located_value::{Label, LocatedValue, Shape};
use std::rc::Rc;

/// The stats that a weapon may have its own of, besides damage.
const WEAPON_STATS: [&str; 4] = ["accuracy", "attack_rate", "range", "splash"];

/// Whether the field is a number that was written somewhere else than the one before it.
fn is_changed(now: &LocatedValue, before: Option<&LocatedValue>, field: &str) -> bool {
    let old = before.and_then(|before| before.field(field));
    now.field(field).is_some_and(|new| {
        matches!(new.shape, Shape::Number(_)) && old.is_none_or(|old| !Rc::ptr_eq(&old.place, &new.place))
    })
}

/// A new `armour` or `damage` takes the place of the single stats that were there, such as `melee_armour`. They stay if
/// it already stood beside them as the value for the remaining stats.
fn drop_single_stats(now: &mut LocatedValue, before: Option<&LocatedValue>, names: &Names) {
    for family in ["damage", "armour"] {
        let Some(singles) = Stat::family(family) else { continue };
        let was_in_use = before.is_some_and(|old| {
            old.field(family).is_some() && singles.iter().any(|single| old.field(single.name()).is_none())
        });
        if was_in_use || !is_changed(now, before, family) {
            continue;
        }

        let replaced = match family {
            "damage" => damage_fields(now, names),
            _ => singles.map(|single| single.name().to_owned()).to_vec(),
        };
        for single in replaced {
            if !is_changed(now, before, &single)
                && let Some(fields) = now.entries_mut()
            {
                fields.remove(&Label::name(&single));
            }
        }
    }
}

/// The fields that give damage of one type, which may be a mod's own.
fn damage_fields(table: &LocatedValue, names: &Names) -> Vec<String> {
    let types = Stat::damage_types(names);
    let mut fields = Vec::new();
    for (name, value) in table.named().unwrap_or_default() {
        if let Ok(stat) = Stat::resolve(names, name, Some(value.place.mod_id()))
            && types.iter().any(|&(damage, _)| damage == stat)
        {
            fields.push(name.to_owned());
        }
    }
    fields
}

/// Refuses a new stat that would change nothing, because every weapon has its own.
fn check_weapons(unit: &LocatedValue, before: &LocatedValue) -> Result<(), Fault> {
    let weapons = unit.field("weapons").and_then(LocatedValue::entries).filter(|weapons| !weapons.is_empty());
    let Some(weapons) = weapons else { return Ok(()) };

    let all_have =
        |names: &[&str]| weapons.values().all(|weapon| names.iter().any(|name| weapon.field(name).is_some()));
    let mut hidden: Vec<&str> = WEAPON_STATS.into_iter().filter(|name| all_have(&[name])).collect();
    let damages: Vec<&str> = Stat::DAMAGES.map(Stat::name).into_iter().chain(["damage"]).collect();
    if all_have(&damages) {
        hidden.extend(damages);
    }

    for name in hidden {
        if let Some(value) = unit.field(name)
            && is_changed(unit, Some(before), name)
        {
            let fault = Fault::new(format!("`{name}` would change nothing, since each of its weapons has its own"));
            return Err(value.locate(fault.about(name).hint("change it on one of the `weapons`")));
        }
    }
    Ok(())
}

/// Removes the old fields that would hide a change to a unit, and fails if a change would be hidden all the same.
pub fn unhide_changes(unit: &mut LocatedValue, before: &LocatedValue, names: &Names) -> Result<(), Fault> {
    drop_single_stats(unit, Some(before), names);

    let old_weapons = before.field("weapons").and_then(LocatedValue::entries);
    let weapons = unit.entries_mut().and_then(|fields| fields.get_mut(&Label::name("weapons"))?.entries_mut());
    if let Some(weapons) = weapons {
        for (label, weapon) in weapons {
            drop_single_stats(weapon, old_weapons.and_then(|old| old.get(label)), names);
        }
    }
    check_weapons(unit, before)
}
