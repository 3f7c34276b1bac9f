//! How far a formation's anchor gets along its route.

use crate::grid::{Ground, Rect, Route, Tile};
use crate::rules::Battle;

use crate::rules::formation::{Detours, Walker, walks};
use crate::rules::movement::footing;
use crate::rules::state::{Event, Formation, FormationId, UnitId};

/// Whether nothing impassable lies between. A slot that hangs over a river makes no contact on the far bank.
pub(super) fn on_same_ground(ground: &Ground, anchor: Tile, tile: Tile) -> bool {
    anchor.line_to(tile).all(|between| ground.passable(between))
}

/// How many tiles of a route the anchor can take before its front makes contact.
pub(super) fn until_contact(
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
    let mut from = anchor;
    let ground = footing::ground_of(battle, formation);
    for (taken, &to) in route.iter().enumerate() {
        let way = from.direction_to(to).unwrap_or_default();
        // Enemies behind the anchor never hold it back, or a formation could not retreat.
        let meets = |at: Tile, directions: usize| {
            let ahead = |tile: Tile| {
                (tile - at).dot(way.offset()) > 0
                    && battle.enemy_at(side, tile).is_some()
                    && on_same_ground(ground, at, tile)
            };
            footprint.iter().any(|&(offset, _)| way.fan().take(directions).any(|step| ahead((at + offset).step(step))))
        };
        if meets(from, 1) {
            return taken;
        }
        if meets(to, 3) && !meets(from, 3) {
            return taken + 1;
        }
        from = to;
    }
    route.len()
}

/// Moves the anchor along a route, but slows rather than leave a free member more than a turn behind. It does not
/// wait for those who cannot follow, or for a few who are far behind already.
/// Returns the number of tiles taken.
pub(super) fn in_step(battle: &mut Battle, formation: FormationId, walkers: &[Walker], route: &[Tile]) -> usize {
    let mut taken = route.len();
    while taken > 1 {
        let goals = walks::slot_goals(battle, formation, walkers, route[taken - 1], Detours::ShortOnly);
        let free = walkers.iter().zip(goals).filter(|&(walker, goal)| {
            walker.is_free() && footing::ground_of(battle, walker.unit).connected(walker.start, goal)
        });
        let lag = |(walker, goal): (&Walker, Tile)| {
            let direct = walker.start.distance(goal);
            let allowed = 2 * walker.steps;
            let footing = footing::of(battle, walker.unit);
            let open = direct > allowed || footing.is_open(Rect::at(walker.start).including(goal));
            let straight = || {
                let line: Vec<Tile> = walker.start.line_to(goal).collect();
                footing.steps(walker.start, &line).sum::<Option<u32>>().filter(|&cost| cost <= allowed)
            };
            let sought = || Some(Route::toward(&footing, walker.start, goal, 0)?.cost);
            let cost = if open { direct } else { straight().or_else(sought)? };
            Some((cost.saturating_sub(allowed) as usize, cost > 2 * allowed))
        };
        let mut lags: Vec<(usize, bool)> = free.filter_map(lag).collect();
        if 5 * lags.iter().filter(|&&(_, is_far)| is_far).count() <= walkers.len() {
            lags.retain(|&(_, is_far)| !is_far);
        }
        match lags.into_iter().map(|(lag, _)| lag).max() {
            Some(lag) if lag > 0 => taken = taken.saturating_sub(lag.div_ceil(2)).max(1),
            _ => break,
        }
    }
    move_anchor(battle, formation, &route[..taken]);
    taken
}

pub(super) fn move_anchor(battle: &mut Battle, formation: FormationId, route: &[Tile]) {
    if let Some(&anchor) = route.last() {
        battle.emit(Event::Anchored { formation, anchor, facing: battle[formation].facing });
    }
}
