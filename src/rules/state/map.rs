//! The terrain of each tile, and the marks that mods put on tiles.

use crate::grid::{Rect, Tile};
use crate::rules::content::{Colour, Id};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Map {
    pub width: i32,
    pub height: i32,
    pub legend: Vec<Id>,
    /// Each tile's terrain as a position in the legend, row by row.
    pub tiles: Vec<u8>,
    /// Each tile's level, row by row. It is empty if the whole map is at level 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub elevation: Vec<u8>,
}

impl Map {
    /// Builds a flat map. Returns None if it would hold more than 256 kinds of terrain.
    pub fn drawn(width: i32, height: i32, terrain_at: impl Fn(Tile) -> Id) -> Option<Self> {
        let mut legend: Vec<Id> = Vec::new();
        let mut tiles = Vec::new();
        for tile in Rect::of_size(width, height).tiles() {
            let id = terrain_at(tile);
            let position = legend.iter().position(|&other| other == id).unwrap_or(legend.len());
            if position == legend.len() {
                legend.push(id);
            }
            tiles.push(u8::try_from(position).ok()?);
        }
        Some(Self { width, height, legend, tiles, elevation: Vec::new() })
    }

    /// The same map, with each tile at the level that `level_at` gives.
    pub fn raised(self, level_at: impl Fn(Tile) -> u8) -> Self {
        let levels: Vec<u8> = self.bounds().tiles().map(level_at).collect();
        let is_flat = levels.iter().all(|&level| level == 0);
        let elevation = if is_flat { Vec::new() } else { levels };
        Self { elevation, ..self }
    }

    /// A tile's elevation. Tiles off the map are at level 0.
    #[inline]
    pub fn level(&self, tile: Tile) -> u8 {
        if self.elevation.is_empty() || !self.bounds().contains(tile) {
            return 0;
        }
        self.elevation[self.bounds().position_of(tile)]
    }

    /// How many levels one tile is above another. Negative if it is below.
    #[inline(always)]
    pub fn rise(&self, high: Tile, low: Tile) -> i32 {
        if self.elevation.is_empty() { 0 } else { i32::from(self.level(high)) - i32::from(self.level(low)) }
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect::of_size(self.width, self.height)
    }

    #[inline]
    pub fn terrain(&self, tile: Tile) -> Option<Id> {
        let bounds = self.bounds();
        if !bounds.contains(tile) {
            return None;
        }
        let legend_position = self.tiles[bounds.position_of(tile)];
        Some(self.legend[usize::from(legend_position)])
    }
}

/// A mod's mark on a tile, for the window to show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    pub colour: Colour,
    pub label: String,
    pub last_turn: u32,
}
