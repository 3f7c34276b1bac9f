//! `acies.setting` and `acies.definition`, with which callbacks read what was loaded.

use crate::rules::content::{Id, Kind, Ruleset, TunableValue};
use crate::rules::{Fault, StringEnum};
use crate::script::value::in_force::definition_in_force;
use crate::script::vm::describe::describe;
use crate::script::vm::host::Host;
use crate::script::vm::natives::function;
use mlua::{Function, Lua, Table, Value};
use rustc_hash::FxHashMap;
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

/// `acies.setting` as one mod has it.
struct SettingReader {
    in_mod: String,
    /// What each name has been found to mean. Stances read many settings on every move.
    resolved: RefCell<FxHashMap<String, Id>>,
}

impl SettingReader {
    fn read(&self, lua: &Lua, host: &Host, name: &Value) -> Result<Value, Fault> {
        if host.seal.is_caching.get() {
            return Err(Fault::new("a setting can change in mid-battle, so a cached function cannot read it")
                .hint("read it outside, and pass it as an argument"));
        }
        let rules = host.loaded_rules().map_err(|_| {
            Fault::new("a setting can change in mid-battle, so it cannot be read while files load")
                .hint("call `acies.setting` inside the function that needs it")
        })?;

        let id = self.resolve(&rules, text_argument(name, "the setting")?)?;
        let chosen = host.chosen(id);
        let value = match rules.settings.find(id) {
            Some(setting) => setting.tunable.read(chosen.as_ref()),
            None => &rules.removed_settings[&id],
        };
        Ok(match value {
            TunableValue::Flag(flag) => Value::Boolean(*flag),
            TunableValue::Number(number) => Value::Number(*number),
            TunableValue::Text(text) => lua.pack(text.as_str())?,
        })
    }

    /// The setting may be one that a mod has removed.
    fn resolve(&self, rules: &Ruleset, name: String) -> Result<Id, Fault> {
        if let Some(&id) = self.resolved.borrow().get(&name) {
            return Ok(id);
        }
        let found = rules.names.resolve(Kind::Setting, &name, Some(&self.in_mod));
        let id = found.or_else(|fault| rules.names.find_removed(Kind::Setting, &name).ok_or(fault))?;
        self.resolved.borrow_mut().insert(name, id);
        Ok(id)
    }
}

pub fn setting_function(lua: &Lua, host: &Rc<Host>, in_mod: &str) -> mlua::Result<Function> {
    let reader = SettingReader { in_mod: in_mod.to_owned(), resolved: RefCell::default() };
    function(lua, host, move |lua, host, name: Value| reader.read(lua, host, &name))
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
