//! Which sides have units in each square of the map, at every scale, so that a search can pass over empty country.

use crate::grid::{Rect, Tile};
use crate::rules::state::SideId;

/// The smallest squares are 2 to this power on a side.
pub(in crate::rules) const FINEST: u32 = 3;

/// One bit for each side.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct SideSet(u64);

impl SideSet {
    pub const ALL: Self = Self(u64::MAX);

    pub fn only(side: SideId) -> Self {
        Self(1 << side.0)
    }

    pub(in crate::rules) fn others(self) -> Self {
        Self(!self.0)
    }

    pub(in crate::rules) fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(in crate::rules) fn without(self, side: SideId) -> Self {
        Self(self.0 & !(1 << side.0))
    }

    pub(in crate::rules) fn first(self) -> Option<SideId> {
        (self.0 != 0).then(|| SideId(self.0.trailing_zeros()))
    }

    pub(in crate::rules) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::rules) struct Square {
    /// It is 2 to this power on a side.
    scale: u32,
    /// Counted in squares of its own size.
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

    /// None for the smallest.
    pub fn quarters(self) -> Option<[Self; 4]> {
        let quarter = |(x, y)| Self { scale: self.scale - 1, place: self.place + self.place + Tile::new(x, y) };
        (self.scale > FINEST).then(|| [(0, 0), (1, 0), (0, 1), (1, 1)].map(quarter))
    }
}

#[derive(Clone)]
pub(in crate::rules) struct Quadtree {
    /// The one square that holds the whole map.
    pub whole: Square,
    /// For each scale from the finest, row by row.
    levels: Vec<Vec<SideSet>>,
}

impl Quadtree {
    pub fn new(bounds: Rect) -> Self {
        let scale = (bounds.width().max(bounds.height()) as u32).next_power_of_two().ilog2().max(FINEST);
        let level = |own: u32| vec![SideSet::default(); 1 << (2 * (scale - own))];
        Self { whole: Square::holding(bounds.min, scale), levels: (FINEST..=scale).map(level).collect() }
    }

    #[inline]
    fn index(&self, Square { scale, place }: Square) -> (usize, usize) {
        ((scale - FINEST) as usize, ((place.y << (self.whole.scale - scale)) + place.x) as usize)
    }

    pub fn sides_in(&self, square: Square) -> SideSet {
        let (level, position) = self.index(square);
        self.levels[level][position]
    }

    /// Says who is now in the smallest square that holds a tile.
    pub fn set(&mut self, tile: Tile, sides: SideSet) {
        for scale in FINEST..=self.whole.scale {
            let square = Square::holding(tile, scale);
            let joined = |parts: [Square; 4]| parts.into_iter().fold(sides, |all, part| all.with(self.sides_in(part)));
            let sides = square.quarters().map_or(sides, joined);
            let (level, position) = self.index(square);
            if std::mem::replace(&mut self.levels[level][position], sides) == sides {
                return;
            }
        }
    }

    /// False only if none of the sides is in the area. Looks at a few squares, however large the area is.
    pub fn may_hold(&self, area: Rect, sides: SideSet) -> bool {
        let area = area.within(self.whole.extent());
        let scale = (area.width().max(area.height()).max(4).ilog2() - 2).clamp(FINEST, self.whole.scale);
        let squares = Rect { min: Square::holding(area.min, scale).place, max: Square::holding(area.max, scale).place };
        squares.tiles().any(|place| self.sides_in(Square { scale, place }).meets(sides))
    }
}
