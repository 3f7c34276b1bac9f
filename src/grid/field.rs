//! What it costs to reach one tile from everywhere, so that one search serves every walker on every turn.
//!
//! A field is worked out only as far as it is asked. Its answers never depend on what was asked before.

use super::{Ground, Rect, Tile};
use rustc_hash::FxHashMap;

/// A key holds steps above this bit and diagonal steps below, so that the straightest of equal ways wins.
const STEP_SHIFT: u32 = 12;
const DIAGONALS: u32 = (1 << STEP_SHIFT) - 1;
/// More than the dearest step.
const BUCKETS: usize = 256;
const MOST_STEPS: u32 = (u32::MAX >> STEP_SHIFT) - BUCKETS as u32;
/// The tiles of all the fields that one ground keeps, at four bytes each.
const MOST_TILES_KEPT: usize = 8 << 20;

#[derive(Clone, Debug)]
pub(super) struct Field {
    /// The map with a rim of walls, so that neighbours need no bounds check.
    framed: Rect,
    /// A wall has 0, so that no way to it is ever an improvement.
    keys: Vec<u32>,
    /// The tiles to go on from, by their steps.
    open: Vec<Vec<u32>>,
    waiting: usize,
    /// The keys of this many steps or fewer are final.
    settled: u32,
}

impl Field {
    fn new(ground: &Ground, goal: Tile) -> Self {
        let framed = ground.bounds().grown(1);
        let mut open = vec![Vec::new(); BUCKETS];
        let mut keys: Vec<u32> =
            ground.framed_costs().iter().map(|&cost| if cost == 0 { 0 } else { u32::MAX }).collect();
        keys[framed.position_of(goal)] = 0;
        open[0].push(framed.position_of(goal) as u32);
        Self { framed, keys, open, waiting: 1, settled: 0 }
    }

    fn key(&self, tile: Tile) -> u32 {
        self.keys[self.framed.position_of(tile)]
    }

    /// The steps to the goal from a passable tile that has a way there. None if they are past counting.
    pub fn steps(&mut self, ground: &Ground, from: Tile) -> Option<u32> {
        while self.key(from) >> STEP_SHIFT > self.settled {
            if self.waiting == 0 || self.settled == MOST_STEPS {
                return None;
            }
            self.widen(ground.framed_costs());
        }
        Some(self.key(from) >> STEP_SHIFT)
    }

    fn widen(&mut self, costs: &[u8]) {
        let mut ring = std::mem::take(&mut self.open[self.settled as usize % BUCKETS]);
        let row = self.framed.width() as usize;
        let keys = &mut self.keys[..];
        self.waiting -= ring.len();
        for to in ring.iter().map(|&to| to as usize) {
            if keys[to] >> STEP_SHIFT != self.settled {
                continue;
            }
            let straight = keys[to] + (u32::from(costs[to]) << STEP_SHIFT);
            let diagonal = straight + u32::from(straight & DIAGONALS != DIAGONALS);
            let bucket = &mut self.open[(straight >> STEP_SHIFT) as usize % BUCKETS];
            // A macro, since a loop here is not unrolled, and this is the innermost one.
            macro_rules! offer {
                ($from:expr, $key:ident $(, $one:expr, $other:expr)?) => {
                    if $key < keys[$from] $(&& costs[$one] | costs[$other] != 0)? {
                        if std::mem::replace(&mut keys[$from], $key) > straight | DIAGONALS {
                            bucket.push(($from) as u32);
                            self.waiting += 1;
                        }
                    }
                };
            }
            let north = to - row;
            let south = to + row;
            offer!(north, straight);
            offer!(south, straight);
            offer!(to - 1, straight);
            offer!(to + 1, straight);
            offer!(north - 1, diagonal, north, to - 1);
            offer!(north + 1, diagonal, north, to + 1);
            offer!(south - 1, diagonal, south, to - 1);
            offer!(south + 1, diagonal, south, to + 1);
        }
        // Its memory serves the ring after next.
        ring.clear();
        self.settled += 1;
        let coming = &mut self.open[(self.settled as usize + 1) % BUCKETS];
        if coming.is_empty() {
            *coming = ring;
        }
    }

    /// The next tile of a cheapest way, from one whose `steps` are known. Of equals, the straightest way and then the
    /// nearest to the bearing of `aim`. If `holds_course`, that bearing comes before straightness.
    pub fn next(&self, ground: &Ground, from: Tile, aim: Tile, holds_course: bool) -> Option<Tile> {
        let own = self.key(from);
        let mut best = None;
        for (order, facing) in from.direction_to(aim).unwrap_or_default().fan().enumerate() {
            let to = from.step(facing);
            let Some(cost) = ground.cost(to).filter(|_| ground.fits(from, to)) else { continue };
            let key = self.key(to).saturating_add((cost << STEP_SHIFT) + facing as u32 % 2);
            if key <= own || (holds_course && order == 0 && key >> STEP_SHIFT == own >> STEP_SHIFT) {
                return Some(to);
            } else if (self.key(to) >> STEP_SHIFT) + cost == own >> STEP_SHIFT {
                // A way with more diagonals than a key can count.
                best = best.or(Some(to));
            }
        }
        best
    }
}

/// The fields that a ground has been asked for lately.
#[derive(Clone, Debug, Default)]
pub(super) struct Fields {
    by_goal: FxHashMap<Tile, Field>,
    /// For each goal, the tile whose field serves it from afar.
    pub beacons: FxHashMap<Tile, Tile>,
    made: usize,
}

impl Fields {
    pub fn has(&self, goal: Tile) -> bool {
        self.by_goal.contains_key(&goal)
    }

    pub fn is_empty(&self) -> bool {
        self.by_goal.is_empty()
    }

    pub fn to(&mut self, ground: &Ground, goal: Tile) -> &mut Field {
        let framed = ground.bounds().grown(1);
        // On a small map, a field's buckets weigh more than its tiles.
        let most = (MOST_TILES_KEPT / (framed.width() * framed.height()) as usize).clamp(12, 512);
        if !self.has(goal) && self.by_goal.len() >= most {
            // Not the oldest: goals come round in turn, so that is the next to be wanted.
            self.made += 1;
            let dropped = self.by_goal.keys().nth(self.made % most).copied();
            self.by_goal.retain(|&own, _| Some(own) != dropped);
        }
        self.by_goal.entry(goal).or_insert_with(|| Field::new(ground, goal))
    }
}
