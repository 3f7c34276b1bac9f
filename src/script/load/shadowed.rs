//! Making a change to a unit count where a narrower field, left from before, would hide it.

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

/// A new stat that every weapon has its own of goes to the first weapon.
fn hand_to_first_weapon(unit: &mut LocatedValue, before: &LocatedValue) -> Option<()> {
    let damages = || Stat::DAMAGES.map(Stat::name).into_iter().chain(["damage"]);
    let weapons = unit.field("weapons")?.entries()?;
    let all_have =
        |names: &[&str]| weapons.values().all(|weapon| names.iter().any(|name| weapon.field(name).is_some()));
    let all_deal_their_own = all_have(&damages().collect::<Vec<_>>());
    let hidden =
        OF_A_WEAPON.into_iter().filter(|name| all_have(&[name])).chain(damages().filter(|_| all_deal_their_own));
    let handed = hidden.filter(|name| is_changed(unit, Some(before), name));
    let handed: Vec<_> = handed.filter_map(|name| Some((Label::name(name), unit.field(name)?.clone()))).collect();
    weapons_of(unit)?.next()?.1.entries_mut()?.extend(handed);
    Some(())
}

fn weapons_of(unit: &mut LocatedValue) -> Option<impl Iterator<Item = (&Label, &mut LocatedValue)>> {
    Some(unit.entries_mut()?.get_mut(&Label::name("weapons"))?.entries_mut()?.iter_mut())
}

pub fn uncover(unit: &mut LocatedValue, before: &LocatedValue) {
    drop_single_stats(unit, Some(before));
    hand_to_first_weapon(unit, before);
    for (label, weapon) in weapons_of(unit).into_iter().flatten() {
        drop_single_stats(weapon, before.field("weapons").and_then(|old| old.entries()?.get(label)));
    }
}
