//! Keeping friendly formations out of each other's ranks.

use crate::grid::{Facing, Tile};
use crate::rules::formation::{Design, seating};
use crate::rules::movement::{footing, placement};
use crate::rules::state::{Actor, FormationId, Journey, Order};
use crate::rules::{Battle, Fault};
use rustc_hash::FxHashSet;

/// The nearest anchor to the left or right of `wanted` that `suits`, on the side of `from` first.
pub(super) fn beside(
    wanted: Tile,
    facing: Facing,
    from: Tile,
    most: usize,
    suits: impl Fn(Tile) -> bool,
) -> Option<Tile> {
    let right = facing.turned(2).offset();
    let first = if right.dot(from - wanted) > 0 { 1 } else { -1 };
    let shifts = (1..=most as i32).flat_map(|shift| [first * shift, -first * shift]);
    shifts.map(|shift| wanted + Tile::new(right.x * shift, right.y * shift)).find(|&anchor| suits(anchor))
}

/// Where a formation's members stand once it has its own shape, as offsets from its anchor.
fn offsets_at_rest(battle: &Battle, formation: FormationId, facing: Facing) -> Result<Vec<Tile>, Fault> {
    let body = &battle[formation];
    if body.form == body.kind {
        return Ok(body.seated().map(|(slot, _)| body.slots[slot].tile(Tile::default(), facing)).collect());
    }
    let seating = seating::choose_slots(
        battle,
        Design::of(battle, formation, body.kind),
        &battle.state().members(formation),
        Tile::default(),
        facing,
    )?;
    Ok((0..seating.seats.len())
        .filter(|&slot| seating.seats[slot].is_some())
        .map(|slot| seating.placed(slot).tile)
        .collect())
}

/// A Move's goal, or the nearest place beside or behind it where no friendly formation has come to rest.
pub(super) fn free_goal(battle: &Battle, formation: FormationId, journey: &Journey) -> Result<Tile, Fault> {
    let body = &battle[formation];
    let goal = journey.goal;
    let ground = footing::ground_of(battle, formation);
    let mut taken = FxHashSet::default();
    let team = |formation: FormationId| battle.allies_of(battle[formation].side);
    for other in battle.formations().filter(|&other| other != formation && team(other) == team(formation)) {
        let facing = match battle.state().order_of(Actor::Formation(other)) {
            Some(Order::Move(its)) if its.goal != battle[other].anchor || !its.via.is_empty() => continue,
            Some(Order::Move(its)) => its.facing.unwrap_or(battle[other].facing),
            _ => battle[other].facing,
        };
        // Hardly any formation is wider than it has slots.
        if battle[other].anchor.distance(goal) as usize <= body.slots.len() + battle[other].slots.len() {
            taken.extend(
                offsets_at_rest(battle, other, facing)?.into_iter().map(|offset| battle[other].anchor + offset),
            );
        }
    }
    if taken.is_empty() {
        return Ok(goal);
    }
    let facing = journey.facing.unwrap_or(body.facing);
    let offsets = offsets_at_rest(battle, formation, facing)?;
    let is_free = |anchor: Tile| offsets.iter().all(|&offset| !taken.contains(&(anchor + offset)));
    if is_free(goal) {
        return Ok(goal);
    }
    let has_room = |anchor: Tile| {
        is_free(anchor)
            && ground.connected(goal, anchor)
            && offsets.iter().all(|&offset| ground.passable(anchor + offset))
    };
    let anywhere = || {
        placement::nearest_tile(battle.bounds(), goal, facing.turned(4), |anchor| {
            ground.connected(goal, anchor) && is_free(anchor)
        })
    };
    let aside = beside(goal, facing, body.anchor, offsets.len(), has_room);
    let back = facing.turned(4);
    let behind = std::iter::successors(Some(goal), |tile| Some(tile.step(back)))
        .take(offsets.len())
        .find(|&anchor| has_room(anchor));
    let farthest_man = |anchor: &Tile| offsets.iter().map(|&offset| goal.distance(*anchor + offset)).max();
    Ok(aside.into_iter().chain(behind).min_by_key(farthest_man).or_else(anywhere).unwrap_or(goal))
}
