//! What the state holds of a formation.

use crate::grid::{Facing, Tile};
use crate::rules::content::{Category, Id, Slot, TunableValues};
use crate::rules::state::{Area, Order, SideId, UnitId};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Formation {
    pub name: Option<Arc<str>>,
    pub kind: Id,
    /// The type whose slots, bonus and penalty are in use: its own, or its marching form.
    pub form: Id,
    pub side: SideId,
    pub anchor: Tile,
    pub facing: Facing,
    pub slots: Arc<[Slot]>,
    /// Who has each slot. Empty once disbanded.
    pub seats: Vec<Option<UnitId>>,
    /// Slots that losses have emptied, each waiting for a member to fill it.
    pub holes: Vec<usize>,
    pub stance: Option<Id>,
    pub order: Option<Arc<Order>>,
    pub moved: bool,
    /// What its stance chose to attack, this turn.
    pub area: Option<Area>,
    /// Whether that Attack let it advance.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub advancing: bool,
    /// The parameters that have been chosen. They are kept, by name, through a change of type.
    #[serde(default, skip_serializing_if = "TunableValues::is_empty")]
    pub params: TunableValues,
    /// The turn on which each of its own skills that was used is ready again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ready_on: Vec<(Id, u32)>,
    /// What it is called if it has no name.
    pub title: Option<Title>,
}

/// A formation is called after the type that most of its men had when it formed, as in "Archer II".
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Title {
    pub troops: Id,
    pub number: u32,
}

impl Formation {
    /// Whether it has the same slots, in the same places and under the same rules.
    pub(super) fn has_same_slots_as(&self, other: &Self) -> bool {
        self.kind == other.kind
            && self.form == other.form
            && self.anchor == other.anchor
            && self.facing == other.facing
            && Arc::ptr_eq(&self.slots, &other.slots)
    }

    pub fn alive(&self) -> bool {
        !self.seats.is_empty()
    }

    /// Its members, in fill order.
    pub fn members(&self) -> impl DoubleEndedIterator<Item = UnitId> {
        self.seats.iter().flatten().copied()
    }

    /// Slots that have a member, in fill order.
    pub fn seated(&self) -> impl DoubleEndedIterator<Item = (usize, UnitId)> {
        self.seats.iter().enumerate().filter_map(|(slot, seat)| seat.map(|unit| (slot, unit)))
    }

    #[inline]
    pub fn slot_tile(&self, slot: usize) -> Tile {
        self.slots[slot].tile(self.anchor, self.facing)
    }

    pub fn slot_facing(&self, slot: usize) -> Facing {
        self.facing.turned(self.slots[slot].facing as i32)
    }

    /// The member in the lead slot, else the one in the first filled slot.
    pub(in crate::rules) fn commander(&self) -> Option<UnitId> {
        let lead = self.seated().find(|&(slot, _)| self.slots[slot].accepts.has(Category::Lead));
        lead.or_else(|| self.seated().next()).map(|(_, unit)| unit)
    }
}
