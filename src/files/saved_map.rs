//! The maps of a save. A battle that changes its ground has one for each turn, and most hold only their changes.

use super::saved_state::is_default;
use crate::grid::Tile;
use crate::rules::content::Id;
use crate::rules::limits;
use crate::rules::state::Map;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The limit for all the maps together. A few lines of changes could otherwise stand for more memory than there is.
const MOST_TILES: usize = 1 << 30;

/// A change takes about as much text as this many tiles of a whole map.
const TILES_PER_CHANGE: usize = 20;

const NOT_IN_LEGEND: &str = "the map has a tile that is not in its legend";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedMap {
    legend: Vec<Id>,
    /// Each tile is a character: `a` for the first terrain of the legend, and so on up the code points.
    #[serde(default, skip_serializing_if = "is_default")]
    rows: Vec<String>,
    /// A digit for each tile.
    #[serde(default, skip_serializing_if = "is_default")]
    elevation: Vec<String>,
    /// The tiles that differ from the map before this one. A map has either these, or `rows` and `elevation`.
    #[serde(default, skip_serializing_if = "is_default")]
    changes: Option<Vec<TileChange>>,
}

/// A tile, its terrain's position in the legend, and its elevation. A save spells it as a tuple.
type TileChange = (Tile, u8, u8);

impl SavedMap {
    pub fn of_all(maps: &[&Arc<Map>]) -> Vec<Self> {
        let mut saved = Vec::new();
        for (index, map) in maps.iter().enumerate() {
            let changed = if index == 0 { None } else { Self::changed(map, maps[index - 1]) };
            saved.push(changed.unwrap_or_else(|| Self::whole(map)));
        }
        saved
    }

    fn whole(map: &Map) -> Self {
        let letter = |&position: &u8| char::from_u32('a' as u32 + u32::from(position)).unwrap_or('a');
        let rows = map.tiles.chunks(map.width as usize).map(|row| row.iter().map(letter).collect()).collect();
        let digits = |row: &[u8]| row.iter().map(|level| char::from(b'0' + level)).collect();
        let elevation = map.elevation.chunks(map.width as usize).map(digits).collect();
        Self { legend: map.legend.clone(), rows, elevation, changes: None }
    }

    /// Returns `None` if the size has changed, or if the whole map would be as short to write.
    fn changed(map: &Map, before: &Map) -> Option<Self> {
        if map.bounds() != before.bounds() {
            return None;
        }
        let mut changes = Vec::new();
        for (index, tile) in map.bounds().tiles().enumerate() {
            if map.tiles[index] != before.tiles[index] || map.level(tile) != before.level(tile) {
                changes.push((tile, map.tiles[index], map.level(tile)));
            }
        }
        if changes.len() * TILES_PER_CHANGE >= map.tiles.len() {
            return None;
        }
        Some(Self { legend: map.legend.clone(), changes: Some(changes), ..Self::default() })
    }

    pub fn restore_all(saved: &[Self]) -> Result<Vec<Arc<Map>>, &'static str> {
        let mut maps: Vec<Arc<Map>> = Vec::new();
        let mut tiles = 0;
        for each in saved {
            let map = match &each.changes {
                Some(changes) => each.apply(changes, maps.last().ok_or("the first map holds only changes")?)?,
                None => each.restore()?,
            };
            tiles += map.tiles.len();
            if tiles > MOST_TILES {
                return Err("the maps are past the limit of a thousand million tiles");
            }
            if map.tiles.iter().any(|&position| usize::from(position) >= map.legend.len()) {
                return Err(NOT_IN_LEGEND);
            }
            maps.push(Arc::new(map));
        }
        Ok(maps)
    }

    fn apply(&self, changes: &[TileChange], before: &Map) -> Result<Map, &'static str> {
        let mut map = Map { legend: self.legend.clone(), ..before.clone() };
        map.elevation.resize(map.tiles.len(), 0);
        for &(tile, terrain, level) in changes {
            if !map.bounds().contains(tile) || level > limits::LEVEL {
                return Err("a change to the map is off it, or above the highest elevation");
            }
            let index = map.bounds().position_of(tile);
            map.tiles[index] = terrain;
            map.elevation[index] = level;
        }
        if map.elevation.iter().all(|&level| level == 0) {
            map.elevation = Vec::new();
        }
        Ok(map)
    }

    fn restore(&self) -> Result<Map, &'static str> {
        let width = self.rows.first().map_or(0, |row| row.chars().count());
        let height = self.rows.len();
        let sides = 1..=limits::MAP_SIDE as usize;
        if !sides.contains(&width) || !sides.contains(&height) {
            return Err("the map is empty, or past the limit of 1024 × 1024");
        }
        if self.rows.iter().any(|row| row.chars().count() != width) {
            return Err("the map's rows are ragged");
        }

        let mut tiles = Vec::with_capacity(width * height);
        for letter in self.rows.iter().flat_map(|row| row.chars()) {
            let position = (letter as u32).checked_sub('a' as u32).and_then(|position| u8::try_from(position).ok());
            tiles.push(position.ok_or(NOT_IN_LEGEND)?);
        }

        let bad_elevation = "the map's elevation is not a digit for each tile";
        let mut elevation = Vec::new();
        for digit in self.elevation.iter().flat_map(|row| row.chars()) {
            elevation.push(digit.to_digit(10).ok_or(bad_elevation)? as u8);
        }
        if !elevation.is_empty() && elevation.len() != tiles.len() {
            return Err(bad_elevation);
        }

        Ok(Map { width: width as i32, height: height as i32, legend: self.legend.clone(), tiles, elevation })
    }
}
