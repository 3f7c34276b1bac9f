//! Changing what was registered: by `acies.override` and `acies.remove`, and by numbers set from outside.

use crate::rules::content::{DamageType, Id, Kind, Names, TunableValue, TunableValues, split_id};
use crate::rules::{Fault, Origin, StringEnum};
use crate::script::load::options::Tweak;
use crate::script::load::registry::{Draft, Override, Patch, Registry};
use crate::script::value::fields::Fields;
use crate::script::value::located_value::{Label, LocatedValue, Shape};
use crate::script::value::place::Place;
use crate::script::vm::budget::Allowance;
use crate::script::vm::host::Host;
use mlua::{Lua, Value};
use std::rc::Rc;

pub fn apply_override(
    lua: &Lua,
    host: &Host,
    definition: &LocatedValue,
    change: Override,
) -> Result<LocatedValue, Fault> {
    let Override { patch, origin, .. } = change;
    let mut value = definition.clone();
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
    Ok(value)
}

fn within_tweak(fault: Fault, tweak: &Tweak) -> Fault {
    fault.within(format!("cannot vary `{}`", tweak.path))
}

/// The definition that a path leads into.
pub fn target_of(names: &Names, tweak: &Tweak) -> Result<(Kind, Id), Fault> {
    let find = || {
        let (kind, name) = match tweak.path.split('.').collect::<Vec<_>>()[..] {
            [kind @ ("setting" | "rule"), name] | [kind, name, _, ..] => (kind, name),
            _ => {
                return Err(Fault::new("expected KIND.ID.FIELD")
                    .hint("as in `unit.archer.range`, or `setting.ID` or `rule.ID`"));
            }
        };
        let kind = Kind::from_name(kind).ok_or_else(|| Fault::unknown("kind", kind, Kind::names()))?;
        Ok((kind, names.resolve(kind, name, None)?))
    };
    find().map_err(|fault| within_tweak(fault, tweak))
}

pub fn apply_tweak(draft: &mut Draft, tweak: &Tweak) -> Result<(), Fault> {
    let within = |fault| within_tweak(fault, tweak);
    let is_setting = !tweak.is_of_a_definition();
    let mut fields: Vec<&str> = tweak.path.split('.').skip(2).collect();
    if fields.is_empty() {
        fields.push(if is_setting { "default" } else { "enabled" });
    }
    let place = Rc::new(Place::Call(Origin { mod_id: split_id(&draft.id).0.to_owned(), ..Origin::default() }, None));
    let shape = match &tweak.value {
        TunableValue::Flag(flag) => Shape::Flag(*flag),
        TunableValue::Number(number) => Shape::Number(*number),
        TunableValue::Text(text) => Shape::Text(text.clone()),
    };
    if is_setting && let Err(problem) = Fields::of(&draft.definition).tunable().check(&tweak.value) {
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
            item.entries().and_then(|own| own.get(&Label::name("name"))).is_some_and(|name| name.written() == field)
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
    draft.revise(definition).map_err(within)
}

/// Takes drafts out of the registry and `names`. Names are resolved in `all_names`, so two mods may remove one thing.
/// Returns the defaults of the settings that were removed.
pub fn apply_removals(registry: &mut Registry, all_names: &Names, names: &mut Names) -> TunableValues {
    let mut settings = TunableValues::new();
    for (kind, name, origin) in std::mem::take(&mut registry.removals) {
        match all_names.resolve(kind, &name, Some(&origin.mod_id)) {
            Ok(id) => {
                for family in ["damage", "armour"].into_iter().filter(|_| kind == Kind::DamageType) {
                    names.remove(Kind::Stat, DamageType::stat_of(id, family), origin.clone());
                }
                if let Some(draft) = registry.draft(kind, id).filter(|_| kind == Kind::Setting) {
                    settings.insert(id, Fields::of(&draft.definition).tunable().default);
                }
                names.remove(kind, id, origin);
            }
            Err(fault) => registry.faults.push(fault.within("cannot remove").at(origin)),
        }
    }
    registry.drafts.retain(|draft| !names.removed.contains_key(&(draft.kind, draft.id)));
    settings
}
