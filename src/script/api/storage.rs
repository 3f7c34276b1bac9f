//! The engine's half of `battle.storage`. The proxies that call these are in `prelude/`.
//!
//! Each takes the battle first. A table is named by its id or, if it is a mod's own, by the mod's.

use crate::rules::edit::storage;
use crate::rules::state::{Key, Stored, TableId};
use crate::rules::{Battle, Failure, Fault};
use crate::script::api::bridge::Bridge;
use crate::script::api::incoming::actor_in;
use crate::script::api::outgoing::Outgoing;
use crate::script::vm::describe::describe;
use crate::script::vm::host::{Power, stale_handle};
use crate::script::vm::stack::{Returned, Stack, Value, native};
use mlua::{Lua, Table};

#[inline(always)]
fn key<'a>(bridge: Bridge<'a>, value: Value<'a>) -> Option<Key> {
    match value {
        Value::Table(_) => match bridge.call(&bridge.stack.host.prelude().id_of, (bridge.battle(), value)) {
            Ok(Value::Number(id)) => Some(Key::Table(id as TableId)),
            _ => None,
        },
        Value::Flag(flag) => Some(Key::Flag(flag)),
        Value::Number(number) if number.fract() == 0.0 && number.abs() < 2_f64.powi(53) => {
            Some(Key::Whole(number as i64))
        }
        _ => value.text().map(|text| Key::Text(text.into())).or_else(|| actor_in(value).map(Key::Actor)),
    }
}

fn stored(value: Value) -> Option<Stored> {
    match value {
        Value::Flag(flag) => Some(Stored::Flag(flag)),
        Value::Number(number) if !number.is_nan() => Some(Stored::Number(number)),
        _ => value.text().map(|text| Stored::Text(text.into())).or_else(|| actor_in(value).map(Stored::Actor)),
    }
}

impl<'a> Outgoing<'a> for &Key {
    fn push(self, bridge: Bridge<'a>) -> Returned<'a> {
        match *self {
            Key::Flag(flag) => bridge.out(flag),
            Key::Whole(whole) => bridge.out(whole as f64),
            Key::Text(ref text) => bridge.out(&**text),
            Key::Actor(actor) => bridge.out(actor),
            Key::Table(table) => bridge.out(bridge.call(&bridge.stack.host.prelude().proxy, (bridge.battle(), table))?),
        }
    }
}

/// The value, and whether it is a table's id.
impl<'a> Outgoing<'a> for &Stored {
    fn push(self, bridge: Bridge<'a>) -> Returned<'a> {
        match *self {
            Stored::Flag(flag) => bridge.out((flag, false)),
            Stored::Number(number) => bridge.out((number, false)),
            Stored::Text(ref text) => bridge.out((&**text, false)),
            Stored::Actor(actor) => bridge.out((actor, false)),
            Stored::Table(table) => bridge.out((table, true)),
        }
    }
}

fn existing(battle: &Battle, table: Value) -> Option<TableId> {
    if let Value::Number(id) = table { Some(id as TableId) } else { battle.state().storage.table_of(table.text()?) }
}

fn opened(battle: &mut Battle, table: Value) -> Result<TableId, Fault> {
    match existing(battle, table) {
        Some(id) if id > battle.state().storage.last_table => {
            Err(Fault::new("this stored table was made in a fork, and went with it"))
        }
        Some(id) => Ok(id),
        None => storage::open(battle, table.text().unwrap_or_default()),
    }
}

/// The battle, and the two arguments after it.
#[inline(always)]
fn arguments(stack: Stack<'_>) -> Result<(Bridge<'_>, Value<'_>, Value<'_>), Fault> {
    Ok((Bridge::to(stack, stack.subject().ok_or_else(stale_handle)?), stack.argument(1), stack.argument(2)))
}

impl<'a> Bridge<'a> {
    /// The calling mod's `battle.storage`.
    pub fn own_storage(self) -> Returned<'a> {
        let owner = self.stack.calling_mod().unwrap_or("console");
        let prelude = self.stack.host.prelude();
        if let Some((serial, last_owner, proxy)) = &*prelude.last_storage.borrow()
            && (*serial, last_owner.as_str()) == (self.serial, owner)
        {
            return self.stack.push_owned(proxy);
        }
        let proxy = self.call(&prelude.proxy, (self.battle(), owner))?;
        prelude.last_storage.replace(Some((self.serial, owner.to_owned(), self.stack.owned(proxy))));
        self.out(proxy)
    }

    fn write<T>(self, write: impl FnOnce(&mut Battle) -> Result<T, Fault>) -> Result<T, Fault> {
        self.spend(20)?;
        let written = self.stack.host.change(self.serial, Power::Decide, "storage", |battle| Ok(write(battle)?))?;
        written.map_err(|refusal| Failure::from(refusal).into_fault())
    }

    fn check_storable(self, value: Value<'a>, is_key: bool) -> Result<(), Fault> {
        if actor_in(value).is_some() {
            self.actor(value)?;
        } else if let Value::Text(text) = value {
            self.spend(text.len() / 4)?;
        }
        let (role, hint) = match is_key {
            true if key(self, value).is_none() => (
                "a key in storage",
                "a key is a string, a whole number, a boolean, a handle or a table that is itself stored",
            ),
            false if !value.is_nil() && stored(value).is_none() => {
                ("stored", "storage holds plain data: numbers, UTF-8 text, booleans, handles and tables of them")
            }
            _ => return Ok(()),
        };
        Err(Fault::new(format!("{} cannot be {role}", describe(&self.stack.owned(value)))).hint(hint))
    }

    fn store(
        self,
        table: Value,
        name: Value<'a>,
        value: impl FnOnce(&mut Battle) -> Result<Option<Stored>, Fault>,
    ) -> Returned<'a> {
        let Some(key) = key(self, name) else { return Ok(self.stack.nothing()) };
        self.write(|battle| {
            let value = value(battle)?;
            if value.is_some() || existing(battle, table).is_some() {
                let table = opened(battle, table)?;
                storage::set(battle, table, key, value)?;
            }
            Ok(self.stack.nothing())
        })
    }
}

fn get(stack: Stack) -> Returned {
    let (bridge, table, name) = arguments(stack)?;
    bridge.look(|battle| {
        let place = existing(battle, table).zip(key(bridge, name));
        bridge.out(place.and_then(|(table, key)| battle.state().storage.get(table, &key)))
    })
}

fn next(stack: Stack) -> Returned {
    let (bridge, table, name) = arguments(stack)?;
    bridge.look(|battle| {
        bridge.out(
            existing(battle, table).and_then(|table| battle.state().storage.after(table, key(bridge, name).as_ref())),
        )
    })
}

fn length(stack: Stack) -> Returned {
    let (bridge, table, _) = arguments(stack)?;
    bridge.look(|battle| {
        bridge.out(existing(battle, table).map_or(0.0, |table| battle.state().storage.length(table) as f64))
    })
}

fn set(stack: Stack) -> Returned {
    let (bridge, table, name) = arguments(stack)?;
    let value = stack.argument(3);
    bridge.check_storable(name, true)?;
    bridge.check_storable(value, false)?;
    bridge.store(table, name, |_| Ok(stored(value)))
}

fn new(stack: Stack) -> Returned {
    let (bridge, ..) = arguments(stack)?;
    bridge.out(bridge.write(|battle| Ok(storage::new_table(battle)))?)
}

fn link(stack: Stack) -> Returned {
    let (bridge, table, name) = arguments(stack)?;
    let its_battle = stack.argument(3);
    let inner = stack.argument(4);
    if its_battle != stack.argument(0) {
        return Err(Fault::new("a table from one battle's storage cannot be stored in another's"));
    }
    bridge.store(table, name, |battle| Ok(Some(Stored::Table(opened(battle, inner)?))))
}

fn check(stack: Stack) -> Returned {
    let (bridge, value, is_key) = arguments(stack)?;
    bridge.check_storable(value, is_key.is_true()).map(|()| stack.nothing())
}

/// How many steps a test could undo. Given an earlier count, it first joins all the steps since into one: an
/// assignment may be many writes.
fn undo_steps(stack: Stack) -> Returned {
    let (bridge, earlier, _) = arguments(stack)?;
    if !stack.host.in_test_body() {
        return bridge.out(0);
    }
    let test = stack.host.test_battle(bridge.serial)?;
    let undoable = &mut *test.undoable.borrow_mut();
    if let Value::Number(earlier) = earlier {
        undoable.truncate(earlier as usize + 1);
    }
    bridge.out(undoable.len())
}

pub fn storage_natives(lua: &Lua) -> mlua::Result<Table> {
    lua.create_table_from([
        ("get", native(lua, get, 0)?),
        ("next", native(lua, next, 0)?),
        ("length", native(lua, length, 0)?),
        ("set", native(lua, set, 0)?),
        ("new", native(lua, new, 0)?),
        ("link", native(lua, link, 0)?),
        ("check", native(lua, check, 0)?),
        ("undo_steps", native(lua, undo_steps, 0)?),
    ])
}
