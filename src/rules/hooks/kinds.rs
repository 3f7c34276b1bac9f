//! The places where mods may change a rule's result, and what a hook is given.

use crate::grid::Tile;
use crate::rules::combat::{AttackArc, Engagement};
use crate::rules::content::{Id, Weapon};
use crate::rules::hooks::Callback;
use crate::rules::state::{Entry, FormationId, Outcome, UnitId};
use crate::rules::string_enum;

string_enum! {
    HookKind {
        Chance = "chance",
        DamageDealt = "damage_dealt",
        DamageTaken = "damage_taken",
        Engages = "engages",
        EngagedBy = "engaged_by",
        StoppedBy = "stopped_by",
        Steps = "steps",
        StepCost = "step_cost",
        Sees = "sees",
        Reaches = "reaches",
        Overhead = "overhead",
        Becomes = "becomes",
        Roll = "roll",
        TurnOrder = "turn_order",
        Victory = "victory",
    }
}

impl HookKind {
    pub(super) fn bit(self) -> u16 {
        1 << self as u16
    }

    pub fn is_per_attack(self) -> bool {
        matches!(self, Self::Chance | Self::DamageDealt | Self::DamageTaken)
    }

    /// Whether the hook is called for a particular unit, so that a type, formation or status can carry it.
    pub fn has_bearer(self) -> bool {
        !matches!(self, Self::TurnOrder | Self::Victory)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Hook {
    pub kind: HookKind,
    /// Its place in load order.
    pub order: u32,
    pub callback: Callback,
}

pub type Hooks = Vec<Hook>;

#[derive(Clone, Copy, Debug)]
pub enum HookContext {
    Blow { attacker: UnitId, target: UnitId, arc: AttackArc, from: Tile, steps: u32, weapon: (Id, Weapon) },
    Contact { unit: UnitId, enemy: UnitId },
    Zone { unit: UnitId, tile: Tile },
    Step { unit: UnitId, from: Tile, to: Tile },
    View { unit: UnitId, from: Tile, tile: Tile },
    Aim { attacker: UnitId, target: UnitId, from: Tile, weapon: (Id, Weapon) },
    Change { formation: FormationId, into: Id },
    Unit(UnitId),
    Battle,
}

/// A hook gives back the same variant that it was given.
#[derive(Clone, Debug)]
pub enum HookValue {
    Number(f64),
    /// The cost of a step, or None if the step cannot be taken.
    Cost(Option<f64>),
    Flag(bool),
    Engagement(Engagement),
    Turn(Vec<Entry>),
    Verdict(Option<Outcome>),
}

pub trait Hookable: Sized {
    fn wrap(self) -> HookValue;
    fn unwrap(value: HookValue) -> Self;
}

macro_rules! hookable {
    ($($variant:ident($inner:ty)),+) => {$(
        impl Hookable for $inner {
            fn wrap(self) -> HookValue {
                HookValue::$variant(self)
            }

            fn unwrap(value: HookValue) -> Self {
                let HookValue::$variant(inner) = value else { unreachable!("a hook changed its value's type") };
                inner
            }
        }
    )+};
}

hookable!(
    Number(f64),
    Cost(Option<f64>),
    Flag(bool),
    Engagement(Engagement),
    Turn(Vec<Entry>),
    Verdict(Option<Outcome>)
);
