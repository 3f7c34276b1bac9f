//! What stands between one tile and another.

use super::tile_counts::TileCounts;
use super::{Rect, Tile};

/// How high an eye on a tile is, and how high the tile reaches with whatever is on it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outline {
    pub foot: u8,
    pub top: u8,
}

#[derive(Clone, Debug)]
pub struct Skyline {
    bounds: Rect,
    outlines: Vec<Outline>,
    /// Counts the tiles that rise above level 0, if there are any.
    raised: Option<TileCounts>,
}

impl Skyline {
    /// `outlines` go row by row over the map.
    pub fn new(bounds: Rect, outlines: Vec<Outline>) -> Self {
        let is_raised = |outline: &Outline| outline.top > 0;
        let mut raised = None;
        if outlines.iter().any(is_raised) {
            raised = Some(TileCounts::new(bounds, outlines.iter().map(is_raised)));
        }
        Self { bounds, outlines, raised }
    }

    /// Whether nothing in the area rises above level 0, so that every line within it is clear.
    #[inline]
    pub fn has_no_obstacles(&self, area: Rect) -> bool {
        self.raised.as_ref().is_none_or(|raised| raised.has_none_in(area))
    }

    /// Whether nothing between two tiles is higher than both. The answer is the same in both directions.
    #[inline]
    pub fn clear_line(&self, from: Tile, to: Tile) -> bool {
        self.raised.is_none() || self.sees_through(from, to)
    }

    fn outline(&self, tile: Tile) -> Outline {
        if self.bounds.contains(tile) { self.outlines[self.bounds.position_of(tile)] } else { Outline::default() }
    }

    fn sees_through(&self, from: Tile, to: Tile) -> bool {
        if self.has_no_obstacles(Rect::at(from).including(to)) {
            return true;
        }

        let eye = self.outline(from).foot.max(self.outline(to).foot);
        let blocks_sight = |tile| self.outline(tile).top > eye;
        let length = i64::from(from.distance(to));
        let offset = to - from;
        // This is how far the line has gone along one axis after some steps. A `bias` of 0 rounds halves up, and a
        // `bias` of 1 rounds them down.
        let along =
            |leg: i32, step: i64, bias: i64| (2 * i64::from(leg) * step + length - bias).div_euclid(2 * length) as i32;
        let tile_at = |step, bias| from + Tile::new(along(offset.x, step, bias), along(offset.y, step, bias));

        // A line that runs exactly between two tiles is blocked only if both of them block it.
        !(1..length).any(|step| blocks_sight(tile_at(step, 0)) && blocks_sight(tile_at(step, 1)))
    }
}
