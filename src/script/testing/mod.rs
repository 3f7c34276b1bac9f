//! Mods' own tests.

pub mod runner;
