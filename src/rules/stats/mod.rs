//! A unit's stats and health, with every modifier applied.

mod current;
pub mod modifiers;
mod muster;
mod weapons;

pub(super) use current::{LEAST_HEALTH, health, whole_on_turn, whole_tiles};
pub use current::{
    flees, hp, longest_range, melee_range, range, sight, strength_by_side, usable_weapons, value, weapon, weapons,
};
pub(super) use modifiers::Membership;
pub use modifiers::StatSource;
pub use muster::{Muster, muster};
pub use weapons::{Damage, WeaponStats};
