//! Breaking ties without favouring any unit or tile, and without drawing dice.

use crate::rules::Battle;
use crate::rules::state::{Actor, Stream, UnitId};

/// A rank for breaking ties, which differs with each salt and favours no unit or tile.
pub fn shuffled(salt: u64, key: u64) -> u64 {
    // This is the finishing step of SplitMix64.
    let mixed = salt ^ key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ (mixed >> 31)
}

pub fn unit_tie_break(salt: u64, unit: UnitId) -> u64 {
    shuffled(salt, u64::from(unit.0))
}

/// A salt that changes with the stances' dice and the turn but rolls no dice, so a query may use it anywhere.
pub fn salt(battle: &Battle, actor: Actor) -> u64 {
    let key = match actor {
        Actor::Unit(unit) => u64::from(unit.0),
        Actor::Formation(formation) => !u64::from(formation.0),
    };
    let mut dice_copy = battle.state().dice[Stream::Stances as usize].clone();
    shuffled(dice_copy.bits() ^ u64::from(battle.turn()), key)
}
