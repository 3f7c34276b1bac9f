//! The map as walkers and watchers find it. Each part is made when first asked for, and dropped when the map changes.

use crate::grid::{Ground, Outline, Skyline};
use crate::rules::content::{Gaits, Id, Ruleset};
use crate::rules::state::Map;
use std::cell::OnceCell;

/// A link of a list that only grows, so that references to its grounds stay valid while another is added.
type GroundLink = OnceCell<Box<GroundNode>>;

struct GroundNode {
    gaits: Gaits,
    /// For fliers, how many tiles they can cross without landing.
    glide: Option<u32>,
    ground: Ground,
    next: GroundLink,
}

#[derive(Default)]
pub(in crate::rules) struct Landscape {
    grounds: GroundLink,
    skyline: OnceCell<Skyline>,
    highest: OnceCell<u8>,
}

impl Landscape {
    /// The ground that all of these gaits can cross, at the cost of the slowest. With `glide`, it is the air above that.
    #[inline]
    pub fn ground(&self, map: &Map, rules: &Ruleset, gaits: Gaits, glide: Option<u32>) -> &Ground {
        let mut link = &self.grounds;
        loop {
            let node = link.get_or_init(|| {
                let mut ground = ground_for(map, rules, gaits);
                if let Some(glide) = glide {
                    ground = ground.air_above(glide);
                }
                Box::new(GroundNode { gaits, glide, ground, next: OnceCell::new() })
            });
            if node.gaits == gaits && node.glide == glide {
                return &node.ground;
            }
            link = &node.next;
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
    let costs: Vec<u8> = map.legend.iter().map(|&terrain| highest_cost(rules, terrain, gaits)).collect();
    Ground::new(map.bounds(), map.tiles.iter().map(|&legend_index| costs[usize::from(legend_index)]).collect())
}

/// What a terrain costs the slowest of some gaits, or 0 if any of them cannot enter it.
fn highest_cost(rules: &Ruleset, terrain: Id, gaits: Gaits) -> u8 {
    let mut highest = 0;
    for (number, classes) in rules.gaits.iter().enumerate() {
        if gaits.has(number) {
            let Some(cost) = rules.terrains[terrain].cost_for(classes) else { return 0 };
            highest = highest.max(cost);
        }
    }
    highest
}

fn skyline_for(map: &Map, rules: &Ruleset) -> Skyline {
    // This is how many levels tall a terrain that hides is. If it is 0, elevation has no effect on sight.
    let hiding_height = rules.slopes.iter().map(|slope| slope.hides).max().unwrap_or(0);
    let height_of = |&terrain: &Id| if rules.terrains[terrain].hides { hiding_height.max(1) } else { 0 };
    let heights: Vec<u8> = map.legend.iter().map(height_of).collect();

    let mut outlines = Vec::with_capacity(map.tiles.len());
    for (index, &legend_index) in map.tiles.iter().enumerate() {
        let foot = if hiding_height > 0 { map.elevation.get(index).copied().unwrap_or(0) } else { 0 };
        outlines.push(Outline { foot, top: foot + heights[usize::from(legend_index)] });
    }
    Skyline::new(map.bounds(), outlines)
}
