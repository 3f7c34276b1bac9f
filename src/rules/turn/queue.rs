//! Keeping the turn's queue right as units arrive, form up and leave.

use crate::rules::hooks::HookKind;
use crate::rules::state::{Actor, Entry, Event, Phase, UnitId};
use crate::rules::turn::initiative;
use crate::rules::{Battle, Fault, hooks};

/// Whether an entry is among those still to act.
pub fn is_still_to_act(battle: &Battle, entry: Entry) -> bool {
    let state = battle.state();
    if battle.outcome().is_some() || !state.knows(entry.actor) || !state.is_due(entry) {
        return false;
    }
    // The queue is searched only if there is a hook, which may leave anyone out. Without one, a unit that arrived in
    // this attack phase counts as still to act, although it has no entry.
    !hooks::any(battle, HookKind::TurnOrder, None) || state.queue.contains(&entry)
}

/// Moves the queue entries of those who formed, left or changed commander to the place that their roll gives.
/// An actor in the middle of its own entry stays active.
pub(in crate::rules) fn requeue(battle: &mut Battle, stays_active: Option<Entry>) {
    if battle.to_requeue.is_empty() {
        return;
    }
    let stays_active = stays_active.filter(|&entry| battle.state().is_due(entry));
    let displaced = take_displaced(battle, stays_active);
    if displaced.is_empty() || battle.state().queue.iter().rev().all(|entry| entry.phase == Phase::Attack) {
        return;
    }

    for position in (0..battle.state().queue.len()).rev() {
        let entry = battle.state().queue[position];
        if entry.phase == Phase::Move && displaced.binary_search(&entry.actor).is_ok() {
            battle.emit(Event::Unqueued { position });
        }
    }
    for actor in displaced {
        let Some(unit) = initiative::initiative_unit(battle, actor) else { continue };
        let position =
            position_before(battle, |other| stays_active != Some(other) && comes_after_move_of(battle, other, unit));
        battle.emit(Event::Queued { position, entry: move_entry(actor) });
    }
}

fn move_entry(actor: Actor) -> Entry {
    Entry { actor, phase: Phase::Move }
}

/// Empties `Battle::to_requeue`. Returns, sorted, those of its actors whose moves do need a new place.
fn take_displaced(battle: &mut Battle, stays_active: Option<Entry>) -> Vec<Actor> {
    let mut displaced = std::mem::take(&mut battle.to_requeue);
    displaced.sort_unstable();
    displaced.dedup();
    displaced.retain(|&actor| battle.state().is_due(move_entry(actor)) && stays_active != Some(move_entry(actor)));
    // An order that a hook has set is not by roll, so those who have a place in it keep that place.
    if hooks::any(battle, HookKind::TurnOrder, None) {
        displaced.retain(|&actor| !battle.state().queue.contains(&move_entry(actor)));
    }
    displaced
}

/// Whether an entry belongs later in the turn than a move at this unit's roll.
fn comes_after_move_of(battle: &Battle, entry: Entry, unit: UnitId) -> bool {
    if entry.phase == Phase::Attack {
        return true;
    }
    let has_higher_roll = |other| initiative::compare(battle.state(), other, unit).is_gt();
    battle.state().is_due(entry) && initiative::initiative_unit(battle, entry.actor).is_some_and(has_higher_roll)
}

/// Where to insert an entry so that it acts just before all those that come later. The queue is played from its end.
fn position_before(battle: &Battle, comes_later: impl Fn(Entry) -> bool) -> usize {
    battle.state().queue.iter().rposition(|&entry| comes_later(entry)).map_or(0, |position| position + 1)
}

/// A unit that arrives in the movement phase takes part in this turn; one that arrives later waits for the next.
pub(in crate::rules) fn enter_turn(battle: &mut Battle, unit: UnitId) -> Result<(), Fault> {
    initiative::roll_for(battle, &[unit])?;
    if battle.phase() == Phase::Attack {
        battle.emit(Event::MoveSpent { unit, marched: false });
        return Ok(());
    }

    let attacks_later = |entry: Entry| match entry {
        Entry { actor: Actor::Unit(other), phase: Phase::Attack } => {
            initiative::compare(battle.state(), other, unit).is_lt()
        }
        _ => false,
    };
    let position = position_before(battle, attacks_later);
    battle.emit(Event::Queued { position, entry: Entry { actor: Actor::Unit(unit), phase: Phase::Attack } });
    battle.to_requeue.push(Actor::Unit(unit));
    Ok(())
}
