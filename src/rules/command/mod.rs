//! Commands: checking one, carrying it out, and letting orders and stances give them.
//!
//! A new command is a variant in `types`, an arm in `check` that makes a `Plan`, and an arm in `execute`.

pub mod autoplay;
pub(super) mod check;
pub mod execute;
pub mod orders;
pub mod skill_orders;
mod types;

pub(super) use check::Plan;
pub use types::{Command, Move, Target};
