//! A Lua state that reaches nothing outside the game, and behaves alike in every process.

use super::compiler::compiler;
use super::errors::raise;
use super::host::{Host, print_line};
use crate::rules::Fault;
use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, LuaOptions, LuaString, StdLib, Table, Value};
use std::rc::Rc;
use std::sync::OnceLock;

pub const MEMORY_LIMIT: usize = 256 << 20;
/// The text and bytecode of each built-in file. Compiling them would be half of the program's start-up.
static PRECOMPILED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/precompiled.rs"));

/// What `prelude.lua` hands back.
pub struct Prelude {
    library: Table,
    pub proxy: Function,
    pub plain: Function,
    pub release: Function,
}

/// Returns bytecode, or the compiler's message.
pub fn compile(text: &str) -> Result<Vec<u8>, String> {
    if let Some((_, bytecode)) = PRECOMPILED.iter().find(|&&(source, _)| source == text) {
        return Ok(bytecode.to_vec());
    }
    let bytecode = compiler().compile(text).map_err(|error| match error {
        mlua::Error::SyntaxError { message, .. } => message,
        other => other.to_string(),
    })?;
    super::lint::floor_division(text).map_or(Ok(bytecode), |line| Err(format!("{line}: `//` is not Lua 5.1")))
}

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
        static BYTECODE: OnceLock<Result<Vec<u8>, String>> = OnceLock::new();
        let bytecode = BYTECODE.get_or_init(|| compile(include_str!($file))).as_ref().map_err(Fault::new)?;
        instantiate($lua, bytecode, concat!("=", $file), $environment)?
    }};
}

/// The table that a test receives as `t`, and a function that shows values as text.
pub fn assertions(lua: &Lua, host: &Host) -> Result<(Table, Function), Fault> {
    Ok(own_chunk!(lua, "assertions.lua", &environment(lua, host)?).call(())?)
}

pub fn create(host: &Rc<Host>) -> Result<Lua, Fault> {
    let libraries = StdLib::TABLE | StdLib::STRING | StdLib::MATH | StdLib::BIT | StdLib::UTF8;
    let lua = Lua::new_with(libraries, LuaOptions::new())?;
    lua.set_memory_limit(MEMORY_LIMIT)?;
    lua.globals().set_safeenv(true);
    super::stack::attach(&lua, host)?;
    super::api::install(&lua, host)?;

    let prelude: Table = own_chunk!(&lua, "prelude.lua", &lua.globals()).call(natives(&lua, host)?)?;
    let library: Table = prelude.get("library")?;
    library.for_each(|_: Value, entry: Value| {
        entry.as_table().into_iter().for_each(|table| table.set_readonly(true));
        Ok(())
    })?;
    let of_strings = lua.create_table_from([("__index", library.get::<Table>("string")?)])?;
    of_strings.set_readonly(true);
    lua.set_type_metatable::<LuaString>(Some(of_strings));
    // Lua looks up a chunk's globals ahead of time in this table, whatever environment the chunk is then given.
    library.set_readonly(true);
    library.set_safeenv(true);
    lua.set_globals(library.clone())?;
    let (proxy, plain, release) = (prelude.get("proxy")?, prelude.get("plain")?, prelude.get("release")?);
    host.prelude.get_or_init(|| Prelude { library, proxy, plain, release });
    Ok(lua)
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

fn natives(lua: &Lua, host: &Rc<Host>) -> Result<Table, Fault> {
    let natives = super::api::storage_natives(lua)?;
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
    Ok(natives)
}
