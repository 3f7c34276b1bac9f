//! What is derived from the state so that questions are quick. The journal keeps it up to date, and no save holds it.

mod hidden;
mod landscape;
mod occupancy;
mod quadtree;
mod side_set;
mod sight_hints;
mod stat_cache;

pub(super) use hidden::Hidden;
pub(super) use landscape::Landscape;
pub(super) use occupancy::BLOCK_SIDE;
pub use occupancy::{Occupancy, Occupant};
pub(super) use quadtree::{FINEST, Quadtree};
pub use side_set::SideSet;
pub(super) use sight_hints::SightHints;
pub(super) use stat_cache::{StatCache, UnitStats};
