//! What each side sees.

use crate::grid::{Rect, Tile};
use crate::rules::cache::{BLOCK_SIDE, Hidden, Occupant, SightHints};
use crate::rules::combat::slopes;
use crate::rules::content::Stat;
use crate::rules::hooks::{self, HookContext, HookKind};
use crate::rules::state::{Actor, SideId, UnitId};
use crate::rules::stats::modifiers;
use crate::rules::{Battle, stats};
use std::cell::RefMut;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// If a side might see no more enemies than this, a search goes through the list of them rather than over the map.
const FEW_CANDIDATES: usize = 48;

/// Raises the upper bounds on sight that searches rely on, for a unit that may now see farther.
pub(in crate::rules) fn note_sight(battle: &Battle, unit: UnitId) {
    let ceiling = stats::whole_tiles(modifiers::ceiling(battle.state(), battle.rules(), unit, Stat::Sight));
    let ceilings = &mut *battle.sight.ceilings.borrow_mut();
    if ceilings.len() <= unit.index() {
        ceilings.resize(unit.index() + 1, 0);
    }
    ceilings[unit.index()] = ceilings[unit.index()].max(ceiling);
    battle.sight.farthest.update(|farthest| farthest.max(ceiling));
    battle.journal.hidden().borrow_mut().note_change(unit);
}

pub(in crate::rules) fn note_all_sight(battle: &mut Battle) {
    battle.sight = SightHints::default();
    battle.journal.hidden().take();
    for unit in battle.units() {
        note_sight(battle, unit);
    }
}

/// Nobody sees farther than this.
fn longest_sight(battle: &Battle) -> u32 {
    battle.sight.farthest.get() + slopes::most_sight(battle)
}

/// Whether a unit would itself see a tile from another.
#[inline]
pub(in crate::rules) fn spots_from(battle: &Battle, unit: UnitId, from: Tile, tile: Tile) -> bool {
    if from.distance(tile) > stats::sight(battle, unit) + slopes::sight(battle, from, tile) {
        return false;
    }

    let is_clear = battle.clear_line(from, tile);
    if !hooks::any(battle, HookKind::Sees, Some(unit)) {
        return is_clear;
    }
    let context = HookContext::View { unit, from, tile };
    battle.defer_fault(|| hooks::apply(battle, HookKind::Sees, Some(unit), context, is_clear)).unwrap_or(is_clear)
}

/// The tiles of an area that a unit sees for certain, without a line being traced. It may see more.
#[inline]
pub fn in_plain_view(battle: &Battle, unit: UnitId, area: Rect) -> Rect {
    let view = Rect::around(battle[unit].at, stats::sight(battle, unit)).within(area);
    let is_plain =
        !hooks::any(battle, HookKind::Sees, Some(unit)) && battle.has_no_obstacles(view.including(battle[unit].at));
    if is_plain && battle[unit].alive() { view } else { Rect::NONE }
}

fn spots(battle: &Battle, watcher: UnitId, tile: Tile) -> bool {
    spots_from(battle, watcher, battle[watcher].at, tile)
}

fn find_spotter(battle: &Battle, side: SideId, tile: Tile) -> Option<UnitId> {
    let watchers = battle.occupancy().within(Rect::around(tile, longest_sight(battle)), battle.allies_of(side));
    watchers.map(|watcher| watcher.unit).find(|&watcher| spots(battle, watcher, tile))
}

/// Whether a watcher could see a tile without moving, gaining a status or changing its seat.
fn might_spot(battle: &Battle, watcher: Occupant, tile: Tile) -> bool {
    let ceiling = battle.sight.ceilings.borrow().get(watcher.unit.index()).copied().unwrap_or(0);
    if watcher.at.distance(tile) > ceiling + slopes::sight(battle, watcher.at, tile) {
        return false;
    }
    hooks::any(battle, HookKind::Sees, Some(watcher.unit)) || battle.clear_line(watcher.at, tile)
}

/// The cache of hidden enemies, brought up to date with the moves since it was last used.
#[inline]
fn hidden(battle: &Battle) -> RefMut<'_, Hidden> {
    let mut hidden = battle.journal.hidden().borrow_mut();
    while let Some(unit) = hidden.next_changed() {
        hidden.unmark(battle.enemies_of(battle[unit].side), unit);
        if !hidden.has_marks() {
            continue;
        }

        let Some(watcher) = Occupant::of(unit, &battle[unit]) else { continue };
        let team = battle.allies_of(watcher.side);
        for enemy in battle.occupancy().within(Rect::around(watcher.at, longest_sight(battle)), team.others()) {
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
    if !battle[unit].alive() {
        return false;
    }
    if battle.is_friend(side, unit) {
        return true;
    }

    let tile = battle[unit].at;
    if last_spotter(battle, side, unit).is_some_and(|watcher| spots(battle, watcher, tile)) {
        return true;
    }
    if hidden(battle).is_marked(side, unit) {
        return false;
    }

    let watchers = battle.occupancy().within(Rect::around(tile, longest_sight(battle)), battle.allies_of(side));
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

/// Whoever last saw a unit, if that is still a living friend of the side.
#[inline]
fn last_spotter(battle: &Battle, side: SideId, unit: UnitId) -> Option<UnitId> {
    let spotter = battle.sight.spotters.borrow().get(unit.index()).copied().flatten()?;
    // An undo may have taken the spotter out of the battle.
    let is_on_board = battle.state().knows(Actor::Unit(spotter)) && battle[spotter].alive();
    if is_on_board && battle.is_friend(side, spotter) { Some(spotter) } else { None }
}

/// Looks for each enemy that a side might see, and drops from that list those who prove to be hidden. Returns the rest.
fn prune_candidates(battle: &Battle, side: SideId) -> Vec<UnitId> {
    let listed = hidden(battle).maybe_seen(side).map(<[UnitId]>::to_vec);
    let mut units = listed.unwrap_or_else(|| battle.units().collect());
    let is_marked = |unit| battle.journal.hidden().borrow().is_marked(side, unit);
    units.retain(|&unit| {
        let is_living_enemy = battle[unit].alive() && !battle.is_friend(side, unit);
        // `sees` comes first, since it is what marks a hidden unit.
        is_living_enemy && (sees(battle, side, unit) || !is_marked(unit))
    });
    battle.journal.hidden().borrow_mut().set_maybe_seen(side, units.clone());
    units
}

/// The enemies that a side sees in an area, in order of placing.
pub fn seen_enemies(battle: &Battle, side: SideId, area: Rect) -> Vec<UnitId> {
    seen_enemies_with_view(battle, side, area, Rect::NONE)
}

/// Like `seen_enemies`, but quicker for a caller who knows that the side sees all of `in_view`.
pub fn seen_enemies_with_view(battle: &Battle, side: SideId, area: Rect, in_view: Rect) -> Vec<UnitId> {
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
    from: Tile,
    area: Rect,
    wanted: impl Fn(UnitId) -> bool,
    rank: impl Fn(UnitId) -> u64,
) -> Option<UnitId> {
    let mut search = NearestSearch { battle, side, from, area, wanted, rank, best: None, unseen: 0 };

    let candidate_count = hidden(battle).maybe_seen(side).map(<[UnitId]>::len);
    if candidate_count.is_some_and(|count| count <= FEW_CANDIDATES) {
        for enemy in prune_candidates(battle, side) {
            if area.contains(battle[enemy].at) {
                search.consider(enemy, battle[enemy].at);
            }
        }
        return search.nearest();
    }

    for radius in [BLOCK_SIDE as u32 / 2, 2 * BLOCK_SIDE as u32] {
        let nearby = Rect::around(from, radius).within(area);
        search.scan_blocks(nearby);
        let has_covered_area = nearby.within(battle.bounds()) == area.within(battle.bounds());
        if has_covered_area || search.best.is_some_and(|best| best.distance <= radius) {
            return search.nearest();
        }
    }
    search.scan_quadtree();

    // Pruning costs no more than a few such searches, and may make all the later ones quick.
    if search.unseen > FEW_CANDIDATES.max(candidate_count.unwrap_or(0) / 4) {
        prune_candidates(battle, side);
    }
    search.nearest()
}

/// How near an enemy is. The fields are compared in order, and the least wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Nearness {
    distance: u32,
    spread: i64,
    rank: u64,
    enemy: UnitId,
}

/// The arguments of `nearest_seen_enemy`, and what it has found so far.
struct NearestSearch<'a, Wanted, Rank> {
    battle: &'a Battle,
    side: SideId,
    from: Tile,
    area: Rect,
    wanted: Wanted,
    rank: Rank,
    best: Option<Nearness>,
    /// How many enemies would have been the best so far, but were out of sight.
    unseen: usize,
}

impl<Wanted: Fn(UnitId) -> bool, Rank: Fn(UnitId) -> u64> NearestSearch<'_, Wanted, Rank> {
    fn nearest(&self) -> Option<UnitId> {
        self.best.map(|best| best.enemy)
    }

    fn is_beyond_best(&self, distance: u32) -> bool {
        self.best.is_some_and(|best| distance > best.distance)
    }

    /// The cheap tests come first, and the test of sight last.
    #[inline]
    fn consider(&mut self, enemy: UnitId, at: Tile) {
        let distance = self.from.distance(at);
        if self.is_beyond_best(distance) {
            return;
        }
        let spread = self.from.distance_squared(at);
        if self.best.is_some_and(|best| distance == best.distance && spread > best.spread) {
            return;
        }
        let nearness = Nearness { distance, spread, rank: (self.rank)(enemy), enemy };
        if self.best.is_some_and(|best| nearness >= best) || !(self.wanted)(enemy) {
            return;
        }

        if sees(self.battle, self.side, enemy) {
            self.best = Some(nearness);
        } else {
            self.unseen += 1;
        }
    }

    /// Scans the blocks that overlap a part of the area, the nearest first, for as long as one could hold the best.
    fn scan_blocks(&mut self, part: Rect) {
        let battle = self.battle;
        let enemies = battle.enemies_of(self.side);
        for &(distance, occupants) in &battle.occupancy().blocks_by_distance(self.from, part, enemies) {
            if self.is_beyond_best(distance) {
                break;
            }
            for occupant in occupants {
                if enemies.contains(occupant.side) && part.contains(occupant.at) {
                    self.consider(occupant.unit, occupant.at);
                }
            }
        }
    }

    /// Scans the nearest squares first, and skips any that has no enemy in it or no watcher near it.
    fn scan_quadtree(&mut self) {
        let battle = self.battle;
        let allies = battle.allies_of(self.side);
        let enemies = battle.enemies_of(self.side);
        let quadtree = battle.occupancy().quadtree();

        let mut open = BinaryHeap::from([Reverse((0, quadtree.whole))]);
        while let Some(Reverse((distance, square))) = open.pop()
            && !self.is_beyond_best(distance)
        {
            if !quadtree.may_hold(square.extent().grown(longest_sight(battle)), allies) {
                continue;
            }
            let Some(quarters) = square.quarters() else {
                self.scan_blocks(square.extent().within(self.area));
                continue;
            };
            for quarter in quarters.into_iter().filter(|&quarter| quadtree.sides_in(quarter).meets(enemies)) {
                let part = quarter.extent().within(self.area);
                if !part.is_empty() {
                    open.push(Reverse((self.from.distance(part.clamp(self.from)), quarter)));
                }
            }
        }
    }
}
