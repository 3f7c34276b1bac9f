//! The eight facings.

use super::Tile;
use serde::{Deserialize, Serialize};

/// The variants go clockwise from north.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Facing {
    #[default]
    N,
    NE,
    E,
    SE,
    S,
    SW,
    W,
    NW,
}

impl Facing {
    pub const ALL: [Self; 8] = [Self::N, Self::NE, Self::E, Self::SE, Self::S, Self::SW, Self::W, Self::NW];
    pub const NAMES: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    #[inline]
    pub fn offset(self) -> Tile {
        const OFFSETS: [(i32, i32); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
        let (x, y) = OFFSETS[self as usize];
        Tile::new(x, y)
    }

    #[inline]
    pub fn is_diagonal(self) -> bool {
        self as u8 % 2 == 1
    }

    /// This facing, turned clockwise by so many eighths of a circle.
    pub fn turned(self, eighths: i32) -> Self {
        Self::ALL[((self as i32 + eighths) & 7) as usize]
    }

    /// The angle between two facings, in eighths of a circle: 0 to 4.
    pub fn angle_to(self, other: Self) -> u32 {
        let clockwise = ((other as i32 - self as i32) & 7) as u32;
        clockwise.min(8 - clockwise)
    }

    /// This facing, turned toward another by no more than `max_eighths` of a circle.
    pub fn toward(self, other: Self, max_eighths: u32) -> Self {
        let clockwise = (other as i32 - self as i32) & 7;
        let shortest_turn = if clockwise <= 4 { clockwise } else { clockwise - 8 };
        let limit = max_eighths as i32;
        self.turned(shortest_turn.clamp(-limit, limit))
    }

    /// All facings, the nearest to this one first, left before right.
    pub fn nearest_first(self) -> impl Iterator<Item = Self> {
        [0, -1, 1, -2, 2, -3, 3, 4].into_iter().map(move |eighths| self.turned(eighths))
    }

    /// The facing along `heading`, unless this one is within about 30° of it. The slack stops a formation from
    /// swinging to and fro on a course that lies between two facings.
    pub fn steer_toward(self, heading: Tile) -> Self {
        let ahead = self.offset().dot(heading);
        let is_close_enough = ahead > 0 && self.offset().cross(heading).abs() * 5 <= ahead * 3;
        if is_close_enough { self } else { Tile::default().direction_to(heading).unwrap_or(self) }
    }
}

/// A set of facings. As an iterator, it yields them clockwise from north.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Facings(u8);

impl Facings {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u8::MAX);

    pub const fn with(self, facing: Facing) -> Self {
        Self(self.0 | 1 << facing as u8)
    }

    pub fn has(self, facing: Facing) -> bool {
        self.0 & 1 << facing as u8 != 0
    }
}

impl Iterator for Facings {
    type Item = Facing;

    #[inline]
    fn next(&mut self) -> Option<Facing> {
        let first = *Facing::ALL.get(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(first)
    }
}
