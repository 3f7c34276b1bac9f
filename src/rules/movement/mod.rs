//! Single units on the move.

mod ambush;
pub mod footing;
pub mod group;
pub mod journey;
mod matching;
pub(super) mod passing;
pub mod placement;
pub mod reach;
pub(super) mod walk;

pub(super) use matching::{MAX_MATCHED_EXACTLY, walk_weight};
pub use matching::{least_walk, least_walk_keeping_places};
pub use reach::Reach;
