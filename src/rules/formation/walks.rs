//! Members walking to their slots, all at once and each within its own limits.

use crate::grid::{Facing, Guide, Patch, Rect, Tile};
use crate::rules::combat::{Engagement, Holds, engagement};
use crate::rules::content::Stat;
use crate::rules::formation::Claims;
use crate::rules::movement::{Reach, footing, passing, placement, reach, walk};
use crate::rules::state::{Event, FormationId, Unit, UnitId};
use crate::rules::{Battle, Fault, stats};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;

/// One member's part in its formation's move.
pub(super) struct Walker {
    pub unit: UnitId,
    pub slot: usize,
    pub start: Tile,
    pub steps: u32,
    pub holds: Holds,
    /// It has made a move of its own this turn.
    pub has_moved: bool,
    pub goal: Tile,
    pub facing: Facing,
    /// Where this turn's walk ends, which may be short of the goal.
    pub end: Tile,
    reach: OnceCell<Box<Reach>>,
    pub guide: OnceCell<Option<Box<Guide>>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detours {
    /// Members go to their slots however long the way is.
    Any,
    /// A slot that only a long detour leads to, such as one on the far bank, counts as blocked.
    ShortOnly,
}

impl Walker {
    /// Whether it has steps, and no enemy engages it.
    pub fn is_free(&self) -> bool {
        self.steps > 0 && self.holds.by.is_empty()
    }

    /// Whether it wants to move and is free to, yet its walk ends where it started.
    pub fn is_blocked(&self) -> bool {
        self.end == self.start && self.end != self.goal && self.is_free()
    }

    /// Whether it has moved already or is fully engaged.
    pub fn is_pinned(&self) -> bool {
        self.has_moved || self.holds.strongest() == Engagement::Full
    }

    pub fn reach(&self, battle: &Battle) -> Result<&Reach, Fault> {
        if let Some(reach) = self.reach.get() {
            return Ok(reach);
        }
        let reach = reach::with_steps(battle, self.unit, self.steps, &self.holds)?;
        Ok(self.reach.get_or_init(|| Box::new(reach)))
    }

    pub fn path_to(&self, battle: &Battle, tile: Tile) -> Result<Option<Vec<Tile>>, Fault> {
        if tile == self.start {
            return Ok(Some(Vec::new()));
        }
        if self.start.distance(tile) > self.steps {
            return Ok(None);
        }
        match reach::straight_path(battle, self.unit, tile, self.steps) {
            Some(path) => Ok(Some(path)),
            None => Ok(self.reach(battle)?.path_to(tile)),
        }
    }
}

pub(super) fn walker_for(battle: &Battle, unit: UnitId, steps: u32) -> Result<Walker, Fault> {
    let Unit { at, facing, seat, turn, .. } = battle[unit];
    Ok(Walker {
        unit,
        slot: seat.map_or(0, |seat| seat.slot),
        start: at,
        steps: if turn.moved { 0 } else { steps },
        holds: engagement::holds_at(battle, unit, at)?,
        has_moved: turn.moved,
        goal: at,
        facing,
        end: at,
        reach: OnceCell::new(),
        guide: OnceCell::new(),
    })
}

/// Where each walker should stand with the anchor on a tile: its slot, or the nearest free tile to it.
pub(super) fn slot_goals(
    battle: &Battle,
    formation: FormationId,
    walkers: &[Walker],
    anchor: Tile,
    detours: Detours,
) -> Vec<Tile> {
    let body = &battle[formation];
    let footing = footing::of(battle, formation);
    let ground = footing.ground;
    let slots: Vec<Tile> = walkers.iter().map(|walker| body.slots[walker.slot].tile(anchor, body.facing)).collect();

    // Goals must be joined by a path to the anchor or, if nobody can stand there, to the first member.
    let origin = if ground.passable(anchor) { anchor } else { walkers.first().map_or(anchor, |walker| walker.start) };

    let area = slots.iter().fold(Rect::at(anchor), |rect, &tile| rect.including(tile)).grown(4);
    let mut costs_from_anchor = None;
    if detours == Detours::ShortOnly && origin == anchor && !footing.is_open(area) {
        costs_from_anchor = Some(Patch::new(ground, area).flood_fill(&footing, anchor, u32::MAX >> 1));
    }
    let needs_long_detour = |tile: Tile| {
        let Some(costs) = &costs_from_anchor else { return false };
        area.contains(tile) && costs.cost(tile).is_none_or(|cost| cost > 2 * anchor.distance(tile) + 2)
    };

    // A pinned member blocks another's slot, but not its own.
    let mut blocked = FxHashSet::default();
    for (walker, &slot) in walkers.iter().zip(&slots) {
        if walker.is_pinned() && walker.start != slot {
            blocked.insert(walker.start);
        }
    }
    let will_be_vacant = |tile: Tile| {
        battle.unit_at(tile).is_none_or(|unit| battle[unit].formation() == Some(formation) && !blocked.contains(&tile))
    };

    let standing = footing::ground_of(battle, formation);
    let is_usable = |tile| {
        standing.passable(tile) && ground.connected(origin, tile) && !needs_long_detour(tile) && will_be_vacant(tile)
    };
    placement::usable_places(battle.bounds(), &slots, body.facing, is_usable)
}

pub(super) fn aim_at_slots(battle: &Battle, formation: FormationId, walkers: &mut [Walker], detours: Detours) {
    let goals = slot_goals(battle, formation, walkers, battle[formation].anchor, detours);
    for (walker, goal) in walkers.iter_mut().zip(goals) {
        walker.goal = goal;
        walker.facing = battle[formation].slot_facing(walker.slot);
    }
}

/// Walks everyone as near to their goals as they can get. Returns whether they are still forming up.
pub(super) fn walk_together(battle: &mut Battle, walkers: &mut [Walker], marching: bool) -> Result<bool, Fault> {
    let paths = Claims::paths(battle, walkers)?;
    for walker in walkers.iter().filter(|walker| !walker.has_moved) {
        battle.emit(Event::MoveSpent { unit: walker.unit, marched: marching && walker.end != walker.start });
    }
    walk_paths(battle, walkers, paths)?;
    walk::separate_stacked_units(battle)?;

    let mut is_anyone_blocked_far_off = false;
    for walker in walkers.iter().filter(|walker| walker.is_blocked()) {
        if battle[walker.unit].alive() && battle[walker.unit].at == walker.start {
            passing::squeeze_past(battle, walker.unit, walker.goal, walker.steps)?;
        }
        if walker.start.distance(walker.goal) > 2 && footing::of(battle, walker.unit).has_way(walker.start, walker.goal)
        {
            is_anyone_blocked_far_off = true;
        }
    }
    Ok(is_anyone_blocked_far_off || could_get_nearer(battle, walkers))
}

/// Whoever stands on a walker's end goes before it, so that tiles are shared only in a ring of exchanges.
fn walk_paths(battle: &mut Battle, walkers: &[Walker], mut paths: Vec<Option<Vec<Tile>>>) -> Result<(), Fault> {
    let by_start: FxHashMap<Tile, usize> =
        walkers.iter().enumerate().map(|(index, walker)| (walker.start, index)).collect();
    let mut chain = Vec::new();
    for first in 0..walkers.len() {
        let mut next = Some(first);
        while let Some(index) = next
            && let Some(path) = paths[index].take()
        {
            chain.push((&walkers[index], path));
            next = by_start.get(&walkers[index].end).copied();
        }
        while let Some((walker, path)) = chain.pop() {
            // A handler may have moved it in the meantime.
            if battle[walker.unit].at == walker.start {
                walk::along(battle, walker.unit, &path)?;
            }
        }
    }
    Ok(())
}

/// Whether another turn could bring an unengaged member nearer to its goal: either somebody moved in this one, or the
/// member had no steps in this one but does have some speed.
fn could_get_nearer(battle: &Battle, walkers: &[Walker]) -> bool {
    let anyone_moved = walkers.iter().any(|walker| walker.end != walker.start);
    let is_resting = |walker: &Walker| walker.steps == 0 && stats::value(battle, walker.unit, Stat::Speed) > 0.0;
    let mut short_of_goal = walkers.iter().filter(|walker| walker.end != walker.goal && walker.holds.by.is_empty());
    short_of_goal.any(|walker| anyone_moved || is_resting(walker))
}

/// Turns members to face as their slots do. Those that a fight holds back keep facing the fight.
pub(super) fn face_as_slots(battle: &mut Battle, walkers: &[Walker]) {
    for walker in walkers {
        let held_back = !walker.holds.by.is_empty() && walker.end == walker.start && walker.end != walker.goal;
        if !walker.has_moved && !held_back {
            walk::turn_to(battle, walker.unit, walker.facing);
        }
    }
}
