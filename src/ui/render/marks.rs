//! The marks that guide the player on the field: routes, ghosts, reach and targets.

use crate::grid::{Facing, Rect, Tile};
use crate::rules::content::Id;
use crate::rules::state::SideId;
use crate::ui::render::canvas::Ink;

#[derive(Clone)]
pub enum Mark {
    /// An arrow that runs from the first tile to the last.
    Route { tiles: Vec<Tile>, ink: Ink },
    /// Where a unit would stand, and which way it would face.
    Destination(Tile, Option<Facing>),
    /// A translucent soldier, for a unit that would be placed.
    Ghost { kind: Id, side: SideId, at: Tile, facing: Facing },
    /// A frame around a block of tiles.
    Area(Rect, Ink),
    /// A tile that is filled with a colour.
    Tint(Tile, Ink),
    /// A spot of a heat map, with a strength from 0 to 1.
    Heat(Tile, f32),
    /// A stance's score for a tile. `share` runs from 0 for the lowest score on show to 1 for the highest.
    Score { tile: Tile, score: f64, share: f32 },
    /// A tile that an enemy engages. `direction` leads from the enemy to the tile.
    Engaged { tile: Tile, direction: Facing, is_full: bool },
    /// A tile that a long melee weapon reaches, and the direction in which the weapon points.
    WeaponReach { tile: Tile, direction: Facing },
    /// A ring around a tile.
    Target(Tile, Ink),
}
