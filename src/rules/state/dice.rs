//! Seeded chance. The dice are part of the state, so undo and saves take them along.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

/// Stances draw from a stream of their own, so that a change of tactics does not shift the rules' rolls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stream {
    Rules,
    Stances,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn streams(seed: u64) -> [Self; 2] {
        let mut seeder = Xoshiro256PlusPlus::seed_from_u64(seed);
        std::array::from_fn(|_| Self(Xoshiro256PlusPlus::from_rng(&mut seeder)))
    }

    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Rolls a number from 1 to `sides`. It is scaled here because rand's own range sampling may change between
    /// versions.
    pub fn roll(&mut self, sides: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(sides)) >> 64) as u64 + 1
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        // An `f64` holds 53 bits exactly.
        let draw = (self.bits() >> 11) as f64;
        draw < probability * (1_u64 << 53) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::Dice;

    #[test]
    fn a_seed_gives_the_same_rolls_in_every_release() {
        let rolls = Dice::streams(7).map(|mut dice| [(); 8].map(|()| dice.roll(10)));
        assert_eq!(rolls, [[8, 3, 10, 10, 6, 1, 1, 5], [7, 10, 6, 5, 7, 10, 9, 2]]);
    }
}
