//! A unit's stats and health, with every modifier applied.

mod current;
pub mod modifiers;
mod muster;

pub(super) use current::{LEAST_HEALTH, health, whole_on_turn, whole_tiles};
pub use current::{hp, range, sight, strength_by_side, value, weapon};
pub(super) use modifiers::Membership;
pub use modifiers::StatSource;
pub use muster::{Muster, muster};
