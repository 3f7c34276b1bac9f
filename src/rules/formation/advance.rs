//! How far a formation's anchor gets along its route.

use crate::grid::{Facing, Ground, Rect, Route, Tile};
use crate::rules::Battle;

use crate::rules::formation::{Detours, Walker, walks};
use crate::rules::movement::footing;
use crate::rules::state::{Event, Formation, FormationId, UnitId};

/// These are counts of directions from the start of `Facing::nearest_first`.
const STRAIGHT_AHEAD: usize = 1;
const AHEAD_AND_DIAGONALS: usize = 3;

/// Whether nothing impassable lies between the anchor and a tile. It keeps a slot that hangs over a river from making
/// contact on the far bank.
pub(super) fn on_same_ground(ground: &Ground, anchor: Tile, tile: Tile) -> bool {
    anchor.line_to(tile).all(|between| ground.passable(between))
}

/// How many tiles of a route the anchor can take before its front makes contact.
pub(super) fn tiles_until_contact(
    battle: &Battle,
    formation: FormationId,
    footprint: &[(Tile, UnitId)],
    route: &[Tile],
) -> usize {
    let Formation { anchor, side, .. } = battle[formation];
    let extent = footprint.iter().map(|(offset, _)| offset.distance(Tile::default())).max().unwrap_or(0);
    let swept = route.iter().fold(Rect::at(anchor), |rect, &tile| rect.including(tile)).grown(extent + 1);
    if battle.occupancy().within(swept, battle.enemies_of(side)).next().is_none() {
        return route.len();
    }

    let ground = footing::ground_of(battle, formation);
    // This looks from each slot in the first few directions of the fan around `heading`. Enemies behind the anchor
    // never count, or a formation could not retreat.
    let meets_enemy = |at: Tile, heading: Facing, directions: usize| {
        let is_enemy_ahead = |tile: Tile| {
            (tile - at).dot(heading.offset()) > 0
                && battle.enemy_at(side, tile).is_some()
                && on_same_ground(ground, at, tile)
        };
        let mut slots = footprint.iter().map(|&(offset, _)| at + offset);
        slots.any(|slot| heading.nearest_first().take(directions).any(|direction| is_enemy_ahead(slot.step(direction))))
    };

    let mut from = anchor;
    for (taken, &to) in route.iter().enumerate() {
        let heading = from.direction_to(to).unwrap_or_default();
        if meets_enemy(from, heading, STRAIGHT_AHEAD) {
            return taken;
        }
        if meets_enemy(to, heading, AHEAD_AND_DIAGONALS) && !meets_enemy(from, heading, AHEAD_AND_DIAGONALS) {
            return taken + 1;
        }
        from = to;
    }
    route.len()
}

/// Moves the anchor along a route, but slows rather than leave a free member more than a turn behind. It does not
/// wait for those who cannot follow, or for a few who are far behind already.
/// Returns the number of tiles taken.
pub(super) fn move_anchor_in_step(
    battle: &mut Battle,
    formation: FormationId,
    walkers: &[Walker],
    route: &[Tile],
) -> usize {
    let mut taken = route.len();
    while taken > 1 {
        let lag = worst_lag(battle, formation, walkers, route[taken - 1]);
        if lag == 0 {
            break;
        }
        taken = taken.saturating_sub(lag.div_ceil(2)).max(1);
    }
    move_anchor(battle, formation, &route[..taken]);
    taken
}

/// With the anchor on a tile, the most steps beyond two turns' worth that a member would need to reach its slot.
/// Members who are far behind count only if they are more than a fifth of the formation.
fn worst_lag(battle: &Battle, formation: FormationId, walkers: &[Walker], anchor: Tile) -> usize {
    let goals = walks::slot_goals(battle, formation, walkers, anchor, Detours::ShortOnly);
    let mut worst = 0;
    let mut worst_of_near = 0;
    let mut far_behind = 0;
    for (walker, goal) in walkers.iter().zip(goals) {
        if !walker.is_free() || !footing::ways_of(battle, walker.unit).connected(walker.start, goal) {
            continue;
        }
        let allowed = 2 * walker.steps;
        let Some(cost) = estimate_cost(battle, walker, goal, allowed) else { continue };

        let lag = cost.saturating_sub(allowed) as usize;
        worst = worst.max(lag);
        if cost > 2 * allowed {
            far_behind += 1;
        } else {
            worst_of_near = worst_of_near.max(lag);
        }
    }
    if 5 * far_behind <= walkers.len() { worst_of_near } else { worst }
}

/// About what a member's walk to a goal costs. It searches only if nothing quicker shows whether `allowed` is enough.
fn estimate_cost(battle: &Battle, walker: &Walker, goal: Tile, allowed: u32) -> Option<u32> {
    let distance = walker.start.distance(goal);
    let footing = footing::of(battle, walker.unit);
    if distance > allowed || footing.is_open(Rect::at(walker.start).including(goal)) {
        return Some(distance);
    }

    let line: Vec<Tile> = walker.start.line_to(goal).collect();
    let straight_cost: Option<u32> = footing.steps(walker.start, &line).sum();
    if straight_cost.is_some_and(|cost| cost <= allowed) {
        return straight_cost;
    }
    Some(Route::toward(&footing, walker.start, goal, 0)?.cost)
}

pub(super) fn move_anchor(battle: &mut Battle, formation: FormationId, route: &[Tile]) {
    if let Some(&anchor) = route.last() {
        battle.emit(Event::Anchored { formation, anchor, facing: battle[formation].facing });
    }
}
