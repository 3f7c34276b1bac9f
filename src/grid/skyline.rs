//! What stands between one tile and another.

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
    hides_any: bool,
}

impl Skyline {
    /// Row by row.
    pub fn new(bounds: Rect, outlines: Vec<Outline>) -> Self {
        Self { bounds, hides_any: outlines.iter().any(|outline| outline.top > 0), outlines }
    }

    /// Whether nothing between two tiles is higher than both. The same both ways.
    #[inline]
    pub fn clear_line(&self, from: Tile, to: Tile) -> bool {
        !self.hides_any || self.sees_through(from, to)
    }

    fn outline(&self, tile: Tile) -> Outline {
        if self.bounds.contains(tile) { self.outlines[self.bounds.position_of(tile)] } else { Outline::default() }
    }

    fn sees_through(&self, from: Tile, to: Tile) -> bool {
        let eye = self.outline(from).foot.max(self.outline(to).foot);
        let hides = |tile| self.outline(tile).top > eye;
        let length = i64::from(from.distance(to));
        let whole = to - from;
        // A line that runs exactly between two tiles is hidden only if both hide.
        let nearest =
            |leg: i32, step: i64, lean: i64| (2 * i64::from(leg) * step + length - lean).div_euclid(2 * length) as i32;
        (1..length).all(|step| {
            let leaning = |lean| from + Tile::new(nearest(whole.x, step, lean), nearest(whole.y, step, lean));
            !(hides(leaning(0)) && hides(leaning(1)))
        })
    }
}
