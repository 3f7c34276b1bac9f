//! A battle with its past: undo, the timeline, replay, and swapping rules under it.

mod action;
mod changes;
mod chronicle;
mod game;
mod replay;

pub use action::{Action, Edit, Step};
pub use changes::rule_changes;
pub use chronicle::Deed;
pub use game::{Game, Record, Snapshot};
pub use replay::{Comparison, Replay, SideSummary, Summary};

#[cfg(test)]
mod tests;
