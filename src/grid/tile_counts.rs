//! Whether an area holds any tile of some kind, in constant time.

use super::Rect;

/// A summed-area table of the tiles of some kind.
#[derive(Clone, Debug)]
pub(super) struct TileCounts {
    bounds: Rect,
    /// For each corner between tiles, how many tiles of the kind are above it and to its left.
    sums: Vec<u32>,
}

impl TileCounts {
    /// `is_counted` says, row by row, whether each tile of the map is of the kind.
    pub fn new(bounds: Rect, is_counted: impl Iterator<Item = bool>) -> Self {
        let stride = bounds.width() as usize + 1;
        let mut sums = vec![0; stride * (bounds.height() as usize + 1)];
        for (tile, is_counted) in bounds.tiles().zip(is_counted) {
            let corner = (tile.y as usize + 1) * stride + tile.x as usize + 1;
            sums[corner] = sums[corner - 1] + sums[corner - stride] - sums[corner - stride - 1];
            if is_counted {
                sums[corner] += 1;
            }
        }
        Self { bounds, sums }
    }

    #[inline]
    pub fn has_none_in(&self, area: Rect) -> bool {
        let area = area.within(self.bounds);
        if area.is_empty() {
            return true;
        }

        let sum = |x: i32, y: i32| self.sums[(y * (self.bounds.max.x + 2) + x) as usize];
        let left = area.min.x;
        let top = area.min.y;
        let right = area.max.x + 1;
        let bottom = area.max.y + 1;
        sum(right, bottom) + sum(left, top) == sum(left, bottom) + sum(right, top)
    }
}
