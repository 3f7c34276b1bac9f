//! Members walking to their slots, all at once and each within its own limits.

use crate::grid::{Facing, Guide, Patch, Rect, Spread, Tile};
use crate::rules::combat::{Engagement, Holds, engagement};
use crate::rules::content::Stat;
use crate::rules::formation::Claims;
use crate::rules::movement::{Reach, footing, passing, placement, reach, walk};
use crate::rules::state::{Event, FormationId, Unit, UnitId};
use crate::rules::{Battle, Fault, stats};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;

pub(super) struct Walker {
    pub unit: UnitId,
    pub slot: usize,
    pub start: Tile,
    pub steps: u32,
    pub holds: Holds,
    /// It has made a move of its own this turn.
    pub spent: bool,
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
    pub fn is_free(&self) -> bool {
        self.steps > 0 && self.holds.by.is_empty()
    }

    pub fn is_pinned(&self) -> bool {
        self.spent || self.holds.strongest() == Engagement::Full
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
        match reach::plain_path(battle, self.unit, tile, self.steps) {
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
        spent: turn.moved,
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
    let drawn: Vec<Tile> = walkers.iter().map(|walker| body.slots[walker.slot].tile(anchor, body.facing)).collect();
    let area = drawn.iter().fold(Rect::at(anchor), |rect, &tile| rect.including(tile)).grown(4);
    let foothold = walkers.first().map(|walker| walker.start).filter(|_| !ground.passable(anchor)).unwrap_or(anchor);
    let nearby = (detours == Detours::ShortOnly && foothold == anchor && !footing.is_open(area))
        .then(|| Patch::new(ground, area).spread(&footing, anchor, u32::MAX >> 1));
    // A pinned member blocks another's slot, but not its own.
    let blocking: FxHashSet<Tile> = walkers
        .iter()
        .zip(&drawn)
        .filter(|&(walker, &slot)| walker.is_pinned() && walker.start != slot)
        .map(|(walker, _)| walker.start)
        .collect();
    placement::usable_places(battle.bounds(), &drawn, body.facing, |tile| {
        let without_detour =
            |nearby: &Spread| nearby.cost(tile).is_some_and(|cost| cost <= 2 * anchor.distance(tile) + 2);
        let within_reach = nearby.as_ref().filter(|_| area.contains(tile)).is_none_or(without_detour);
        ground.connected(foothold, tile)
            && within_reach
            && battle
                .unit_at(tile)
                .is_none_or(|unit| battle[unit].formation() == Some(formation) && !blocking.contains(&tile))
    })
}

pub(super) fn aim_at_slots(battle: &Battle, formation: FormationId, walkers: &mut [Walker], detours: Detours) {
    let goals = slot_goals(battle, formation, walkers, battle[formation].anchor, detours);
    for (walker, goal) in walkers.iter_mut().zip(goals) {
        (walker.goal, walker.facing) = (goal, battle[formation].slot_facing(walker.slot));
    }
}

/// Walks everyone as near to their goals as they can get. Returns whether they are still forming up.
pub(super) fn walk_together(battle: &mut Battle, walkers: &mut [Walker], marching: bool) -> Result<bool, Fault> {
    let mut paths = Claims::paths(battle, walkers)?;

    for walker in walkers.iter().filter(|walker| !walker.spent) {
        battle.emit(Event::MoveSpent { unit: walker.unit, marched: marching && walker.end != walker.start });
    }
    // Whoever stands on a walker's end goes before it, so that tiles are shared only in a ring of exchanges.
    let by_start: FxHashMap<Tile, usize> =
        walkers.iter().enumerate().map(|(index, walker)| (walker.start, index)).collect();
    let mut chain = Vec::new();
    for first in 0..walkers.len() {
        let mut next = Some(first);
        while let Some((index, path)) = next.and_then(|index| Some((index, paths[index].take()?))) {
            chain.push((index, path));
            next = by_start.get(&walkers[index].end).copied();
        }
        while let Some((index, path)) = chain.pop() {
            if battle[walkers[index].unit].at == walkers[index].start {
                walk::along(battle, walkers[index].unit, &path)?;
            }
        }
    }
    walk::make_room(battle)?;
    let mut blocked_far_off = false;
    for walker in
        walkers.iter().filter(|walker| walker.end == walker.start && walker.end != walker.goal && walker.is_free())
    {
        if battle[walker.unit].alive() && battle[walker.unit].at == walker.start {
            passing::squeeze_past(battle, walker.unit, walker.goal, walker.steps)?;
        }
        blocked_far_off |= walker.start.distance(walker.goal) > 2
            && footing::of(battle, walker.unit).has_way(walker.start, walker.goal);
    }

    let off_goal = || walkers.iter().filter(|walker| walker.end != walker.goal && walker.holds.by.is_empty());
    let resting = |walker: &Walker| walker.steps == 0 && stats::value(battle, walker.unit, Stat::Speed) > 0.0;
    let anyone_moved = walkers.iter().any(|walker| walker.end != walker.start);
    Ok(blocked_far_off || off_goal().any(|walker| anyone_moved || resting(walker)))
}

/// Members that are held back in a fight keep their faces to it.
pub(super) fn face_as_slots(battle: &mut Battle, walkers: &[Walker]) {
    for walker in walkers {
        let held_back = !walker.holds.by.is_empty() && walker.end == walker.start && walker.end != walker.goal;
        if !walker.spent && !held_back {
            walk::turn_to(battle, walker.unit, walker.facing);
        }
    }
}
