//! Tiles, facings, paths and lines of sight. This module knows nothing of units.
//!
//! Ties are broken relative to the direction of travel, never by compass, so that no side of the map is favoured.

mod facing;
mod field;
mod footing;
mod ground;
mod patch;
mod route;
mod skyline;
mod tile;
mod tile_counts;

pub use facing::{Facing, Facings};
pub use footing::Footing;
pub use ground::Ground;
pub use patch::{FloodFill, GoalRank, Guide, Patch};
pub use route::Route;
pub use skyline::{Outline, Skyline};
pub use tile::{Rect, Tile};

#[cfg(test)]
mod tests;
