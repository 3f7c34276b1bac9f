//! A Lua state that reaches nothing outside the game, and behaves alike in every process.

use crate::rules::Fault;
use crate::script::vm::budget::MEMORY_LIMIT;
use crate::script::vm::compile::compile_trusted;
use crate::script::vm::errors::raise;
use crate::script::vm::host::{Host, Prelude};
use crate::script::vm::printing::print_line;
use crate::script::vm::stack::{self, Gate, Returned, Stack, native};
use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, LuaOptions, LuaString, StdLib, Table, Value};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::OnceLock;

pub fn instantiate(lua: &Lua, bytecode: &[u8], name: &str, environment: &Table) -> Result<Function, Fault> {
    Ok(lua
        .load(bytecode)
        .set_name(name)
        .set_mode(ChunkMode::Binary)
        .set_environment(environment.clone())
        .into_function()?)
}

/// One of the engine's own Lua files, compiled once in a process.
macro_rules! own_chunk {
    ($lua:expr, $file:literal, $environment:expr) => {{
        static BYTECODE: OnceLock<Vec<u8>> = OnceLock::new();
        let bytecode = BYTECODE.get_or_init(|| compile_trusted(include_str!($file)).ok().expect("it compiles"));
        instantiate($lua, bytecode, concat!("=", $file), $environment)?
    }};
}

/// The table that a test receives as `t`, and a function that shows values as text.
pub fn assertions(lua: &Lua, host: &Host) -> Result<(Table, Function), Fault> {
    Ok(own_chunk!(lua, "assertions.lua", &environment(lua, host)?).call(())?)
}

/// `install_api` returns the functions that the API adds to those that `prelude.lua` is given.
pub fn create(host: &Rc<Host>, install_api: fn(&Lua, &Host) -> mlua::Result<Table>) -> Result<(Lua, Gate), Fault> {
    let libraries = StdLib::TABLE | StdLib::STRING | StdLib::MATH | StdLib::BIT | StdLib::UTF8;
    let lua = Lua::new_with(libraries, LuaOptions::new())?;
    lua.set_memory_limit(MEMORY_LIMIT)?;
    lua.globals().set_safeenv(true);
    let gate = Gate::attach(&lua, host)?;
    let natives = install_api(&lua, host)?;
    add_natives(&lua, host, &natives)?;

    let prelude: Table = own_chunk!(&lua, "prelude.lua", &lua.globals()).call(natives)?;
    let library: Table = prelude.get("library")?;
    library.for_each(|_: Value, entry: Value| {
        entry.as_table().into_iter().for_each(|table| table.set_readonly(true));
        Ok(())
    })?;
    #[cfg(test)]
    library.set("panic_in_rust", native(&lua, |_| panic!("as a test asked"), 0)?)?;
    let of_strings = lua.create_table_from([("__index", library.get::<Table>("string")?)])?;
    of_strings.set_readonly(true);
    lua.set_type_metatable::<LuaString>(Some(of_strings));
    // Lua looks up a chunk's globals ahead of time in this table, whatever environment the chunk is then given.
    library.set_readonly(true);
    library.set_safeenv(true);
    lua.set_globals(library.clone())?;
    let (proxy, plain, release) = (prelude.get("proxy")?, prelude.get("plain")?, prelude.get("release")?);
    let at_level_0: Table = prelude.get("at_level_0")?;
    at_level_0.set_readonly(true);
    host.prelude.get_or_init(|| Prelude {
        library,
        proxy,
        plain,
        release,
        at_level_0,
        last_storage: RefCell::default(),
    });
    Ok((lua, gate))
}

/// Globals of its own for one mod.
pub fn environment(lua: &Lua, host: &Host) -> Result<Table, Fault> {
    let globals = lua.create_table()?;
    host.prelude().library.for_each(|name: Value, value: Value| globals.raw_set(name, value))?;
    globals.raw_set("_G", &globals)?;
    globals.set_safeenv(true);
    Ok(globals)
}

/// A function for Lua whose faults are located at the line that called it.
pub fn function<A: mlua::FromLuaMulti, R: mlua::IntoLuaMulti>(
    lua: &Lua,
    host: &Rc<Host>,
    body: impl Fn(&Lua, &Host, A) -> Result<R, Fault> + 'static,
) -> mlua::Result<Function> {
    let host = Rc::clone(host);
    lua.create_function(move |lua, arguments| body(lua, &host, arguments).map_err(|fault| raise(lua, fault)))
}

/// Fails on a table whose keys would come out in an order that differs between runs.
fn check_order(stack: Stack) -> Returned {
    match stack.arguments() {
        [stack::Value::Table(table)] if stack.has_address_key(table) => Err(Fault::new(
            "cannot go through a table whose keys are tables or functions: their order differs from run to run",
        )),
        _ => Ok(stack.nothing()),
    }
}

fn add_natives(lua: &Lua, host: &Rc<Host>, natives: &Table) -> Result<(), Fault> {
    natives.set("check_order", native(lua, check_order, 0)?)?;
    // Lua's own `getmetatable` cannot see a metatable that is locked.
    natives.set("metatable", function(lua, host, |_, _, table: Table| Ok(table.metatable()))?)?;
    natives.set("fail", function(lua, host, |_, _, message: String| Err::<(), _>(Fault::new(message)))?)?;
    natives.set("spend", function(lua, host, |_, host, work: f64| host.budget.spend(work as usize))?)?;
    natives.set("frozen", function(lua, host, |_, _, table: Table| Ok(table.is_readonly()))?)?;
    let print = |_: &Lua, host: &Host, text: LuaString| {
        host.budget.spend(2000 + text.as_bytes().len())?;
        // A stranger's mod may not send commands to the terminal.
        let harmless = |c: &char| !c.is_control() || matches!(c, '\n' | '\t');
        print_line(text.to_string_lossy().chars().filter(harmless).take(10_000).collect());
        Ok(())
    };
    natives.set("print", function(lua, host, print)?)?;
    let describe = |lua: &Lua, _: &Host, problem: Value| match problem {
        Value::Error(error) => Ok(Value::String(lua.create_string(Fault::from(*error).to_string())?)),
        other => Ok(other),
    };
    natives.set("describe", function(lua, host, describe)?)?;
    Ok(())
}
