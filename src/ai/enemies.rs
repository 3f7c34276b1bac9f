//! Finding the nearest enemy, and the enemies that threaten a tile.

use super::tie_breaks::{salt, unit_tie_break};
use crate::grid::{Rect, Tile};
use crate::rules::combat::sight;
use crate::rules::content::{Id, Stat, Weapon};
use crate::rules::movement::footing;
use crate::rules::state::{Actor, FormationId, Phase, SideId, UnitId};
use crate::rules::turn::initiative;
use crate::rules::{Battle, limits, stats};
use std::cell::Cell;

/// Enemies farther than this do not count as threats.
pub const THREAT_HORIZON: u32 = 16;

/// The seen enemy nearest to a unit, or to any member of a formation, with the distance to it.
///
/// With `within_grasp`, an actor that fights hand to hand skips enemies that no path leads to. Enemies that have the
/// status `without`, or are farther than `within`, are skipped too. Those who flee are a last resort.
pub fn nearest_enemy(
    battle: &Battle,
    actor: Actor,
    within_grasp: bool,
    without: Option<Id>,
    within: Option<u32>,
) -> Option<(UnitId, u32)> {
    let area = match within {
        Some(tiles) => extent(battle, actor).grown(tiles.min(limits::MAP_SIDE as u32)),
        None => battle.bounds(),
    };
    let nearest = |is_candidate: &dyn Fn(UnitId) -> bool| {
        let found = nearest_among(battle, actor, within_grasp, area, is_candidate);
        found.filter(|&(_, distance)| within.is_none_or(|tiles| distance <= tiles))
    };
    let is_allowed = |enemy| !without.is_some_and(|status| battle.state().has_status(enemy, status));

    let skipped_fleeing = Cell::new(false);
    let standing = nearest(&|enemy| {
        if !is_allowed(enemy) {
            return false;
        }
        let flees = stats::flees(battle, enemy);
        if flees {
            skipped_fleeing.set(true);
        }
        !flees
    });
    if standing.is_none() && skipped_fleeing.get() {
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
    is_candidate: &dyn Fn(UnitId) -> bool,
) -> Option<(UnitId, u32)> {
    let melee_unit = initiative::initiative_unit(battle, actor)
        .filter(|&unit| within_grasp && stats::weapon(battle, unit) == Some(Weapon::Melee));
    let is_wanted =
        |enemy: UnitId| is_candidate(enemy) && melee_unit.is_none_or(|unit| can_get_at(battle, actor, unit, enemy));

    let side = battle.state().side_of(actor);
    let salt = salt(battle, actor);
    let centre = centre(battle, actor);
    let tie_break = |enemy| unit_tie_break(salt, enemy);
    let nearest_to_centre = sight::nearest_seen_enemy(battle, side, centre, area, is_wanted, tie_break)?;

    Some(match actor {
        Actor::Unit(_) => (nearest_to_centre, centre.distance(battle[nearest_to_centre].at)),
        Actor::Formation(formation) => {
            let member_tiles = battle[formation].members().map(|unit| battle[unit].at).collect();
            let search = MemberSearch { battle, formation, member_tiles, centre, salt };
            let nearest = search.improve_on(nearest_to_centre, is_wanted);
            (nearest.enemy, nearest.gap)
        }
    })
}

/// Whether the actor has a path to the enemy from where `unit` stands, or `unit` has the enemy in range anyway.
fn can_get_at(battle: &Battle, actor: Actor, unit: UnitId, enemy: UnitId) -> bool {
    let from = battle[unit].at;
    let to = battle[enemy].at;
    footing::ways_of(battle, actor).connected(from, to) || from.distance(to) <= stats::longest_range(battle, unit)
}

/// How near an enemy is to a formation. The fields are compared in order, and the least is the nearest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Nearness {
    /// The distance to the nearest member.
    gap: u32,
    squared_distance_to_centre: i64,
    tie_break: u64,
    enemy: UnitId,
}

/// A search for the enemy that is nearest to any member of a formation.
struct MemberSearch<'a> {
    battle: &'a Battle,
    formation: FormationId,
    member_tiles: Vec<Tile>,
    centre: Tile,
    salt: u64,
}

impl MemberSearch<'_> {
    /// Starts from an enemy that is known to be wanted, whose distance bounds the search.
    fn improve_on(&self, first: UnitId, is_wanted: impl Fn(UnitId) -> bool) -> Nearness {
        let battle = self.battle;
        let side = battle[self.formation].side;
        let extent = extent(battle, Actor::Formation(self.formation));

        let mut best = self.nearness(first, self.gap(battle[first].at));
        for enemy in battle.occupancy().within(extent.grown(best.gap), battle.enemies_of(side)) {
            if enemy.at.distance(extent.clamp(enemy.at)) > best.gap {
                continue;
            }
            let Some(gap) = self.gap_within(battle[enemy.unit].at, best.gap) else { continue };
            let nearness = self.nearness(enemy.unit, gap);
            if nearness < best && is_wanted(enemy.unit) && sight::sees(battle, side, enemy.unit) {
                best = nearness;
            }
        }
        best
    }

    fn nearness(&self, enemy: UnitId, gap: u32) -> Nearness {
        Nearness {
            gap,
            squared_distance_to_centre: self.centre.distance_squared(self.battle[enemy].at),
            tie_break: unit_tie_break(self.salt, enemy),
            enemy,
        }
    }

    /// The distance from a tile to the nearest member.
    fn gap(&self, tile: Tile) -> u32 {
        self.member_tiles.iter().map(|member| member.distance(tile)).min().unwrap_or(0)
    }

    /// The same as `gap`, but it may return None if the gap is more than `limit`.
    fn gap_within(&self, tile: Tile, limit: u32) -> Option<u32> {
        if self.member_tiles.len() < 64 || limit > 8 {
            return Some(self.gap(tile));
        }

        // In a large formation it is quicker to look around the tile than to go through the members.
        let battle = self.battle;
        let allies = battle.allies_of(battle[self.formation].side);
        let nearby = battle.occupancy().within(Rect::around(tile, limit), allies);
        let members = nearby.filter(|ally| battle[ally.unit].formation() == Some(self.formation));
        members.map(|member| member.at.distance(tile)).min()
    }
}

/// A unit's tile, or the middle of where a formation's members stand.
pub fn centre(battle: &Battle, actor: Actor) -> Tile {
    let middle_of_members = match actor {
        Actor::Formation(formation) => Tile::centre_of(battle[formation].members().map(|unit| battle[unit].at)),
        Actor::Unit(_) => None,
    };
    middle_of_members.unwrap_or(battle.state().place_of(actor))
}

/// How far from where it stands an enemy could strike this turn, or next turn once this turn's moves are over.
pub fn threat_range(battle: &Battle, enemy: UnitId) -> u32 {
    let has_move_to_come = !battle[enemy].turn.moved || battle.phase() == Phase::Attack;
    let steps = if has_move_to_come {
        stats::value(battle, enemy, Stat::Speed).ceil().min(f64::from(limits::MAP_SIDE)) as u32
    } else {
        0
    };
    if stats::weapon(battle, enemy).is_none() {
        return 0;
    }
    steps + stats::longest_range(battle, enemy).max(1)
}

/// The seen enemies of a side that could strike a tile, by distance alone, in order of placing.
pub fn threats(battle: &Battle, side: SideId, tile: Tile) -> Vec<UnitId> {
    let mut enemies = sight::seen_enemies(battle, side, Rect::around(tile, THREAT_HORIZON));
    enemies.retain(|&enemy| battle[enemy].at.distance(tile) <= threat_range(battle, enemy));
    enemies
}
