//! A shape as `evolve` changes it: a place for each man, all in one piece.

use crate::grid::{Rect, Tile};
use crate::rules::content::{Category, Slot, rows};
use crate::rules::state::Dice;
use std::collections::{BTreeMap, BTreeSet};

/// Tiles are counted from the front left corner, so that the same shape always compares equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Genome(BTreeMap<Tile, Category>);

fn extent_of(tiles: impl IntoIterator<Item = Tile>) -> Rect {
    let mut tiles = tiles.into_iter();
    let first = tiles.next().unwrap_or_default();
    tiles.fold(Rect::at(first), Rect::including)
}

pub fn pick<T: Copy>(dice: &mut Dice, among: &[T]) -> T {
    among[dice.roll(among.len() as u64) as usize - 1]
}

impl Genome {
    pub fn new(places: impl IntoIterator<Item = (Tile, Category)>) -> Self {
        let places: Vec<_> = places.into_iter().collect();
        let corner = extent_of(places.iter().map(|&(tile, _)| tile)).min;
        Self(places.into_iter().map(|(tile, category)| (tile - corner, category)).collect())
    }

    /// Blocks of each depth, and the same bent forward, bent back and set on a slant. `men` come front rank first.
    pub fn plain_shapes(men: &[Category]) -> BTreeSet<Self> {
        let widths = (1..=men.len().min(8)).map(|depth| men.len().div_ceil(depth) as u32);
        let bends: [fn(i32) -> i32; 6] =
            [|_| 0, i32::abs, |x| -x.abs(), |x| x.abs() / 2, |x| -x.abs() / 2, |x| x.div_euclid(2)];

        let mut shapes = BTreeSet::new();
        for width in widths {
            let slots = rows(width, men.len());
            for bend in bends {
                let places = slots.iter().map(|slot| Tile::new(slot.right, slot.back + bend(slot.right)));
                shapes.insert(Self::new(places.zip(men.iter().copied())));
            }
        }
        shapes
    }

    fn width(&self) -> i32 {
        extent_of(self.0.keys().copied()).width()
    }

    /// The width and the depth.
    pub fn size(&self) -> (i32, i32) {
        let extent = extent_of(self.0.keys().copied());
        (extent.width(), extent.height())
    }

    /// How many men stand otherwise in the other shape, when the fronts are level and the middles are together.
    pub fn distance(&self, other: &Self) -> usize {
        let shift = Tile::new((other.width() - self.width()) / 2, 0);
        self.0.iter().filter(|&(&tile, category)| other.0.get(&(tile + shift)) != Some(category)).count()
    }

    fn is_one_piece(&self) -> bool {
        let mut open: Vec<Tile> = self.0.keys().take(1).copied().collect();
        let mut reached: BTreeSet<Tile> = open.iter().copied().collect();
        while let Some(tile) = open.pop() {
            for next in tile.neighbours() {
                if self.0.contains_key(&next) && reached.insert(next) {
                    open.push(next);
                }
            }
        }
        reached.len() == self.0.len()
    }

    /// Moves the men on the tiles for which `moves` is true.
    fn shifted(&self, moves: impl Fn(Tile) -> bool, by: Tile) -> BTreeMap<Tile, Category> {
        self.0.iter().map(|(&tile, &category)| (if moves(tile) { tile + by } else { tile }, category)).collect()
    }

    /// Shifts a file, shifts a rank, swaps two men, or moves one man to a tile beside another.
    fn changed_once(&self, dice: &mut Dice) -> Self {
        let tiles: Vec<Tile> = self.0.keys().copied().collect();
        let one = pick(dice, &tiles);
        let other = pick(dice, &tiles);
        let direction = pick(dice, &[-1, 1]);

        let mut places = self.0.clone();
        match dice.roll(6) {
            1 => places = self.shifted(|tile| tile.x == one.x, Tile::new(0, direction)),
            2 => places = self.shifted(|tile| tile.y == one.y, Tile::new(direction, 0)),
            3 if self.0[&one] != self.0[&other] => {
                places.insert(one, self.0[&other]);
                places.insert(other, self.0[&one]);
            }
            _ => {
                let to = pick(dice, &other.neighbours().collect::<Vec<_>>());
                if !places.contains_key(&to) {
                    places.remove(&one);
                    places.insert(to, self.0[&one]);
                }
            }
        }
        Self::new(places)
    }

    /// Makes one to three changes. Returns `None` if the shape fell apart or ended as it began.
    pub fn mutated(&self, dice: &mut Dice) -> Option<Self> {
        let mut child = self.clone();
        for _ in 0..dice.roll(3) {
            child = child.changed_once(dice);
        }
        if child != *self && child.is_one_piece() { Some(child) } else { None }
    }

    /// The slots fill from the front, and from the middle outward.
    pub fn slots(&self) -> Vec<Slot> {
        let middle = (self.width() - 1) / 2;
        let slot = |(tile, &category): (&Tile, &Category)| {
            Slot::new(tile.x - middle, tile.y, [category].into_iter().collect())
        };
        let mut slots: Vec<Slot> = self.0.iter().map(slot).collect();
        slots.sort_by_key(|slot| (slot.back, slot.right.abs(), slot.right));
        slots
    }
}
