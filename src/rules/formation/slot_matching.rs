//! Exchanging slots among seated units of the same type, so that they have less far to walk.

use crate::grid::{Facing, Tile};
use crate::rules::content::Id;
use crate::rules::formation::{Seating, seating};
use crate::rules::movement::{MAX_MATCHED_EXACTLY, footing, least_walk, least_walk_keeping_places, walk_weight};
use crate::rules::state::UnitId;
use crate::rules::{Battle, Fault};
use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

struct Assignment {
    unit: UnitId,
    slot: usize,
}

/// Units of one type exchange slots, as far as slot rules are indifferent, so that the total walk is least.
pub(super) fn shorten_walks(battle: &Battle, seating: &mut Seating) -> Result<(), Fault> {
    match_by_type(battle, seating, least_walk)
}

/// When a unit joins, this shifts the anchor and shares out the slots, so that as many members as possible stay put.
pub(super) fn keep_members_in_place(battle: &Battle, seating: &mut Seating) -> Result<(), Fault> {
    if battle.rules().formations[seating.kind].slot_rules.is_empty() {
        seating.anchor = seating.anchor + least_disruptive_shift(battle, seating);
    }
    match_by_type(battle, seating, least_walk_keeping_places)
}

/// The shift of the anchor, by one tile at most, that leaves the most members standing on a slot for their type.
fn least_disruptive_shift(battle: &Battle, seating: &Seating) -> Tile {
    let type_by_tile: FxHashMap<Tile, Id> =
        seating.occupied().map(|(slot, unit)| (seating.placed(slot).tile, battle[unit].kind)).collect();
    let is_on_its_slot = |&unit: &UnitId| {
        battle[unit].seat.is_some_and(|seat| battle[seat.formation].slot_tile(seat.slot) == battle[unit].at)
    };
    let in_place: Vec<UnitId> = seating.units().filter(is_on_its_slot).collect();
    let stays = |unit: UnitId, shift: Tile| type_by_tile.get(&(battle[unit].at - shift)) == Some(&battle[unit].kind);
    let count_staying = |shift: Tile| in_place.iter().filter(|&&unit| stays(unit, shift)).count();

    let ground = footing::common_ground(battle, seating.units());
    let steps =
        seating.facing.nearest_first().map(Facing::offset).filter(|&shift| ground.passable(seating.anchor + shift));
    let shifts = std::iter::once(Tile::default()).chain(steps);
    shifts.min_by_key(|&shift| Reverse(count_staying(shift))).unwrap_or_default()
}

/// `matcher` takes where units stand and where their slots are, and returns the index of each unit's new slot.
fn match_by_type(
    battle: &Battle,
    seating: &mut Seating,
    matcher: fn(&[Tile], &[Tile]) -> Vec<usize>,
) -> Result<(), Fault> {
    let mut assignments: Vec<Assignment> = seating.occupied().map(|(slot, unit)| Assignment { unit, slot }).collect();
    assignments.sort_by_key(|&Assignment { unit, .. }| (battle[unit].kind.as_str(), unit));
    let has_rules = !battle.rules().formations[seating.kind].slot_rules.is_empty();

    for same_type in assignments.chunk_by(|one, other| battle[one.unit].kind == battle[other.unit].kind) {
        let places = if has_rules {
            if same_type.len() > MAX_MATCHED_EXACTLY {
                continue;
            }
            least_walk_by_rules(battle, seating, same_type)?
        } else {
            let from: Vec<Tile> = same_type.iter().map(|assignment| battle[assignment.unit].at).collect();
            let to: Vec<Tile> = same_type.iter().map(|assignment| seating.placed(assignment.slot).tile).collect();
            // If they all start from one tile, every matching is as good as any other.
            if from.iter().all(|&tile| tile == from[0]) {
                continue;
            }
            matcher(&from, &to)
        };
        for (assignment, place) in same_type.iter().zip(places) {
            seating.seats[same_type[place].slot] = Some(assignment.unit);
        }
    }
    Ok(())
}

fn least_walk_by_rules(battle: &Battle, seating: &Seating, same_type: &[Assignment]) -> Result<Vec<usize>, Fault> {
    // Refusals outweigh preferences, which outweigh any walk.
    const REFUSED: i128 = 1 << 112;
    const PREFERENCE_SHIFT: u32 = 56;

    let mut weights = Matrix::new(same_type.len(), same_type.len(), REFUSED);
    for (row, &Assignment { unit, slot: own_slot }) in same_type.iter().enumerate() {
        for (column, &Assignment { slot, .. }) in same_type.iter().enumerate() {
            let placed = seating.placed(slot);
            if slot != own_slot && seating::refusing_rule(battle, seating.kind, unit, placed)?.is_some() {
                continue;
            }
            let preference = seating::preference(battle, seating.kind, unit, placed)?;
            let millionths = (preference.clamp(-1e7, 1e7) * 1e6).round() as i128;
            let walk = i128::from(walk_weight(battle[unit].at, placed.tile));
            weights[(row, column)] = walk - (millionths << PREFERENCE_SHIFT);
        }
    }
    let (_total, places) = kuhn_munkres_min(&weights);
    Ok(places)
}
