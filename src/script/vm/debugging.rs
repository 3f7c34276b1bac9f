//! Looking into running Lua for the window: `battle:pause`, and the callers and locals of an error.
//!
//! Nothing really waits at a pause. The line's callers, their locals and the battle are copied, and the window shows
//! the copies once the command is over. So a pause can be in any callback, and never changes a battle.

use crate::rules::breakpoint::{Caller, Local, Pause};
use crate::script::vm::describe::as_number;
use crate::script::vm::handle::Handle;
use crate::script::vm::host::Host;
use mlua::{Lua, Table, Value};
use std::cell::{Cell, RefCell};

/// No more pauses than this are kept from one command, since each holds a copy of the battle.
const MOST_PAUSES: usize = 20;
const DEEPEST_TABLE: usize = 4;
const MOST_ENTRIES: usize = 200;
/// The limit on the values that are copied for one local.
const MOST_VALUES: usize = 2000;
const LONGEST_TEXT: usize = 2000;

thread_local! {
    static IS_DEBUGGING: Cell<bool> = const { Cell::new(false) };
    static PAUSES: RefCell<Vec<Pause>> = const { RefCell::new(Vec::new()) };
    static ERROR_CALLERS: RefCell<Vec<Caller>> = const { RefCell::new(Vec::new()) };
}

/// Runs `play`, and gives the pauses that mods made in it. Any fault from Lua in it has its `callers`.
pub fn debugged<T>(play: impl FnOnce() -> T) -> (T, Vec<Pause>) {
    let was_debugging = IS_DEBUGGING.replace(true);
    let result = play();
    IS_DEBUGGING.set(was_debugging);
    (result, PAUSES.take())
}

#[inline]
pub fn is_debugging() -> bool {
    IS_DEBUGGING.get()
}

pub fn wants_pause() -> bool {
    is_debugging() && PAUSES.with_borrow(|pauses| pauses.len() < MOST_PAUSES)
}

pub fn note_pause(pause: Pause) {
    PAUSES.with_borrow_mut(|pauses| pauses.push(pause));
}

/// Keeps the callers of the error that is being raised, until its callback has ended.
pub fn note_error_callers(callers: Vec<Caller>) {
    ERROR_CALLERS.set(callers);
}

pub fn take_error_callers() -> Vec<Caller> {
    ERROR_CALLERS.take()
}

pub fn copy_local(host: &Host, value: &Value) -> Local {
    let mut values_left = MOST_VALUES;
    copy(host, value, 0, &mut values_left)
}

fn copy(host: &Host, value: &Value, depth: usize, values_left: &mut usize) -> Local {
    *values_left = values_left.saturating_sub(1);
    match value {
        Value::Nil => Local::Nil,
        Value::Boolean(flag) => Local::Flag(*flag),
        Value::String(text) => Local::Text(text.to_string_lossy().chars().take(LONGEST_TEXT).collect()),
        Value::LightUserData(handle) => Handle::unpack(handle.0.addr()).actor.map_or(Local::Battle, Local::Actor),
        Value::Table(table) => copy_table(host, table, depth, values_left),
        other => as_number(other).map_or_else(|| Local::Other(other.type_name().to_owned()), Local::Number),
    }
}

fn copy_table(host: &Host, table: &Table, depth: usize, values_left: &mut usize) -> Local {
    // A stored table is an empty proxy, whose contents are in the battle.
    let stored = if table.has_metatable() { host.prelude().plain.call::<Table>(table).ok() } else { None };
    let mut entries = Vec::new();
    for (key, value) in stored.as_ref().unwrap_or(table).pairs::<Value, Value>().flatten() {
        if depth == DEEPEST_TABLE || entries.len() == MOST_ENTRIES || *values_left == 0 {
            return Local::Table { entries, is_whole: false };
        }
        entries.push((copy(host, &key, depth + 1, values_left), copy(host, &value, depth + 1, values_left)));
    }
    Local::Table { entries, is_whole: true }
}

/// Makes a Lua value of a copy again, with its handles in the battle that `battle` is the handle of.
pub fn restore_local(lua: &Lua, local: &Local, battle: Handle) -> mlua::Result<Value> {
    match local {
        Local::Nil | Local::Other(_) => Ok(Value::Nil),
        Local::Flag(flag) => lua.pack(*flag),
        Local::Number(number) => lua.pack(*number),
        Local::Text(text) => lua.pack(text.as_str()),
        Local::Battle => lua.pack(battle.to_userdata()),
        Local::Actor(actor) => lua.pack(Handle { actor: Some(*actor), ..battle }.to_userdata()),
        Local::Table { entries, .. } => {
            let table = lua.create_table()?;
            for (key, value) in entries {
                let key = restore_local(lua, key, battle)?;
                if !key.is_nil() {
                    table.raw_set(key, restore_local(lua, value, battle)?)?;
                }
            }
            lua.pack(table)
        }
    }
}
