//! What terrain does to walking.

use super::field::FlowFieldCache;
use super::tile_counts::TileCounts;
use super::{Facing, Rect, Tile};
use std::cell::{OnceCell, RefCell};

/// The map as one kind of walker finds it, prepared for quick questions.
#[derive(Clone, Debug)]
pub struct Ground {
    bounds: Rect,
    /// The steps to enter each tile, or 0 where it is impassable.
    costs: Vec<u8>,
    /// Tiles with the same number are joined by a path. Impassable tiles have 0.
    regions: OnceCell<Vec<u32>>,
    /// Counts the tiles whose cost is not 1.
    rough: OnceCell<TileCounts>,
    /// `costs` with a border of walls.
    padded_costs: OnceCell<Vec<u8>>,
    pub(super) fields: RefCell<FlowFieldCache>,
}

impl Ground {
    /// `costs` are the steps to enter each tile, row by row, and 0 where it is impassable.
    pub fn new(bounds: Rect, costs: Vec<u8>) -> Self {
        Self {
            bounds,
            costs,
            regions: OnceCell::new(),
            rough: OnceCell::new(),
            padded_costs: OnceCell::new(),
            fields: RefCell::default(),
        }
    }

    /// This ground as a flier finds it. Every tile costs one step, and an impassable one can be crossed if it is on a
    /// straight line of at most `glide` such tiles, with somewhere to land at both ends. `u32::MAX` opens them all.
    pub fn air_above(&self, glide: u32) -> Self {
        let mut costs: Vec<u8> = self.costs.iter().map(|&cost| u8::from(cost != 0 || glide == u32::MAX)).collect();
        let is_gap = |tile| self.bounds.contains(tile) && !self.passable(tile);
        for shore in self.bounds.tiles().filter(|&tile| self.passable(tile)) {
            for way in [Facing::NE, Facing::E, Facing::SE, Facing::S] {
                let onward = std::iter::successors(Some(shore.step(way)), |tile| Some(tile.step(way)));
                let gap: Vec<Tile> = onward.take_while(|&tile| is_gap(tile)).take(glide as usize).collect();
                if gap.last().is_some_and(|last| self.passable(last.step(way))) {
                    for index in gap.into_iter().filter_map(|tile| self.index(tile)) {
                        costs[index] = 1;
                    }
                }
            }
        }
        Self::new(self.bounds, costs)
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    fn index(&self, tile: Tile) -> Option<usize> {
        if !self.bounds.contains(tile) {
            return None;
        }
        Some((tile.y * (self.bounds.max.x + 1) + tile.x) as usize)
    }

    /// The steps to enter the tile, or None if it is impassable or off the map.
    #[inline]
    pub fn cost(&self, tile: Tile) -> Option<u32> {
        match self.costs[self.index(tile)?] {
            0 => None,
            cost => Some(u32::from(cost)),
        }
    }

    /// The costs of some tiles in a row of the map, 0 where impassable.
    pub(super) fn costs_from(&self, first: Tile, count: usize) -> &[u8] {
        self.index(first).map_or(&[], |index| &self.costs[index..index + count])
    }

    /// The costs of a tile's neighbours, clockwise from north, and 0 for those that are impassable or off the map.
    #[inline]
    pub(super) fn costs_around(&self, tile: Tile) -> [u8; 8] {
        if !self.bounds.contains(tile) {
            return Facing::ALL.map(|facing| self.cost(tile.step(facing)).unwrap_or(0) as u8);
        }
        let row = self.bounds.width() as usize + 2;
        let rows = &self.padded_costs()[tile.y as usize * row + tile.x as usize..];
        let three = |start: usize| <[u8; 3]>::try_from(&rows[start..start + 3]).unwrap_or_default();
        let [north_west, north, north_east] = three(0);
        let [west, _, east] = three(row);
        let [south_west, south, south_east] = three(2 * row);
        [north, north_east, east, south_east, south, south_west, west, north_west]
    }

    pub(super) fn padded_costs(&self) -> &[u8] {
        self.padded_costs.get_or_init(|| {
            let width = self.bounds.width() as usize;
            // This is the top border, and the wall at the start of the first row.
            let mut padded = vec![0; width + 3];
            for row in self.costs.chunks(width) {
                padded.extend_from_slice(row);
                // One wall ends this row, and the other starts the next.
                padded.extend([0, 0]);
            }
            padded.resize(padded.len() + width + 1, 0);
            padded
        })
    }

    /// Whether a step to a neighbour does not squeeze between two walls.
    #[inline]
    pub(super) fn fits(&self, from: Tile, to: Tile) -> bool {
        from.x == to.x
            || from.y == to.y
            || self.passable(Tile::new(from.x, to.y))
            || self.passable(Tile::new(to.x, from.y))
    }

    pub fn passable(&self, tile: Tile) -> bool {
        self.cost(tile).is_some()
    }

    /// Whether terrain leaves a way from one tile to the other. The start itself may be impassable.
    pub fn connected(&self, from: Tile, to: Tile) -> bool {
        let regions = self.regions.get_or_init(|| self.label_regions());
        let region = |tile| self.index(tile).map_or(0, |index| regions[index]);
        let start_region = region(from);
        let goal_region = region(to);
        if goal_region == 0 {
            false
        } else if start_region == 0 {
            from.neighbours().any(|next| region(next) == goal_region)
        } else {
            start_region == goal_region
        }
    }

    /// Whether every tile of the area that is on the map costs one step.
    pub fn is_open(&self, area: Rect) -> bool {
        let rough = self.rough.get_or_init(|| TileCounts::new(self.bounds, self.costs.iter().map(|&cost| cost != 1)));
        rough.has_none_in(area)
    }

    fn label_regions(&self) -> Vec<u32> {
        let mut regions = vec![0; self.costs.len()];
        let mut label = 0;
        let mut open = Vec::new();
        for (start_index, start) in self.bounds.tiles().enumerate() {
            if regions[start_index] != 0 || self.costs[start_index] == 0 {
                continue;
            }

            label += 1;
            regions[start_index] = label;
            open.push(start);
            while let Some(tile) = open.pop() {
                // A diagonal step needs a passable tile beside it, so the four straight steps decide what is joined.
                for next in tile.neighbours().step_by(2) {
                    if let Some(index) = self.index(next)
                        && regions[index] == 0
                        && self.costs[index] != 0
                    {
                        regions[index] = label;
                        open.push(next);
                    }
                }
            }
        }
        regions
    }
}
