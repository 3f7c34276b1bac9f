//! Flow fields: what it costs to reach one tile from everywhere, so that one search serves every walker on every turn.
//!
//! A field is expanded only as far as it is asked. Its answers never depend on what was asked before.

use super::{Ground, Rect, Tile};
use rustc_hash::FxHashMap;

/// A key holds steps above this bit and diagonal steps below, so that the straightest of equal paths wins.
const STEP_SHIFT: u32 = 12;
const DIAGONALS_MASK: u32 = (1 << STEP_SHIFT) - 1;
/// This must exceed the cost of the most expensive step.
const BUCKETS: usize = 256;
const MAX_STEPS: u32 = (u32::MAX >> STEP_SHIFT) - BUCKETS as u32;
/// The limit on the tiles of all the fields that one ground caches, at four bytes each.
const MAX_CACHED_TILES: usize = 8 << 20;

/// Dijkstra's search outward from a goal, with a bucket queue.
#[derive(Clone, Debug)]
pub(super) struct FlowField {
    /// The map with a border of walls, so that neighbours need no bounds check.
    padded: Rect,
    /// A wall has 0, so that no path to it is ever an improvement.
    keys: Vec<u32>,
    /// The tiles that are still to be expanded, in buckets by their steps.
    open: Vec<Vec<u32>>,
    open_count: usize,
    /// The keys of this many steps or fewer are final.
    settled_steps: u32,
}

impl FlowField {
    fn new(ground: &Ground, goal: Tile) -> Self {
        let padded = ground.bounds().grown(1);
        let mut open = vec![Vec::new(); BUCKETS];
        let mut keys: Vec<u32> =
            ground.padded_costs().iter().map(|&cost| if cost == 0 { 0 } else { u32::MAX }).collect();
        keys[padded.position_of(goal)] = 0;
        open[0].push(padded.position_of(goal) as u32);
        Self { padded, keys, open, open_count: 1, settled_steps: 0 }
    }

    fn key(&self, tile: Tile) -> u32 {
        self.keys[self.padded.position_of(tile)]
    }

    /// The steps to the goal from a passable tile that has a path there. Returns None if a key cannot hold so many.
    pub fn steps(&mut self, ground: &Ground, from: Tile) -> Option<u32> {
        while self.key(from) >> STEP_SHIFT > self.settled_steps {
            if self.open_count == 0 || self.settled_steps == MAX_STEPS {
                return None;
            }
            self.expand_next_bucket(ground.padded_costs());
        }
        Some(self.key(from) >> STEP_SHIFT)
    }

    fn expand_next_bucket(&mut self, costs: &[u8]) {
        let mut frontier = std::mem::take(&mut self.open[self.settled_steps as usize % BUCKETS]);
        let row = self.padded.width() as usize;
        let keys = &mut self.keys[..];
        self.open_count -= frontier.len();

        for &to in &frontier {
            let to = to as usize;
            if keys[to] >> STEP_SHIFT != self.settled_steps {
                continue;
            }
            let straight = keys[to] + (u32::from(costs[to]) << STEP_SHIFT);
            // The count of diagonals saturates, so that it never carries into the steps.
            let diagonal = if straight & DIAGONALS_MASK == DIAGONALS_MASK { straight } else { straight + 1 };
            let bucket = &mut self.open[(straight >> STEP_SHIFT) as usize % BUCKETS];

            // This is a macro because the compiler does not unroll a loop here, and this is the innermost one.
            // A diagonal step also names the two tiles beside it, one of which must be passable.
            macro_rules! relax {
                ($from:expr, $key:ident $(, $one:expr, $other:expr)?) => {
                    if $key < keys[$from] $(&& costs[$one] | costs[$other] != 0)? {
                        let old_key = std::mem::replace(&mut keys[$from], $key);
                        let saves_steps = old_key > straight | DIAGONALS_MASK;
                        if saves_steps {
                            bucket.push(($from) as u32);
                            self.open_count += 1;
                        }
                    }
                };
            }
            let north = to - row;
            let south = to + row;
            relax!(north, straight);
            relax!(south, straight);
            relax!(to - 1, straight);
            relax!(to + 1, straight);
            relax!(north - 1, diagonal, north, to - 1);
            relax!(north + 1, diagonal, north, to + 1);
            relax!(south - 1, diagonal, south, to - 1);
            relax!(south + 1, diagonal, south, to + 1);
        }
        self.settled_steps += 1;

        // The bucket after next reuses this one's memory.
        frontier.clear();
        let after_next = &mut self.open[(self.settled_steps as usize + 1) % BUCKETS];
        if after_next.is_empty() {
            *after_next = frontier;
        }
    }

    /// The next tile of a cheapest path, from a tile whose `steps` are known. Ties go to the straightest path, and then
    /// to the step nearest to the direction of `aim`. With `holds_course`, that direction comes before straightness.
    pub fn next(&self, ground: &Ground, from: Tile, aim: Tile, holds_course: bool) -> Option<Tile> {
        let own_key = self.key(from);
        let own_steps = own_key >> STEP_SHIFT;
        let course = from.direction_to(aim).unwrap_or_default();

        let mut fallback = None;
        for facing in course.nearest_first() {
            let to = from.step(facing);
            let Some(cost) = ground.cost(to) else { continue };
            if !ground.fits(from, to) {
                continue;
            }

            let diagonals = if facing.is_diagonal() { 1 } else { 0 };
            let key = self.key(to).saturating_add((cost << STEP_SHIFT) + diagonals);
            let is_on_course = holds_course && facing == course && key >> STEP_SHIFT == own_steps;
            if key <= own_key || is_on_course {
                return Some(to);
            }
            // The keys do not match on a path that has more diagonals than a key can count.
            if fallback.is_none() && (self.key(to) >> STEP_SHIFT) + cost == own_steps {
                fallback = Some(to);
            }
        }
        fallback
    }
}

/// The fields that a ground has been asked for lately.
#[derive(Clone, Debug, Default)]
pub(super) struct FlowFieldCache {
    by_goal: FxHashMap<Tile, FlowField>,
    /// For each goal, the nearby tile whose field is used while the goal is far off.
    pub beacons: FxHashMap<Tile, Tile>,
    evictions: usize,
}

impl FlowFieldCache {
    pub fn has(&self, goal: Tile) -> bool {
        self.by_goal.contains_key(&goal)
    }

    pub fn is_empty(&self) -> bool {
        self.by_goal.is_empty()
    }

    pub fn get_or_create(&mut self, ground: &Ground, goal: Tile) -> &mut FlowField {
        let padded = ground.bounds().grown(1);
        // There is an upper limit because on a small map a field's buckets take more memory than its tiles.
        let capacity = (MAX_CACHED_TILES / (padded.width() * padded.height()) as usize).clamp(12, 512);
        if !self.has(goal) && self.by_goal.len() >= capacity {
            // Goals are asked for in rotation, so the oldest field is the next to be wanted and the worst to evict.
            self.evictions += 1;
            let evicted = self.by_goal.keys().nth(self.evictions % capacity).copied();
            self.by_goal.retain(|&cached, _| Some(cached) != evicted);
        }
        self.by_goal.entry(goal).or_insert_with(|| FlowField::new(ground, goal))
    }
}
