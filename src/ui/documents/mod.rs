//! What the user is working on: the battle, its set-up, the numbers that he has tuned, and the mods under them.
//!
//! The battle, the set-up and the tuning are separate documents. Each has its own undo, and knows whether it is saved.

pub mod attempt;
mod authoring;
pub mod autosave;
pub mod games;
pub mod medals;
pub mod mods;
pub mod pauses;
pub mod preferences;
pub mod saving;
pub mod setup;
pub mod tuning;
pub mod workspace;
