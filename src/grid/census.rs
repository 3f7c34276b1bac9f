//! Whether an area holds any tile of some kind, in constant time.

use super::Rect;

/// A summed-area table.
#[derive(Clone, Debug)]
pub(super) struct Census {
    bounds: Rect,
    /// For each corner between tiles, how many of the kind are above it and to its left.
    before: Vec<u32>,
}

impl Census {
    /// `counted` goes row by row over a map.
    pub fn new(bounds: Rect, counted: impl Iterator<Item = bool>) -> Self {
        let stride = bounds.width() as usize + 1;
        let mut before = vec![0; stride * (bounds.height() as usize + 1)];
        for (tile, counted) in bounds.tiles().zip(counted) {
            let at = (tile.y as usize + 1) * stride + tile.x as usize + 1;
            before[at] = u32::from(counted) + before[at - 1] + before[at - stride] - before[at - stride - 1];
        }
        Self { bounds, before }
    }

    #[inline]
    pub fn finds_none_in(&self, area: Rect) -> bool {
        let area = area.within(self.bounds);
        let before = |x: i32, y: i32| self.before[(y * (self.bounds.max.x + 2) + x) as usize];
        let left = area.min.x;
        let top = area.min.y;
        let right = area.max.x + 1;
        let bottom = area.max.y + 1;
        area.is_empty() || before(right, bottom) + before(left, top) == before(left, bottom) + before(right, top)
    }
}
