//! What terrain does to walking.

use super::census::Census;
use super::field::Fields;
use super::{Rect, Tile};
use std::cell::{OnceCell, RefCell};

/// The map as one kind of walker finds it, prepared for quick questions.
#[derive(Clone, Debug)]
pub struct Ground {
    bounds: Rect,
    /// 0 where impassable.
    costs: Vec<u8>,
    /// Tiles with the same number are joined by a way on foot; 0 where impassable.
    regions: OnceCell<Vec<u32>>,
    /// Of tiles whose cost is not 1.
    rough: OnceCell<Census>,
    /// `costs` with a rim of walls.
    framed_costs: OnceCell<Vec<u8>>,
    pub(super) fields: RefCell<Fields>,
}

impl Ground {
    /// `costs` are the steps to enter each tile, row by row, and 0 where it is impassable.
    pub fn new(bounds: Rect, costs: Vec<u8>) -> Self {
        Self {
            bounds,
            costs,
            regions: OnceCell::new(),
            rough: OnceCell::new(),
            framed_costs: OnceCell::new(),
            fields: RefCell::default(),
        }
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    fn index(&self, tile: Tile) -> Option<usize> {
        self.bounds.contains(tile).then(|| (tile.y * (self.bounds.max.x + 1) + tile.x) as usize)
    }

    /// Steps to enter the tile; none where it is impassable or off the map.
    #[inline]
    pub fn cost(&self, tile: Tile) -> Option<u32> {
        self.index(tile).map(|index| u32::from(self.costs[index])).filter(|&cost| cost > 0)
    }

    /// The costs of some tiles in a row of the map, 0 where impassable.
    pub(super) fn costs_from(&self, first: Tile, count: usize) -> &[u8] {
        self.index(first).map_or(&[], |index| &self.costs[index..index + count])
    }

    pub(super) fn framed_costs(&self) -> &[u8] {
        self.framed_costs.get_or_init(|| {
            let width = self.bounds.width() as usize;
            let mut framed = vec![0; width + 3];
            for row in self.costs.chunks(width) {
                framed.extend_from_slice(row);
                framed.extend([0, 0]);
            }
            framed.resize(framed.len() + width + 1, 0);
            framed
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
        match (region(from), region(to)) {
            (_, 0) => false,
            (0, goal) => from.neighbours().any(|next| region(next) == goal),
            (start, goal) => start == goal,
        }
    }

    /// Whether every tile of the area that is on the map costs one step.
    pub fn is_open(&self, area: Rect) -> bool {
        self.rough
            .get_or_init(|| Census::new(self.bounds, self.costs.iter().map(|&cost| cost != 1)))
            .finds_none_in(area)
    }

    // A diagonal step needs one of the two tiles beside it passable, so edges alone decide what is joined.
    fn label_regions(&self) -> Vec<u32> {
        let mut regions = vec![0; self.costs.len()];
        let mut label = 0;
        let mut open = Vec::new();
        for (first, start) in self.bounds.tiles().enumerate() {
            if regions[first] != 0 || self.costs[first] == 0 {
                continue;
            }
            label += 1;
            regions[first] = label;
            open.push(start);
            while let Some(tile) = open.pop() {
                for next in tile.neighbours().step_by(2) {
                    if let Some(index) = self.index(next).filter(|&i| regions[i] == 0 && self.costs[i] != 0) {
                        regions[index] = label;
                        open.push(next);
                    }
                }
            }
        }
        regions
    }
}
