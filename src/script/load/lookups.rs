//! `acies.setting` and `acies.definition`, with which callbacks read what was loaded.

use crate::rules::content::{Id, Kind, Ruleset, TunableValue};
use crate::rules::{Fault, StringEnum};
use crate::script::value::in_force::definition_in_force;
use crate::script::vm::describe::describe;
use crate::script::vm::host::{Host, SettingNames};
use crate::script::vm::natives::function;
use crate::script::vm::stack::{self, Returned, Stack, native};
use mlua::{Function, Lua, Table, Value};
use std::cell::RefCell;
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
fn resolve_setting(stack: Stack, rules: &Ruleset) -> Result<Id, Fault> {
    let names = &stack.host.setting_names.borrow()[stack.label()];
    if let stack::Value::Text(name) = stack.argument(0)
        && let Some(&id) = names.resolved.borrow().get(name)
    {
        return Ok(id);
    }

    let name = text_argument(&stack.owned(stack.argument(0)), "the setting")?;
    let found = rules.names.resolve(Kind::Setting, &name, Some(&names.in_mod));
    let id = found.or_else(|fault| rules.names.find_removed(Kind::Setting, &name).ok_or(fault))?;
    names.resolved.borrow_mut().insert(name.into_bytes(), id);
    Ok(id)
}

/// Stances read many settings on every move, so this works on Lua's stack directly.
fn read_setting(stack: Stack) -> Returned {
    let host = stack.host;
    if host.seal.is_caching.get() {
        return Err(Fault::new("a setting can change in mid-battle, so a cached function cannot read it")
            .hint("read it outside, and pass it as an argument"));
    }
    let rules = host.loaded_rules().map_err(|_| {
        Fault::new("a setting can change in mid-battle, so it cannot be read while files load")
            .hint("call `acies.setting` inside the function that needs it")
    })?;

    let id = resolve_setting(stack, &rules)?;
    let chosen = host.chosen(id);
    let value = match rules.settings.find(id) {
        Some(setting) => setting.tunable.read(chosen.as_ref()),
        None => &rules.removed_settings[&id],
    };
    Ok(match value {
        TunableValue::Flag(flag) => stack.push(stack::Value::Flag(*flag)),
        TunableValue::Number(number) => stack.push(stack::Value::Number(*number)),
        TunableValue::Text(text) => stack.push_text(text.as_bytes()),
    })
}

pub fn setting_function(lua: &Lua, host: &Host, in_mod: &str) -> mlua::Result<Function> {
    let mut by_mod = host.setting_names.borrow_mut();
    by_mod.push(SettingNames { in_mod: in_mod.to_owned(), resolved: RefCell::default() });
    native(lua, read_setting, by_mod.len() - 1)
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
