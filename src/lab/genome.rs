//! A shape as `evolve` changes it: a place for each man, all in one piece.

use crate::grid::{Rect, Tile};
use crate::rules::content::{Category, Slot, rows};
use crate::rules::state::Dice;
use std::collections::{BTreeMap, BTreeSet};

/// Counted from its front left corner, so that equal shapes are equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Genome(BTreeMap<Tile, Category>);

fn extent_of(tiles: impl IntoIterator<Item = Tile>) -> Rect {
    tiles
        .into_iter()
        .map(Rect::at)
        .reduce(|extent, tile| extent.including(tile.min))
        .unwrap_or(Rect::at(Tile::default()))
}

pub fn pick<T: Copy>(dice: &mut Dice, among: &[T]) -> T {
    among[dice.roll(among.len() as u64) as usize - 1]
}

impl Genome {
    pub fn new(places: impl IntoIterator<Item = (Tile, Category)>) -> Self {
        let places: Vec<_> = places.into_iter().collect();
        let corner = extent_of(places.iter().map(|place| place.0)).min;
        Self(places.into_iter().map(|(tile, category)| (tile - corner, category)).collect())
    }

    /// Blocks of each depth, and the same bent forward, bent back and set on a slant. `men` come front rank first.
    pub fn plain_shapes(men: &[Category]) -> BTreeSet<Self> {
        let widths = (1..=men.len().min(8)).map(|depth| men.len().div_ceil(depth) as u32);
        let bends: [fn(i32) -> i32; 6] =
            [|_| 0, i32::abs, |x| -x.abs(), |x| x.abs() / 2, |x| -x.abs() / 2, |x| x.div_euclid(2)];
        let bent = |width: u32, bend: fn(i32) -> i32| {
            let places =
                rows(width, men.len()).into_iter().map(|slot| Tile::new(slot.right, slot.back + bend(slot.right)));
            Self::new(places.zip(men.iter().copied()))
        };
        widths.flat_map(|width| bends.map(|bend| bent(width, bend))).collect()
    }

    pub fn size(&self) -> (i32, i32) {
        let extent = extent_of(self.0.keys().copied());
        (extent.width(), extent.height())
    }

    /// The men who stand in only one of the two, with their fronts level and their middles together.
    pub fn distance(&self, other: &Self) -> usize {
        let shift = Tile::new((other.size().0 - self.size().0) / 2, 0);
        self.0.iter().filter(|&(&tile, category)| other.0.get(&(tile + shift)) != Some(category)).count()
    }

    fn is_one_piece(&self) -> bool {
        let mut open: Vec<Tile> = self.0.keys().take(1).copied().collect();
        let mut reached: BTreeSet<Tile> = open.iter().copied().collect();
        while let Some(tile) = open.pop() {
            open.extend(tile.neighbours().filter(|next| self.0.contains_key(next) && reached.insert(*next)));
        }
        reached.len() == self.0.len()
    }

    fn changed_once(&self, dice: &mut Dice) -> Self {
        let tiles = self.0.keys().copied().collect::<Vec<_>>();
        let mut places = self.0.clone();
        let one = pick(dice, &tiles);
        let other = pick(dice, &tiles);
        let way = pick(dice, &[-1, 1]);
        let shifted = |moves: &dyn Fn(Tile) -> bool, by: Tile| {
            self.0.iter().map(|(&tile, &category)| (if moves(tile) { tile + by } else { tile }, category)).collect()
        };
        match dice.roll(6) {
            1 => places = shifted(&|tile| tile.x == one.x, Tile::new(0, way)),
            2 => places = shifted(&|tile| tile.y == one.y, Tile::new(way, 0)),
            3 if self.0[&one] != self.0[&other] => places.extend([(one, self.0[&other]), (other, self.0[&one])]),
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

    /// After one to three changes. None if it fell apart, or came to nothing new.
    pub fn mutated(&self, dice: &mut Dice) -> Option<Self> {
        let child = (0..dice.roll(3)).fold(self.clone(), |shape, _| shape.changed_once(dice));
        (child != *self && child.is_one_piece()).then_some(child)
    }

    /// Front first, and from the middle outward.
    pub fn slots(&self) -> Vec<Slot> {
        let middle = (self.size().0 - 1) / 2;
        let slot = |(tile, &category): (&Tile, &Category)| {
            Slot::new(tile.x - middle, tile.y, [category].into_iter().collect())
        };
        let mut slots: Vec<Slot> = self.0.iter().map(slot).collect();
        slots.sort_by_key(|slot| (slot.back, slot.right.abs(), slot.right));
        slots
    }
}
