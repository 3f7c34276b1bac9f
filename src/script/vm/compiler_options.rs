//! The Luau compiler's options. `build.rs` uses this file too.

use mlua::chunk::Compiler;

pub fn compiler() -> Compiler {
    // Built-in calls skip the environment. The first three would also make the count of work vary between runs.
    let replaced = [
        "tostring",
        "string.char",
        "string.sub",
        "table.insert",
        "table.unpack",
        "unpack",
        "rawget",
        "rawset",
        "getmetatable",
        "setmetatable",
    ];
    // A loop over either of these would otherwise walk the table in Luau's own order, without calling them.
    Compiler::new().set_disabled_builtins(replaced).set_mutable_globals(["next", "pairs"])
}
