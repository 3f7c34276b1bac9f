//! What each side sees.

use crate::grid::{Rect, Tile};
use crate::rules::cache::{BLOCK_SIDE, Hidden, Occupant, SightHints};
use crate::rules::combat::slopes;
use crate::rules::content::Stat;
use crate::rules::hooks::{self, HookContext, HookKind};
use crate::rules::state::{Actor, SideId, UnitId};
use crate::rules::stats::modifiers;
use crate::rules::{Battle, stats};
use std::cell::{Cell, RefMut};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A side with no more enemies than this that it might see goes through them, rather than over the map.
const FEW_DOUBTFUL: usize = 48;

pub(in crate::rules) fn note_sight(battle: &Battle, unit: UnitId) {
    let ceiling = stats::whole_tiles(modifiers::ceiling(battle.state(), battle.rules(), unit, Stat::Sight));
    let ceilings = &mut *battle.sight.ceilings.borrow_mut();
    ceilings.resize(ceilings.len().max(unit.index() + 1), 0);
    ceilings[unit.index()] = ceilings[unit.index()].max(ceiling);
    battle.sight.farthest.update(|farthest| farthest.max(ceiling));
    battle.journal.hidden().borrow_mut().stir(unit);
}

pub(in crate::rules) fn note_all_sight(battle: &mut Battle) {
    battle.sight = SightHints::default();
    battle.journal.hidden().take();
    battle.units().for_each(|unit| note_sight(battle, unit));
}

/// Nobody sees farther than this.
fn farthest(battle: &Battle) -> u32 {
    battle.sight.farthest.get() + slopes::most_sight(battle)
}

/// Whether a unit would itself see a tile from another.
#[inline]
pub(in crate::rules) fn spots_from(battle: &Battle, unit: UnitId, from: Tile, tile: Tile) -> bool {
    from.distance(tile) <= stats::sight(battle, unit) + slopes::sight(battle, from, tile) && {
        let clear = battle.clear_line(from, tile);
        let ask = || hooks::apply(battle, HookKind::Sees, Some(unit), HookContext::View { unit, from, tile }, clear);
        if hooks::any(battle, HookKind::Sees, Some(unit)) { battle.deferring(ask).unwrap_or(clear) } else { clear }
    }
}

/// The tiles of an area that a unit sees for certain, without a line being traced. It may see more.
#[inline]
pub fn in_plain_view(battle: &Battle, unit: UnitId, area: Rect) -> Rect {
    let view = Rect::around(battle[unit].at, stats::sight(battle, unit)).within(area);
    let is_plain = !hooks::any(battle, HookKind::Sees, Some(unit)) && battle.is_bare(view.including(battle[unit].at));
    if is_plain && battle[unit].alive() { view } else { Rect::NONE }
}

fn spots(battle: &Battle, watcher: UnitId, tile: Tile) -> bool {
    spots_from(battle, watcher, battle[watcher].at, tile)
}

fn find_spotter(battle: &Battle, side: SideId, tile: Tile) -> Option<UnitId> {
    let watchers = battle.occupancy().within(Rect::around(tile, farthest(battle)), battle.allies_of(side));
    watchers.map(|watcher| watcher.unit).find(|&watcher| spots(battle, watcher, tile))
}

/// Whether a watcher could see a tile without moving, gaining a status or changing its seat.
fn might_spot(battle: &Battle, watcher: Occupant, tile: Tile) -> bool {
    let ceiling = battle.sight.ceilings.borrow().get(watcher.unit.index()).copied().unwrap_or(0);
    watcher.at.distance(tile) <= ceiling + slopes::sight(battle, watcher.at, tile)
        && (hooks::any(battle, HookKind::Sees, Some(watcher.unit)) || battle.clear_line(watcher.at, tile))
}

/// What is known to be hidden, after the moves since it was last asked for.
#[inline]
fn hidden(battle: &Battle) -> RefMut<'_, Hidden> {
    let mut hidden = battle.journal.hidden().borrow_mut();
    while let Some(unit) = hidden.next_stirred() {
        hidden.unmark(battle.enemies_of(battle[unit].side), unit);
        let Some(watcher) = Occupant::of(unit, &battle[unit]).filter(|_| hidden.has_marks()) else { continue };
        let team = battle.allies_of(watcher.side);
        for enemy in battle.occupancy().within(Rect::around(watcher.at, farthest(battle)), team.others()) {
            if hidden.is_marked_for_any(team, enemy.unit) && might_spot(battle, watcher, enemy.at) {
                hidden.unmark(team, enemy.unit);
            }
        }
    }
    hidden
}

pub fn sees_tile(battle: &Battle, side: SideId, tile: Tile) -> bool {
    find_spotter(battle, side, tile).is_some()
}

/// A side sees its own and its allies' living units, and nobody who is dead.
pub fn sees(battle: &Battle, side: SideId, unit: UnitId) -> bool {
    if !battle[unit].alive() || battle.is_friend(side, unit) {
        return battle[unit].alive();
    }
    let tile = battle[unit].at;
    let last = battle.sight.spotters.borrow().get(unit.index()).copied().flatten();
    let on_watch = |&other: &UnitId| {
        battle.state().knows(Actor::Unit(other)) && battle[other].alive() && battle.is_friend(side, other)
    };
    if last.filter(on_watch).is_some_and(|watcher| spots(battle, watcher, tile)) {
        return true;
    }
    if hidden(battle).is_marked(side, unit) {
        return false;
    }
    let watchers = battle.occupancy().within(Rect::around(tile, farthest(battle)), battle.allies_of(side));
    let mut possible = watchers.filter(|&watcher| might_spot(battle, watcher, tile)).peekable();
    if possible.peek().is_none() {
        hidden(battle).mark(side, unit);
    }
    let spotter = possible.map(|watcher| watcher.unit).find(|&watcher| spots(battle, watcher, tile));
    let mut spotters = battle.sight.spotters.borrow_mut();
    spotters.resize(battle.state().units.len(), None);
    spotters[unit.index()] = spotter;
    spotter.is_some()
}

/// The enemies that a side might see, once each that was in doubt has been looked for.
fn sift(battle: &Battle, side: SideId) -> Vec<UnitId> {
    let listed = hidden(battle).doubtful(side).map(<[UnitId]>::to_vec);
    let mut units = listed.unwrap_or_else(|| battle.units().collect());
    let is_marked = |unit| battle.journal.hidden().borrow().is_marked(side, unit);
    units.retain(|&unit| {
        battle[unit].alive() && !battle.is_friend(side, unit) && (sees(battle, side, unit) || !is_marked(unit))
    });
    battle.journal.hidden().borrow_mut().doubt(side, units.clone());
    units
}

/// The enemies that a side sees in an area, in order of placing.
pub fn seen_enemies(battle: &Battle, side: SideId, area: Rect) -> Vec<UnitId> {
    seen_enemies_given(battle, side, area, Rect::NONE)
}

/// The same, where the side is known to see all of `in_view`.
pub fn seen_enemies_given(battle: &Battle, side: SideId, area: Rect, in_view: Rect) -> Vec<UnitId> {
    let mut seen = Vec::with_capacity(64);
    for enemy in battle.occupancy().within(area, battle.enemies_of(side)) {
        if in_view.contains(enemy.at) || sees(battle, side, enemy.unit) {
            seen.push(enemy.unit);
        }
    }
    seen.sort_unstable();
    seen
}

/// The enemy in an area that is nearest to a tile, of those that a side sees and `wanted` accepts.
/// `rank` settles equal distances.
pub fn nearest_seen_enemy(
    battle: &Battle,
    side: SideId,
    (from, area): (Tile, Rect),
    wanted: impl Fn(UnitId) -> bool,
    rank: impl Fn(UnitId) -> u64,
) -> Option<UnitId> {
    let mut best: Option<(u32, i64, u64, UnitId)> = None;
    let unseen = Cell::new(0);
    let weigh = |enemy: UnitId, at: Tile, best: &mut Option<(u32, i64, u64, UnitId)>| {
        let distance = from.distance(at);
        if best.is_none_or(|best| distance <= best.0) {
            let key = (distance, from.spread(at), rank(enemy), enemy);
            if best.is_none_or(|best| key < best) && wanted(enemy) {
                if sees(battle, side, enemy) { *best = Some(key) } else { unseen.update(|count| count + 1) }
            }
        }
    };
    let search = |part: Rect, best: &mut Option<(u32, i64, u64, UnitId)>| {
        for enemy in battle.occupancy().within(part.within(area), battle.enemies_of(side)) {
            weigh(enemy.unit, enemy.at, best);
        }
    };
    let doubtful = hidden(battle).doubtful(side).map(<[UnitId]>::len);
    if doubtful.is_some_and(|count| count <= FEW_DOUBTFUL) {
        let in_area = sift(battle, side).into_iter().filter(|&enemy| area.contains(battle[enemy].at));
        in_area.for_each(|enemy| weigh(enemy, battle[enemy].at, &mut best));
        return best.map(|(.., enemy)| enemy);
    }
    for radius in [2, BLOCK_SIDE as u32] {
        search(Rect::around(from, radius), &mut best);
        if let Some((.., enemy)) = best {
            return Some(enemy);
        }
    }
    // The nearest square is looked into first, and one with no enemy in it or no watcher near it not at all.
    let quadtree = battle.occupancy().quadtree();
    let mut open = BinaryHeap::from([Reverse((0, quadtree.whole))]);
    while let Some(Reverse((distance, square))) = open.pop()
        && best.is_none_or(|(nearest, ..)| distance <= nearest)
    {
        if !quadtree.may_hold(square.extent().grown(farthest(battle)), battle.allies_of(side)) {
            continue;
        }
        let Some(quarters) = square.quarters() else {
            search(square.extent(), &mut best);
            continue;
        };
        for quarter in quarters.into_iter().filter(|&part| quadtree.sides_in(part).meets(battle.enemies_of(side))) {
            let part = quarter.extent().within(area);
            if !part.is_empty() {
                open.push(Reverse((from.distance(part.clamp(from)), quarter)));
            }
        }
    }
    // Sifting costs no more than a few such searches, and may save all the next.
    if unseen.get() > FEW_DOUBTFUL.max(doubtful.unwrap_or(0) / 4) {
        sift(battle, side);
    }
    best.map(|(.., enemy)| enemy)
}
