//! Changing what was registered: by `acies.override` and `acies.remove`, and by numbers set from outside.

use crate::rules::content::{DamageType, Kind, Names, TunableValue, TunableValues, TweakPath, split_id};
use crate::rules::{Fault, Origin};
use crate::script::load::options::Tweak;
use crate::script::load::registry::{Draft, Override, Patch, Registry, Removal};
use crate::script::value::fields::Fields;
use crate::script::value::located_value::{Label, LocatedValue, Shape};
use crate::script::value::place::Place;
use crate::script::vm::budget::Allowance;
use crate::script::vm::host::Host;
use mlua::{Lua, Value};
use std::collections::BTreeMap;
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

pub fn within_tweak(fault: Fault, tweak: &Tweak) -> Fault {
    fault.within(format!("cannot vary `{}`", tweak.path))
}

/// Writes a tweak's value into the definition that its path leads to.
pub fn apply_tweak(draft: &mut Draft, tweak: &Tweak, names: &Names) -> Result<(), Fault> {
    let keys: Vec<&str> = match &tweak.path {
        TweakPath::Field { keys, .. } => keys.iter().map(String::as_str).collect(),
        TweakPath::Rule(_) => vec!["enabled"],
        TweakPath::Setting(_) => {
            let tunable = Fields::of(&draft.definition).tunable();
            tunable.check(&tweak.value).map_err(|problem| Fault::new(format!("it {problem}")))?;
            vec!["default"]
        }
        // It changes the scenario, and no definition.
        TweakPath::Side(_) => return Ok(()),
    };
    let (owner, _) = split_id(&draft.id);
    let origin = Origin { mod_id: owner.to_owned(), ..Origin::default() };
    let place = Rc::new(Place::Call(origin, None));

    let mut definition = LocatedValue::clone(&draft.definition);
    let mut value = &mut definition;
    for key in keys {
        let entries = value.entries_mut().ok_or_else(|| Fault::new(format!("nothing holds `{key}`")))?;
        let label = label_for(key, entries)?;
        value = entries.entry(label).or_insert_with(|| LocatedValue::empty_table(&place));
    }

    let shape = match &tweak.value {
        TunableValue::Flag(flag) => Shape::Flag(*flag),
        TunableValue::Number(number) => Shape::Number(*number),
        TunableValue::Text(text) => Shape::Text(text.clone()),
    };
    *value = LocatedValue { shape, place };
    draft.revise(definition, names)
}

/// The entry that one key of a path means. An item of a list, such as a weapon, is known by its name or its position.
fn label_for(key: &str, entries: &BTreeMap<Label, LocatedValue>) -> Result<Label, Fault> {
    for (label, item) in entries {
        if label.is_position() && item.field("name").is_some_and(|name| name.written() == key) {
            return Ok(label.clone());
        }
    }
    if let Ok(position) = key.parse() {
        return Ok(Label::Position(position));
    }
    if entries.keys().any(Label::is_position) {
        let fault = Fault::new(format!("nothing in the list is named `{key}`"));
        return Err(fault.hint("give an item's name or its number"));
    }
    Ok(Label::name(key))
}

/// Takes drafts out of the registry and `names`. Names are resolved in `all_names`, so two mods may remove one thing.
/// Returns the defaults of the settings that were removed.
pub fn apply_removals(registry: &mut Registry, all_names: &Names, names: &mut Names) -> TunableValues {
    let mut settings = TunableValues::new();
    for Removal { kind, name, origin } in std::mem::take(&mut registry.removals) {
        let id = match all_names.resolve(kind, &name, Some(&origin.mod_id)) {
            Ok(id) => id,
            Err(fault) => {
                registry.faults.push(fault.within("cannot remove").at(origin));
                continue;
            }
        };
        if kind == Kind::DamageType {
            for family in ["damage", "armour"] {
                names.remove(Kind::Stat, DamageType::stat_of(id, family), origin.clone());
            }
        }
        if kind == Kind::Setting
            && let Some(draft) = registry.draft(kind, id)
        {
            settings.insert(id, Fields::of(&draft.definition).tunable().default);
        }
        names.remove(kind, id, origin);
    }

    registry.drafts.retain(|draft| !names.removed.contains_key(&(draft.kind, draft.id)));
    settings
}
