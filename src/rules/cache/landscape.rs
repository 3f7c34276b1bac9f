//! The map as walkers and watchers find it. Each part is made when first asked for, and dropped when the map changes.

use crate::grid::{Ground, Outline, Skyline};
use crate::rules::content::{Gaits, Id, Ruleset};
use crate::rules::state::Map;
use std::cell::OnceCell;

/// A list that only grows, so that what it has lent stays good while another ground is added.
#[derive(Default)]
struct Grounds(OnceCell<Box<(Gaits, Ground, Grounds)>>);

#[derive(Default)]
pub(in crate::rules) struct Landscape {
    grounds: Grounds,
    skyline: OnceCell<Skyline>,
    highest: OnceCell<u8>,
}

impl Landscape {
    /// The ground that all of these gaits can cross, at the cost of the slowest.
    #[inline]
    pub fn ground(&self, map: &Map, rules: &Ruleset, gaits: Gaits) -> &Ground {
        let mut rest = &self.grounds;
        loop {
            let entry = rest.0.get_or_init(|| Box::new((gaits, ground_for(map, rules, gaits), Grounds::default())));
            if entry.0 == gaits {
                return &entry.1;
            }
            rest = &entry.2;
        }
    }

    #[inline]
    pub fn skyline(&self, map: &Map, rules: &Ruleset) -> &Skyline {
        self.skyline.get_or_init(|| skyline_for(map, rules))
    }

    pub fn highest(&self, map: &Map) -> u8 {
        *self.highest.get_or_init(|| map.elevation.iter().copied().max().unwrap_or(0))
    }
}

fn ground_for(map: &Map, rules: &Ruleset, gaits: Gaits) -> Ground {
    let cost = |&id: &Id| {
        let mut walkers = rules.gaits.iter().enumerate().filter(|&(number, _)| gaits.has(number));
        walkers.try_fold(0, |most, (_, classes)| Some(rules.terrains[id].cost_for(classes)?.max(most))).unwrap_or(0)
    };
    let costs: Vec<u8> = map.legend.iter().map(cost).collect();
    Ground::new(map.bounds(), map.tiles.iter().map(|&position| costs[usize::from(position)]).collect())
}

fn skyline_for(map: &Map, rules: &Ruleset) -> Skyline {
    let tall = rules.slopes.iter().map(|slope| slope.hides).max().unwrap_or(0);
    let heights: Vec<u8> = map.legend.iter().map(|&id| u8::from(rules.terrains[id].hides) * tall.max(1)).collect();
    let outline = |(index, &position): (usize, &u8)| {
        let foot = map.elevation.get(index).copied().filter(|_| tall > 0).unwrap_or(0);
        Outline { foot, top: foot + heights[usize::from(position)] }
    };
    Skyline::new(map.bounds(), map.tiles.iter().enumerate().map(outline).collect())
}
