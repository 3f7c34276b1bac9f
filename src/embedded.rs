//! The files that are built into the program.
//!
//! They have this module to themselves, behind functions that are never inlined, so that an incremental build after
//! an edit in `mods/` has no other code to optimise again.

use include_dir::{Dir, include_dir};

#[inline(never)]
pub fn mods() -> &'static Dir<'static> {
    static MODS: Dir = include_dir!("$CARGO_MANIFEST_DIR/mods");
    std::hint::black_box(&MODS)
}

#[inline(never)]
pub fn assets() -> &'static Dir<'static> {
    static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");
    std::hint::black_box(&ASSETS)
}

/// The text and bytecode of each built-in Lua file. Compiling them would be half of the program's start-up.
#[inline(never)]
pub fn precompiled_lua() -> &'static [(&'static str, &'static [u8])] {
    static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/precompiled.rs"));
    std::hint::black_box(FILES)
}

#[inline(never)]
pub fn licences() -> &'static str {
    concat!(include_str!("../LICENSE"), "\n", include_str!("../NOTICES"))
}
