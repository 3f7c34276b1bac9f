//! Paths of any length, for journeys of many turns.

use super::{Facing, Ground, Tile};
use pathfinding::directed::astar::astar;
use std::cell::Cell;

/// A step weighs this much and a diagonal one more, so that of equally cheap paths the straightest wins.
const STEP_WEIGHT: u64 = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    /// Without the start.
    pub tiles: Vec<Tile>,
    pub cost: u32,
}

impl Route {
    /// The cheapest way over terrain alone.
    pub fn over(ground: &Ground, from: Tile, to: Tile) -> Option<Self> {
        if from != to && !ground.connected(from, to) {
            return None;
        }
        Self::priced(from, to, usize::MAX, |tile| ground.cost(tile))
    }

    /// The cheapest way at the given cost of entering each tile. Returns up after looking at `patience` tiles.
    pub fn priced(from: Tile, to: Tile, patience: usize, cost: impl Fn(Tile) -> Option<u32>) -> Option<Self> {
        let step_cost = |from: Tile, to: Tile| {
            let beside = || cost(Tile::new(from.x, to.y)).or_else(|| cost(Tile::new(to.x, from.y))).is_some();
            cost(to).filter(|_| from.x == to.x || from.y == to.y || beside())
        };
        let mut previous = from;
        if from.line_to(to).all(|tile| step_cost(std::mem::replace(&mut previous, tile), tile) == Some(1)) {
            return Some(Self { tiles: from.line_to(to).collect(), cost: from.distance(to) });
        }

        let looked_at = Cell::new(0);
        let step_cost = &step_cost;
        let successors = |&tile: &Tile| {
            looked_at.set(looked_at.get() + 1);
            let directions = if looked_at.get() > patience { 0 } else { Facing::ALL.len() };
            tile.direction_to(to).unwrap_or_default().fan().take(directions).filter_map(move |facing| {
                let next = tile.step(facing);
                Some((next, u64::from(step_cost(tile, next)?) * STEP_WEIGHT + facing as u64 % 2))
            })
        };
        let estimate = |tile: &Tile| {
            let diagonals = tile.x.abs_diff(to.x).min(tile.y.abs_diff(to.y));
            u64::from(tile.distance(to)) * STEP_WEIGHT + u64::from(diagonals)
        };
        let (mut tiles, weight) = astar(&from, successors, estimate, |&tile| tile == to)?;
        tiles.remove(0);
        Some(Self { tiles, cost: (weight / STEP_WEIGHT) as u32 })
    }

    /// How many of its tiles `steps` pay for. With any steps at all, the first is always affordable.
    pub fn affordable(&self, ground: &Ground, steps: u32) -> usize {
        let mut spent = 0;
        let paid = self.tiles.iter().take_while(|&&tile| {
            spent += ground.cost(tile).unwrap_or(1);
            spent <= steps
        });
        paid.count().max(usize::from(steps > 0 && !self.tiles.is_empty()))
    }
}
