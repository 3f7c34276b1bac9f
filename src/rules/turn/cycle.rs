//! Starting and ending turns, and moving on to whoever acts next.

use super::plans;
use crate::grid::Tile;
use crate::rules::combat::damage;
use crate::rules::content::{Id, Stat};
use crate::rules::edit::storage;
use crate::rules::hooks::{HookContext, HookKind, handlers};
use crate::rules::state::{Actor, Entry, Event, Phase, UnitId};
use crate::rules::turn::{initiative, queue, victory};
use crate::rules::{Battle, Fault, hooks, limits, stats};

/// So many turns in a row with nobody in them are taken for a mod's mistake.
const MAX_EMPTY_TURNS: u32 = 1000;

pub(in crate::rules) fn start_turn(battle: &mut Battle) -> Result<(), Fault> {
    battle.emit(Event::TurnStarted { turn: battle.turn() + 1 });
    let mut units: Vec<UnitId> = battle.units().collect();
    initiative::roll_for(battle, &units)?;
    units.sort_by_cached_key(|&unit| initiative::roll_rank(battle.state(), unit));

    let entries = default_turn_order(battle, &units);
    let entries = hooks::apply(battle, HookKind::TurnOrder, None, HookContext::Battle, entries)?;
    let first_phase = entries.first().map_or(Phase::Move, |entry| entry.phase);
    battle.emit(Event::TurnOrdered(entries));
    battle.to_requeue.clear();

    handlers::run(battle)?;
    battle.emit(Event::PhaseStarted(first_phase));
    plans::request(battle);
    Ok(())
}

/// Units move from the lowest roll up, then attack from the highest down. A formation moves at its commander's roll.
fn default_turn_order(battle: &Battle, by_roll: &[UnitId]) -> Vec<Entry> {
    let mut entries = Vec::with_capacity(2 * by_roll.len());
    for &unit in by_roll {
        let is_loose_or_commander = battle[unit].formation().is_none_or(|id| battle.commander(id) == Some(unit));
        if is_loose_or_commander {
            entries.push(Entry { actor: battle.state().mover(unit), phase: Phase::Move });
        }
    }
    for &unit in by_roll.iter().rev() {
        entries.push(Entry { actor: Actor::Unit(unit), phase: Phase::Attack });
    }
    entries
}

fn end_turn(battle: &mut Battle) -> Result<(), Fault> {
    let turn = battle.turn();
    let units: Vec<UnitId> = battle.units().collect();
    for unit in units {
        if battle[unit].health.share() < 1.0 {
            damage::restore(battle, unit, stats::value(battle, unit, Stat::Regen));
        }
        if !battle[unit].statuses.is_empty() {
            remove_expired_statuses(battle, unit, turn);
        }
    }
    remove_expired_marks(battle, turn);

    battle.emit(Event::TurnEnded { turn });
    handlers::run(battle)?;
    storage::sweep(battle);
    battle.emit(Event::TurnTallied);
    Ok(())
}

fn remove_expired_statuses(battle: &mut Battle, unit: UnitId, turn: u32) {
    let expired = battle[unit].statuses.iter().filter(|status| status.last_turn.is_some_and(|last| last <= turn));
    let expired: Vec<Id> = expired.map(|status| status.id).collect();
    for status in expired {
        battle.emit(Event::StatusRemoved { unit, status });
    }
}

fn remove_expired_marks(battle: &mut Battle, turn: u32) {
    let expired = battle.state().marks.iter().filter(|(_, mark)| mark.last_turn <= turn);
    let tiles: Vec<Tile> = expired.map(|(&tile, _)| tile).collect();
    for tile in tiles {
        battle.emit(Event::Marked { tile, mark: None });
    }
}

/// This follows every change. It runs handlers, and then moves on to the next entry that is due, or ends the battle.
pub(in crate::rules) fn advance(battle: &mut Battle) -> Result<(), Fault> {
    let mut empty_turns = 0;
    loop {
        handlers::run(battle)?;
        queue::requeue(battle, None);
        if victory::end_if_decided(battle, false)? {
            return Ok(());
        }

        while let Some(&entry) = battle.state().queue.last()
            && !battle.state().is_due(entry)
        {
            battle.emit(Event::Unqueued { position: battle.state().queue.len() - 1 });
        }
        if let Some(&next) = battle.state().queue.last() {
            if next.phase == battle.phase() {
                return Ok(());
            }
            battle.emit(Event::PhaseStarted(next.phase));
            continue;
        }

        empty_turns += 1;
        if empty_turns > MAX_EMPTY_TURNS {
            return Err(Fault::new(format!("{MAX_EMPTY_TURNS} turns in a row had nobody in them"))
                .hint("a `turn_order` hook must leave someone to act"));
        }
        end_turn(battle)?;
        let at_limit = battle.turn() >= battle.state().settings.turn_limit.min(limits::TURNS);
        if victory::end_if_decided(battle, at_limit)? {
            return Ok(());
        }
        start_turn(battle)?;
    }
}
