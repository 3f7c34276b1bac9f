//! The files that are built into the program. `main.rs` hands them over as it starts.

use include_dir::Dir;
use std::sync::OnceLock;

struct Folders {
    mods: &'static Dir<'static>,
    assets: &'static Dir<'static>,
}

static FOLDERS: OnceLock<Folders> = OnceLock::new();

pub const LICENCES: &str = concat!(include_str!("../LICENSE"), "\n", include_str!("../NOTICES"));

pub fn install(mods: &'static Dir<'static>, assets: &'static Dir<'static>) {
    FOLDERS.get_or_init(|| Folders { mods, assets });
}

/// Unit tests and benchmarks do not start from `main.rs`, so they build the folders in for themselves.
#[cfg(any(test, feature = "benchmarks"))]
fn folders() -> &'static Folders {
    static MODS: Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/mods");
    static ASSETS: Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets");
    FOLDERS.get_or_init(|| Folders { mods: &MODS, assets: &ASSETS })
}

#[cfg(not(any(test, feature = "benchmarks")))]
fn folders() -> &'static Folders {
    FOLDERS.get().expect("`main` installs the built-in files first")
}

pub fn mods() -> &'static Dir<'static> {
    folders().mods
}

pub fn assets() -> &'static Dir<'static> {
    folders().assets
}
