//! Mods' own tests.

pub mod runner;
pub mod scenario_table;
