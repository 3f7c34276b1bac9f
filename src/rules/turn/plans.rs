//! Commanders planning a turn. It is a step of its own, so that the window can have it made on another thread.

use std::rc::Rc;

use crate::rules::content::Id;
use crate::rules::hooks::handlers;
use crate::rules::state::{Event, SideId, Topic};
use crate::rules::{Battle, Failure, Fault};

/// Marks the turn's plans as due, if any side has a commander.
pub(super) fn request(battle: &mut Battle) {
    if battle.state().sides.iter().any(|side| side.commander.is_some()) {
        battle.emit(Event::PlansDue(true));
    }
}

pub(in crate::rules) fn make(battle: &mut Battle) -> Result<(), Fault> {
    if !battle.awaits_plans() {
        return Ok(());
    }
    battle.transact(|battle| {
        battle.emit(Event::PlansDue(false));
        for side in battle.sides() {
            plan_for(battle, side)?;
        }
        Ok(())
    })
}

/// The commander works on a copy that holds what its side knows. The copy's events are then repeated on the battle,
/// where handlers see them.
fn plan_for(battle: &mut Battle, side: SideId) -> Result<(), Fault> {
    let rules = Rc::clone(battle.rules());
    let Some(plan) = battle[side].commander.and_then(|id| rules.commanders[id].plan) else { return Ok(()) };
    if battle.occupancy().living(side) == 0 {
        return Ok(());
    }

    let mut view = battle.copy_for_side(side);
    // With a transaction open, the copy neither runs handlers nor moves the turn on.
    view.open_transactions = 1;
    view.recorded = Some(Vec::new());
    rules.scripts.plan(plan, &mut view, side)?;

    for event in view.recorded.unwrap_or_default() {
        battle.emit(event);
    }
    battle.to_requeue.append(&mut view.to_requeue);
    handlers::run(battle)
}

/// Sets or removes a side's commander. If the battle had no commander and nobody has moved yet, the new one plans this
/// turn too.
pub fn appoint(battle: &mut Battle, side: SideId, commander: Option<Id>) -> Result<(), Failure> {
    let mut sides = battle.state().sides.clone();
    if sides[side.index()].commander == commander {
        return Ok(());
    }
    sides[side.index()].commander = commander;

    battle.change(|battle| {
        let is_first = battle.state().sides.iter().all(|side| side.commander.is_none());
        battle.emit(Event::SidesChanged(sides));
        clear_explanations(battle, side);
        if is_first && battle.turn() > 0 && battle.units().all(|unit| !battle[unit].turn.moved) {
            request(battle);
        }
    })
}

/// Removes the reasons that a side's commander gave for its plan and for its troops' roles.
fn clear_explanations(battle: &mut Battle, side: SideId) {
    let state = battle.state();
    let is_of_side = |topic: &Topic| match *topic {
        Topic::Plan(planner) => planner == side,
        Topic::Role(actor) => state.knows(actor) && state.side_of(actor) == side,
        Topic::LastAction(_) | Topic::Verdict => false,
    };
    let topics: Vec<Topic> = state.reasons.keys().copied().filter(is_of_side).collect();
    for topic in topics {
        battle.emit(Event::Explained { topic, reason: None });
    }
}

pub fn explain(battle: &mut Battle, topic: Topic, reason: Option<&str>) {
    if battle.state().reasons.get(&topic).map(|known| &**known) != reason {
        battle.emit(Event::Explained { topic, reason: reason.map(Into::into) });
    }
}
