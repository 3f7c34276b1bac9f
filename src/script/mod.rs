//! Mods: finding and loading them, the Lua API, budgets and diagnostics. The only module that uses Lua.
//!
//! A load builds a whole new Lua state, and gives either a complete ruleset or every fault that it found.
//! Each folder uses only those before it: `syntax`, `vm`, `mods`, `value`, `api`, `load`, `testing`, `authoring`.

mod api;
pub mod authoring;
mod load;
mod mods;
mod syntax;
mod testing;
mod value;
mod vm;

pub use api::building::build_scenario;
pub use api::profiling::profiled;
pub use load::fair_play::{FairPlay, is_among};
pub use load::loaded::Loaded;
pub use load::options::{LoadOptions, Tweak};
pub use mods::archive::{Files, is_shared_file, is_zip, read_zip, write_zip};
pub use mods::bundle::Bundle;
pub use mods::diagnostics::render;
pub use mods::library::{Library, Shared};
pub use mods::listing::Listing;
pub use mods::order::{left_out, search_path};
pub use mods::packing::{is_pack_of, pack};
pub use mods::sound::Recording;
pub use mods::source::ModSource;
pub use testing::runner::run_test_file;
pub use vm::debugging::debugged;
pub use vm::printing::{capture_printed, print_line, without_printing};
pub use vm::profile::Cost;

#[cfg(test)]
mod tests;
