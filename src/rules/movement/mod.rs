//! Single units on the move.

pub mod group;
pub mod journey;
mod matching;
pub mod placement;
pub mod reach;
pub(super) mod walk;

pub use matching::least_walk;
pub(super) use matching::{MOST_MATCHED_EXACTLY, walk_weight};
pub use reach::Reach;
