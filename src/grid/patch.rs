//! Costs to or from every tile of a small area, for one unit's move.

use super::{Footing, Ground, Rect, Route, Tile};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

const UNREACHED: u64 = u64::MAX;
/// A key holds steps above this bit and diagonal steps below, so that the straightest of equal paths wins.
const STEP_SHIFT: u32 = 24;

#[derive(Clone, Copy, Default)]
struct Cell {
    /// A wall has the cost 0.
    cost: u8,
    /// A path may end here but not lead on.
    stops: bool,
}

/// A copy of part of the ground, on which walls and stopping tiles can be drawn.
#[derive(Clone)]
pub struct Patch {
    /// The area with a border of walls, so that neighbours need no bounds check.
    padded: Rect,
    cells: Vec<Cell>,
}

impl Patch {
    pub fn new(ground: &Ground, area: Rect) -> Self {
        let area = area.within(ground.bounds());
        let padded = area.grown(1);
        let mut cells = vec![Cell::default(); (padded.width() * padded.height()) as usize];
        for y in area.min.y..=area.max.y {
            let row_start = Tile::new(area.min.x, y);
            let costs = ground.costs_from(row_start, area.width() as usize);
            for (cell, &cost) in cells[padded.position_of(row_start)..].iter_mut().zip(costs) {
                cell.cost = cost;
            }
        }
        Self { padded, cells }
    }

    /// Returns None for a tile on the border or beyond it.
    fn index(&self, tile: Tile) -> Option<usize> {
        let Rect { min, max } = self.padded;
        let is_inside = tile.x > min.x && tile.x < max.x && tile.y > min.y && tile.y < max.y;
        if is_inside { Some(self.padded.position_of(tile)) } else { None }
    }

    pub fn add_wall(&mut self, tile: Tile) {
        if let Some(index) = self.index(tile) {
            self.cells[index].cost = 0;
        }
    }

    pub fn stop_at(&mut self, tile: Tile) {
        if let Some(index) = self.index(tile) {
            self.cells[index].stops = true;
        }
    }

    /// Visits each neighbour that a step can reach, with its cell, and 1 for a diagonal step or 0 for a straight one.
    #[inline(always)]
    fn each_step(&self, from: usize, mut visit: impl FnMut(usize, Cell, u64)) {
        let row = self.padded.width() as usize;
        let three = |middle: usize| <[Cell; 3]>::try_from(&self.cells[middle - 1..=middle + 1]).unwrap_or_default();
        let [north_west, north, north_east] = three(from - row);
        let [west, _, east] = three(from);
        let [south_west, south, south_east] = three(from + row);
        // This is a macro because the compiler does not unroll a loop here, and this is the innermost one of a move.
        // A diagonal step also names the two cells beside it, one of which must be passable.
        macro_rules! step {
            ($next:expr, $cell:ident, $diagonal:literal $(, $one:ident or $other:ident)?) => {
                if $cell.cost != 0 $(&& $one.cost | $other.cost != 0)? {
                    visit($next, $cell, $diagonal);
                }
            };
        }
        step!(from - row, north, 0);
        step!(from + 1, east, 0);
        step!(from + row, south, 0);
        step!(from - 1, west, 0);
        step!(from - row + 1, north_east, 1, north or east);
        step!(from + row + 1, south_east, 1, south or east);
        step!(from + row - 1, south_west, 1, south or west);
        step!(from - row - 1, north_west, 1, north or west);
    }

    fn tile(&self, index: usize) -> Tile {
        let row = self.padded.width();
        self.padded.min + Tile::new(index as i32 % row, index as i32 / row)
    }

    /// Finds every tile that `steps` lead to from `origin`. A single step is allowed whatever it costs.
    pub fn flood_fill(self, footing: &Footing, origin: Tile, steps: u32) -> FloodFill {
        let mut prices = FxHashMap::default();
        let keys = match footing.price {
            None => self.keys_from(origin, steps, |_, _, cell| Some(cell.cost.into())),
            Some(_) => self.keys_from(origin, steps, |from, to, _| {
                *prices.entry((from, to)).or_insert_with(|| footing.step(self.tile(from), self.tile(to)))
            }),
        };
        FloodFill { patch: self, origin, keys, prices }
    }

    fn keys_from(&self, origin: Tile, steps: u32, mut cost: impl FnMut(usize, usize, Cell) -> Option<u32>) -> Vec<u64> {
        let mut keys = vec![UNREACHED; self.cells.len()];
        let Some(start) = self.index(origin) else { return keys };
        keys[start] = 0;
        if steps == 0 {
            return keys;
        }

        let budget = (u64::from(steps) + 1) << STEP_SHIFT;
        let mut queue = Vec::with_capacity(self.cells.len());
        queue.push(start);
        let mut head = 0;
        while let Some(&from) = queue.get(head) {
            head += 1;
            let so_far = keys[from];
            self.each_step(
                from,
                #[inline(always)]
                |next, cell, diagonals| {
                    let Some(cost) = cost(from, next, cell) else { return };
                    let key = so_far + (u64::from(cost) << STEP_SHIFT) + diagonals;
                    if key < keys[next] && (key < budget || from == start) {
                        keys[next] = key;
                        let has_steps_left = key + (1 << STEP_SHIFT) < budget;
                        if !cell.stops && has_steps_left {
                            queue.push(next);
                        }
                    }
                },
            );
        }
        keys
    }

    /// The cost that remains from each tile of the patch to the end of `route`, by way of any of the route's tiles.
    pub fn guide(self, footing: &Footing, start: Tile, route: &Route, toll: impl Fn(Tile) -> u32) -> Guide {
        let mut remaining = vec![u32::MAX; self.cells.len()];
        let mut queue = Vec::new();

        // The search starts from the part of the route that is inside the patch.
        let mut cost_left = route.cost;
        let mut aim = start;
        for &tile in &route.tiles {
            let Some(index) = self.index(tile) else { break };
            cost_left = cost_left.saturating_sub(footing.step(aim, tile).unwrap_or(1) + toll(tile));
            remaining[index] = cost_left;
            aim = tile;
            queue.push(index);
        }
        if route.tiles.is_empty()
            && let Some(index) = self.index(start)
        {
            remaining[index] = 0;
            queue.push(index);
        }
        queue.reverse();

        self.spread(&mut remaining, queue, footing, toll);
        Guide { aim, costs: Some(RemainingCosts { patch: self, by_cell: remaining }) }
    }

    /// Spreads the costs that remain from the cells in the queue to all the others.
    fn spread(&self, remaining: &mut [u32], queue: Vec<usize>, footing: &Footing, toll: impl Fn(Tile) -> u32) {
        let mut is_queued = vec![false; self.cells.len()];
        let mut tolls = vec![None; self.cells.len()];
        let mut queue = VecDeque::from(queue);
        queue.reserve(self.cells.len());
        while let Some(to) = queue.pop_front() {
            is_queued[to] = false;
            let beyond = remaining[to] + *tolls[to].get_or_insert_with(|| toll(self.tile(to)));
            let by_terrain = beyond + u32::from(self.cells[to].cost);
            self.each_step(
                to,
                #[inline(always)]
                |from, _, _| {
                    let through =
                        if footing.price.is_none() { by_terrain } else { self.priced(footing, from, to, beyond) };
                    if through < remaining[from] {
                        remaining[from] = through;
                        if !std::mem::replace(&mut is_queued[from], true) {
                            queue.push_back(from);
                        }
                    }
                },
            );
        }
    }

    /// The cost that remains by way of one step, at the walker's own price.
    #[inline(never)]
    fn priced(&self, footing: &Footing, from: usize, to: usize, beyond: u32) -> u32 {
        footing.step(self.tile(from), self.tile(to)).map_or(u32::MAX, |cost| beyond + cost)
    }
}

/// The tiles reached from one origin, with the paths to them.
#[derive(Clone)]
pub struct FloodFill {
    patch: Patch,
    origin: Tile,
    keys: Vec<u64>,
    /// What each step that was tried cost, where the walker has prices of its own.
    prices: FxHashMap<(usize, usize), Option<u32>>,
}

impl FloodFill {
    #[inline]
    pub fn cost(&self, tile: Tile) -> Option<u32> {
        let key = self.keys[self.patch.index(tile)?];
        if key == UNREACHED { None } else { Some((key >> STEP_SHIFT) as u32) }
    }

    /// It has reached no more tiles than this.
    pub fn most_tiles(&self) -> usize {
        self.keys.len()
    }

    /// Visits the tiles reached with their costs, row by row. The origin is among them.
    #[inline]
    pub fn visit_tiles(&self, mut visit: impl FnMut(Tile, u32)) {
        let padded = self.patch.padded;
        for (y, row) in (padded.min.y..).zip(self.keys.chunks_exact(padded.width().max(1) as usize)) {
            for (x, &key) in (padded.min.x..).zip(row) {
                if key != UNREACHED {
                    visit(Tile::new(x, y), (key >> STEP_SHIFT) as u32);
                }
            }
        }
    }

    /// The cheapest and straightest path to a tile, without the origin.
    pub fn path_to(&self, goal: Tile) -> Option<Vec<Tile>> {
        self.cost(goal)?;
        let mut path = Vec::new();
        let mut tile = goal;
        while tile != self.origin {
            path.push(tile);
            let predecessors = tile.neighbours().filter(|&from| self.is_predecessor(from, tile));
            tile = predecessors.min_by_key(|&from| {
                let off_line = (goal - self.origin).cross(from - self.origin);
                (off_line.abs(), from.distance_squared(self.origin), off_line)
            })?;
        }
        path.reverse();
        Some(path)
    }

    /// Whether a best path to `to` can end with the step from `from`.
    fn is_predecessor(&self, from: Tile, to: Tile) -> bool {
        let Some(from_index) = self.patch.index(from) else { return false };
        let to_index = self.patch.padded.position_of(to);
        let cost = if self.prices.is_empty() {
            Some(self.patch.cells[to_index].cost.into())
        } else {
            self.prices.get(&(from_index, to_index)).copied().flatten()
        };
        let Some(cost) = cost else { return false };

        let is_diagonal = from.x != to.x && from.y != to.y;
        let diagonals = if is_diagonal { 1 } else { 0 };
        let key = self.keys[from_index].saturating_add((u64::from(cost) << STEP_SHIFT) + diagonals);
        if key != self.keys[to_index] {
            return false;
        }
        if from != self.origin && self.patch.cells[from_index].stops {
            return false;
        }

        let is_open = |x, y| self.patch.cells[self.patch.padded.position_of(Tile::new(x, y))].cost != 0;
        !is_diagonal || is_open(from.x, to.y) || is_open(to.x, from.y)
    }
}

/// How far the tiles near a walker are from its goal.
pub struct Guide {
    /// Where the path to the goal leaves the neighbourhood.
    aim: Tile,
    /// This is None on open ground.
    costs: Option<RemainingCosts>,
}

struct RemainingCosts {
    patch: Patch,
    by_cell: Vec<u32>,
}

/// How near a tile is to a goal. A lower rank is nearer.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct GoalRank {
    /// The cost of the rest of the path.
    pub remaining: u32,
    /// The squared distance to the guide's aim, which breaks ties in favour of the straight line.
    pub distance_squared: i64,
}

impl Guide {
    /// A guide for open ground, where the distance is the cost.
    pub fn straight(goal: Tile) -> Self {
        Self { aim: goal, costs: None }
    }

    #[inline]
    pub fn remaining(&self, tile: Tile) -> u32 {
        match &self.costs {
            None => tile.distance(self.aim),
            Some(costs) => costs.patch.index(tile).map_or(u32::MAX, |index| costs.by_cell[index]),
        }
    }

    #[inline]
    pub fn rank(&self, tile: Tile) -> GoalRank {
        GoalRank { remaining: self.remaining(tile), distance_squared: tile.distance_squared(self.aim) }
    }
}
