//! `acies.setting` and `acies.definition`, with which callbacks read what was loaded.

use crate::rules::content::{Id, Kind, Ruleset, TunableValue};
use crate::rules::{Fault, StringEnum};
use crate::script::value::in_force::definition_in_force;
use crate::script::vm::describe::describe;
use crate::script::vm::host::Host;
use crate::script::vm::known_names::{KnownSetting, Meanings, SettingNames};
use crate::script::vm::natives::function;
use crate::script::vm::stack::gate::native;
use crate::script::vm::stack::values::{self, Returned, Stack};
use mlua::{Function, Lua, Table, Value};
use std::rc::Rc;

pub fn text_argument(value: &Value, what: &str) -> Result<String, Fault> {
    let text = value.as_string().map(|text| text.to_string_lossy());
    text.ok_or_else(|| Fault::new(format!("expected {what} as a string, found {}", describe(value))))
}

pub fn word_argument<W: StringEnum>(value: &Value, what: &str) -> Result<W, Fault> {
    let text = text_argument(value, &format!("the {what}"))?;
    W::from_name(&text).ok_or_else(|| Fault::unknown(what, &text, W::names()))
}

/// The setting may be one that a mod has removed.
#[cold]
fn resolve_setting<'a>(stack: Stack<'a>, names: &SettingNames, name: values::Value<'a>) -> Result<KnownSetting, Fault> {
    let rules = stack.host.loaded_rules().map_err(|_| {
        Fault::new("a setting can change in mid-battle, so it cannot be read while files load")
            .hint("call `acies.setting` inside the function that needs it")
    })?;
    let name = text_argument(&stack.owned(name), "the setting")?;
    let found = rules.names.resolve(Kind::Setting, &name, Some(&names.in_mod));
    let id = found.or_else(|fault| rules.names.find_removed(Kind::Setting, &name).ok_or(fault))?;

    let setting = KnownSetting { id, default: value_in_force(&rules, id, None) };
    names.meanings.remember(stack.lua(), &name, setting.clone())?;
    Ok(setting)
}

fn value_in_force(rules: &Ruleset, id: Id, chosen: Option<&TunableValue>) -> TunableValue {
    match rules.settings.find(id) {
        Some(setting) => setting.tunable.read(chosen).clone(),
        None => rules.removed_settings[&id].clone(),
    }
}

/// The running native's label says which mod's names apply.
#[inline]
fn push_setting<'a>(stack: Stack<'a>, name: values::Value<'a>) -> Returned<'a> {
    let host = stack.host;
    if host.seal.is_caching.get() {
        return Err(Fault::new("a setting can change in mid-battle, so a cached function cannot read it")
            .hint("read it outside, and pass it as an argument"));
    }

    let names = &host.known_names.settings.borrow()[stack.label()];
    let known = if let values::Value::Text(name) = name { names.meanings.get(name) } else { None };
    let KnownSetting { id, default } = match known {
        Some(setting) => setting,
        None => resolve_setting(stack, names, name)?,
    };
    let value = match host.chosen(id) {
        Some(chosen) => value_in_force(&*host.loaded_rules()?, id, Some(&chosen)),
        None => default,
    };
    Ok(match value {
        TunableValue::Flag(flag) => stack.push(values::Value::Flag(flag)),
        TunableValue::Number(number) => stack.push(values::Value::Number(number)),
        TunableValue::Text(text) => stack.push_text(text.as_bytes()),
    })
}

fn read_setting(stack: Stack) -> Returned {
    push_setting(stack, stack.argument(0))
}

fn read_settings(stack: Stack) -> Returned {
    let values::Value::Table(names) = stack.argument(0) else {
        let found = describe(&stack.owned(stack.argument(0)));
        return Err(Fault::new(format!("expected a table of the names of settings, found {found}")));
    };
    if stack.has_metatable(names) {
        return Err(Fault::new("the names of settings must be in a plain table, and not in storage"));
    }
    stack.map_values(names, |stack, name| {
        stack.host.budget.spend(2)?;
        push_setting(stack, name)
    })
}

/// Adds `setting` and `settings` to one mod's `acies`.
pub fn add_setting_functions(lua: &Lua, host: &Host, in_mod: &str, acies: &Table) -> mlua::Result<()> {
    let mut by_mod = host.known_names.settings.borrow_mut();
    by_mod.push(SettingNames { in_mod: in_mod.to_owned(), meanings: Meanings::default() });
    acies.set("setting", native(lua, read_setting, by_mod.len() - 1)?)?;
    acies.set("settings", native(lua, read_settings, by_mod.len() - 1)?)
}

fn freeze(value: &Value) -> mlua::Result<()> {
    if let Value::Table(table) = value {
        for pair in table.pairs::<Value, Value>() {
            let (_, inner) = pair?;
            freeze(&inner)?;
        }
        table.set_readonly(true);
    }
    Ok(())
}

/// `copies` keeps each definition that has been asked for, by its kind and id.
fn definition(lua: &Lua, rules: &Ruleset, kind: Kind, id: Id, copies: &Table) -> Result<Value, Fault> {
    let key = format!("{kind} {id}");
    let mut copy: Value = copies.raw_get(key.as_str())?;
    if copy.is_nil()
        && let Some(definition) = definition_in_force(rules, kind, id)
    {
        copy = definition.to_lua(lua)?;
        freeze(&copy)?;
        copies.raw_set(key, &copy)?;
    }
    Ok(copy)
}

pub fn definition_function(lua: &Lua, host: &Rc<Host>, in_mod: &str) -> mlua::Result<Function> {
    let in_mod = in_mod.to_owned();
    let copies = lua.create_table()?;
    function(lua, host, move |lua, host, (kind, name): (Value, Value)| {
        let kind = word_argument(&kind, "kind")?;
        let name = text_argument(&name, "the id")?;
        let rules = host.loaded_rules().map_err(|_| {
            Fault::new("a later file may still override a definition, so it cannot be read while files load")
                .hint("call `acies.definition` inside a callback, or start from the other one with `based_on`")
        })?;
        let id = rules.names.resolve(kind, &name, Some(&in_mod))?;
        definition(lua, &rules, kind, id, &copies)
    })
}
