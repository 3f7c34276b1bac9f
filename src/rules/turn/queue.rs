//! Keeping the turn's queue right as units arrive, form up and leave.

use crate::rules::hooks::HookKind;
use crate::rules::state::{Actor, Entry, Event, Phase, UnitId};
use crate::rules::turn::initiative;
use crate::rules::{Battle, Fault, hooks};

/// Whether an entry is among those still to act.
pub fn is_to_come(battle: &Battle, entry: Entry) -> bool {
    // The queue is searched only under a hook, which may leave anyone out. A unit that arrived in this attack
    // phase has no entry either, yet counts as still to act.
    let is_queued = || !hooks::any(battle, HookKind::TurnOrder, None) || battle.state().queue.contains(&entry);
    battle.outcome().is_none() && battle.state().knows(entry.actor) && battle.state().is_due(entry) && is_queued()
}

/// Moves the queue entries of those who formed, left or changed commander to the place that their roll gives.
/// An actor in the middle of its own entry stays active.
pub(in crate::rules) fn requeue(battle: &mut Battle, stays_active: Option<Entry>) {
    if battle.to_requeue.is_empty() {
        return;
    }
    let mut displaced = std::mem::take(&mut battle.to_requeue);
    displaced.sort_unstable();
    displaced.dedup();
    let stays_active = stays_active.filter(|&entry| battle.state().is_due(entry));
    let entry_of = |actor| Entry { actor, phase: Phase::Move };
    displaced.retain(|&actor| battle.state().is_due(entry_of(actor)) && stays_active != Some(entry_of(actor)));
    // An order that a hook has set is not by roll, so those who have a place in it keep that place.
    if hooks::any(battle, HookKind::TurnOrder, None) {
        displaced.retain(|&actor| !battle.state().queue.contains(&entry_of(actor)));
    }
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
        let Some(unit) = initiative::roller_of(battle, actor) else { continue };
        let comes_later = |&other: &Entry| {
            let quicker = || {
                initiative::roller_of(battle, other.actor)
                    .is_some_and(|other| initiative::compare(battle.state(), other, unit).is_gt())
            };
            stays_active != Some(other) && (other.phase == Phase::Attack || (battle.state().is_due(other) && quicker()))
        };
        let position = battle.state().queue.iter().rposition(comes_later).map_or(0, |position| position + 1);
        battle.emit(Event::Queued { position, entry: entry_of(actor) });
    }
}

/// A unit that arrives in the movement phase takes part in this turn; one that arrives later waits for the next.
pub(in crate::rules) fn enter_turn(battle: &mut Battle, unit: UnitId) -> Result<(), Fault> {
    initiative::roll_for(battle, &[unit])?;
    if battle.phase() == Phase::Attack {
        battle.emit(Event::MoveSpent { unit, marched: false });
        return Ok(());
    }
    let slower = |entry: &Entry| match *entry {
        Entry { actor: Actor::Unit(other), phase: Phase::Attack } => {
            initiative::compare(battle.state(), other, unit).is_lt()
        }
        _ => false,
    };
    let position = battle.state().queue.iter().rposition(slower).map_or(0, |position| position + 1);
    battle.emit(Event::Queued { position, entry: Entry { actor: Actor::Unit(unit), phase: Phase::Attack } });
    battle.to_requeue.push(Actor::Unit(unit));
    Ok(())
}
