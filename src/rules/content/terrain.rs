//! Kinds of ground, and what height does.

use crate::rules::content::{About, Colour, Id, Sprite};
use crate::rules::hooks::Hooks;

#[derive(Clone, Debug)]
pub struct Terrain {
    pub about: About,
    pub symbol: char,
    pub cost: u8,
    /// What units of certain classes pay instead of `cost`.
    pub costs: Vec<(Id, u8)>,
    pub passable: bool,
    pub closed_to: Vec<Id>,
    pub open_to: Vec<Id>,
    pub hides: bool,
    pub cover: f64,
    pub colour: Colour,
    pub sprite: Option<Sprite>,
}

impl Terrain {
    /// The symbol of the terrain that fills a map for which only a size is given.
    pub const OPEN: char = '.';

    /// The steps that a unit of these classes pays to enter it. None if it cannot.
    pub fn cost_for(&self, classes: &[Id]) -> Option<u8> {
        let has_any = |listed: &[Id]| listed.iter().any(|class| classes.contains(class));
        let is_open = self.passable || has_any(&self.open_to);
        if !is_open || has_any(&self.closed_to) {
            return None;
        }

        let class_costs = self.costs.iter().filter(|(class, _)| classes.contains(class)).map(|&(_, cost)| cost);
        Some(class_costs.max().unwrap_or(self.cost))
    }
}

impl Default for Terrain {
    fn default() -> Self {
        Self {
            about: About::default(),
            symbol: '?',
            cost: 1,
            costs: Vec::new(),
            passable: true,
            closed_to: Vec::new(),
            open_to: Vec::new(),
            hides: false,
            cover: 0.0,
            colour: [128; 3],
            sprite: None,
        }
    }
}

/// A set of gaits, one bit each. Unit types that pay the same for every terrain have one gait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gaits(pub u64);

impl Gaits {
    /// The gait of a unit for which no terrain makes an exception.
    pub const PLAIN: Self = Self(1);
    pub const MOST: usize = 64;

    pub fn has(self, number: usize) -> bool {
        self.0 & (1 << number) != 0
    }
}

/// What a difference in elevation does. Where several are registered, all apply.
#[derive(Clone, Debug, Default)]
pub struct Slope {
    pub about: About,
    /// Tiles gained for each level above the tile that is looked or shot at.
    pub sight: f64,
    pub range: f64,
    /// The most levels that count.
    pub most: u8,
    /// If above 0, higher ground hides what is beyond it, and terrain that hides is so many levels tall.
    pub hides: u8,
    /// These hooks are called only for an attack between two different levels.
    pub hooks: Hooks,
}
