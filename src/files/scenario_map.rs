//! A scenario's map, from its rows of symbols and back.

use super::Scenario;
use crate::grid::Tile;
use crate::rules::content::{Id, Kind, Ruleset, Terrain};
use crate::rules::state::Map;
use crate::rules::{Fault, limits};
use std::collections::BTreeMap;

/// A fault in a map, and where in the scenario it is.
pub(super) struct MapFault {
    pub field: &'static str,
    /// The number of a row or a symbol of the legend. It is empty if the whole field is at fault.
    pub part: String,
    pub fault: Fault,
}

type Faults = Vec<MapFault>;

fn in_field(field: &'static str, part: &str, fault: Fault) -> Faults {
    vec![MapFault { field, part: part.to_owned(), fault }]
}

fn checked_size(given: Option<(u64, u64)>, drawn: Option<(u64, u64)>) -> Result<(i32, i32), Fault> {
    let (width, height) = drawn.or(given).ok_or_else(|| Fault::new("the scenario needs a `size` or a `terrain`"))?;
    if given.is_some_and(|given| given != (width, height)) {
        Err(Fault::new(format!("`terrain` is {width} × {height}, which is not the `size`"))
            .hint("give one or the other"))
    } else if width.max(height) > limits::MAP_SIDE as u64 {
        Err(Fault::new(format!("a map of {width} × {height} is past the limit of 1024 × 1024")))
    } else if width.min(height) == 0 {
        Err(Fault::new("the map has no tiles"))
    } else {
        Ok((width as i32, height as i32))
    }
}

/// Reads each character of each row, and reports the first fault of every row that has one.
fn read_rows<T>(
    field: &'static str,
    rows: &[String],
    width: i32,
    mut read: impl FnMut(char) -> Result<T, Fault>,
) -> Result<Vec<Vec<T>>, Faults> {
    let mut read_rows = Vec::new();
    let mut faults = Faults::new();
    let measure = if field == "terrain" { "the first" } else { "the map" };
    for (y, row) in rows.iter().enumerate() {
        let length = row.chars().count();
        let tiles = if length == width as usize {
            row.chars().map(&mut read).collect()
        } else {
            Err(Fault::new(format!("ragged {field}: row {} is {length} tiles long, and {measure} is {width}", y + 1)))
        };
        match tiles {
            Ok(tiles) => read_rows.push(tiles),
            Err(fault) => faults.push(MapFault { field, part: y.to_string(), fault }),
        }
    }
    if faults.is_empty() { Ok(read_rows) } else { Err(faults) }
}

fn read_elevation(digit: char) -> Result<u8, Fault> {
    match digit.to_digit(10) {
        Some(level) => Ok(level as u8),
        None => Err(Fault::new(format!("`{digit}` is not an elevation")).hint("give each tile a digit from 0 to 9")),
    }
}

fn write_rows(map: &Map, symbol_at: impl Fn(Tile) -> char) -> Vec<String> {
    (0..map.height).map(|y| (0..map.width).map(|x| symbol_at(Tile::new(x, y))).collect()).collect()
}

impl Scenario {
    fn preferred_mods(&self) -> Vec<&str> {
        self.owner.iter().chain(self.mods.iter().rev()).map(String::as_str).collect()
    }

    fn own_symbols(&self, rules: &Ruleset) -> Result<BTreeMap<char, Id>, Faults> {
        let mut symbols = BTreeMap::new();
        for (key, name) in &self.legend {
            let in_legend = |fault| in_field("legend", key, fault);
            let Ok(symbol) = key.parse::<char>() else {
                let problem = format!("a symbol of the legend is one character, and `{key}` is not");
                return Err(in_legend(Fault::new(problem)));
            };
            let terrain = rules.names.resolve_in_scenario(Kind::Terrain, name, self.owner.as_deref());
            symbols.insert(symbol, terrain.map_err(in_legend)?);
        }
        Ok(symbols)
    }

    pub(super) fn map(&self, rules: &Ruleset) -> Result<Map, Faults> {
        let rows = self.terrain.as_deref();
        let drawn_size = rows.map(|rows| (rows.first().map_or(0, |row| row.chars().count()) as u64, rows.len() as u64));
        let on_map = |fault| in_field(if rows.is_some() { "terrain" } else { "size" }, "", fault);
        let (width, height) = checked_size(self.size, drawn_size).map_err(on_map)?;

        let mut known = self.own_symbols(rules)?;
        let preferred = self.preferred_mods();
        let mut terrain = |symbol: char| match known.get(&symbol) {
            Some(&id) => Ok(id),
            None => rules.terrain_for(symbol, &preferred).map(|id| *known.entry(symbol).or_insert(id)),
        };
        let map = match rows {
            None => terrain(Terrain::OPEN).map(|open| Map::drawn(width, height, |_| open)).map_err(on_map)?,
            Some(rows) => {
                let rows = read_rows("terrain", rows, width, terrain)?;
                Map::drawn(width, height, |tile| rows[tile.y as usize][tile.x as usize])
            }
        };
        let map = map.ok_or_else(|| on_map(Fault::new("a map has at most 256 kinds of terrain")))?;
        self.add_elevation(map)
    }

    fn add_elevation(&self, map: Map) -> Result<Map, Faults> {
        let Some(rows) = &self.elevation else { return Ok(map) };
        if rows.len() != map.height as usize {
            let problem = format!("`elevation` has {} rows, and the map has {}", rows.len(), map.height);
            return Err(in_field("elevation", "", Fault::new(problem)));
        }
        let levels = read_rows("elevation", rows, map.width, read_elevation)?;
        Ok(map.raised(|tile| levels[tile.y as usize][tile.x as usize]))
    }

    /// Writes a map down. A terrain gets a line in the legend if its symbol could mean another.
    pub(super) fn with_map(self, map: &Map, rules: &Ruleset) -> Self {
        let mut symbols = Vec::new();
        let mut legend = BTreeMap::new();
        let with_symbol = |symbol: char| rules.terrains.iter().filter(|terrain| terrain.symbol == symbol).count();
        for &id in &map.legend {
            let own = rules.terrains[id].symbol;
            let spare =
                || ('a'..).find(|&spare| spare.is_alphabetic() && with_symbol(spare) == 0 && !symbols.contains(&spare));
            let symbol = if symbols.contains(&own) { spare().unwrap_or(own) } else { own };
            if with_symbol(own) > 1 {
                legend.insert(symbol.to_string(), id.to_string());
            }
            symbols.push(symbol);
        }

        let mut scenario = Self { size: None, terrain: None, legend, elevation: None, ..self };
        let terrain = write_rows(map, |tile| symbols[usize::from(map.tiles[map.bounds().position_of(tile)])]);
        if terrain.iter().all(|row| row.chars().all(|symbol| symbol == Terrain::OPEN)) {
            scenario.size = Some((map.width as u64, map.height as u64));
        } else {
            scenario.terrain = Some(terrain);
        }
        if !map.elevation.is_empty() {
            scenario.elevation = Some(write_rows(map, |tile| char::from(b'0' + map.level(tile))));
        }
        scenario
    }
}
