//! Paths of any length, for journeys of many turns.

use super::{Facing, Footing, Ground, Rect, Tile};
use pathfinding::directed::astar::astar;
use smallvec::SmallVec;
use std::cell::Cell;

/// A step weighs this much and a diagonal one more, so that of equally cheap paths the straightest wins.
const STEP_WEIGHT: u64 = 1 << 20;
/// Asking a walker its own price is slow, so past this many tiles a path is sought by the terrain's costs alone.
const MAX_PRICED_TILES: usize = 20_000;
/// A path that costs no more than this is searched for directly, and a costlier one is read from a flow field.
const NEAR: u32 = 32;
/// Most paths cost no more than this beyond the straight line, and a search within that limit is small.
const SHORT_DETOUR: u32 = 4;
/// Far goals in one square of this side share a field, that of a beacon from which each is within `BEACON_RANGE`.
const BEACON_SQUARE: i32 = 16;
const BEACON_RANGE: u32 = 20;
/// A map of no more tiles than this can afford a field for every goal.
const SMALL_MAP: i32 = 64 * 64;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    /// The start is not among these.
    pub tiles: Vec<Tile>,
    pub cost: u32,
}

/// How many tiles a search may expand before it gives up.
struct SearchBudget {
    limit: usize,
    expanded: Cell<usize>,
}

impl SearchBudget {
    fn new(limit: usize) -> Self {
        Self { limit, expanded: Cell::new(0) }
    }

    fn unlimited() -> Self {
        Self::new(usize::MAX)
    }

    fn count_tile(&self) {
        self.expanded.set(self.expanded.get() + 1);
    }

    fn is_exceeded(&self) -> bool {
        self.expanded.get() > self.limit
    }
}

impl Route {
    /// The cheapest path, whoever stands on it.
    pub fn over(footing: &Footing, from: Tile, to: Tile) -> Option<Self> {
        let ground = footing.ground;
        if from != to && !ground.connected(from, to) {
            return None;
        }

        if footing.price.is_some() {
            let budget = SearchBudget::new(MAX_PRICED_TILES);
            let route = Self::search(footing, from, to, &budget, no_toll);
            if route.is_none() && budget.is_exceeded() {
                return Self::over(&Footing::on(ground), from, to);
            }
            return route;
        }

        Self::straight(footing, from, to, no_toll)
            .or_else(|| Self::within_cost(ground, from, to, NEAR))
            .or_else(|| Self::by_field(ground, from, to, to, usize::MAX))
            .or_else(|| Self::uncached(footing, from, to))
    }

    /// The first `wanted` tiles or more of a path, with about the cost of it all. While the goal is far, the path is
    /// the cheapest to a beacon near it, so that a goal which moves, or an army's many goals, need few searches.
    ///
    /// A walker that keeps asking never goes round in circles: each step brings the beacon nearer until the goal is
    /// `NEAR`, and then brings the goal nearer.
    pub fn toward(footing: &Footing, from: Tile, to: Tile, wanted: usize) -> Option<Self> {
        let ground = footing.ground;
        let bounds = ground.bounds();
        let is_simple = bounds.width() * bounds.height() <= SMALL_MAP || ground.is_open(Rect::at(from).including(to));
        if is_simple || footing.price.is_some() || !ground.passable(from) || !ground.connected(from, to) {
            return Self::over(footing, from, to);
        }

        if from.distance(to) <= NEAR
            && let Some(route) = Self::to_near_goal(ground, from, to)
        {
            return Some(route);
        }
        Self::by_field(ground, from, to, beacon(ground, to), wanted).or_else(|| Self::uncached(footing, from, to))
    }

    /// The cheapest path, if it costs no more than `NEAR`. A small search is tried before the full one.
    fn to_near_goal(ground: &Ground, from: Tile, to: Tile) -> Option<Self> {
        if let Some(route) = Self::within_cost(ground, from, to, NEAR.min(from.distance(to) + SHORT_DETOUR)) {
            return Some(route);
        }
        if is_known_to_be_far(ground, from, to) {
            return None;
        }
        Self::within_cost(ground, from, to, NEAR)
    }

    /// The cheapest path, by a search that neither reads nor fills a cache.
    pub(super) fn uncached(footing: &Footing, from: Tile, to: Tile) -> Option<Self> {
        Self::search(footing, from, to, &SearchBudget::unlimited(), no_toll)
    }

    /// The cheapest path, if it costs no more than `max_cost`.
    fn within_cost(ground: &Ground, from: Tile, to: Tile, max_cost: u32) -> Option<Self> {
        if from.distance(to) > max_cost {
            return None;
        }
        let bar_far_tiles =
            |tile: Tile| if from.distance(tile) + tile.distance(to) <= max_cost { Some(0) } else { None };
        Self::search(&Footing::on(ground), from, to, &SearchBudget::unlimited(), bar_far_tiles)
            .filter(|route| route.cost <= max_cost)
    }

    /// Follows the beacon's field for `wanted` tiles, or until the goal is near enough to search for.
    fn by_field(ground: &Ground, from: Tile, to: Tile, beacon: Tile, wanted: usize) -> Option<Self> {
        if !ground.passable(from) {
            return None;
        }
        let mut fields = ground.fields.borrow_mut();
        let field = fields.get_or_create(ground, beacon);
        let cost = field.steps(ground, from)?;

        let mut tiles = Vec::with_capacity(wanted.min(cost as usize));
        let mut at = from;
        let mut cost_left = cost;
        let leaves_field_at = if beacon == to { 0 } else { NEAR - BEACON_RANGE };
        while tiles.len() < wanted && cost_left > leaves_field_at {
            // With no great detour ahead, neighbours keep their own courses and do not crowd toward the beacon.
            let holds_course = beacon != to && cost_left <= at.distance(to) + BEACON_RANGE;
            at = field.next(ground, at, to, holds_course)?;
            cost_left -= ground.cost(at)?;
            tiles.push(at);
        }
        if tiles.len() >= wanted {
            return Some(Self { tiles, cost });
        }

        let rest = Self::within_cost(ground, at, to, NEAR)?;
        tiles.extend(rest.tiles);
        Some(Self { tiles, cost: cost - cost_left + rest.cost })
    }

    /// The straight line, if each of its steps costs 1.
    fn straight(footing: &Footing, from: Tile, to: Tile, toll: impl Fn(Tile) -> Option<u32>) -> Option<Self> {
        let mut previous = from;
        for tile in from.line_to(to) {
            if step_cost(footing, previous, tile, &toll) != Some(1) {
                return None;
            }
            previous = tile;
        }
        Some(Self { tiles: from.line_to(to).collect(), cost: from.distance(to) })
    }

    /// The cheapest path with a toll for entering some tiles. Gives up after expanding `max_tiles` tiles.
    pub fn with_tolls(
        footing: &Footing,
        from: Tile,
        to: Tile,
        max_tiles: usize,
        toll: impl Fn(Tile) -> u32,
    ) -> Option<Self> {
        Self::search(footing, from, to, &SearchBudget::new(max_tiles), |tile| Some(toll(tile)))
    }

    fn search(
        footing: &Footing,
        from: Tile,
        to: Tile,
        budget: &SearchBudget,
        toll: impl Fn(Tile) -> Option<u32>,
    ) -> Option<Self> {
        if let Some(route) = Self::straight(footing, from, to, &toll) {
            return Some(route);
        }

        let successors = |&tile: &Tile| {
            budget.count_tile();
            // `astar` cannot be told to stop, so past the budget it is given no more neighbours.
            if budget.is_exceeded() { SmallVec::new() } else { weighted_steps(footing, tile, to, &toll) }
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

fn no_toll(_: Tile) -> Option<u32> {
    Some(0)
}

/// The cost of a step with its toll. A tile whose toll is None cannot be entered.
#[inline]
fn step_cost(footing: &Footing, from: Tile, to: Tile, toll: impl Fn(Tile) -> Option<u32>) -> Option<u32> {
    if !footing.ground.fits(from, to) {
        return None;
    }
    Some(footing.step(from, to)? + toll(to)?)
}

/// The tiles that one step leads to, each with the step's weight in a search. Those toward the goal come first.
#[inline]
fn weighted_steps(
    footing: &Footing,
    from: Tile,
    goal: Tile,
    toll: impl Fn(Tile) -> Option<u32>,
) -> SmallVec<[(Tile, u64); 8]> {
    let costs = footing.ground.costs_around(from);
    let cost_toward = |facing: Facing| costs[facing as usize];

    let mut steps = SmallVec::new();
    for facing in from.direction_to(goal).unwrap_or_default().nearest_first() {
        let is_between_walls =
            facing.is_diagonal() && cost_toward(facing.turned(-1)) | cost_toward(facing.turned(1)) == 0;
        if cost_toward(facing) == 0 || is_between_walls {
            continue;
        }
        let to = from.step(facing);
        if let Some(cost) = footing.priced(from, to, cost_toward(facing).into())
            && let Some(toll) = toll(to)
        {
            let diagonals = if facing.is_diagonal() { 1 } else { 0 };
            steps.push((to, u64::from(cost + toll) * STEP_WEIGHT + diagonals));
        }
    }
    steps
}

/// Whether a field that is already cached proves that the path costs more than `NEAR`. That saves a failed search for
/// a goal that only looks near, such as one across a river.
fn is_known_to_be_far(ground: &Ground, from: Tile, to: Tile) -> bool {
    if ground.fields.borrow().is_empty() {
        return false;
    }
    let beacon = beacon(ground, to);
    let mut fields = ground.fields.borrow_mut();
    if !fields.has(beacon) {
        return false;
    }

    let field = fields.get_or_create(ground, beacon);
    let Some(start_to_beacon) = field.steps(ground, from) else { return false };
    let Some(goal_to_beacon) = field.steps(ground, to) else { return false };
    start_to_beacon > NEAR + goal_to_beacon
}

/// The tile whose field leads toward a goal from far off.
fn beacon(ground: &Ground, goal: Tile) -> Tile {
    const MAX_CACHED: usize = 1 << 16;
    let beacons = &mut ground.fields.borrow_mut().beacons;
    if beacons.len() >= MAX_CACHED {
        beacons.clear();
    }
    *beacons.entry(goal).or_insert_with(|| find_beacon(ground, goal))
}

/// The middle of the largest square around a goal from which the goal is easily reached, or else the goal itself.
fn find_beacon(ground: &Ground, goal: Tile) -> Tile {
    for side in [BEACON_SQUARE, BEACON_SQUARE / 2, BEACON_SQUARE / 4] {
        let corner = Tile::new(goal.x / side * side, goal.y / side * side);
        let middle = ground.bounds().clamp(corner + Tile::new(side / 2, side / 2));
        if ground.passable(middle) && Route::within_cost(ground, middle, goal, BEACON_RANGE).is_some() {
            return middle;
        }
    }
    goal
}
