//! What the state holds of a unit.

use crate::grid::{Facing, Tile};
use crate::rules::content::{Id, Modifier, WeaponType};
use crate::rules::state::{FormationId, Order, SideId};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub name: Option<Arc<str>>,
    pub kind: Id,
    pub side: SideId,
    pub at: Tile,
    pub facing: Facing,
    pub life: Life,
    pub health: Health,
    pub stance: Option<Id>,
    pub order: Option<Arc<Order>>,
    pub seat: Option<Seat>,
    pub statuses: Vec<Status>,
    /// The turn on which each skill that was used is ready again.
    pub ready_on: Vec<(Id, u32)>,
    pub turn: UnitTurn,
    /// The shots used, by weapon. What is left is worked out from the unit's type, so that a reload can change it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ammo_used: Vec<(Id, u32)>,
    /// The meters that are not at 0, in the order of their ids.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub meters: Vec<(Id, f64)>,
}

impl Unit {
    #[inline]
    pub fn meter(&self, id: Id) -> f64 {
        self.meters.iter().find(|&&(meter, _)| meter == id).map_or(0.0, |&(_, value)| value)
    }

    /// Sets a meter, and returns the value that it had.
    pub(super) fn replace_meter(&mut self, id: Id, value: f64) -> f64 {
        let Some(position) = self.meters.iter().position(|&(meter, _)| meter == id) else {
            if value != 0.0 {
                let position = self.meters.partition_point(|&(meter, _)| meter < id);
                self.meters.insert(position, (id, value));
            }
            return 0.0;
        };

        let (_, old_value) = self.meters[position];
        if value == 0.0 {
            self.meters.remove(position);
        } else {
            self.meters[position] = (id, value);
        }
        old_value
    }

    pub fn alive(&self) -> bool {
        self.life == Life::Alive
    }

    /// The shots that are left, or None for a weapon that never runs out.
    pub fn ammo(&self, weapon: &WeaponType) -> Option<u32> {
        let full = weapon.ammo?;
        let used = self.ammo_used.iter().find(|&&(name, _)| name == weapon.name).map_or(0, |&(_, used)| used);
        Some(full.saturating_sub(used))
    }

    pub fn formation(&self) -> Option<FormationId> {
        self.seat.map(|seat| seat.formation)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Life {
    Alive,
    Dead,
    /// Taken off the board without dying.
    Removed,
    /// An enemy that is hidden by fog of war. This occurs only in one side's view of a battle.
    Unseen,
}

/// Health, with the hitpoints that it was last measured against.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Health {
    pub points: f64,
    pub out_of: f64,
}

impl Health {
    pub fn share(self) -> f64 {
        self.points / self.out_of
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    pub formation: FormationId,
    pub slot: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Status {
    pub id: Id,
    /// With None, the status lasts until it is removed.
    pub last_turn: Option<u32>,
    /// These apply in addition to the modifiers of its type.
    pub modifiers: Vec<Modifier>,
}

/// What a unit has rolled and done this turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UnitTurn {
    pub roll: f64,
    /// A random number that breaks ties between equal rolls.
    pub draw: u32,
    pub moved: bool,
    pub marched: bool,
    pub halted: bool,
    /// Tiles walked.
    pub walked: u32,
    /// The offset from where its walking began to where it ended.
    pub travel: Tile,
    pub attacks: u32,
    /// Its attack phase is over.
    pub acted: bool,
}
