//! A unit's stats and health, with every modifier applied.

mod arms;
mod current;
pub mod modifiers;
mod muster;

pub use arms::Arm;
pub(super) use current::{LEAST_HEALTH, health, whole_on_turn, whole_tiles};
pub use current::{
    arms, flees, hp, longest_range, melee_range, range, sight, strength_by_side, usable_arms, value, weapon,
};
pub(super) use modifiers::Membership;
pub use modifiers::StatSource;
pub use muster::{Muster, muster};
