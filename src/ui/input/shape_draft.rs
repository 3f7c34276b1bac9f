//! A formation's shape while it is being painted.

use crate::grid::{Facing, Rect, Tile};
use crate::rules::Battle;
use crate::rules::content::{Accepts, Category, Id, LayoutInput, Roster, Slot};

/// A larger shape does not fit on the grid, so painting then starts from nothing.
const MOST_SLOTS_A_SIDE: i32 = 36;
const SMALLEST_GRID: (i32, i32) = (13, 8);
/// The grid has at least this many free tiles on each side of the shape.
const BORDER: i32 = 2;

pub struct ShapeDraft {
    /// In fill order, and counted from the grid's corner.
    pub slots: Vec<Slot>,
    /// How many of the first slots were given their place in the fill order by hand.
    pub ordered_by_hand: usize,
    /// The grid's size, in tiles.
    pub width: i32,
    pub height: i32,
}

pub fn tile_of(slot: &Slot) -> Tile {
    Tile::new(slot.right, slot.back)
}

fn extent_of(slots: &[Slot]) -> Rect {
    let first = slots.first().map(tile_of).unwrap_or_default();
    slots.iter().fold(Rect::at(first), |extent, slot| extent.including(tile_of(slot)))
}

/// The slots of a formation of that type that is on the field, or else those that it would have for sixteen men.
fn sample_slots(battle: &Battle, kind: Id) -> Vec<Slot> {
    if let Some(standing) = battle.formations().find(|&formation| battle[formation].form == kind) {
        return battle[standing].slots.to_vec();
    }
    let mut roster = Roster::default();
    roster.categories[Category::Melee as usize] = 16;
    let rules = battle.rules();
    let slots = rules.formations[kind].slots_for(LayoutInput { roster, ..LayoutInput::default() }, &*rules.scripts);
    slots.map(|slots| slots.to_vec()).unwrap_or_default()
}

impl ShapeDraft {
    pub fn of(battle: &Battle, kind: Id) -> Self {
        let mut slots = sample_slots(battle, kind);
        if extent_of(&slots).width().max(extent_of(&slots).height()) > MOST_SLOTS_A_SIDE {
            slots.clear();
        }

        let extent = extent_of(&slots);
        let (least_width, least_height) = SMALLEST_GRID;
        let width = (extent.width() + 2 * BORDER).max(least_width);
        let height = (extent.height() + 2 * BORDER).max(least_height);
        let shift = Tile::new((width - extent.width()) / 2, BORDER) - extent.min;
        for slot in &mut slots {
            slot.right += shift.x;
            slot.back += shift.y;
        }

        // A fill order that is not the usual one counts as given by hand, so that it is kept.
        let mut draft = Self { slots: slots.clone(), ordered_by_hand: 0, width, height };
        draft.order_the_rest();
        if draft.slots != slots {
            draft.ordered_by_hand = slots.len();
            draft.slots = slots;
        }
        draft
    }

    pub fn extent(&self) -> Rect {
        extent_of(&self.slots)
    }

    fn index_at(&self, tile: Tile) -> Option<usize> {
        self.slots.iter().position(|slot| tile_of(slot) == tile)
    }

    /// The slots that were not ordered by hand fill from the front, and from the middle outward.
    fn order_the_rest(&mut self) {
        let extent = self.extent();
        let middle = extent.min.x + (extent.width() - 1) / 2;
        self.slots[self.ordered_by_hand..].sort_by_key(|slot| (slot.back, (slot.right - middle).abs(), slot.right));
    }

    pub fn paint(&mut self, tile: Tile, accepts: Accepts) {
        if accepts == Accepts::default() {
            return;
        }
        // Only one slot may take a lead, so the one that did takes melee in its place.
        if accepts.has(Category::Lead) {
            for slot in self.slots.iter_mut().filter(|slot| slot.accepts.has(Category::Lead)) {
                slot.accepts = slot.accepts.categories().map(|category| category.max(Category::Melee)).collect();
            }
        }
        match self.index_at(tile) {
            Some(index) => self.slots[index].accepts = accepts,
            None => self.slots.push(Slot::new(tile.x, tile.y, accepts)),
        }
        self.order_the_rest();
    }

    pub fn erase(&mut self, tile: Tile) {
        let Some(index) = self.index_at(tile) else { return };
        self.slots.remove(index);
        if index < self.ordered_by_hand {
            self.ordered_by_hand -= 1;
        }
        self.order_the_rest();
    }

    pub fn clear(&mut self) {
        self.slots.clear();
        self.ordered_by_hand = 0;
    }

    /// Makes this slot the next to be filled, after those that were already ordered by hand.
    pub fn fill_next(&mut self, tile: Tile) {
        if let Some(index) = self.index_at(tile)
            && index >= self.ordered_by_hand
        {
            self.slots.swap(index, self.ordered_by_hand);
            self.ordered_by_hand += 1;
            self.order_the_rest();
        }
    }

    pub fn reset_order(&mut self) {
        self.ordered_by_hand = 0;
        self.order_the_rest();
    }

    /// Turns a slot's man to the right by this many eighths of a circle.
    pub fn facing_at(&self, tile: Tile) -> Option<Facing> {
        self.slots.iter().find(|slot| tile_of(slot) == tile).map(|slot| slot.facing)
    }

    pub fn turn(&mut self, tile: Tile, eighths: i32) {
        if let Some(index) = self.index_at(tile) {
            self.slots[index].facing = self.slots[index].facing.turned(eighths);
        }
    }
}
