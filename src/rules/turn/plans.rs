//! Commanders planning a turn. It is a step of its own, so that the window can have it made on another thread.

use std::rc::Rc;

use crate::rules::content::Id;
use crate::rules::hooks::handlers;
use crate::rules::state::{Event, SideId, Topic};
use crate::rules::{Battle, Failure, Fault};

pub(super) fn call_for(battle: &mut Battle) {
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
        battle.sides().try_for_each(|side| plan_in(battle, side))
    })
}

/// The commander works on its view, and what it did there is then done to the battle, where handlers see it.
fn plan_in(battle: &mut Battle, side: SideId) -> Result<(), Fault> {
    let rules = Rc::clone(battle.rules());
    let plan = battle[side].commander.and_then(|id| rules.commanders[id].plan);
    let Some(plan) = plan.filter(|_| battle.occupancy().living(side) > 0) else { return Ok(()) };
    let mut view = battle.through_eyes_of(side);
    (view.open_transactions, view.recorded) = (1, Some(Vec::new()));
    rules.scripts.plan(plan, &mut view, side)?;
    view.recorded.into_iter().flatten().for_each(|event| battle.emit(event));
    battle.to_requeue.append(&mut view.to_requeue);
    handlers::run(battle)
}

/// One who is appointed before anyone has moved plans this turn too.
pub fn appoint(battle: &mut Battle, side: SideId, commander: Option<Id>) -> Result<(), Failure> {
    let mut sides = battle.state().sides.clone();
    if std::mem::replace(&mut sides[side.index()].commander, commander) == commander {
        return Ok(());
    }
    battle.change(|battle| {
        let is_first = battle.state().sides.iter().all(|side| side.commander.is_none());
        battle.emit(Event::SidesChanged(sides));
        let is_its = |topic: &Topic| match *topic {
            Topic::Plan(whose) => whose == side,
            Topic::Role(actor) => battle.state().knows(actor) && battle.state().side_of(actor) == side,
            Topic::LogEntry(_) | Topic::Verdict => false,
        };
        for topic in battle.state().reasons.keys().copied().filter(is_its).collect::<Vec<_>>() {
            battle.emit(Event::Explained { topic, reason: None });
        }
        if is_first && battle.turn() > 0 && battle.units().all(|unit| !battle[unit].turn.moved) {
            call_for(battle);
        }
    })
}

pub fn explain(battle: &mut Battle, topic: Topic, reason: Option<&str>) {
    if battle.state().reasons.get(&topic).map(|known| &**known) != reason {
        battle.emit(Event::Explained { topic, reason: reason.map(Into::into) });
    }
}
