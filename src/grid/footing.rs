//! What each step costs one walker.

use super::{Ground, Rect, Route, Tile};

/// Takes a step's two tiles and the terrain's cost, and returns the walker's own cost, or None to forbid the step.
type Price<'a> = Box<dyn Fn(Tile, Tile, u32) -> Option<u32> + 'a>;

/// A ground, and perhaps a price of the walker's own for each step onto it.
pub struct Footing<'a> {
    pub ground: &'a Ground,
    pub price: Option<Price<'a>>,
}

impl<'a> Footing<'a> {
    pub fn on(ground: &'a Ground) -> Self {
        Self { ground, price: None }
    }

    /// The cost of a step to a neighbouring tile.
    #[inline]
    pub fn step(&self, from: Tile, to: Tile) -> Option<u32> {
        self.priced(from, to, self.ground.cost(to)?)
    }

    /// What the walker makes of the terrain's cost for a step.
    #[inline]
    pub(super) fn priced(&self, from: Tile, to: Tile, cost: u32) -> Option<u32> {
        match &self.price {
            Some(price) => price(from, to, cost),
            None => Some(cost),
        }
    }

    /// The cost of each step of a path.
    pub fn steps(&self, start: Tile, path: &[Tile]) -> impl Iterator<Item = Option<u32>> {
        let mut from = start;
        path.iter().map(move |&to| {
            let cost = self.step(from, to);
            from = to;
            cost
        })
    }

    /// Whether every step in the area is known to cost 1.
    #[inline]
    pub fn is_open(&self, area: Rect) -> bool {
        self.price.is_none() && self.ground.is_open(area)
    }

    pub fn has_way(&self, from: Tile, to: Tile) -> bool {
        self.ground.connected(from, to) && (self.price.is_none() || Route::over(self, from, to).is_some())
    }

    /// How many tiles of a path `steps` pay for. With any steps at all, the first is always affordable.
    pub fn affordable(&self, start: Tile, path: &[Tile], steps: u32) -> usize {
        let mut spent = 0;
        let mut tiles = 0;
        for cost in self.steps(start, path) {
            spent += cost.unwrap_or(1);
            if spent > steps {
                break;
            }
            tiles += 1;
        }
        if steps > 0 && !path.is_empty() { tiles.max(1) } else { tiles }
    }
}
