//! What is near each tile of a small area, worked out for all of them at once.

use crate::grid::{Rect, Tile};

#[derive(Clone, Copy)]
pub enum Fact {
    EnemyInRange,
    Threat,
    Engager,
    Friend,
}

/// How many times each fact is true of each tile. `add` marks only the corners of a rectangle, so the counts can be
/// read only after `summed` has filled the rectangles in.
pub struct Tally {
    window: Rect,
    /// The window, with room for corners beyond it.
    padded: Rect,
    counts: Vec<[i32; 4]>,
}

impl Tally {
    pub fn new(window: Rect) -> Self {
        let padded = window.including(window.max + Tile::new(1, 1));
        Self { window, padded, counts: vec![[0; 4]; (padded.width() * padded.height()) as usize] }
    }

    #[inline]
    pub fn add(&mut self, area: Rect, fact: Fact) {
        let area = area.within(self.window);
        if !area.is_empty() {
            let corner = self.padded.position_of(area.min);
            let across = area.width() as usize;
            let below = corner + (area.height() * self.padded.width()) as usize;
            for (index, sign) in [(corner, 1), (corner + across, -1), (below, -1), (below + across, 1)] {
                self.counts[index][fact as usize] += sign;
            }
        }
    }

    pub fn summed(mut self) -> Self {
        let sum = |one: [i32; 4], other: [i32; 4]| std::array::from_fn(|fact| one[fact] + other[fact]);
        let mut above = vec![[0; 4]; self.padded.width() as usize];
        for row in self.counts.chunks_exact_mut(above.len()) {
            let mut along = [0; 4];
            for (count, above) in row.iter_mut().zip(&mut above) {
                along = sum(along, *count);
                *above = sum(*above, along);
                *count = *above;
            }
        }
        self
    }

    #[inline]
    pub fn count(&self, tile: Tile, fact: Fact) -> f64 {
        f64::from(self.counts[self.padded.position_of(tile)][fact as usize])
    }
}

/// The distance from each tile to the nearest of some places, up to a limit.
pub struct Nearest {
    padded: Rect,
    distances: Vec<u32>,
}

impl Nearest {
    pub fn new(window: Rect, limit: u32, places: impl Iterator<Item = Tile>) -> Self {
        let padded = window.grown(1);
        let row = window.width() as usize + 2;
        let mut distances = vec![limit; row * padded.height() as usize];

        // For a place outside the window, the sweeps start from the tiles of the window's edge that are nearest to it.
        for place in places {
            let distance = window.clamp(place).distance(place);
            if distance >= limit {
                continue;
            }
            for tile in Rect::around(place, distance).within(window).tiles() {
                let known = &mut distances[padded.position_of(tile)];
                *known = distance.min(*known);
            }
        }

        // For distances in king's moves, one sweep forward and one backward give exact results.
        let inside = |y: usize| y * row + 1..(y + 1) * row - 1;
        for at in (1..=window.height() as usize).flat_map(inside) {
            let above = &distances[at - row - 1..=at - row + 1];
            let nearest = above.iter().copied().fold(distances[at - 1], u32::min);
            distances[at] = distances[at].min(nearest + 1);
        }
        for at in (1..=window.height() as usize).flat_map(inside).rev() {
            let below = &distances[at + row - 1..=at + row + 1];
            let nearest = below.iter().copied().fold(distances[at + 1], u32::min);
            distances[at] = distances[at].min(nearest + 1);
        }
        Self { padded, distances }
    }

    pub fn at(&self, tile: Tile) -> u32 {
        self.distances[self.padded.position_of(tile)]
    }
}

#[cfg(test)]
mod tests {
    use super::{Fact, Nearest, Tally};
    use crate::grid::{Rect, Tile};
    use proptest::prelude::*;

    fn tile() -> impl Strategy<Value = Tile> {
        (-12..20, -12..20).prop_map(Tile::from)
    }

    proptest! {
        #[test]
        fn both_agree_with_looking_around_each_tile(
            (width, height) in (1..9, 1..9),
            places in prop::collection::vec(tile(), 0..6),
            limit in 1..14_u32,
        ) {
            let window = Rect::of_size(width, height);
            let mut tally = Tally::new(window);
            for &place in &places {
                tally.add(Rect::around(place, limit), Fact::Threat);
            }
            let tally = tally.summed();
            let nearest = Nearest::new(window, limit, places.iter().copied());

            for tile in window.tiles() {
                let distances = places.iter().map(|place| place.distance(tile));
                prop_assert_eq!(nearest.at(tile), distances.clone().fold(limit, u32::min));
                let within_limit = distances.filter(|&distance| distance <= limit).count();
                prop_assert_eq!(tally.count(tile, Fact::Threat), within_limit as f64);
                prop_assert_eq!(tally.count(tile, Fact::Friend), 0.0);
            }
        }
    }
}
