//! What stands between one tile and another.

use super::census::Census;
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
    /// Of tiles that rise above level 0, if there are any.
    raised: Option<Census>,
}

impl Skyline {
    /// Row by row.
    pub fn new(bounds: Rect, outlines: Vec<Outline>) -> Self {
        let raised = || outlines.iter().map(|outline| outline.top > 0);
        Self { bounds, raised: raised().any(|is| is).then(|| Census::new(bounds, raised())), outlines }
    }

    /// If so, every line within the area is clear.
    #[inline]
    pub fn is_bare(&self, area: Rect) -> bool {
        self.raised.as_ref().is_none_or(|raised| raised.finds_none_in(area))
    }

    /// Whether nothing between two tiles is higher than both. The same both ways.
    #[inline]
    pub fn clear_line(&self, from: Tile, to: Tile) -> bool {
        self.raised.is_none() || self.sees_through(from, to)
    }

    fn outline(&self, tile: Tile) -> Outline {
        if self.bounds.contains(tile) { self.outlines[self.bounds.position_of(tile)] } else { Outline::default() }
    }

    fn sees_through(&self, from: Tile, to: Tile) -> bool {
        if self.is_bare(Rect::at(from).including(to)) {
            return true;
        }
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
