//! Changing what was registered: by `acies.override` and `acies.remove`, and by numbers set from outside.

use crate::rules::content::{DamageType, DialValue, Id, Kind, Names, split_id};
use crate::rules::{Fault, Origin, StringEnum};
use crate::script::load::options::Tweak;
use crate::script::load::registry::{Override, Patch, Registry};
use crate::script::value::fields::Fields;
use crate::script::value::located_value::{Label, LocatedValue, Shape};
use crate::script::value::place::Place;
use crate::script::vm::budget::Allowance;
use crate::script::vm::host::Host;
use mlua::{Lua, Value};
use std::cell::RefCell;
use std::rc::Rc;

pub fn apply_override(
    lua: &Lua,
    host: &Host,
    registry: &RefCell<Registry>,
    names: &Names,
    change: Override,
) -> Result<(), Fault> {
    let Override { kind, name, patch, origin } = change;
    let id = names
        .resolve(kind, &name, Some(&origin.mod_id))
        .map_err(|fault| fault.within("cannot override").at(origin.clone()))?;
    let Some(mut value) = registry.borrow_mut().draft(kind, id).map(|draft| LocatedValue::clone(&draft.definition))
    else {
        return Ok(());
    };
    match patch {
        Patch::Table(patch) if patch.entries().is_some_and(|entries| entries.is_empty()) => {}
        Patch::Table(patch) => value.merge(patch),
        Patch::Function(edit) => {
            let edited = host.metered(Allowance::CALLBACK, || {
                let table = value.to_lua(lua)?;
                let returned: Value = edit.call(&table)?;
                LocatedValue::of(host, if returned.is_table() { &returned } else { &table }, origin.clone(), None)
            });
            let mut edited = edited.map_err(|fault| fault.at(origin.clone()))?;
            edited.inherit_places(&value);
            value = edited;
        }
    }
    registry.borrow_mut().draft(kind, id).into_iter().for_each(|draft| draft.revise(value.clone()));
    Ok(())
}

/// Returns the setting, if that is what it sets.
pub fn apply_tweak(registry: &mut Registry, names: &Names, tweak: &Tweak) -> Result<Option<Id>, Fault> {
    let within = |fault: Fault| fault.within(format!("cannot vary `{}`", tweak.path));
    let parts: Vec<&str> = tweak.path.split('.').collect();
    let misshapen = || {
        within(Fault::new("expected KIND.ID.FIELD").hint("as in `unit.archer.range`, or `setting.ID` for a setting"))
    };
    let [kind, name, fields @ ..] = &parts[..] else { return Err(misshapen()) };
    let kind = Kind::from_name(kind).ok_or_else(|| within(Fault::unknown("kind", kind, Kind::names())))?;
    let id = names.resolve(kind, name, None).map_err(within)?;
    let is_setting = kind == Kind::Setting && fields.is_empty();
    let fields = if is_setting { &["default"] } else { fields };
    let draft = registry.draft(kind, id).filter(|_| !fields.is_empty()).ok_or_else(misshapen)?;
    let place = Rc::new(Place::Call(Origin { mod_id: split_id(&id).0.to_owned(), ..Origin::default() }, None));
    let shape = match &tweak.value {
        DialValue::Flag(flag) => Shape::Flag(*flag),
        DialValue::Number(number) => Shape::Number(*number),
        DialValue::Text(text) => Shape::Text(text.clone()),
    };
    if is_setting && let Err(problem) = Fields::of(&draft.definition).dial().check(&tweak.value) {
        return Err(within(Fault::new(format!("it {problem}"))));
    }
    let mut definition = LocatedValue::clone(&draft.definition);
    let mut value = &mut definition;
    for field in fields {
        let Shape::Table(entries) = &mut value.shape else {
            return Err(within(Fault::new(format!("nothing holds `{field}`"))));
        };
        let empty = LocatedValue { shape: Shape::Table(Default::default()), place: Rc::clone(&place) };
        // An item of a list, such as a weapon, goes by its position or its name.
        let is_named = |item: &LocatedValue| {
            item.entries().and_then(|own| own.get(&Label::name("name"))).is_some_and(|name| name.written() == *field)
        };
        let item = entries
            .iter()
            .find(|(label, item)| matches!(label, Label::Position(_)) && is_named(item))
            .map(|entry| entry.0.clone());
        if item.is_none()
            && field.parse::<i64>().is_err()
            && entries.keys().any(|label| matches!(label, Label::Position(_)))
        {
            return Err(within(
                Fault::new(format!("nothing in the list is named `{field}`")).hint("give an item's name or its number"),
            ));
        }
        value = entries
            .entry(item.unwrap_or_else(|| field.parse().map_or_else(|_| Label::name(field), Label::Position)))
            .or_insert(empty);
    }
    *value = LocatedValue { shape, place };
    draft.revise(definition);
    Ok(is_setting.then_some(id))
}

/// Takes drafts out of the registry and `names`. Names are resolved in `all_names`, so two mods may remove one thing.
pub fn apply_removals(registry: &mut Registry, all_names: &Names, names: &mut Names) {
    for (kind, name, origin) in std::mem::take(&mut registry.removals) {
        match all_names.resolve(kind, &name, Some(&origin.mod_id)) {
            Ok(id) => {
                for family in ["damage", "armour"].into_iter().filter(|_| kind == Kind::DamageType) {
                    names.remove(Kind::Stat, DamageType::stat_of(id, family), origin.clone());
                }
                names.remove(kind, id, origin);
            }
            Err(fault) => registry.faults.push(fault.within("cannot remove").at(origin)),
        }
    }
    registry.drafts.retain(|draft| !names.removed.contains_key(&(draft.kind, draft.id)));
}
