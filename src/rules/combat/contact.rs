//! Who is at grips with whom, and how many stand behind them.

use crate::grid::{Facing, Tile};
use crate::rules::combat::{AttackArc, blow};
use crate::rules::state::{FormationId, UnitId};
use crate::rules::{Battle, stats};
use smallvec::SmallVec;

/// The most men that a file is followed for.
const LONGEST_FILE: usize = 16;

/// A unit who stands next to an enemy.
pub struct Contact {
    pub unit: UnitId,
    /// Of several, the one most nearly ahead.
    pub enemy: UnitId,
    /// The unit's arc in which that enemy stands.
    pub arc: AttackArc,
    /// The ranks of the unit's file, its own included, but not those who have an enemy beside or behind them.
    pub depth: usize,
    /// The friends who stand to its left and right: 0, 1 or 2.
    pub shoulders: usize,
}

/// In order of placing. Those who flee are in contact with nobody.
pub fn all(battle: &Battle) -> Vec<Contact> {
    battle.units().filter_map(|unit| of(battle, unit)).collect()
}

pub fn of(battle: &Battle, unit: UnitId) -> Option<Contact> {
    let at = battle[unit].at;
    let ways = battle.occupancy().enemies_around(battle[unit].side, at);
    if ways == Default::default() || stats::flees(battle, unit) {
        return None;
    }
    let front = blow::front_of(battle, unit);
    let enemies = front.fan().filter(|&way| ways.has(way)).filter_map(|way| battle.unit_at(at.step(way)));
    let enemy = enemies.into_iter().find(|&enemy| !stats::flees(battle, enemy))?;
    let arc = AttackArc::of(at, front, battle[enemy].at);
    let friends = battle.occupancy().friends_around(battle[unit].side, at);
    let shoulders = usize::from(friends.has(front.turned(-2))) + usize::from(friends.has(front.turned(2)));
    let behind = file(battle, unit, front).into_iter().skip(1);
    let depth = 1 + behind.filter(|&man| !has_own_fight(battle, man, front)).count();
    Some(Contact { unit, enemy, arc, depth, shoulders })
}

/// Whether an enemy stands next to a man of a file, on its flank or its rear.
fn has_own_fight(battle: &Battle, man: UnitId, front: Facing) -> bool {
    let at = battle[man].at;
    let ways = battle.occupancy().enemies_around(battle[man].side, at);
    let stands = |way: Facing| battle.unit_at(at.step(way)).is_some_and(|enemy| !stats::flees(battle, enemy));
    ways.filter(|&way| front.angle_to(way) > 1).any(stands)
}

/// A unit, and the friends who stand in an unbroken row behind it when it faces `front`, one for each rank.
pub fn file(battle: &Battle, unit: UnitId, front: Facing) -> SmallVec<[UnitId; LONGEST_FILE]> {
    let friend_at = |tile: Tile| {
        battle.unit_at(tile).filter(|&other| battle.is_friend(battle[unit].side, other) && !stats::flees(battle, other))
    };
    let back = front.turned(4);
    let is_diagonal = back.offset().dot(back.offset()) == 2;
    let mut men = SmallVec::new();
    // Along a diagonal, every second rank stands half a step to the side.
    let beside =
        |at: Tile, way: Facing| friend_at(at.step(way.turned(1))).or_else(|| friend_at(at.step(way.turned(-1))));
    let mut next = Some(unit);
    while let Some(man) = next.filter(|_| men.len() < LONGEST_FILE) {
        men.push(man);
        let at = battle[man].at;
        if is_diagonal {
            men.extend(beside(at, back));
        }
        next = friend_at(at.step(back));
    }
    // The second rank of a diagonal front meets the enemy too, between two men of the first.
    if is_diagonal && friend_at(battle[unit].at.step(front)).is_none() {
        men.extend(beside(battle[unit].at, front));
    }
    men.truncate(LONGEST_FILE);
    men
}

/// Where a formation's left and right ends are, and how many files it has. Files run along `facing`, and are numbered
/// from left to right across the whole map.
pub fn frontage(battle: &Battle, formation: FormationId, facing: Facing) -> (i32, i32, usize) {
    let right = facing.turned(2).offset();
    let file_of = |unit: UnitId| right.dot(battle[unit].at).div_euclid(right.dot(right)) as i32;
    let mut files: Vec<i32> = battle[formation].members().map(file_of).collect();
    files.sort_unstable();
    files.dedup();
    (files.first().copied().unwrap_or(0), files.last().copied().unwrap_or(0), files.len())
}

/// How many tiles its walking this turn has carried it the way that it faces.
pub fn run_up(battle: &Battle, unit: UnitId) -> u32 {
    let ahead = battle[unit].facing.offset();
    (battle[unit].turn.travel.dot(ahead) / ahead.dot(ahead)).max(0) as u32
}
