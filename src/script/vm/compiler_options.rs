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
    Compiler::new().set_disabled_builtins(replaced).add_mutable_global("next")
}
