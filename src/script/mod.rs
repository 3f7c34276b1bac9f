//! Mods: finding and loading them, the Lua API, budgets and diagnostics. The only module that uses Lua.
//!
//! A load builds a whole new Lua state, and gives either a complete ruleset or every fault that it found.

mod api;
mod budget;
mod callbacks;
mod compiler;
mod datum;
mod definitions;
mod diagnostics;
mod errors;
mod fields;
mod host;
mod library;
mod link;
mod lint;
mod load;
mod order;
mod register;
mod require;
mod sandbox;
mod scenario_table;
mod source;
mod stack;
mod testing;

pub use diagnostics::render;
pub use host::capture_printed;
pub use library::{ASSETS, BUILT_IN_MODS, Library};
pub use load::{LoadOptions, Loaded, Tweak};
pub use source::ModSource;
pub use testing::run_test_file;

#[cfg(test)]
mod tests;
