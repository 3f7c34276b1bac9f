//! A Lua state that reaches nothing outside the game, and behaves alike in every process.

use crate::rules::Fault;
use crate::script::vm::budget::{Allowance, MEMORY_CEILING};
use crate::script::vm::compile::compile_trusted;
use crate::script::vm::host::{Host, Prelude};
use crate::script::vm::natives::{add_natives, function};
use crate::script::vm::stack::gate::Gate;
use crate::script::vm::unavailable::{STUBS, stub_fault};
use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, LuaOptions, LuaString, StdLib, Table, Value};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::OnceLock;

pub fn instantiate(lua: &Lua, bytecode: &[u8], name: &str, environment: &Table) -> Result<Function, Fault> {
    // As Luau loads a chunk, it resolves the chunk's globals in the state's own table of globals, whatever environment
    // the chunk is then given.
    lua.set_globals(environment.clone())?;
    let chunk = lua.load(bytecode).set_name(name).set_mode(ChunkMode::Binary);
    Ok(chunk.set_environment(environment.clone()).into_function()?)
}

/// Loads one of the engine's own Lua files, which is compiled only once in a process.
macro_rules! own_chunk {
    ($lua:expr, $file:literal, $environment:expr) => {{
        static BYTECODE: OnceLock<Vec<u8>> = OnceLock::new();
        let bytecode = BYTECODE.get_or_init(|| compile_trusted(include_str!($file)).ok().expect("it compiles"));
        instantiate($lua, bytecode, "=prelude.lua", $environment)?
    }};
}

/// What `assertions.lua` returns.
pub struct Assertions {
    /// The table that a test receives as `t`.
    pub table: Table,
    /// A function that shows its arguments as text.
    pub show: Function,
}

pub fn assertions(lua: &Lua, host: &Host) -> Result<Assertions, Fault> {
    let (table, show) = own_chunk!(lua, "assertions.lua", &environment(host, None)?).call(())?;
    Ok(Assertions { table, show })
}

/// `install_api` returns the functions that the API adds to those that `prelude/` is given.
pub fn create(host: &Rc<Host>, install_api: fn(&Lua, &Host) -> mlua::Result<Table>) -> Result<(Lua, Gate), Fault> {
    let libraries = StdLib::TABLE | StdLib::STRING | StdLib::MATH | StdLib::BIT | StdLib::UTF8 | StdLib::COROUTINE;
    let lua = Lua::new_with(libraries, LuaOptions::new())?;
    lua.set_memory_limit(MEMORY_CEILING)?;
    lua.globals().set_safeenv(true);

    let gate = Gate::attach(&lua, host)?;
    let natives = install_api(&lua, host)?;
    add_natives(&lua, host, &natives)?;
    let prelude = load_prelude(&lua, natives)?;
    host.prelude.get_or_init(|| prelude);
    Ok((lua, gate))
}

fn load_prelude(lua: &Lua, natives: Table) -> Result<Prelude, Fault> {
    let globals = lua.globals();
    let order: Table = own_chunk!(lua, "prelude/order.lua", &globals).call(&natives)?;
    let cleanup: Table = own_chunk!(lua, "prelude/cleanup.lua", &globals).call(&natives)?;
    let seal: Table = own_chunk!(lua, "prelude/seal.lua", &globals).call((&natives, &order, &cleanup))?;
    let cache: Table = own_chunk!(lua, "prelude/cache.lua", &globals).call((&natives, &seal, &cleanup))?;
    let storage: Table = own_chunk!(lua, "prelude/storage.lua", &globals).call((&natives, &order, &cleanup))?;
    let (library, environment, is_intact): (Table, Function, Function) =
        own_chunk!(lua, "prelude/library.lua", &globals).call((natives, order, &storage, &seal))?;

    freeze_shared_tables(lua, &library)?;
    #[cfg(test)]
    library.set("panic_in_rust", crate::script::vm::stack::gate::native(lua, |_| panic!("as a test asked"), 0)?)?;

    Ok(Prelude {
        environment,
        is_intact,
        id_of: storage.get("id_of")?,
        proxy: storage.get("proxy")?,
        plain: storage.get("plain")?,
        add_cleanup: cleanup.get("add")?,
        run_cleanups: cleanup.get("run")?,
        add_library: seal.get("add_library")?,
        find_tables: seal.get("find_tables")?,
        cached: cache.get("cached")?,
        cached_functions: cache.get("functions")?,
        last_storage: RefCell::default(),
    })
}

/// All mods share `bit32`, `utf8` and the standard methods of strings, so no mod may change them.
fn freeze_shared_tables(lua: &Lua, library: &Table) -> Result<(), Fault> {
    for entry in library.pairs::<Value, Value>() {
        if let (_, Value::Table(table)) = entry? {
            table.set_readonly(true);
        }
    }

    let string_metatable = lua.create_table_from([("__index", library.get::<Table>("string")?)])?;
    string_metatable.set_readonly(true);
    lua.set_type_metatable::<LuaString>(Some(string_metatable));
    Ok(())
}

/// Makes a separate table of globals for one mod, or for the console.
pub fn environment(host: &Host, mod_id: Option<&str>) -> Result<Table, Fault> {
    let globals: Table = host.prelude().environment.call(mod_id)?;
    globals.set_safeenv(true);
    Ok(globals)
}

pub fn add_stand_ins(lua: &Lua, host: &Rc<Host>, globals: &Table) -> Result<(), Fault> {
    for (table, names) in STUBS {
        let stubs = lua.create_table()?;
        for &name in names {
            stubs.set(name, function(lua, host, move |_, _, ()| Err::<(), _>(stub_fault(table, name)))?)?;
        }
        globals.raw_set(table, stubs)?;
    }
    Ok(())
}

/// Luau takes short cuts to the standard functions, which must stop once a mod has put its own in their place.
pub fn allow_redefined_builtins(host: &Host, globals: &Table) -> Result<(), Fault> {
    if !host.prelude().is_intact.call::<bool>(globals)? {
        globals.set_safeenv(false);
    }
    Ok(())
}

/// Seals all that can be reached from the callbacks, the mods' globals, and what their files and libraries returned.
pub fn seal(host: &Host, mut roots: Vec<Value>, libraries: Vec<Value>) -> Result<(), Fault> {
    let prelude = host.prelude();
    roots.extend(host.callback_functions().into_iter().map(Value::Function));
    roots.push(Value::Table(prelude.cached_functions.clone()));
    let tables = host.metered(Allowance::UNLIMITED, || Ok(prelude.find_tables.call((roots, libraries))?))?;
    host.seal.seal_tables(tables);
    Ok(())
}
