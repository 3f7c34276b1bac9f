//! Keeping friendly formations out of each other's ranks.

use crate::grid::{Facing, Tile};
use crate::rules::formation::seating;
use crate::rules::movement::{footing, placement};
use crate::rules::state::{Actor, FormationId, Journey, Order};
use crate::rules::{Battle, Fault};
use rustc_hash::FxHashSet;

/// The nearest anchor to the left or right of `wanted` that `suits`, on the side of `from` first.
pub(super) fn beside(
    wanted: Tile,
    facing: Facing,
    from: Tile,
    max_shift: usize,
    suits: impl Fn(Tile) -> bool,
) -> Option<Tile> {
    let right = facing.turned(2).offset();
    let first_side = if right.dot(from - wanted) > 0 { 1 } else { -1 };
    for distance in 1..=max_shift as i32 {
        for shift in [first_side * distance, -first_side * distance] {
            let anchor = wanted + Tile::new(right.x * shift, right.y * shift);
            if suits(anchor) {
                return Some(anchor);
            }
        }
    }
    None
}

/// Where a formation's members stand once it has its own shape, as offsets from its anchor.
fn offsets_at_rest(battle: &Battle, formation: FormationId, facing: Facing) -> Result<Vec<Tile>, Fault> {
    let body = &battle[formation];
    if body.form == body.kind {
        return Ok(body.seated().map(|(slot, _)| body.slots[slot].tile(Tile::default(), facing)).collect());
    }
    let seating = seating::choose_for_members(battle, formation, body.kind, Tile::default(), facing)?;
    Ok(seating.occupied().map(|(slot, _)| seating.placed(slot).tile).collect())
}

/// The facing in which a formation will stand at its anchor, or None if it is on its way elsewhere.
fn facing_at_rest(battle: &Battle, formation: FormationId) -> Option<Facing> {
    let body = &battle[formation];
    let Some(Order::Move(journey)) = battle.state().order_of(Actor::Formation(formation)) else {
        return Some(body.facing);
    };
    if journey.goal != body.anchor || !journey.via.is_empty() {
        return None;
    }
    Some(journey.facing.unwrap_or(body.facing))
}

/// The tiles of the other friendly formations that have come to rest near a goal.
fn tiles_of_resting_friends(battle: &Battle, formation: FormationId, goal: Tile) -> Result<FxHashSet<Tile>, Fault> {
    let team = |formation: FormationId| battle.allies_of(battle[formation].side);
    let mut tiles = FxHashSet::default();
    for other in battle.formations().filter(|&other| other != formation && team(other) == team(formation)) {
        let Some(facing) = facing_at_rest(battle, other) else { continue };
        // Hardly any formation is wider than it has slots.
        let could_overlap_within = battle[formation].slots.len() + battle[other].slots.len();
        if battle[other].anchor.distance(goal) as usize <= could_overlap_within {
            for offset in offsets_at_rest(battle, other, facing)? {
                tiles.insert(battle[other].anchor + offset);
            }
        }
    }
    Ok(tiles)
}

/// A Move's goal, or the nearest place beside or behind it where no friendly formation has come to rest.
pub(super) fn free_goal(battle: &Battle, formation: FormationId, journey: &Journey) -> Result<Tile, Fault> {
    let body = &battle[formation];
    let goal = journey.goal;
    let taken = tiles_of_resting_friends(battle, formation, goal)?;
    if taken.is_empty() {
        return Ok(goal);
    }

    let facing = journey.facing.unwrap_or(body.facing);
    let offsets = offsets_at_rest(battle, formation, facing)?;
    let is_free = |anchor: Tile| offsets.iter().all(|&offset| !taken.contains(&(anchor + offset)));
    if is_free(goal) {
        return Ok(goal);
    }

    let ground = footing::ground_of(battle, formation);
    let is_usable = |anchor: Tile| is_free(anchor) && ground.connected(goal, anchor);
    let has_room = |anchor: Tile| is_usable(anchor) && offsets.iter().all(|&offset| ground.passable(anchor + offset));
    let backward = facing.turned(4);
    let aside = beside(goal, facing, body.anchor, offsets.len(), has_room);
    let tiles_behind = std::iter::successors(Some(goal), |tile| Some(tile.step(backward)));
    let behind = tiles_behind.take(offsets.len()).find(|&anchor| has_room(anchor));

    let farthest_member = |anchor: Tile| offsets.iter().map(|&offset| goal.distance(anchor + offset)).max();
    if let Some(aside) = aside
        && let Some(behind) = behind
    {
        return Ok(if farthest_member(behind) < farthest_member(aside) { behind } else { aside });
    }
    let anywhere = || placement::nearest_tile(battle.bounds(), goal, backward, is_usable);
    Ok(aside.or(behind).or_else(anywhere).unwrap_or(goal))
}
