//! The battle as plain data: all that a digest covers and a save holds.

use super::dice::Dice;
use super::formation::Slot;
use super::storage::Storage;
use super::*;
use crate::grid::{Facing, Rect, Tile};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

macro_rules! positions {
    ($($name:ident),+) => {$(
        /// A position in the state's list. Never reused.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )+};
}
positions!(UnitId, FormationId, SideId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Actor {
    #[serde(rename = "Unit")]
    Unit(UnitId),
    #[serde(rename = "Formation")]
    Formation(FormationId),
}

words! { Phase { Move = "move" saved "Move", Attack = "attack" saved "Attack" } }

/// One actor's place in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub actor: Actor,
    pub phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    #[serde(rename = "Won")]
    Won(SideId),
    #[serde(rename = "Draw")]
    Draw,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub settings: Settings,
    pub map: Rc<Map>,
    pub sides: Vec<Side>,
    pub units: Vec<Unit>,
    pub formations: Vec<Formation>,
    pub progress: Progress,
    /// The rest of the turn, last first. Entries that have lapsed are dropped when they come up.
    pub queue: Vec<Entry>,
    pub dice: [Dice; 2],
    pub storage: Storage,
    pub marks: BTreeMap<Tile, Mark>,
}

impl State {
    /// Whether the actor has ever been in this battle. An undo can take one back out.
    #[inline]
    pub fn knows(&self, actor: Actor) -> bool {
        match actor {
            Actor::Unit(unit) => unit.index() < self.units.len(),
            Actor::Formation(formation) => formation.index() < self.formations.len(),
        }
    }

    /// Whether a unit is a member, and near enough to its slot to have the bonus.
    pub fn in_place(&self, unit: UnitId) -> bool {
        let Unit { at, seat, .. } = self.units[unit.index()];
        seat.is_some_and(|seat| at.distance(self.formations[seat.formation.index()].slot_tile(seat.slot)) <= 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub seed: u64,
    pub dice: bool,
    pub turn_limit: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { seed: 1, dice: true, turn_limit: 200 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Progress {
    pub turn: u32,
    pub phase: Phase,
    pub outcome: Option<Outcome>,
    /// Whether two sides have had units. If not, it is a drill ground.
    pub contested: bool,
    pub living_at_turn_start: u32,
    /// Of the turns that have been played.
    pub unit_turns: u64,
    pub attacks: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Map {
    pub width: i32,
    pub height: i32,
    pub legend: Vec<Id>,
    /// Positions in the legend, row by row.
    pub tiles: Vec<u8>,
}

impl Map {
    /// None if it would hold more than 256 kinds of terrain.
    pub fn drawn(width: i32, height: i32, terrain_at: impl Fn(Tile) -> Id) -> Option<Self> {
        let mut legend: Vec<Id> = Vec::new();
        let area = Rect::of_size(width, height);
        let tiles = area.tiles().map(|tile| {
            let id = terrain_at(tile);
            let position = legend.iter().position(|&other| other == id).unwrap_or(legend.len());
            legend.extend((position == legend.len()).then_some(id));
            u8::try_from(position).ok()
        });
        let tiles = tiles.collect::<Option<Vec<u8>>>()?;
        Some(Self { width, height, legend, tiles })
    }

    pub fn bounds(&self) -> Rect {
        Rect::of_size(self.width, self.height)
    }

    #[inline]
    pub fn terrain(&self, tile: Tile) -> Option<Id> {
        let bounds = self.bounds();
        bounds.contains(tile).then(|| self.legend[usize::from(self.tiles[bounds.position_of(tile)])])
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Side {
    pub name: String,
    pub faction: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub name: Option<Rc<str>>,
    pub kind: Id,
    pub side: SideId,
    pub at: Tile,
    pub facing: Facing,
    pub life: Life,
    pub health: Health,
    pub stance: Option<Id>,
    pub order: Option<Rc<Order>>,
    pub seat: Option<Seat>,
    pub statuses: Vec<Status>,
    /// The turn on which each skill that was used is ready again.
    pub ready_on: Vec<(Id, u32)>,
    pub turn: UnitTurn,
}

impl Unit {
    pub fn alive(&self) -> bool {
        self.life == Life::Alive
    }

    pub fn formation(&self) -> Option<FormationId> {
        self.seat.map(|seat| seat.formation)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Life {
    #[serde(rename = "Alive")]
    Alive,
    #[serde(rename = "Dead")]
    Dead,
    /// Taken off the board without dying.
    #[serde(rename = "Removed")]
    Removed,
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
    /// None lasts until it is removed.
    pub last_turn: Option<u32>,
    /// Beside those of its type.
    pub modifiers: Vec<Modifier>,
}

/// What a unit has rolled and done this turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UnitTurn {
    pub roll: f64,
    /// Settles equal rolls.
    pub draw: u32,
    pub moved: bool,
    pub marched: bool,
    pub halted: bool,
    pub attacks: u32,
    /// Its attack phase is over.
    pub acted: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Formation {
    pub name: Option<Rc<str>>,
    pub kind: Id,
    /// The type whose slots, bonus and penalty are in use: its own, or its marching form.
    pub form: Id,
    pub side: SideId,
    pub anchor: Tile,
    pub facing: Facing,
    pub slots: Rc<[Slot]>,
    /// Who has each slot. Empty once disbanded.
    pub seats: Vec<Option<UnitId>>,
    /// Slots that losses have emptied, each of which may draw one member.
    pub holes: Vec<usize>,
    pub stance: Option<Id>,
    pub order: Option<Rc<Order>>,
    pub moved: bool,
    /// What its stance chose to attack, this turn.
    pub area: Option<Area>,
}

impl Formation {
    pub fn alive(&self) -> bool {
        !self.seats.is_empty()
    }

    /// In fill order.
    pub fn members(&self) -> impl DoubleEndedIterator<Item = UnitId> {
        self.seats.iter().flatten().copied()
    }

    /// Slots that have a member, in fill order.
    pub fn seated(&self) -> impl DoubleEndedIterator<Item = (usize, UnitId)> {
        self.seats.iter().enumerate().filter_map(|(slot, unit)| Some((slot, (*unit)?)))
    }

    #[inline]
    pub fn slot_tile(&self, slot: usize) -> Tile {
        self.slots[slot].tile(self.anchor, self.facing)
    }

    pub fn slot_facing(&self, slot: usize) -> Facing {
        self.facing.turned(self.slots[slot].facing as i32)
    }

    /// The member in the lead slot, else the one in the first filled slot.
    pub(super) fn commander(&self) -> Option<UnitId> {
        let lead = self.seated().find(|&(slot, _)| self.slots[slot].accepts.has(Category::Lead));
        lead.or_else(|| self.seated().next()).map(|(_, unit)| unit)
    }
}

/// A mod's mark on a tile, for the window to show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    pub colour: Colour,
    pub label: String,
    pub last_turn: u32,
}
