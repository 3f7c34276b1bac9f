//! What is near each tile of a small area, worked out for all of them at once.

use crate::grid::{Rect, Tile};

#[derive(Clone, Copy)]
pub enum Fact {
    FoeInRange,
    Threat,
    Engager,
    Friend,
}

/// How many times each fact holds of each tile. A rectangle is noted by its corners alone, until `summed`.
pub struct Tally {
    window: Rect,
    /// The window, with room for corners beyond it.
    framed: Rect,
    counts: Vec<[i32; 4]>,
}

impl Tally {
    pub fn new(window: Rect) -> Self {
        let framed = window.including(window.max + Tile::new(1, 1));
        Self { window, framed, counts: vec![[0; 4]; (framed.width() * framed.height()) as usize] }
    }

    #[inline]
    pub fn add(&mut self, area: Rect, fact: Fact) {
        let area = area.within(self.window);
        if !area.is_empty() {
            let corner = self.framed.position_of(area.min);
            let across = area.width() as usize;
            let below = corner + (area.height() * self.framed.width()) as usize;
            for (index, sign) in [(corner, 1), (corner + across, -1), (below, -1), (below + across, 1)] {
                self.counts[index][fact as usize] += sign;
            }
        }
    }

    pub fn summed(mut self) -> Self {
        let sum = |one: [i32; 4], other: [i32; 4]| std::array::from_fn(|fact| one[fact] + other[fact]);
        let mut above = vec![[0; 4]; self.framed.width() as usize];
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
    pub fn at(&self, tile: Tile) -> impl Fn(Fact) -> f64 + use<> {
        let counts = self.counts[self.framed.position_of(tile)];
        move |fact| f64::from(counts[fact as usize])
    }
}

/// The distance from each tile to the nearest of some places, up to a limit.
pub struct Nearest {
    framed: Rect,
    distances: Vec<u32>,
}

impl Nearest {
    pub fn new(window: Rect, limit: u32, places: impl Iterator<Item = Tile>) -> Self {
        let framed = window.grown(1);
        let row = window.width() as usize + 2;
        let mut distances = vec![limit; row * framed.height() as usize];
        // A place outside is nearest by way of the window's edge, where every tile within its distance counts.
        for place in places {
            let distance = window.clamp(place).distance(place);
            for tile in Rect::around(place, distance).within(window).tiles().take_while(|_| distance < limit) {
                let known = &mut distances[framed.position_of(tile)];
                *known = distance.min(*known);
            }
        }
        // In king's moves, one sweep each way is exact.
        let inside = |y: usize| y * row + 1..(y + 1) * row - 1;
        for at in (1..=window.height() as usize).flat_map(inside) {
            let before =
                distances[at - row - 1..=at - row + 1].iter().fold(distances[at - 1], |least, &d| least.min(d));
            distances[at] = distances[at].min(before + 1);
        }
        for at in (1..=window.height() as usize).flat_map(inside).rev() {
            let after = distances[at + row - 1..=at + row + 1].iter().fold(distances[at + 1], |least, &d| least.min(d));
            distances[at] = distances[at].min(after + 1);
        }
        Self { framed, distances }
    }

    pub fn at(&self, tile: Tile) -> u32 {
        self.distances[self.framed.position_of(tile)]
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
            size in (1..9, 1..9), places in prop::collection::vec(tile(), 0..6), limit in 1..14_u32,
        ) {
            let window = Rect::of_size(size.0, size.1);
            let mut tally = Tally::new(window);
            places.iter().for_each(|&place| tally.add(Rect::around(place, limit), Fact::Threat));
            let tally = tally.summed();
            let nearest = Nearest::new(window, limit, places.iter().copied());
            for tile in window.tiles() {
                let distances = places.iter().map(|place| place.distance(tile));
                prop_assert_eq!(nearest.at(tile), distances.clone().fold(limit, u32::min));
                prop_assert_eq!(tally.at(tile)(Fact::Threat), distances.filter(|&far| far <= limit).count() as f64);
                prop_assert_eq!(tally.at(tile)(Fact::Friend), 0.0);
            }
        }
    }
}
