//! What terrain does to walking and seeing.

use super::{Rect, Tile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surface {
    /// Steps to enter; none where impassable.
    pub cost: Option<u8>,
    pub hides: bool,
}

/// The map, prepared for quick questions.
#[derive(Clone, Debug)]
pub struct Ground {
    bounds: Rect,
    /// 0 where impassable.
    costs: Vec<u8>,
    hides: Vec<bool>,
    hides_any: bool,
    /// Tiles with the same number are joined by a way on foot; 0 where impassable.
    regions: Vec<u32>,
    /// A summed-area table of tiles whose cost is not 1.
    rough_before: Vec<u32>,
}

impl Ground {
    pub fn new(width: i32, height: i32, surface_at: impl Fn(Tile) -> Surface) -> Self {
        let bounds = Rect::of_size(width, height);
        let (costs, hides): (Vec<u8>, Vec<bool>) =
            bounds.tiles().map(surface_at).map(|surface| (surface.cost.unwrap_or(0), surface.hides)).unzip();
        let hides_any = hides.contains(&true);
        let mut ground = Self { bounds, costs, hides, hides_any, regions: Vec::new(), rough_before: Vec::new() };
        ground.regions = ground.label_regions();
        ground.rough_before = ground.count_rough();
        ground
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

    pub fn passable(&self, tile: Tile) -> bool {
        self.cost(tile).is_some()
    }

    /// Whether terrain leaves a way from one tile to the other. The start itself may be impassable.
    pub fn connected(&self, from: Tile, to: Tile) -> bool {
        let region = |tile| self.index(tile).map_or(0, |index| self.regions[index]);
        match (region(from), region(to)) {
            (_, 0) => false,
            (0, goal) => from.neighbours().any(|next| region(next) == goal),
            (start, goal) => start == goal,
        }
    }

    /// Whether every tile of the area that is on the map costs one step.
    pub fn is_open(&self, area: Rect) -> bool {
        let area = area.within(self.bounds);
        let before = |x: i32, y: i32| self.rough_before[(y * (self.bounds.width() + 1) + x) as usize];
        let (Tile { x: left, y: top }, right, bottom) = (area.min, area.max.x + 1, area.max.y + 1);
        area.is_empty() || before(right, bottom) + before(left, top) == before(left, bottom) + before(right, top)
    }

    /// Whether nothing between two tiles hides one from the other. The same both ways.
    #[inline]
    pub fn clear_line(&self, from: Tile, to: Tile) -> bool {
        !self.hides_any || self.sees_through(from, to)
    }

    fn sees_through(&self, from: Tile, to: Tile) -> bool {
        let hides = |tile| self.index(tile).is_some_and(|index| self.hides[index]);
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

    fn count_rough(&self) -> Vec<u32> {
        let stride = self.bounds.width() as usize + 1;
        let mut sums = vec![0; stride * (self.bounds.height() as usize + 1)];
        for (tile, &cost) in self.bounds.tiles().zip(&self.costs) {
            let at = (tile.y as usize + 1) * stride + tile.x as usize + 1;
            sums[at] = u32::from(cost != 1) + sums[at - 1] + sums[at - stride] - sums[at - stride - 1];
        }
        sums
    }
}
