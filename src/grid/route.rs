//! Paths of any length, for journeys of many turns.

use super::{Facing, Footing, Tile};
use pathfinding::directed::astar::astar;
use std::cell::Cell;

/// A step weighs this much and a diagonal one more, so that of equally cheap paths the straightest wins.
const STEP_WEIGHT: u64 = 1 << 20;
/// Asking a walker its own price is slow, so past this many tiles a way is sought by the ground alone.
const MOST_TILES_PRICED: usize = 20_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    /// Without the start.
    pub tiles: Vec<Tile>,
    pub cost: u32,
}

impl Route {
    /// The cheapest way, whoever stands on it.
    pub fn over(footing: &Footing, from: Tile, to: Tile) -> Option<Self> {
        if from != to && !footing.ground.connected(from, to) {
            return None;
        }
        let (patience, looked_at) =
            (if footing.price.is_some() { MOST_TILES_PRICED } else { usize::MAX }, Cell::new(0));
        let route = Self::search(footing, (from, to), (patience, &looked_at), |_| 0);
        route.or_else(|| (looked_at.get() > patience).then(|| Self::over(&Footing::on(footing.ground), from, to))?)
    }

    /// The cheapest way with a toll for entering some tiles. Gives up after looking at `patience` tiles.
    pub fn with_tolls(
        footing: &Footing,
        from: Tile,
        to: Tile,
        patience: usize,
        toll: impl Fn(Tile) -> u32,
    ) -> Option<Self> {
        Self::search(footing, (from, to), (patience, &Cell::new(0)), toll)
    }

    fn search(
        footing: &Footing,
        (from, to): (Tile, Tile),
        (patience, looked_at): (usize, &Cell<usize>),
        toll: impl Fn(Tile) -> u32,
    ) -> Option<Self> {
        let step_cost = |from: Tile, to: Tile| {
            let open = |x, y| footing.ground.passable(Tile::new(x, y));
            let fits = from.x == to.x || from.y == to.y || open(from.x, to.y) || open(to.x, from.y);
            fits.then(|| Some(footing.step(from, to)? + toll(to)))?
        };
        let mut previous = from;
        if from.line_to(to).all(|tile| step_cost(std::mem::replace(&mut previous, tile), tile) == Some(1)) {
            return Some(Self { tiles: from.line_to(to).collect(), cost: from.distance(to) });
        }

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
}
