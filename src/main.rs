//! The program: the library, with `mods/` and `assets/` built in.
//!
//! They are built in here, and not in the library, so that an edit to one of their files compiles only this file again.

use include_dir::{Dir, include_dir};

static MODS: Dir = include_dir!("$CARGO_MANIFEST_DIR/mods");
static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

fn main() -> std::process::ExitCode {
    acies::main(&MODS, &ASSETS)
}
