//! The terrain of each tile, and the marks that mods put on tiles.

use crate::grid::{Rect, Tile};
use crate::rules::content::{Colour, Id};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Map {
    pub width: i32,
    pub height: i32,
    pub legend: Vec<Id>,
    /// Positions in the legend, row by row.
    pub tiles: Vec<u8>,
    /// Row by row, or empty if all is at level 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub elevation: Vec<u8>,
}

impl Map {
    /// None if it would hold more than 256 kinds of terrain.
    pub fn drawn(width: i32, height: i32, terrain_at: impl Fn(Tile) -> Id) -> Option<Self> {
        let mut legend: Vec<Id> = Vec::new();
        let area = Rect::of_size(width, height);
        let tiles = area.tiles().map(|tile| {
            let id = terrain_at(tile);
            let position = legend.iter().position(|&other| other == id).unwrap_or(legend.len());
            if position == legend.len() {
                legend.push(id);
            }
            u8::try_from(position).ok()
        });
        let tiles = tiles.collect::<Option<Vec<u8>>>()?;
        Some(Self { width, height, legend, tiles, elevation: Vec::new() })
    }

    pub fn raised(self, level_at: impl Fn(Tile) -> u8) -> Self {
        let levels: Vec<u8> = self.bounds().tiles().map(level_at).collect();
        Self { elevation: if levels.iter().any(|&level| level > 0) { levels } else { Vec::new() }, ..self }
    }

    /// 0 off the map.
    #[inline]
    pub fn level(&self, tile: Tile) -> u8 {
        let is_there = !self.elevation.is_empty() && self.bounds().contains(tile);
        if is_there { self.elevation[self.bounds().position_of(tile)] } else { 0 }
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
        bounds.contains(tile).then(|| self.legend[usize::from(self.tiles[bounds.position_of(tile)])])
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
