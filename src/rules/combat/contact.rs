//! Which units stand next to an enemy, and how many friends stand behind them.

use crate::grid::{Facing, Facings, Tile};
use crate::rules::combat::{AttackArc, blow};
use crate::rules::state::{FormationId, UnitId};
use crate::rules::{Battle, StringEnum, stats};
use smallvec::SmallVec;

/// A file is counted up to this many men.
const LONGEST_FILE: usize = 16;

/// A unit who stands next to an enemy.
pub struct Contact {
    pub unit: UnitId,
    /// If several enemies are next to it, this is the one most nearly ahead.
    pub enemy: UnitId,
    /// The unit's arc in which that enemy stands.
    pub arc: AttackArc,
    /// How many ranks the unit's file has, including its own. Men with an enemy beside or behind them do not count.
    pub depth: usize,
    /// The friends who stand to its left and right: 0, 1 or 2.
    pub shoulders: usize,
}

/// Whether a unit has a contact. This is much quicker than working the contact out.
pub fn is_in_contact(battle: &Battle, unit: UnitId) -> bool {
    let at = battle[unit].at;
    let mut ways = battle.occupancy().enemies_around(battle[unit].side, at);
    ways.any(|way| has_fighter(battle, at.step(way))) && !stats::flees(battle, unit)
}

fn has_fighter(battle: &Battle, tile: Tile) -> bool {
    battle.unit_at(tile).is_some_and(|unit| !stats::flees(battle, unit))
}

/// Units that flee are in contact with nobody.
pub fn of(battle: &Battle, unit: UnitId) -> Option<Contact> {
    in_arcs(battle, unit, AttackArc::ALL)
}

/// A unit's contact, if its enemy is in one of these arcs.
pub fn in_arcs(battle: &Battle, unit: UnitId, arcs: &[AttackArc]) -> Option<Contact> {
    let at = battle[unit].at;
    let ways = battle.occupancy().enemies_around(battle[unit].side, at);
    if ways == Facings::default() || stats::flees(battle, unit) {
        return None;
    }

    let front = blow::front_of(battle, unit);
    let mut enemies = front.nearest_first().filter(|&way| ways.has(way)).filter_map(|way| battle.unit_at(at.step(way)));
    let enemy = enemies.find(|&enemy| !stats::flees(battle, enemy))?;
    let arc = AttackArc::of(at, front, battle[enemy].at);
    if !arcs.contains(&arc) {
        return None;
    }

    let friends = battle.occupancy().friends_around(battle[unit].side, at);
    let left_and_right = [front.turned(-2), front.turned(2)];
    let shoulders = left_and_right.into_iter().filter(|&way| friends.has(way)).count();

    let behind = file(battle, unit, front).into_iter().skip(1);
    let depth = 1 + behind.filter(|&man| !is_flanked(battle, man, front)).count();
    Some(Contact { unit, enemy, arc, depth, shoulders })
}

/// Whether an enemy stands next to a man of a file, on its flank or its rear.
fn is_flanked(battle: &Battle, man: UnitId, front: Facing) -> bool {
    let at = battle[man].at;
    let ways = battle.occupancy().enemies_around(battle[man].side, at);
    ways.filter(|&way| front.angle_to(way) > 1).any(|way| has_fighter(battle, at.step(way)))
}

/// A unit, and the friends who stand in an unbroken row behind it when it faces `front`, one for each rank.
pub fn file(battle: &Battle, unit: UnitId, front: Facing) -> SmallVec<[UnitId; LONGEST_FILE]> {
    let friend_at = |tile: Tile| {
        battle.unit_at(tile).filter(|&other| battle.is_friend(battle[unit].side, other) && !stats::flees(battle, other))
    };
    let friend_beside =
        |at: Tile, way: Facing| friend_at(at.step(way.turned(1))).or_else(|| friend_at(at.step(way.turned(-1))));
    let back = front.turned(4);
    let is_diagonal = back.offset().dot(back.offset()) == 2;

    let mut men = SmallVec::new();
    let mut next = Some(unit);
    while let Some(man) = next
        && men.len() < LONGEST_FILE
    {
        men.push(man);
        let at = battle[man].at;
        // Along a diagonal, every second rank stands half a step to the side.
        if is_diagonal && let Some(friend) = friend_beside(at, back) {
            men.push(friend);
        }
        next = friend_at(at.step(back));
    }

    // The second rank of a diagonal front meets the enemy too, between two men of the first.
    let at = battle[unit].at;
    if is_diagonal
        && friend_at(at.step(front)).is_none()
        && let Some(friend) = friend_beside(at, front)
    {
        men.push(friend);
    }
    men.truncate(LONGEST_FILE);
    men
}

/// Where a formation's left and right ends are, and how many files it has. Files run along `facing`, and are numbered
/// from left to right across the whole map.
pub fn frontage(battle: &Battle, formation: FormationId, facing: Facing) -> (i32, i32, usize) {
    let right = facing.turned(2).offset();
    let file_of = |unit: UnitId| right.dot(battle[unit].at).div_euclid(right.dot(right)) as i32;
    let mut files = SmallVec::<[i32; 64]>::new();
    for unit in battle[formation].members() {
        let file = file_of(unit);
        if let Err(position) = files.binary_search(&file) {
            files.insert(position, file);
        }
    }

    let leftmost = files.first().copied().unwrap_or(0);
    let rightmost = files.last().copied().unwrap_or(0);
    (leftmost, rightmost, files.len())
}

/// How many tiles a unit has advanced this turn in the direction that it faces.
pub fn run_up(battle: &Battle, unit: UnitId) -> u32 {
    let ahead = battle[unit].facing.offset();
    (battle[unit].turn.travel.dot(ahead) / ahead.dot(ahead)).max(0) as u32
}
