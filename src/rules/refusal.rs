//! Why a command or effect is not allowed.

use crate::grid::Tile;
use crate::rules::content::{Category, Id};
use crate::rules::state::Phase;
use crate::rules::{Fault, string_enum};
use thiserror::Error;

#[derive(Clone, Debug, PartialEq, Error)]
pub enum Refusal {
    #[error("the battle is over")]
    BattleOver,
    #[error("that is for the {0} phase")]
    WrongPhase(Phase),
    #[error("it has moved already this turn")]
    AlreadyMoved,

    #[error("fully engaged by the enemy at {0}: it may only step to either side of that enemy's front")]
    FullyEngaged(Tile),
    #[error("partially engaged by the enemy at {0}: it may move one step at most")]
    PartiallyEngaged(Tile),

    #[error("{0} is off the map")]
    OffMap(Tile),
    #[error("{0} is impassable")]
    Impassable(Tile),
    #[error("{0} is held by another unit")]
    Occupied(Tile),
    #[error("there is no way to {0}")]
    NoWay(Tile),
    #[error("{tile} is {cost} steps away, and it has {steps}")]
    TooManySteps { tile: Tile, cost: u32, steps: u32 },
    #[error("enemies, or the tiles that they engage, bar the way to {0}")]
    Barred(Tile),

    #[error("the target is {distance} away, and the range is {range}")]
    TooFar { distance: u32, range: u32 },
    #[error("the target is {distance} away, and the least range is {least}")]
    TooNear { distance: u32, least: u32 },
    #[error("the target is not in front of it")]
    OutsideArc,
    #[error("a mod's rule keeps it from striking that target")]
    RuledOut,
    #[error("a mod's rule keeps it from becoming {0} now")]
    ChangeRuledOut(Id),
    #[error("the target is hidden")]
    Hidden,
    #[error("the target must be {0}")]
    WrongTarget(&'static str),

    #[error("it is unarmed")]
    Unarmed,
    #[error("it has no weapon named {0}")]
    NoSuchWeapon(Id),
    #[error("its {0} is out of ammunition")]
    Spent(Id),
    #[error("it has marched this turn")]
    Marching,
    #[error("it has no attack left this turn")]
    OutOfAttacks,
    #[error("{0} forbids its members to attack")]
    FormationForbids(Id),
    #[error("it cannot attack while it has the status {0}")]
    StatusForbids(Id),

    #[error("{skill} is not ready until turn {ready_on}")]
    Cooldown { skill: Id, ready_on: u32 },

    #[error("{unit} does not list {formation} among its formations")]
    NotListed { unit: Id, formation: Id },
    #[error("{unit} has none of the classes that {formation} takes: {}", comma_separated(classes))]
    WrongClass { unit: Id, formation: Id, classes: Vec<Id> },
    #[error("{formation} is only for these factions: {}", comma_separated(factions))]
    WrongFaction { formation: Id, factions: Vec<Id> },
    #[error("{from} cannot become {to}")]
    CannotBecome { from: Id, to: Id },
    #[error("it does not have the skill {0}")]
    NoSuchSkill(Id),
    #[error("{0} cannot be used so")]
    SkillDeclines(Id),
    #[error("{0}")]
    NotAllowed(&'static str),
    #[error("{0}")]
    Unsuitable(String),

    #[error("{formation} needs {min} units seated, and {seated} can be")]
    TooFew { formation: Id, min: usize, seated: usize },

    #[error("{formation} has no free slot that takes a {category} unit")]
    NoSlot { formation: Id, category: Category },
    #[error("the slot rule {0} refuses it every free slot")]
    SlotRuleRefuses(Id),
}

fn comma_separated(words: &[Id]) -> String {
    words.iter().map(Id::as_str).collect::<Vec<_>>().join(", ")
}

string_enum! {
    /// The kinds of refusal that mods can tell apart.
    RefusalCode {
        WrongPhase = "wrong_phase",
        Engaged = "engaged",
        Unreachable = "unreachable",
        OutOfReach = "out_of_reach",
        CannotAttack = "cannot_attack",
        Cooldown = "cooldown",
        NotAllowed = "not_allowed",
        TooFew = "too_few",
        NoSlot = "no_slot",
    }
}

impl Refusal {
    pub fn code(&self) -> RefusalCode {
        match self {
            Self::BattleOver | Self::WrongPhase(_) | Self::AlreadyMoved => RefusalCode::WrongPhase,
            Self::FullyEngaged(_) | Self::PartiallyEngaged(_) => RefusalCode::Engaged,
            Self::OffMap(_)
            | Self::Impassable(_)
            | Self::Occupied(_)
            | Self::NoWay(_)
            | Self::TooManySteps { .. }
            | Self::Barred(_) => RefusalCode::Unreachable,
            Self::TooFar { .. }
            | Self::TooNear { .. }
            | Self::OutsideArc
            | Self::RuledOut
            | Self::Hidden
            | Self::WrongTarget(_) => RefusalCode::OutOfReach,
            Self::Unarmed
            | Self::NoSuchWeapon(_)
            | Self::Spent(_)
            | Self::Marching
            | Self::OutOfAttacks
            | Self::StatusForbids(_)
            | Self::FormationForbids(_) => RefusalCode::CannotAttack,
            Self::Cooldown { .. } => RefusalCode::Cooldown,
            Self::NotListed { .. }
            | Self::WrongClass { .. }
            | Self::WrongFaction { .. }
            | Self::ChangeRuledOut(_)
            | Self::CannotBecome { .. }
            | Self::NoSuchSkill(_)
            | Self::SkillDeclines(_)
            | Self::NotAllowed(_)
            | Self::Unsuitable(_) => RefusalCode::NotAllowed,
            Self::TooFew { .. } => RefusalCode::TooFew,
            Self::NoSlot { .. } | Self::SlotRuleRefuses(_) => RefusalCode::NoSlot,
        }
    }
}

/// A refusal by the rules, or a fault in a mod. In both cases the battle is unchanged.
#[derive(Clone, Debug, PartialEq, Error)]
pub enum Failure {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Fault(#[from] Fault),
}

impl Failure {
    /// Treats a refusal as a fault too, for callers to whom it means a mistake in a mod or scenario.
    pub fn into_fault(self) -> Fault {
        match self {
            Self::Refused(refusal) => Fault::new(refusal.to_string()),
            Self::Fault(fault) => fault,
        }
    }

    /// Separates the two: a fault stays the outer error, and a refusal becomes the inner one.
    pub fn separate<T>(result: Result<T, Self>) -> Result<Result<T, Refusal>, Fault> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(Self::Refused(refusal)) => Ok(Err(refusal)),
            Err(Self::Fault(fault)) => Err(fault),
        }
    }
}

#[inline(always)]
pub(in crate::rules) fn require(condition: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(otherwise) }
}
