//! Fast queries and scoring that stances build on. What to want is the stance's business.

mod attacks;
mod forms;
mod moves;
mod skills;
mod surroundings;

pub use attacks::best_attack;
pub use forms::{Prospect, forms};
pub use moves::{Choice, Weights, best_move};
pub use skills::{SkillChoice, best_skill, skill_targets};

use crate::grid::{Rect, Tile};

use crate::rules::combat::{sight, targeting};
use crate::rules::content::{Id, Stat, Weapon};
use crate::rules::movement::footing;
use crate::rules::state::{Actor, Phase, SideId, Stream, UnitId};
use crate::rules::turn::initiative;
use crate::rules::{Battle, Fault, limits, stats};
use std::cell::Cell;

/// A rank for breaking ties, which differs with each salt and favours no unit or tile.
pub fn shuffled(salt: u64, key: u64) -> u64 {
    // The finishing step of SplitMix64.
    let mixed = salt ^ key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ (mixed >> 31)
}

/// A salt that changes with the stances' dice and the turn but rolls no dice, so a query may use it anywhere.
pub fn salt(battle: &Battle, actor: Actor) -> u64 {
    let key = match actor {
        Actor::Unit(unit) => u64::from(unit.0),
        Actor::Formation(formation) => !u64::from(formation.0),
    };
    shuffled(battle.state().dice[Stream::Stances as usize].clone().bits() ^ u64::from(battle.turn()), key)
}

/// The seen enemy nearest to a unit, or to any member of a formation, with the distance to it. With `within_grasp`,
/// one that fights hand to hand passes over enemies that no way leads to. Enemies with the status `without`
/// are passed over too, as are those farther than `within`, and those who flee are a last resort.
pub fn nearest_enemy(
    battle: &Battle,
    actor: Actor,
    within_grasp: bool,
    without: Option<Id>,
    within: Option<u32>,
) -> Option<(UnitId, u32)> {
    let area = within.map_or(battle.bounds(), |tiles| extent(battle, actor).grown(tiles.min(limits::MAP_SIDE as u32)));
    let nearest = |counts: &dyn Fn(UnitId) -> bool| {
        let found = nearest_among(battle, actor, within_grasp, area, counts);
        found.filter(|&(_, distance)| within.is_none_or(|tiles| distance <= tiles))
    };
    let passed_a_runner = Cell::new(false);
    let is_allowed = |enemy| !without.is_some_and(|status| battle.state().has_status(enemy, status));
    let stands = |enemy| {
        let flees = stats::flees(battle, enemy);
        passed_a_runner.set(passed_a_runner.get() || flees);
        !flees
    };
    let standing = nearest(&|enemy| is_allowed(enemy) && stands(enemy));
    if standing.is_none() && passed_a_runner.get() {
        return nearest(&is_allowed);
    }
    standing
}

/// The smallest rectangle that holds a unit, or all of a formation's members.
fn extent(battle: &Battle, actor: Actor) -> Rect {
    let middle = Rect::at(centre(battle, actor));
    match actor {
        Actor::Unit(_) => middle,
        Actor::Formation(formation) => {
            battle[formation].members().fold(middle, |rect, unit| rect.including(battle[unit].at))
        }
    }
}

fn nearest_among(
    battle: &Battle,
    actor: Actor,
    within_grasp: bool,
    area: Rect,
    counts: &dyn Fn(UnitId) -> bool,
) -> Option<(UnitId, u32)> {
    let on_foot = initiative::roller_of(battle, actor)
        .filter(|&unit| within_grasp && stats::weapon(battle, unit) == Some(Weapon::Melee));
    let wanted = |enemy: UnitId| {
        let to = battle[enemy].at;
        counts(enemy)
            && on_foot.is_none_or(|unit| {
                footing::ground_of(battle, actor).connected(battle[unit].at, to)
                    || battle[unit].at.distance(to) <= stats::longest_range(battle, unit)
            })
    };
    let side = battle.state().side_of(actor);
    let salt = salt(battle, actor);
    let rank = |enemy: UnitId| shuffled(salt, u64::from(enemy.0));
    let centre = centre(battle, actor);
    let first = sight::nearest_seen_enemy(battle, side, (centre, area), wanted, rank)?;
    let Actor::Formation(formation) = actor else { return Some((first, centre.distance(battle[first].at))) };

    let tiles: Vec<Tile> = battle[formation].members().map(|unit| battle[unit].at).collect();
    let gap = |enemy: UnitId| tiles.iter().map(|tile| tile.distance(battle[enemy].at)).min().unwrap_or(0);
    let extent = extent(battle, actor);
    let key = |enemy: UnitId, gap: u32| (gap, centre.spread(battle[enemy].at), rank(enemy), enemy);
    let mut best = key(first, gap(first));
    // In a large formation it is quicker to look around the enemy than to go through the members.
    let gap_within = |enemy: UnitId, most: u32| {
        if tiles.len() < 64 || most > 8 {
            return Some(gap(enemy));
        }
        let around = battle.occupancy().within(Rect::around(battle[enemy].at, most), battle.allies_of(side));
        around
            .filter(|own| battle[own.unit].formation() == Some(formation))
            .map(|own| own.at.distance(battle[enemy].at))
            .min()
    };
    for enemy in battle.occupancy().within(extent.grown(best.0), battle.enemies_of(side)) {
        if enemy.at.distance(extent.clamp(enemy.at)) > best.0 {
            continue;
        }
        if let Some(key) = gap_within(enemy.unit, best.0).map(|gap| key(enemy.unit, gap))
            && key < best
            && wanted(enemy.unit)
            && sight::sees(battle, side, enemy.unit)
        {
            best = key;
        }
    }
    Some((best.3, best.0))
}

/// A unit's tile, or the middle of where a formation's members stand.
pub fn centre(battle: &Battle, actor: Actor) -> Tile {
    let members = match actor {
        Actor::Formation(formation) => Tile::centre_of(battle[formation].members().map(|unit| battle[unit].at)),
        Actor::Unit(_) => None,
    };
    members.unwrap_or(battle.state().place_of(actor))
}

/// One of a unit's best targets, favouring none.
pub fn best_target(battle: &Battle, unit: UnitId) -> Result<Option<UnitId>, Fault> {
    let salt = salt(battle, Actor::Unit(unit));
    Ok(targeting::best_targets(battle, unit)?.iter().copied().min_by_key(|target| shuffled(salt, u64::from(target.0))))
}

/// How far from where it stands an enemy could strike this turn, or next turn once this turn's moves are over.
pub fn threat_range(battle: &Battle, enemy: UnitId) -> u32 {
    let to_move = !battle[enemy].turn.moved || battle.phase() == Phase::Attack;
    let steps = if to_move {
        stats::value(battle, enemy, Stat::Speed).ceil().min(f64::from(limits::MAP_SIDE)) as u32
    } else {
        0
    };
    stats::weapon(battle, enemy).map_or(0, |_| steps + stats::longest_range(battle, enemy).max(1))
}

/// Enemies farther than this are not thought of as threats.
pub const THREAT_HORIZON: u32 = 16;

/// The seen enemies of a side that could strike a tile, by distance alone, in order of placing.
pub fn threats(battle: &Battle, side: SideId, tile: Tile) -> Vec<UnitId> {
    let mut enemies = sight::seen_enemies(battle, side, Rect::around(tile, THREAT_HORIZON));
    enemies.retain(|&enemy| battle[enemy].at.distance(tile) <= threat_range(battle, enemy));
    enemies
}
