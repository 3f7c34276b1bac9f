//! The engine's half of `battle.storage`. The proxies that call these are in `prelude/`.
//!
//! Each native takes the battle first. A table is named by its id, or by the mod's id if it is that mod's root table.

use crate::rules::edit::storage;
use crate::rules::state::{Key, Stored, TableId};
use crate::rules::{Battle, Failure, Fault};
use crate::script::api::bridge::Bridge;
use crate::script::api::incoming::actor_in;
use crate::script::api::outgoing::Outgoing;
use crate::script::vm::describe::describe;
use crate::script::vm::host::{Permission, StorageProxy, stale_handle};
use crate::script::vm::stack::gate::native;
use crate::script::vm::stack::values::{self, Returned, Stack, Value};
use mlua::{Lua, Table};

/// Returns `None` for a value that cannot be a key in storage.
#[inline(always)]
fn to_key<'a>(bridge: Bridge<'a>, value: Value<'a>) -> Option<Key> {
    match value {
        Value::Table(_) => match bridge.call(&bridge.stack.host.prelude().id_of, (bridge.battle(), value)) {
            Ok(Value::Number(id)) => Some(Key::Table(id as TableId)),
            _ => None,
        },
        Value::Flag(flag) => Some(Key::Flag(flag)),
        Value::Number(number) if number.fract() == 0.0 && number.abs() < 2_f64.powi(53) => {
            Some(Key::Whole(number as i64))
        }
        Value::Text(_) => value.text().map(|text| Key::Text(text.into())),
        Value::Handle(handle) => handle.actor.map(Key::Actor),
        _ => None,
    }
}

/// Returns `None` for a value that cannot be stored, and for a table, which `link` stores.
fn to_stored(value: Value) -> Option<Stored> {
    match value {
        Value::Flag(flag) => Some(Stored::Flag(flag)),
        Value::Number(number) if !number.is_nan() => Some(Stored::Number(number)),
        Value::Text(_) => value.text().map(|text| Stored::Text(text.into())),
        Value::Handle(handle) => handle.actor.map(Stored::Actor),
        _ => None,
    }
}

impl<'a> Outgoing<'a> for &Key {
    fn push(self, bridge: Bridge<'a>) -> Returned<'a> {
        match *self {
            Key::Flag(flag) => bridge.push(flag),
            Key::Whole(whole) => bridge.push(whole as f64),
            Key::Text(ref text) => bridge.push(&**text),
            Key::Actor(actor) => bridge.push(actor),
            Key::Table(table) => {
                bridge.push(bridge.call(&bridge.stack.host.prelude().proxy, (bridge.battle(), table))?)
            }
        }
    }
}

/// Pushes the value, and then whether it is a table's id.
impl<'a> Outgoing<'a> for &Stored {
    fn push(self, bridge: Bridge<'a>) -> Returned<'a> {
        match *self {
            Stored::Flag(flag) => bridge.push((flag, false)),
            Stored::Number(number) => bridge.push((number, false)),
            Stored::Text(ref text) => bridge.push((&**text, false)),
            Stored::Actor(actor) => bridge.push((actor, false)),
            Stored::Table(table) => bridge.push((table, true)),
        }
    }
}

/// Returns `None` for the root table of a mod that has stored nothing yet.
fn find_table(battle: &Battle, table: Value) -> Option<TableId> {
    match table {
        Value::Number(id) => Some(id as TableId),
        _ => battle.state().storage.table_of(table.text()?),
    }
}

fn find_or_create_table(battle: &mut Battle, table: Value) -> Result<TableId, Fault> {
    let Some(id) = find_table(battle, table) else { return storage::open(battle, table.text().unwrap_or_default()) };
    if id > battle.state().storage.last_table {
        return Err(Fault::new("this stored table was made in a fork, and went with it"));
    }
    Ok(id)
}

/// A bridge to the battle that is the first argument.
#[inline(always)]
fn bridge_of(stack: Stack<'_>) -> Result<Bridge<'_>, Fault> {
    let battle = stack.receiver().ok_or_else(stale_handle)?;
    Ok(Bridge::new(stack, battle))
}

impl<'a> Bridge<'a> {
    /// Pushes the calling mod's `battle.storage`.
    pub fn own_storage(self) -> Returned<'a> {
        let mod_id = self.stack.calling_mod().unwrap_or("console");
        let prelude = self.stack.host.prelude();
        if let Some(last) = &*prelude.last_storage.borrow()
            && last.serial == self.serial
            && last.mod_id == mod_id
        {
            return self.stack.push_owned(&last.proxy);
        }

        let proxy = self.call(&prelude.proxy, (self.battle(), mod_id))?;
        let latest = StorageProxy { serial: self.serial, mod_id: mod_id.to_owned(), proxy: self.stack.owned(proxy) };
        prelude.last_storage.replace(Some(latest));
        self.push(proxy)
    }

    fn write_storage<T>(self, write: impl FnOnce(&mut Battle) -> Result<T, Fault>) -> Result<T, Fault> {
        self.spend(20)?;
        let written =
            self.stack.host.change_battle(self.serial, Permission::Decide, "storage", |battle| Ok(write(battle)?))?;
        written.map_err(|refusal| Failure::from(refusal).into_fault())
    }

    /// Checks that a handle is not stale, and charges for the length of a string.
    fn admit_to_storage(self, value: Value<'a>) -> Result<(), Fault> {
        if actor_in(value).is_some() {
            self.actor(value)?;
        } else if let Value::Text(text) = value {
            self.spend(text.len() / 4)?;
        }
        Ok(())
    }

    fn check_storage_key(self, key: Value<'a>) -> Result<(), Fault> {
        self.admit_to_storage(key)?;
        if to_key(self, key).is_some() {
            return Ok(());
        }
        Err(Fault::new(format!("{} cannot be a key in storage", describe(&self.stack.owned(key))))
            .hint("a key is a string, a whole number, a boolean, a handle or a table that is itself stored"))
    }

    fn check_storage_value(self, value: Value<'a>) -> Result<(), Fault> {
        self.admit_to_storage(value)?;
        if value.is_nil() || to_stored(value).is_some() {
            return Ok(());
        }
        Err(Fault::new(format!("{} cannot be stored", describe(&self.stack.owned(value))))
            .hint("storage holds plain data: numbers, UTF-8 text, booleans, handles and tables of them"))
    }

    fn store(
        self,
        table: Value,
        key: Value<'a>,
        make_value: impl FnOnce(&mut Battle) -> Result<Option<Stored>, Fault>,
    ) -> Returned<'a> {
        let Some(key) = to_key(self, key) else { return Ok(self.stack.nothing()) };
        self.write_storage(|battle| {
            let value = make_value(battle)?;
            // Clearing a key is no reason to create a mod's root table.
            if value.is_some() || find_table(battle, table).is_some() {
                let table = find_or_create_table(battle, table)?;
                storage::set(battle, table, key, value)?;
            }
            Ok(self.stack.nothing())
        })
    }
}

/// `get(battle, table, key)`
fn get(stack: Stack) -> Returned {
    let bridge = bridge_of(stack)?;
    let table = stack.argument(1);
    let key = stack.argument(2);
    bridge.read_battle(|battle| {
        let table = find_table(battle, table);
        let key = to_key(bridge, key);
        if let Some(table) = table
            && let Some(key) = key
        {
            bridge.push(battle.state().storage.get(table, &key))
        } else {
            bridge.push(Value::Nil)
        }
    })
}

/// `next(battle, table, key)`
fn next(stack: Stack) -> Returned {
    let bridge = bridge_of(stack)?;
    let table = stack.argument(1);
    let key = stack.argument(2);
    bridge.read_battle(|battle| {
        let Some(table) = find_table(battle, table) else { return bridge.push(Value::Nil) };
        bridge.push(battle.state().storage.after(table, to_key(bridge, key).as_ref()))
    })
}

/// `length(battle, table)`
fn length(stack: Stack) -> Returned {
    let bridge = bridge_of(stack)?;
    let table = stack.argument(1);
    bridge.read_battle(|battle| {
        let length = find_table(battle, table).map_or(0.0, |table| battle.state().storage.length(table) as f64);
        bridge.push(length)
    })
}

/// `set(battle, table, key, value)` stores any value but a table.
fn set(stack: Stack) -> Returned {
    let bridge = bridge_of(stack)?;
    let table = stack.argument(1);
    let key = stack.argument(2);
    let value = stack.argument(3);
    bridge.check_storage_key(key)?;
    bridge.check_storage_value(value)?;
    bridge.store(table, key, |_| Ok(to_stored(value)))
}

/// `new(battle)` returns the id of a new, empty table.
fn new(stack: Stack) -> Returned {
    let bridge = bridge_of(stack)?;
    let id = bridge.write_storage(|battle| Ok(storage::new_table(battle)))?;
    bridge.push(id)
}

/// The entries of a short table, sorted. Returns `None` if it is long, holds other tables, or cannot be stored.
fn flat_entries<'a>(bridge: Bridge<'a>, table: values::Table<'a>) -> Result<Option<Vec<(Key, Stored)>>, Fault> {
    const MOST_ENTRIES: usize = 1000;

    if bridge.stack.has_metatable(table) {
        return Ok(None);
    }
    let mut entries = Vec::new();
    for (key, value) in bridge.stack.pairs(table) {
        let is_admitted = |value| bridge.admit_to_storage(value).is_ok();
        if entries.len() == MOST_ENTRIES || matches!(key, Value::Table(_)) || !is_admitted(key) || !is_admitted(value) {
            return Ok(None);
        }
        let Some(entry) = to_key(bridge, key).zip(to_stored(value)) else { return Ok(None) };
        Vec::push(&mut entries, entry);
    }
    bridge.spend(20 * entries.len())?;
    entries.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));
    Ok(Some(entries))
}

/// `new_flat(battle, table)` copies a table of plain values into a new stored one, and returns its id. For any other
/// table it does nothing, and returns nil.
fn new_flat(stack: Stack) -> Returned {
    let bridge = bridge_of(stack)?;
    let Value::Table(table) = stack.argument(1) else { return bridge.push(Value::Nil) };
    let Some(entries) = flat_entries(bridge, table)? else { return bridge.push(Value::Nil) };
    let id = bridge.write_storage(|battle| {
        let id = storage::new_table(battle);
        for (key, value) in entries {
            storage::set(battle, id, key, Some(value))?;
        }
        Ok(id)
    })?;
    bridge.push(id)
}

/// `link(battle, table, key, inner_battle, inner)` puts one stored table into another.
fn link(stack: Stack) -> Returned {
    let bridge = bridge_of(stack)?;
    let table = stack.argument(1);
    let key = stack.argument(2);
    let inner_battle = stack.argument(3);
    let inner = stack.argument(4);
    if inner_battle != stack.argument(0) {
        return Err(Fault::new("a table from one battle's storage cannot be stored in another's"));
    }
    bridge.store(table, key, |battle| Ok(Some(Stored::Table(find_or_create_table(battle, inner)?))))
}

/// `check(battle, value, is_key)` fails if the value cannot be stored, or cannot be a key.
fn check(stack: Stack) -> Returned {
    let bridge = bridge_of(stack)?;
    let value = stack.argument(1);
    let is_key = stack.argument(2).is_true();
    if is_key {
        bridge.check_storage_key(value)?;
    } else {
        bridge.check_storage_value(value)?;
    }
    Ok(stack.nothing())
}

/// `undo_steps(battle, earlier)` returns how many steps a test could undo. Given an earlier count, it first joins all
/// the steps since then into one, because a single assignment may be many writes.
fn undo_steps(stack: Stack) -> Returned {
    let bridge = bridge_of(stack)?;
    if !stack.host.in_test_body() {
        return bridge.push(0);
    }

    let test = stack.host.test_battle(bridge.serial)?;
    let undoable = &mut *test.undoable.borrow_mut();
    if let Value::Number(earlier) = stack.argument(1) {
        undoable.truncate(earlier as usize + 1);
    }
    bridge.push(undoable.len())
}

pub fn storage_natives(lua: &Lua) -> mlua::Result<Table> {
    lua.create_table_from([
        ("get", native(lua, get, 0)?),
        ("next", native(lua, next, 0)?),
        ("length", native(lua, length, 0)?),
        ("set", native(lua, set, 0)?),
        ("new", native(lua, new, 0)?),
        ("new_flat", native(lua, new_flat, 0)?),
        ("link", native(lua, link, 0)?),
        ("check", native(lua, check, 0)?),
        ("undo_steps", native(lua, undo_steps, 0)?),
    ])
}
