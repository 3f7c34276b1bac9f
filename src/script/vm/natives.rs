//! The functions that `prelude/` is given, to do what Lua itself cannot.

use crate::rules::Fault;
use crate::script::vm::errors::raise;
use crate::script::vm::host::Host;
use crate::script::vm::key_order::{first_key, sorted_keys};
use crate::script::vm::printing::print_line;
use crate::script::vm::seal::{Role, refused_assignment};
use crate::script::vm::stack::gate::native;
use crate::script::vm::stack::values::{self, Returned, Stack};
use mlua::{Function, Lua, LuaString, MultiValue, Table, Value};
use std::rc::Rc;

/// Wraps a Rust function for Lua. Its faults are reported at the line that called it.
pub fn function<A: mlua::FromLuaMulti, R: mlua::IntoLuaMulti>(
    lua: &Lua,
    host: &Rc<Host>,
    body: impl Fn(&Lua, &Host, A) -> Result<R, Fault> + 'static,
) -> mlua::Result<Function> {
    let host = Rc::clone(host);
    lua.create_function(move |lua, arguments| body(lua, &host, arguments).map_err(|fault| raise(lua, fault)))
}

fn return_flag(stack: Stack, flag: bool) -> Returned {
    Ok(stack.push(values::Value::Flag(flag)))
}

fn calling_mod(stack: Stack) -> Returned {
    Ok(stack.push_text(stack.calling_mod().unwrap_or_default().as_bytes()))
}

fn fail(stack: Stack) -> Returned {
    Err(Fault::new(stack.argument(0).text().unwrap_or_default()))
}

fn count_cleanups(stack: Stack) -> Returned {
    if let values::Value::Number(count) = stack.argument(0) {
        stack.host.cleanups.set(count as usize);
    }
    Ok(stack.nothing())
}

fn is_frozen(stack: Stack) -> Returned {
    let values::Value::Table(table) = stack.argument(0) else { return return_flag(stack, false) };
    return_flag(stack, stack.is_frozen(table))
}

/// Lua's own `getmetatable` cannot see a metatable that is locked.
fn metatable(stack: Stack) -> Returned {
    Ok(match stack.argument(0) {
        values::Value::Table(table) => stack.metatable(table),
        _ => stack.nothing(),
    })
}

fn role_of_function(stack: Stack) -> Option<Role> {
    stack.chunk_of(stack.argument(0)).map(|chunk| stack.host.seal.role_of(chunk))
}

/// Returns a list of the values of a function's upvalues. It is empty for the engine's and tests' functions, whose
/// upvalues are not sealed.
fn captured_by(stack: Stack) -> Returned {
    Ok(match role_of_function(stack) {
        Some(Role::Mod | Role::Library) => stack.captured_by(stack.argument(0)),
        Some(Role::Test) | None => stack.new_table(0, 0).finish(),
    })
}

fn is_library_function(stack: Stack) -> Returned {
    return_flag(stack, role_of_function(stack) == Some(Role::Library))
}

fn is_called_by_library(stack: Stack) -> Returned {
    let role = stack.calling_chunk().map(|chunk| stack.host.seal.role_of(chunk));
    return_flag(stack, role == Some(Role::Library))
}

fn is_sealed(stack: Stack) -> Returned {
    return_flag(stack, stack.host.seal.is_on())
}

fn is_caching(stack: Stack) -> Returned {
    return_flag(stack, stack.host.seal.is_caching.get())
}

fn this_run(stack: Stack) -> Returned {
    Ok(stack.push(values::Value::Number(stack.host.seal.current_run() as f64)))
}

/// Whether a variable that was made in the given run is sealed. The run is nil for a variable at the top of a file.
fn is_older(stack: Stack) -> Returned {
    let seal = &stack.host.seal;
    return_flag(stack, seal.is_on() && stack.argument(0) != values::Value::Number(seal.current_run() as f64))
}

fn refuse_assignment(stack: Stack) -> Returned {
    Err(refused_assignment(stack.argument(0).text().unwrap_or_default()))
}

/// Works out a result for a cache. The callback is not charged for it, or its budget would depend on what was cached.
fn run_uncharged(_: &Lua, host: &Host, (body, arguments): (Function, MultiValue)) -> Result<(), Fault> {
    let outer_run = host.seal.begin_run();
    host.seal.is_caching.set(true);
    let result = host.budget.run_uncharged(|| body.call::<()>(arguments));
    host.seal.is_caching.set(false);
    host.seal.resume_run(outer_run);
    Ok(result?)
}

fn print(_: &Lua, host: &Host, text: LuaString) -> Result<(), Fault> {
    host.budget.spend(2000 + text.as_bytes().len())?;
    // Control characters are dropped, so that a stranger's mod cannot send commands to the terminal.
    let is_harmless = |c: &char| !c.is_control() || matches!(c, '\n' | '\t');
    print_line(text.to_string_lossy().chars().filter(is_harmless).take(10_000).collect());
    Ok(())
}

/// Turns one of the engine's errors into a string, and leaves any other value as it is.
fn describe(lua: &Lua, _: &Host, problem: Value) -> Result<Value, Fault> {
    match problem {
        Value::Error(error) => Ok(Value::String(lua.create_string(Fault::from(*error).to_string())?)),
        other => Ok(other),
    }
}

fn freeze(_: &Lua, _: &Host, (table, frozen): (Table, bool)) -> Result<(), Fault> {
    table.set_readonly(frozen);
    Ok(())
}

fn set_metatable(_: &Lua, _: &Host, (table, metatable): (Table, Option<Table>)) -> Result<(), Fault> {
    Ok(table.set_metatable(metatable)?)
}

pub fn add_natives(lua: &Lua, host: &Rc<Host>, natives: &Table) -> Result<(), Fault> {
    natives.set("sorted_keys", native(lua, sorted_keys, 0)?)?;
    natives.set("first_key", native(lua, first_key, 0)?)?;
    natives.set("calling_mod", native(lua, calling_mod, 0)?)?;
    natives.set("fail", native(lua, fail, 0)?)?;
    natives.set("count_cleanups", native(lua, count_cleanups, 0)?)?;
    natives.set("is_frozen", native(lua, is_frozen, 0)?)?;
    natives.set("metatable", native(lua, metatable, 0)?)?;
    natives.set("captured_by", native(lua, captured_by, 0)?)?;
    natives.set("is_library_function", native(lua, is_library_function, 0)?)?;
    natives.set("is_called_by_library", native(lua, is_called_by_library, 0)?)?;
    natives.set("this_run", native(lua, this_run, 0)?)?;
    natives.set("is_older", native(lua, is_older, 0)?)?;
    natives.set("refuse_assignment", native(lua, refuse_assignment, 0)?)?;
    natives.set("is_sealed", native(lua, is_sealed, 0)?)?;
    natives.set("is_caching", native(lua, is_caching, 0)?)?;

    natives.set("run_uncharged", function(lua, host, run_uncharged)?)?;
    natives.set("freeze", function(lua, host, freeze)?)?;
    natives.set("set_metatable", function(lua, host, set_metatable)?)?;
    natives.set("callback_number", function(lua, host, |_, host, ()| Ok(host.callback_number.get()))?)?;
    natives.set("spend", function(lua, host, |_, host, work: f64| host.budget.spend(work as usize))?)?;
    natives.set("print", function(lua, host, print)?)?;
    natives.set("describe", function(lua, host, describe)?)?;
    Ok(())
}
