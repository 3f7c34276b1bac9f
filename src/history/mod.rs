//! A battle with its past: undo, the timeline, replay, and swapping rules under it.

mod action;
mod changes;
mod game;
mod log;
pub mod narration;
mod record;
mod replay;
mod summary;
mod witness;

pub use action::{Action, Edit, Step};
pub use changes::rule_changes;
pub use game::Game;
pub use log::LogEntry;
pub use record::{Record, Snapshot};
pub use replay::{Comparison, Replay};
pub use summary::{SideSummary, Summary};
pub use witness::Witness;

#[cfg(test)]
mod tests;
