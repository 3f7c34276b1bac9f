//! What is on the table: the battle, its set-up, the mods under them, and the passing of its time.

pub mod autosave;
pub mod desk;
pub mod odds;
pub mod pace;
pub mod session;
mod setup;
mod thinker;
pub mod work;
