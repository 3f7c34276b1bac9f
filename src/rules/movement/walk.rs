//! Carrying out one unit's move.

use crate::grid::{Facing, Tile};
use crate::rules::edit::effects;
use crate::rules::hooks::handlers;
use crate::rules::movement::{ambush, placement};
use crate::rules::state::{Actor, Event, EventKind, UnitId};
use crate::rules::{Battle, Fault};

/// One unit's whole move.
pub(in crate::rules) fn take_move(
    battle: &mut Battle,
    unit: UnitId,
    path: &[Tile],
    facing: Option<Facing>,
) -> Result<(), Fault> {
    let path = ambush::walkable_part(battle, unit, path)?;
    battle.emit(Event::MoveSpent { unit, marched: false });
    along(battle, unit, path)?;
    separate_stacked_units(battle)?;
    if let Some(facing) = facing {
        turn_to(battle, unit, facing);
    }
    battle.emit(Event::MoveEnded(Actor::Unit(unit)));
    Ok(())
}

/// Walks a path that has been checked, with handlers between the steps. They may bar, kill, push or halt the
/// walker; one that is halted on a friend's tile goes on to the next free one.
pub(in crate::rules) fn along(battle: &mut Battle, unit: UnitId, path: &[Tile]) -> Result<(), Fault> {
    if battle.kind_of(unit).flies {
        return fly_along(battle, unit, path);
    }
    if !battle.is_handled(EventKind::UnitStepped) {
        along_without_handlers(battle, unit, path);
        return Ok(());
    }

    let mut from = battle[unit].at;
    for &to in path {
        let walker = &battle[unit];
        let is_barred = battle.enemy_at(walker.side, to).is_some() || !placement::can_stand(battle, unit, to);
        let halts = walker.turn.halted && battle.unit_at(from) == Some(unit);
        if halts || !walker.alive() || walker.at != from || is_barred {
            break;
        }
        battle.emit(Event::Stepped { unit, from, to, pushed: false });
        battle.emit(Event::Walked { unit, tiles: 1, travel: to - from });
        handlers::run(battle)?;
        from = to;
    }
    Ok(())
}

/// A flier's steps pass over the tiles on which it could not land, so it is never seen to be on one.
fn fly_along(battle: &mut Battle, unit: UnitId, path: &[Tile]) -> Result<(), Fault> {
    let mut from = battle[unit].at;
    let mut tiles = 0;
    for (index, &to) in path.iter().enumerate() {
        let flier = &battle[unit];
        if flier.turn.halted || !flier.alive() || flier.at != from {
            break;
        }
        tiles += 1;
        // A member's last step may be onto a fellow who is about to leave.
        let is_last = index + 1 == path.len();
        let is_taken = if is_last { battle.enemy_at(flier.side, to).is_some() } else { battle.unit_at(to).is_some() };
        if is_taken || !placement::can_stand(battle, unit, to) {
            continue;
        }

        battle.emit(Event::Stepped { unit, from, to, pushed: false });
        battle.emit(Event::Walked { unit, tiles, travel: to - from });
        handlers::run(battle)?;
        from = to;
        tiles = 0;
    }
    Ok(())
}

/// Nothing can interrupt this walk, so its steps need no checks, and one `Walked` event covers them all.
#[inline]
fn along_without_handlers(battle: &mut Battle, unit: UnitId, path: &[Tile]) {
    let start = battle[unit].at;
    for &to in path {
        battle.emit(Event::Stepped { unit, from: battle[unit].at, to, pushed: false });
    }
    if !path.is_empty() {
        battle.emit(Event::Walked { unit, tiles: path.len() as u32, travel: battle[unit].at - start });
    }
}

/// After a move that handlers cut short, pushes anyone who shares a tile to the nearest free one.
pub(in crate::rules) fn separate_stacked_units(battle: &mut Battle) -> Result<(), Fault> {
    while let Some(&crowded) = battle.occupancy().passing().first() {
        let backward = battle[crowded.unit].facing.turned(4);
        match placement::refuge(battle, crowded.unit, backward) {
            Some(to) => battle.emit(Event::Stepped { unit: crowded.unit, from: crowded.at, to, pushed: true }),
            None => effects::take_off_board(battle, crowded.unit)?,
        }
    }
    Ok(())
}

pub(in crate::rules) fn turn_to(battle: &mut Battle, unit: UnitId, facing: Facing) {
    if battle[unit].alive() && battle[unit].facing != facing {
        battle.emit(Event::Turned { unit, facing });
    }
}
