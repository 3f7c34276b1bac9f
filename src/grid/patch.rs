//! Costs to or from every tile of a small area, for one unit's move.

use super::{Footing, Ground, Rect, Route, Tile};
use rustc_hash::FxHashMap;

const UNREACHED: u64 = u64::MAX;
/// A key holds steps above this bit and diagonal steps below, so that the straightest of equal paths wins.
const STEP_SHIFT: u32 = 24;

#[derive(Clone, Copy, Default)]
struct Cell {
    /// 0 is a wall.
    cost: u8,
    /// A path may end here but not lead on.
    stops: bool,
}

/// A copy of part of the ground, on which walls and stopping tiles can be drawn.
#[derive(Clone)]
pub struct Patch {
    /// With a rim of walls, so that neighbours need no bounds check.
    framed: Rect,
    cells: Vec<Cell>,
}

impl Patch {
    pub fn new(ground: &Ground, area: Rect) -> Self {
        let area = area.within(ground.bounds());
        let framed = area.grown(1);
        let mut patch = Self { framed, cells: vec![Cell::default(); (framed.width() * framed.height()) as usize] };
        for y in area.min.y..=area.max.y {
            let row = patch.framed.position_of(Tile::new(area.min.x, y));
            let costs = ground.costs_from(Tile::new(area.min.x, y), area.width() as usize);
            patch.cells[row..].iter_mut().zip(costs).for_each(|(cell, &cost)| cell.cost = cost);
        }
        patch
    }

    fn index(&self, tile: Tile) -> Option<usize> {
        let Rect { min, max } = self.framed;
        (tile.x > min.x && tile.x < max.x && tile.y > min.y && tile.y < max.y).then(|| self.framed.position_of(tile))
    }

    pub fn wall(&mut self, tile: Tile) {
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
        let row = self.framed.width() as usize;
        let three = |middle: usize| <[Cell; 3]>::try_from(&self.cells[middle - 1..=middle + 1]).unwrap_or_default();
        let [north_west, north, north_east] = three(from - row);
        let [west, _, east] = three(from);
        let [south_west, south, south_east] = three(from + row);
        // A macro, since a loop here is not unrolled, and this is the innermost one of every move.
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
        let row = self.framed.width();
        self.framed.min + Tile::new(index as i32 % row, index as i32 / row)
    }

    /// Everywhere that `steps` lead from `origin`. A single step is allowed whatever it costs.
    pub fn spread(self, footing: &Footing, origin: Tile, steps: u32) -> Spread {
        let mut prices = FxHashMap::default();
        let keys = match footing.price {
            None => self.keys_from(origin, steps, |_, _, cell| Some(cell.cost.into())),
            Some(_) => self.keys_from(origin, steps, |from, to, _| {
                *prices.entry((from, to)).or_insert_with(|| footing.step(self.tile(from), self.tile(to)))
            }),
        };
        Spread { patch: self, origin, keys, prices }
    }

    fn keys_from(&self, origin: Tile, steps: u32, mut cost: impl FnMut(usize, usize, Cell) -> Option<u32>) -> Vec<u64> {
        let mut keys = vec![UNREACHED; self.cells.len()];
        let budget = (u64::from(steps) + 1) << STEP_SHIFT;
        if let Some(start) = self.index(origin) {
            keys[start] = 0;
            let mut open = Vec::with_capacity(self.cells.len());
            if steps > 0 {
                open.push(start);
            }
            let mut done = 0;
            while let Some(&from) = open.get(done) {
                done += 1;
                let so_far = keys[from];
                self.each_step(
                    from,
                    #[inline(always)]
                    |next, cell, diagonal| {
                        let Some(cost) = cost(from, next, cell) else { return };
                        let key = so_far + (u64::from(cost) << STEP_SHIFT) + diagonal;
                        if key < keys[next] && (key < budget || from == start) {
                            keys[next] = key;
                            if !cell.stops && key + (1 << STEP_SHIFT) < budget {
                                open.push(next);
                            }
                        }
                    },
                );
            }
        }
        keys
    }

    /// The cost that remains from each tile of the patch to the end of `route`, by way of any of its tiles.
    pub fn guide(self, footing: &Footing, start: Tile, route: &Route, toll: impl Fn(Tile) -> u32) -> Guide {
        let mut remaining = vec![u32::MAX; self.cells.len()];
        let mut open = Vec::new();
        let mut left = route.cost;
        let mut aim = start;
        for &tile in &route.tiles {
            let Some(index) = self.index(tile) else { break };
            left = left.saturating_sub(footing.step(aim, tile).unwrap_or(1) + toll(tile));
            (remaining[index], aim) = (left, tile);
            open.push(index);
        }
        if let Some(index) = self.index(start).filter(|_| route.tiles.is_empty()) {
            remaining[index] = 0;
            open.push(index);
        }
        open.reverse();
        let mut done = 0;
        while let Some(&to) = open.get(done) {
            done += 1;
            let tile = self.tile(to);
            let plain = u32::from(self.cells[to].cost);
            let beyond = remaining[to] + toll(tile);
            self.each_step(to, |from, _, _| {
                let cost = if footing.price.is_some() { footing.step(self.tile(from), tile) } else { Some(plain) };
                let through = cost.map_or(u32::MAX, |cost| beyond + cost);
                if through < remaining[from] {
                    remaining[from] = through;
                    open.push(from);
                }
            });
        }
        Guide { aim, mapped: Some((self, remaining)) }
    }
}

/// The tiles reached from one origin, with the paths to them.
#[derive(Clone)]
pub struct Spread {
    patch: Patch,
    origin: Tile,
    keys: Vec<u64>,
    /// What each step that was tried cost, where the walker has prices of its own.
    prices: FxHashMap<(usize, usize), Option<u32>>,
}

impl Spread {
    #[inline]
    pub fn cost(&self, tile: Tile) -> Option<u32> {
        let key = self.keys[self.patch.index(tile)?];
        (key != UNREACHED).then_some((key >> STEP_SHIFT) as u32)
    }

    /// Row by row with their costs, the origin too.
    #[inline]
    pub fn tiles(&self) -> impl Iterator<Item = (Tile, u32)> {
        let mut tiles = self.patch.framed.tiles();
        let mut keys = self.keys.iter();
        std::iter::from_fn(move || {
            loop {
                let tile = tiles.next()?;
                let &key = keys.next()?;
                if key != UNREACHED {
                    return Some((tile, (key >> STEP_SHIFT) as u32));
                }
            }
        })
    }

    /// The cheapest and straightest path to a tile, without the origin.
    pub fn path_to(&self, goal: Tile) -> Option<Vec<Tile>> {
        self.cost(goal)?;
        let mut path = Vec::new();
        let mut tile = goal;
        while tile != self.origin {
            path.push(tile);
            let before = tile.neighbours().filter(|&from| self.leads(from, tile)).min_by_key(|&from| {
                let aside = (goal - self.origin).cross(from - self.origin);
                (aside.abs(), from.spread(self.origin), aside)
            });
            tile = before?;
        }
        path.reverse();
        Some(path)
    }

    fn leads(&self, from: Tile, to: Tile) -> bool {
        let Some(index) = self.patch.index(from) else { return false };
        let target = self.patch.framed.position_of(to);
        let diagonal = from.x != to.x && from.y != to.y;
        let open = |x, y| self.patch.cells[self.patch.framed.position_of(Tile::new(x, y))].cost != 0;
        let cost = match self.prices.is_empty() {
            true => Some(self.patch.cells[target].cost.into()),
            false => self.prices.get(&(index, target)).copied().flatten(),
        };
        let key =
            cost.map(|cost| self.keys[index].saturating_add((u64::from(cost) << STEP_SHIFT) + u64::from(diagonal)));
        key == Some(self.keys[target])
            && (from == self.origin || !self.patch.cells[index].stops)
            && (!diagonal || open(from.x, to.y) || open(to.x, from.y))
    }
}

/// How far the tiles near a walker are from its goal.
pub struct Guide {
    /// Where the way to the goal leaves the neighbourhood.
    aim: Tile,
    mapped: Option<(Patch, Vec<u32>)>,
}

impl Guide {
    /// For open ground, where the distance is the cost.
    pub fn straight(goal: Tile) -> Self {
        Self { aim: goal, mapped: None }
    }

    #[inline]
    pub fn remaining(&self, tile: Tile) -> u32 {
        match &self.mapped {
            None => tile.distance(self.aim),
            Some((patch, remaining)) => patch.index(tile).map_or(u32::MAX, |index| remaining[index]),
        }
    }

    /// Lower is nearer to the goal.
    #[inline]
    pub fn rank(&self, tile: Tile) -> (u32, i64) {
        (self.remaining(tile), tile.spread(self.aim))
    }
}
