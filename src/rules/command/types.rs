//! What an actor can be told to do.

use crate::grid::{Facing, Tile};
use crate::rules::content::{DialValues, Id};
use crate::rules::state::{Assault, UnitId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Command {
    #[default]
    #[serde(rename = "Pass")]
    Pass,
    #[serde(rename = "Move")]
    Move(Move),
    /// A formation steps back to a place, and keeps its front.
    #[serde(rename = "Withdraw")]
    Withdraw(Tile),
    #[serde(rename = "AttackArea")]
    AttackArea(Assault),
    #[serde(rename = "Hold")]
    Hold,
    #[serde(rename = "Attack")]
    Attack(UnitId),
    #[serde(rename = "AttackWith")]
    AttackWith(UnitId, Id),
    #[serde(rename = "Skill")]
    Skill(Id, Target),
    #[serde(rename = "Become")]
    Become(Id),
    #[serde(rename = "Params")]
    Params(DialValues),
    /// A member's own move or skill, while its formation is active.
    #[serde(rename = "Member")]
    Member(UnitId, Box<Command>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Move {
    /// None stays put.
    pub to: Option<Tile>,
    pub via: Vec<Tile>,
    pub facing: Option<Facing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    #[serde(rename = "None")]
    None,
    #[serde(rename = "Unit")]
    Unit(UnitId),
    #[serde(rename = "Tile")]
    Tile(Tile),
}
