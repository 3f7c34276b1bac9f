//! The game itself: ruleset, battle state, commands and events. Knows no Lua, and no content by name.
//!
//! Every change goes one way. A command is checked (`command::check`) and carried out as events
//! (`command::execute`), and only applying an event alters the state (`state::apply`). The journal logs what each
//! event overwrites, for rollback and undo.

pub mod breakpoint;
pub mod cache;
pub mod combat;
pub mod command;
pub mod content;
pub mod edit;
pub mod formation;
pub mod hooks;
pub mod limits;
pub mod movement;
pub mod state;
pub mod stats;
pub mod turn;

mod battle;
mod fault;
mod panics;
mod refusal;
mod string_enum;
mod wording;

pub use battle::Battle;
pub use fault::{Fault, FaultKind, Origin};
pub use panics::catch_panic;
use refusal::require;
pub use refusal::{Failure, Refusal, RefusalCode};
pub use string_enum::StringEnum;
pub(crate) use string_enum::string_enum;
pub use wording::{capitalised, format_number, nearest_word, printable};

#[cfg(test)]
mod tests;
