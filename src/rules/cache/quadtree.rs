//! Which sides have units in each square of the map, at every scale, so that a search can skip empty regions.

use crate::grid::{Rect, Tile};
use crate::rules::cache::SideSet;

/// The smallest squares are 2 to this power on a side.
pub(in crate::rules) const FINEST: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::rules) struct Square {
    /// It is 2 to this power on a side.
    scale: u32,
    /// Its coordinates, counted in squares of its own size.
    place: Tile,
}

impl Square {
    pub fn holding(tile: Tile, scale: u32) -> Self {
        Self { scale, place: Tile::new(tile.x >> scale, tile.y >> scale) }
    }

    pub fn extent(self) -> Rect {
        let min = Tile::new(self.place.x << self.scale, self.place.y << self.scale);
        let last = (1 << self.scale) - 1;
        Rect { min, max: min + Tile::new(last, last) }
    }

    /// Returns None for a square of the smallest size.
    pub fn quarters(self) -> Option<[Self; 4]> {
        if self.scale <= FINEST {
            return None;
        }
        let corner = self.place + self.place;
        let quarter = |x, y| Self { scale: self.scale - 1, place: corner + Tile::new(x, y) };
        Some([quarter(0, 0), quarter(1, 0), quarter(0, 1), quarter(1, 1)])
    }
}

#[derive(Clone)]
pub(in crate::rules) struct Quadtree {
    /// The one square that holds the whole map.
    pub whole: Square,
    /// For each scale from the finest, the sides in each square, row by row.
    levels: Vec<Vec<SideSet>>,
}

impl Quadtree {
    pub fn new(bounds: Rect) -> Self {
        let scale = (bounds.width().max(bounds.height()) as u32).next_power_of_two().ilog2().max(FINEST);
        let level = |own: u32| vec![SideSet::default(); 1 << (2 * (scale - own))];
        Self { whole: Square::holding(bounds.min, scale), levels: (FINEST..=scale).map(level).collect() }
    }

    /// The square's level, and its position in that level.
    #[inline]
    fn index(&self, square: Square) -> (usize, usize) {
        let level = square.scale - FINEST;
        let position = (square.place.y << (self.whole.scale - square.scale)) + square.place.x;
        (level as usize, position as usize)
    }

    pub fn sides_in(&self, square: Square) -> SideSet {
        let (level, position) = self.index(square);
        self.levels[level][position]
    }

    /// Records who is now in the smallest square that holds a tile, and updates the larger squares around it.
    pub fn set(&mut self, tile: Tile, sides: SideSet) {
        for scale in FINEST..=self.whole.scale {
            let square = Square::holding(tile, scale);
            let mut present = sides;
            if let Some(quarters) = square.quarters() {
                for quarter in quarters {
                    present = present.with(self.sides_in(quarter));
                }
            }

            let (level, position) = self.index(square);
            if self.levels[level][position] == present {
                return;
            }
            self.levels[level][position] = present;
        }
    }

    /// Returns false only if none of the sides is in the area. It looks at a few squares, however large the area is.
    pub fn may_hold(&self, area: Rect, sides: SideSet) -> bool {
        let area = area.within(self.whole.extent());
        let longer_side = area.width().max(area.height());
        let scale = (longer_side.max(4).ilog2() - 2).clamp(FINEST, self.whole.scale);
        let squares = Rect { min: Square::holding(area.min, scale).place, max: Square::holding(area.max, scale).place };
        squares.tiles().any(|place| self.sides_in(Square { scale, place }).meets(sides))
    }
}
