//! Compiles the built-in Lua ahead of time, for `embedded`.

#[path = "src/script/vm/compiler_options.rs"]
mod compiler_options;
#[path = "src/script/vm/maths.rs"]
mod maths;

use std::fs;
use std::path::{Path, PathBuf};

fn lua_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(_) if path.ends_with("tests") => Vec::new(),
        Ok(entries) => entries.flatten().flat_map(|entry| lua_files(&entry.path())).collect(),
        Err(_) if path.extension().is_some_and(|kind| kind == "lua") => vec![path.to_owned()],
        Err(_) => Vec::new(),
    }
}

fn main() -> std::io::Result<()> {
    // Windows gives the main thread 1 or 2 MB, too little for the deepest Lua that the limits allow.
    match ["OS", "ENV"]
        .map(|key| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default())
        .each_ref()
        .map(String::as_str)
    {
        ["windows", "msvc"] => println!("cargo::rustc-link-arg-bins=/STACK:16777216"),
        ["windows", _] => println!("cargo::rustc-link-arg-bins=-Wl,--stack,16777216"),
        _ => {}
    }

    // The two folders are built into the program, and `include_dir` cannot tell Cargo so.
    let lua_sources = ["mods", "src/script/vm/prelude"];
    lua_sources.iter().chain(&["assets"]).for_each(|input| println!("cargo::rerun-if-changed={input}"));

    let mut files = lua_sources.map(|source| lua_files(Path::new(source))).concat();
    files.sort();
    // A file with a mistake is left for the program to explain, and so is one that may use `//`.
    let entry = |file: &PathBuf| {
        let text = fs::read_to_string(file).ok().filter(|text| !text.contains("//"))?;
        let bytecode = compiler_options::compiler().compile(&text).ok()?;
        Some(format!("({text:?}, b\"{}\"),\n", bytecode.escape_ascii()))
    };
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(out.join("precompiled.rs"), format!("&[\n{}]", files.iter().filter_map(entry).collect::<String>()))
}
