//! The engine's half of `battle.storage`. The proxies that call these are in `prelude.lua`.

use super::{Bridge, describe, unpack};
use crate::rules::*;
use crate::script::datum::as_number;
use crate::script::host::{Host, Power, stale_handle};
use crate::script::sandbox::function;
use mlua::{Lua, Table, Value};
use std::rc::Rc;

fn bridge<'a>(lua: &'a Lua, host: &'a Host, battle: &Value) -> Result<Bridge<'a>, Fault> {
    Ok(Bridge { lua, host, serial: unpack(battle).ok_or_else(stale_handle)?.0 })
}

fn text(value: &Value) -> Option<Rc<str>> {
    value.as_string()?.to_str().ok().map(|text| Rc::from(&*text))
}

fn key(value: &Value) -> Option<Key> {
    let whole = || as_number(value).filter(|number| number.fract() == 0.0 && number.abs() < 2_f64.powi(53));
    let actor = || unpack(value)?.1.map(Key::Actor);
    text(value)
        .map(Key::Text)
        .or_else(|| whole().map(|whole| Key::Whole(whole as i64)))
        .or_else(actor)
        .or(value.as_boolean().map(Key::Flag))
}

fn stored(value: &Value) -> Option<Stored> {
    let number = as_number(value).filter(|number| !number.is_nan()).map(Stored::Number);
    number
        .or_else(|| text(value).map(Stored::Text))
        .or_else(|| unpack(value)?.1.map(Stored::Actor))
        .or(value.as_boolean().map(Stored::Flag))
}

/// A table is named by its id or, if it is a mod's own, by the mod's.
fn existing(battle: &Battle, table: &Value) -> Option<TableId> {
    as_number(table).map(|id| id as TableId).or_else(|| battle.state().storage.table_of(&text(table)?))
}

fn opened(battle: &mut Battle, table: &Value) -> Result<TableId, Fault> {
    existing(battle, table).map_or_else(|| battle.open_storage(&text(table).unwrap_or_default()), Ok)
}

impl Bridge<'_> {
    /// The value, and whether it is a table's id.
    fn loaded(self, value: Option<&Stored>) -> Result<(Value, bool), Fault> {
        let loaded = match value {
            None => Value::Nil,
            Some(&Stored::Flag(flag)) => self.out(flag)?,
            Some(&Stored::Number(number)) => self.out(number)?,
            Some(Stored::Text(text)) => self.out(&**text)?,
            Some(&Stored::Actor(actor)) => self.out(actor)?,
            Some(&Stored::Table(table)) => self.out(table)?,
        };
        Ok((loaded, matches!(value, Some(Stored::Table(_)))))
    }

    fn write<T>(self, write: impl FnOnce(&mut Battle) -> Result<T, Fault>) -> Result<T, Fault> {
        self.host.budget.spend(20)?;
        let written = self.host.change(self.serial, Power::Decide, "storage", |battle| Ok(write(battle)?))?;
        written.map_err(|refusal| Failure::from(refusal).into_fault())
    }

    fn store(
        self,
        table: &Value,
        name: &Value,
        value: impl FnOnce(&mut Battle) -> Result<Option<Stored>, Fault>,
    ) -> Result<(), Fault> {
        let Some(key) = key(name) else { return Ok(()) };
        self.write(|battle| {
            let value = value(battle)?;
            if value.is_none() && existing(battle, table).is_none() {
                return Ok(());
            }
            let table = opened(battle, table)?;
            battle.store(table, key, value)
        })
    }
}

fn check(lua: &Lua, host: &Host, (battle, value, is_key): (Value, Value, bool)) -> Result<(), Fault> {
    let value = &value;
    if unpack(value).is_some_and(|handle| handle.1.is_some()) {
        bridge(lua, host, &battle)?.actor(value)?;
    }
    host.budget.spend(value.as_string().map_or(0, |text| text.as_bytes().len() / 4))?;
    let (storable, role, hint) = match is_key {
        true => (key(value).is_some(), "a key in storage", "a key is a string, a whole number, a boolean or a handle"),
        false => (
            value.is_nil() || stored(value).is_some(),
            "stored",
            "storage holds plain data: numbers, text, booleans, handles and tables of them",
        ),
    };
    if storable { Ok(()) } else { Err(Fault::new(format!("{} cannot be {role}", describe(value))).hint(hint)) }
}

pub fn storage_natives(lua: &Lua, host: &Rc<Host>) -> mlua::Result<Table> {
    let natives = lua.create_table()?;
    let get = |lua: &Lua, host: &Host, (battle, table, name): (Value, Value, Value)| {
        let bridge = bridge(lua, host, &battle)?;
        bridge.look(|battle| {
            bridge.loaded(
                existing(battle, &table)
                    .zip(key(&name))
                    .and_then(|(table, key)| battle.state().storage.get(table, &key)),
            )
        })
    };
    let next = |lua: &Lua, host: &Host, (battle, table, name): (Value, Value, Value)| {
        let bridge = bridge(lua, host, &battle)?;
        bridge.look(|battle| {
            let (key, value) = existing(battle, &table)
                .and_then(|table| battle.state().storage.after(table, key(&name).as_ref()))
                .unzip();
            let key = key.map(|key| match key {
                Key::Whole(whole) => Stored::Number(*whole as f64),
                Key::Text(text) => Stored::Text(Rc::clone(text)),
                Key::Flag(flag) => Stored::Flag(*flag),
                Key::Actor(actor) => Stored::Actor(*actor),
            });
            let (value, is_table) = bridge.loaded(value)?;
            Ok((bridge.loaded(key.as_ref())?.0, value, is_table))
        })
    };
    let length = |lua: &Lua, host: &Host, (battle, table): (Value, Value)| {
        bridge(lua, host, &battle)?
            .look(|battle| Ok(existing(battle, &table).map_or(0, |table| battle.state().storage.length(table))))
    };
    let set = |lua: &Lua, host: &Host, (battle, table, name, value): (Value, Value, Value, Value)| {
        bridge(lua, host, &battle)?.store(&table, &name, |_| Ok(stored(&value)))
    };
    let link =
        |lua: &Lua, host: &Host, (battle, table, name, its_battle, inner): (Value, Value, Value, Value, Value)| {
            if battle != its_battle {
                return Err(Fault::new("a table from one battle's storage cannot be stored in another's"));
            }
            bridge(lua, host, &battle)?.store(&table, &name, |battle| Ok(Some(Stored::Table(opened(battle, &inner)?))))
        };
    // One assignment may be many writes, which a test's undo takes back together.
    let undo_steps = |lua: &Lua, host: &Host, (battle, kept): (Value, Option<usize>)| {
        let serial = bridge(lua, host, &battle)?.serial;
        let Some(test) = host.in_test_body().then(|| host.test_battle(serial)).transpose()? else { return Ok(0) };
        let undoable = &mut *test.undoable.borrow_mut();
        undoable.truncate(kept.map_or(usize::MAX, |kept| kept + 1));
        Ok(undoable.len())
    };
    natives.set("get", function(lua, host, get)?)?;
    natives.set("next", function(lua, host, next)?)?;
    natives.set("length", function(lua, host, length)?)?;
    natives.set("set", function(lua, host, set)?)?;
    natives.set("link", function(lua, host, link)?)?;
    natives.set("undo_steps", function(lua, host, undo_steps)?)?;
    natives.set("join_undo_steps", natives.get::<Value>("undo_steps")?)?;
    natives.set(
        "new",
        function(lua, host, |lua, host, battle: Value| {
            bridge(lua, host, &battle)?.write(|battle| Ok(battle.new_table()))
        })?,
    )?;
    natives.set("check", function(lua, host, check)?)?;
    natives.set("adopted", function(lua, host, |_, host, count: usize| Ok(host.adopted.replace(count)))?)?;
    Ok(natives)
}
