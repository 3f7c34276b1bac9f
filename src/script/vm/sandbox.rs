//! A Lua state that reaches nothing outside the game, and behaves alike in every process.

use crate::rules::Fault;
use crate::script::vm::absent::{STAND_INS, refusal};
use crate::script::vm::budget::MEMORY_LIMIT;
use crate::script::vm::compile::compile_trusted;
use crate::script::vm::errors::raise;
use crate::script::vm::handle::Handle;
use crate::script::vm::host::{Host, Prelude};
use crate::script::vm::printing::print_line;
use crate::script::vm::stack::{self, Gate, Returned, Stack, native};
use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, LuaOptions, LuaString, StdLib, Table, Value};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::OnceLock;

pub fn instantiate(lua: &Lua, bytecode: &[u8], name: &str, environment: &Table) -> Result<Function, Fault> {
    // Lua looks up a chunk's globals ahead of time in the state's own, whatever environment the chunk is then given.
    lua.set_globals(environment.clone())?;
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
        instantiate($lua, bytecode, "=prelude.lua", $environment)?
    }};
}

/// The table that a test receives as `t`, and a function that shows values as text.
pub fn assertions(lua: &Lua, host: &Host) -> Result<(Table, Function), Fault> {
    Ok(own_chunk!(lua, "assertions.lua", &environment(host, None)?).call(())?)
}

/// `install_api` returns the functions that the API adds to those that `prelude/` is given.
pub fn create(host: &Rc<Host>, install_api: fn(&Lua, &Host) -> mlua::Result<Table>) -> Result<(Lua, Gate), Fault> {
    let libraries = StdLib::TABLE | StdLib::STRING | StdLib::MATH | StdLib::BIT | StdLib::UTF8 | StdLib::COROUTINE;
    let lua = Lua::new_with(libraries, LuaOptions::new())?;
    lua.set_memory_limit(MEMORY_LIMIT)?;
    lua.globals().set_safeenv(true);
    let gate = Gate::attach(&lua, host)?;
    let natives = install_api(&lua, host)?;
    add_natives(&lua, host, &natives)?;

    let order: Table = own_chunk!(&lua, "prelude/order.lua", &lua.globals()).call(&natives)?;
    let storage: Table = own_chunk!(&lua, "prelude/storage.lua", &lua.globals()).call((&natives, &order))?;
    let (library, environment, is_intact): (Table, _, _) =
        own_chunk!(&lua, "prelude/library.lua", &lua.globals()).call((natives, order, &storage))?;
    // `bit32` and `utf8` are shared by all mods, and so are the standard methods of strings.
    library.for_each(|_: Value, entry: Value| {
        entry.as_table().into_iter().for_each(|table| table.set_readonly(true));
        Ok(())
    })?;
    #[cfg(test)]
    library.set("panic_in_rust", native(&lua, |_| panic!("as a test asked"), 0)?)?;
    let of_strings = lua.create_table_from([("__index", library.get::<Table>("string")?)])?;
    of_strings.set_readonly(true);
    lua.set_type_metatable::<LuaString>(Some(of_strings));

    let [id_of, proxy, plain, release] = ["id_of", "proxy", "plain", "release"].map(|name| storage.get(name));
    let (id_of, proxy, plain, release) = (id_of?, proxy?, plain?, release?);
    let at_level_0: Table = storage.get("at_level_0")?;
    at_level_0.set_readonly(true);
    host.prelude.get_or_init(|| Prelude {
        environment,
        is_intact,
        id_of,
        proxy,
        plain,
        release,
        at_level_0,
        last_storage: RefCell::default(),
    });
    Ok((lua, gate))
}

/// Globals of its own for one mod, or for the console.
pub fn environment(host: &Host, mod_id: Option<&str>) -> Result<Table, Fault> {
    let globals: Table = host.prelude().environment.call(mod_id)?;
    globals.set_safeenv(true);
    Ok(globals)
}

pub fn add_stand_ins(lua: &Lua, host: &Rc<Host>, globals: &Table) -> Result<(), Fault> {
    for (table, names) in STAND_INS {
        let stand_in = lua.create_table()?;
        for &name in names {
            stand_in.set(name, function(lua, host, move |_, _, ()| Err::<(), _>(refusal(table, name)))?)?;
        }
        globals.raw_set(table, stand_in)?;
    }
    Ok(())
}

/// Luau takes short cuts to the standard functions, which must stop once a mod has put its own in their place.
pub fn heed_redefinitions(host: &Host, globals: &Table) -> Result<(), Fault> {
    if !host.prelude().is_intact.call::<bool>(globals)? {
        globals.set_safeenv(false);
    }
    Ok(())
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

fn has_address_key(stack: Stack) -> Returned {
    let found = matches!(stack.argument(0), stack::Value::Table(table) if stack.has_address_key(table));
    Ok(stack.push(stack::Value::Flag(found)))
}

/// A number by which to order a key that has no order of its own.
fn birth(stack: Stack) -> Returned {
    let birth = match stack.argument(0) {
        stack::Value::Handle(handle) => Handle { serial: 0, ..handle }.owned().0.addr() as u64,
        other => stack.host.births.of(stack.address(other)),
    };
    Ok(stack.push(stack::Value::Number(birth as f64)))
}

fn calling_mod(stack: Stack) -> Returned {
    Ok(stack.push_text(stack.calling_mod().unwrap_or_default().as_bytes()))
}

fn add_natives(lua: &Lua, host: &Rc<Host>, natives: &Table) -> Result<(), Fault> {
    natives.set("has_address_key", native(lua, has_address_key, 0)?)?;
    natives.set("birth", native(lua, birth, 0)?)?;
    natives.set("calling_mod", native(lua, calling_mod, 0)?)?;
    natives.set("callback_number", function(lua, host, |_, host, ()| Ok(host.callback_number.get()))?)?;
    // Lua's own `getmetatable` cannot see a metatable that is locked.
    natives.set("metatable", function(lua, host, |_, _, table: Table| Ok(table.metatable()))?)?;
    natives.set("fail", native(lua, |stack| Err(Fault::new(stack.argument(0).text().unwrap_or_default())), 0)?)?;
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
