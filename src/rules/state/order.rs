//! Standing orders, which last from turn to turn.

use crate::grid::{Facing, Rect, Tile};
use crate::rules::command::Target;
use crate::rules::content::Id;
use crate::rules::state::Actor;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Area {
    pub centre: Tile,
    pub radius: u32,
}

impl Area {
    pub fn contains(self, tile: Tile) -> bool {
        self.centre.distance(tile) <= self.radius
    }

    pub fn rect(self) -> Rect {
        Rect::around(self.centre, self.radius)
    }
}

/// An Attack on an area, with the stance's limits on how far to go.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assault {
    pub area: Area,
    pub facing: Option<Facing>,
    /// The most steps that the anchor may advance; none leaves it to the pace.
    pub advance: Option<u32>,
    /// How far members may leave their slots to reach an enemy.
    pub step_out: u32,
    /// The enemy whom the area follows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quarry: Option<Actor>,
}

impl Assault {
    pub fn on(area: Area) -> Self {
        Self { area, facing: None, advance: None, step_out: 0, quarry: None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Move(Journey),
    Attack {
        assault: Assault,
        /// Whether an enemy has been seen in the area. If so, the order is done once the area is empty.
        met: bool,
    },
    /// The actor goes into range if it must, and uses the skill once, as soon as it can.
    Skill(Id, Target),
}

/// What is left of a Move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Journey {
    pub via: Vec<Tile>,
    pub goal: Tile,
    /// How to face on arriving.
    pub facing: Option<Facing>,
    /// Whether a formation steps backward, and keeps facing the way that it does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub withdraws: bool,
}
