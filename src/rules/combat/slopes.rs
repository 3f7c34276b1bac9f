//! What standing higher adds to sight and to the range of missiles.

use crate::grid::Tile;
use crate::rules::Battle;
use crate::rules::content::Slope;
use crate::rules::stats::whole_tiles;

#[inline(always)]
fn gain(battle: &Battle, rise: i32, per_level: fn(&Slope) -> f64) -> u32 {
    if rise > 0 { gain_from_above(battle, rise, per_level) } else { 0 }
}

fn gain_from_above(battle: &Battle, rise: i32, per_level: fn(&Slope) -> f64) -> u32 {
    let gain_from = |slope: &Slope| per_level(slope) * f64::from(rise.min(slope.most.into()));
    whole_tiles(battle.rules().slopes.iter().map(gain_from).sum())
}

#[inline]
pub fn sight(battle: &Battle, from: Tile, to: Tile) -> u32 {
    gain(battle, battle.state().map.rise(from, to), |slope| slope.sight)
}

#[inline]
pub fn range(battle: &Battle, from: Tile, to: Tile) -> u32 {
    gain(battle, battle.state().map.rise(from, to), |slope| slope.range)
}

fn highest_level(battle: &Battle) -> i32 {
    battle.journal.landscape().highest(&battle.state().map).into()
}

/// The most that height adds to sight anywhere on this map.
#[inline]
pub fn most_sight(battle: &Battle) -> u32 {
    gain(battle, highest_level(battle), |slope| slope.sight)
}

#[inline]
pub fn most_range(battle: &Battle) -> u32 {
    gain(battle, highest_level(battle), |slope| slope.range)
}
