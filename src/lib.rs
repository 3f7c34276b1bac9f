//! Acies is a 2D tactics sandbox whose formations, skills and stances are Lua mods that reload mid-battle.
//!
//! Its interfaces are the command line, the file formats and the Lua API. The crate exports only the program's
//! entry point; `docs/code-map.md` describes the modules.

mod ai;
#[cfg(feature = "benchmarks")]
mod benchmarks;
mod cli;
mod embedded;
mod files;
mod grid;
mod history;
mod lab;
mod platform;
mod project;
mod rules;
mod script;
mod ui;

#[cfg(test)]
mod testing;

use include_dir::Dir;

/// Runs the program on the process's arguments, with these as its built-in `mods/` and `assets/` folders.
pub fn main(mods: &'static Dir<'static>, assets: &'static Dir<'static>) -> std::process::ExitCode {
    embedded::install(mods, assets);
    if platform::is_web_worker() {
        return std::process::ExitCode::SUCCESS;
    }
    platform::prepare_process();
    cli::main()
}

/// For `cargo bench` alone, and not a stable interface.
#[cfg(feature = "benchmarks")]
#[doc(hidden)]
pub fn run_benchmarks() {
    divan::main();
}
