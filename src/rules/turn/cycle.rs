//! Starting and ending turns, and moving on to whoever acts next.

use super::plans;
use crate::rules::combat::damage;
use crate::rules::content::Stat;
use crate::rules::edit::storage;
use crate::rules::hooks::{HookContext, HookKind, handlers};
use crate::rules::state::{Actor, Entry, Event, Phase, UnitId};
use crate::rules::turn::{initiative, queue, victory};
use crate::rules::{Battle, Fault, hooks, limits, stats};

pub(in crate::rules) fn start_turn(battle: &mut Battle) -> Result<(), Fault> {
    battle.emit(Event::TurnStarted { turn: battle.turn() + 1 });
    let mut units: Vec<UnitId> = battle.units().collect();
    initiative::roll_for(battle, &units)?;
    units.sort_by_cached_key(|&unit| initiative::roll_rank(battle.state(), unit));

    let leads = |&&unit: &&UnitId| battle[unit].formation().is_none_or(|id| battle.commander(id) == Some(unit));
    let moves = units.iter().filter(leads).map(|&unit| Entry { actor: battle.state().mover(unit), phase: Phase::Move });
    let attacks = units.iter().rev().map(|&unit| Entry { actor: Actor::Unit(unit), phase: Phase::Attack });
    let entries: Vec<Entry> = moves.chain(attacks).collect();
    let entries = hooks::apply(battle, HookKind::TurnOrder, None, HookContext::Battle, entries)?;
    let first_phase = entries.first().map_or(Phase::Move, |entry| entry.phase);
    battle.emit(Event::TurnOrdered(entries));
    battle.to_requeue.clear();
    handlers::run(battle)?;
    battle.emit(Event::PhaseStarted(first_phase));
    plans::call_for(battle);
    Ok(())
}

fn end_turn(battle: &mut Battle) -> Result<(), Fault> {
    let turn = battle.turn();
    for unit in battle.units().collect::<Vec<_>>() {
        if battle[unit].health.share() < 1.0 {
            damage::restore(battle, unit, stats::value(battle, unit, Stat::Regen));
        }
        if battle[unit].statuses.is_empty() {
            continue;
        }
        let ended = battle[unit].statuses.iter().filter(|status| status.last_turn.is_some_and(|last| last <= turn));
        for status in ended.map(|status| status.id).collect::<Vec<_>>() {
            battle.emit(Event::StatusRemoved { unit, status });
        }
    }
    let faded = battle.state().marks.iter().filter(|(_, mark)| mark.last_turn <= turn).map(|(&tile, _)| tile);
    for tile in faded.collect::<Vec<_>>() {
        battle.emit(Event::Marked { tile, mark: None });
    }
    battle.emit(Event::TurnEnded { turn });
    handlers::run(battle)?;
    storage::sweep(battle);
    battle.emit(Event::TurnTallied);
    Ok(())
}

/// After any change: runs handlers, then moves on to the next entry that is due, or ends the battle.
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
        match battle.state().queue.last() {
            Some(entry) if entry.phase == battle.phase() => return Ok(()),
            Some(entry) => battle.emit(Event::PhaseStarted(entry.phase)),
            None => {
                empty_turns += 1;
                if empty_turns > 1000 {
                    return Err(Fault::new("1000 turns in a row had nobody in them")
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
    }
}
