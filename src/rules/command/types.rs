//! What an actor can be told to do.

use crate::grid::{Facing, Tile};
use crate::rules::content::{Id, TunableValues};
use crate::rules::state::{Assault, UnitId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Command {
    #[default]
    Pass,
    Move(Move),
    /// A formation steps back to a place, and keeps its front.
    Withdraw(Tile),
    AttackArea(Assault),
    Hold,
    Attack(UnitId),
    AttackWith(UnitId, Id),
    Skill(Id, Target),
    Become(Id),
    Params(TunableValues),
    /// A member's own move or skill, while its formation is active.
    Member(UnitId, Box<Command>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Move {
    /// If this is None, the move ends at the last waypoint, or else where it starts.
    pub to: Option<Tile>,
    pub via: Vec<Tile>,
    pub facing: Option<Facing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    None,
    Unit(UnitId),
    Tile(Tile),
}
