//! Paths of any length, for journeys of many turns.

use super::{Facing, Footing, Ground, Rect, Tile};
use pathfinding::directed::astar::astar;
use std::cell::Cell;

/// A step weighs this much and a diagonal one more, so that of equally cheap paths the straightest wins.
const STEP_WEIGHT: u64 = 1 << 20;
/// Asking a walker its own price is slow, so past this many tiles a way is sought by the ground alone.
const MOST_TILES_PRICED: usize = 20_000;
/// A way that costs no more than this is searched for directly, and a dearer one is read from a field.
const NEAR: u32 = 32;
/// Most ways are no more than this much dearer than the straight line, and such a search is small.
const SHORT_DETOUR: u32 = 4;
/// Far goals in one square of this side share a field, that of a beacon from which each is within `BEACON_RANGE`.
const BEACON_SQUARE: i32 = 16;
const BEACON_RANGE: u32 = 20;
/// A map of no more tiles than this can afford a field for every goal.
const SMALL_MAP: i32 = 64 * 64;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    /// Without the start.
    pub tiles: Vec<Tile>,
    pub cost: u32,
}

impl Route {
    /// The cheapest way, whoever stands on it.
    pub fn over(footing: &Footing, from: Tile, to: Tile) -> Option<Self> {
        let ground = footing.ground;
        if from != to && !ground.connected(from, to) {
            return None;
        } else if footing.price.is_some() {
            let looked_at = Cell::new(0);
            let route = Self::search(footing, (from, to), (MOST_TILES_PRICED, &looked_at), |_| Some(0));
            return route.or_else(|| {
                (looked_at.get() > MOST_TILES_PRICED).then(|| Self::over(&Footing::on(ground), from, to))?
            });
        }
        Self::straight(footing, from, to, |_| Some(0))
            .or_else(|| Self::near(ground, from, to, NEAR))
            .or_else(|| Self::by_field(ground, (from, to), to, usize::MAX))
            .or_else(|| Self::searched(footing, from, to))
    }

    /// The first `wanted` tiles or more of a way, with about the cost of it all. While the goal is far, the way is the
    /// cheapest to a beacon near it, so that a goal which moves, or an army's many goals, need few searches.
    ///
    /// Nobody who keeps asking goes round in circles: each step brings the beacon nearer until the goal is `NEAR`, and
    /// then brings the goal nearer.
    pub fn toward(footing: &Footing, from: Tile, to: Tile, wanted: usize) -> Option<Self> {
        let ground = footing.ground;
        let bounds = footing.ground.bounds();
        let is_simple = bounds.width() * bounds.height() <= SMALL_MAP || ground.is_open(Rect::at(from).including(to));
        if is_simple || footing.price.is_some() || !ground.passable(from) || !ground.connected(from, to) {
            return Self::over(footing, from, to);
        }
        // Across a river, a goal is near to the eye only. A field that is already there saves finding that out.
        let is_surely_far = || {
            let has_any = !ground.fields.borrow().is_empty();
            let beacon = has_any.then(|| beacon(ground, to))?;
            let fields = &mut *ground.fields.borrow_mut();
            let field = fields.has(beacon).then(|| fields.to(ground, beacon))?;
            Some(field.steps(ground, from)? > NEAR + field.steps(ground, to)?)
        };
        let near = || {
            Self::near(ground, from, to, NEAR.min(from.distance(to) + SHORT_DETOUR))
                .or_else(|| (is_surely_far() != Some(true)).then(|| Self::near(ground, from, to, NEAR))?)
        };
        (from.distance(to) <= NEAR)
            .then(near)
            .flatten()
            .or_else(|| Self::by_field(ground, (from, to), beacon(ground, to), wanted))
            .or_else(|| Self::searched(footing, from, to))
    }

    /// The cheapest way, by a search that keeps nothing.
    pub(super) fn searched(footing: &Footing, from: Tile, to: Tile) -> Option<Self> {
        Self::search(footing, (from, to), (usize::MAX, &Cell::new(0)), |_| Some(0))
    }

    /// The cheapest way, if it costs no more than `most`.
    fn near(ground: &Ground, from: Tile, to: Tile, most: u32) -> Option<Self> {
        let could_do = |tile: Tile| (from.distance(tile) + tile.distance(to) <= most).then_some(0);
        could_do(from)?;
        Self::search(&Footing::on(ground), (from, to), (usize::MAX, &Cell::new(0)), could_do)
            .filter(|route| route.cost <= most)
    }

    fn by_field(ground: &Ground, (from, to): (Tile, Tile), beacon: Tile, wanted: usize) -> Option<Self> {
        ground.cost(from)?;
        let fields = &mut *ground.fields.borrow_mut();
        let field = fields.to(ground, beacon);
        let cost = field.steps(ground, from)?;
        let mut tiles = Vec::with_capacity(wanted.min(cost as usize));
        let mut at = from;
        let mut left = cost;
        let turns_off_at = if beacon == to { 0 } else { NEAR - BEACON_RANGE };
        while tiles.len() < wanted && left > turns_off_at {
            // With no great detour ahead, neighbours keep their own courses and do not crowd toward the beacon.
            at = field.next(ground, at, to, beacon != to && left <= at.distance(to) + BEACON_RANGE)?;
            left -= ground.cost(at)?;
            tiles.push(at);
        }
        if tiles.len() >= wanted {
            return Some(Self { tiles, cost });
        }
        let rest = Self::near(ground, at, to, NEAR)?;
        tiles.extend(rest.tiles);
        Some(Self { tiles, cost: cost - left + rest.cost })
    }

    /// The straight line, if each of its steps costs 1.
    fn straight(footing: &Footing, from: Tile, to: Tile, toll: impl Fn(Tile) -> Option<u32>) -> Option<Self> {
        let mut previous = from;
        let is_plain = |tile| step_cost(footing, std::mem::replace(&mut previous, tile), tile, &toll) == Some(1);
        from.line_to(to).all(is_plain).then(|| Self { tiles: from.line_to(to).collect(), cost: from.distance(to) })
    }

    /// The cheapest way with a toll for entering some tiles. Gives up after looking at `patience` tiles.
    pub fn with_tolls(
        footing: &Footing,
        from: Tile,
        to: Tile,
        patience: usize,
        toll: impl Fn(Tile) -> u32,
    ) -> Option<Self> {
        Self::search(footing, (from, to), (patience, &Cell::new(0)), |tile| Some(toll(tile)))
    }

    fn search(
        footing: &Footing,
        (from, to): (Tile, Tile),
        (patience, looked_at): (usize, &Cell<usize>),
        toll: impl Fn(Tile) -> Option<u32>,
    ) -> Option<Self> {
        if let Some(route) = Self::straight(footing, from, to, &toll) {
            return Some(route);
        }
        let toll = &toll;
        let successors = |&tile: &Tile| {
            looked_at.set(looked_at.get() + 1);
            let directions = if looked_at.get() > patience { 0 } else { Facing::ALL.len() };
            tile.direction_to(to).unwrap_or_default().fan().take(directions).filter_map(move |facing| {
                let next = tile.step(facing);
                Some((next, u64::from(step_cost(footing, tile, next, toll)?) * STEP_WEIGHT + facing as u64 % 2))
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

/// A toll of none bars a tile.
#[inline]
fn step_cost(footing: &Footing, from: Tile, to: Tile, toll: impl Fn(Tile) -> Option<u32>) -> Option<u32> {
    footing.ground.fits(from, to).then(|| Some(footing.step(from, to)? + toll(to)?))?
}

/// The middle of the largest square around a goal from which the goal is easily reached.
fn beacon(ground: &Ground, goal: Tile) -> Tile {
    const MOST_KEPT: usize = 1 << 16;
    let beacons = &mut ground.fields.borrow_mut().beacons;
    if beacons.len() >= MOST_KEPT {
        beacons.clear();
    }
    *beacons.entry(goal).or_insert_with(|| {
        let middle = |side: i32| {
            ground.bounds().clamp(Tile::new(goal.x / side * side + side / 2, goal.y / side * side + side / 2))
        };
        let serves = |&tile: &Tile| ground.passable(tile) && Route::near(ground, tile, goal, BEACON_RANGE).is_some();
        [BEACON_SQUARE, BEACON_SQUARE / 2, BEACON_SQUARE / 4].map(middle).into_iter().find(serves).unwrap_or(goal)
    })
}
