//! Running the mods' event handlers.

use crate::rules::content::{Id, Ruleset};
use crate::rules::hooks::Callback;
use crate::rules::state::EventKind;
use crate::rules::{Battle, Fault, limits};
use std::rc::Rc;

#[inline]
pub(in crate::rules) fn run(battle: &mut Battle) -> Result<(), Fault> {
    if battle.unhandled.is_empty() { Ok(()) } else { handle_events(battle, None, 0, &mut 0) }
}

/// The handlers of an event: the mods' in load order, and then the scenario's own.
#[inline]
pub(in crate::rules) fn of(rules: &Ruleset, script: Option<Id>, kind: EventKind) -> impl Iterator<Item = Callback> {
    let scenario_handlers: &[(EventKind, Callback)] = match script {
        Some(script) => &rules.scenarios[script].handlers,
        None => &[],
    };
    let of_mods = rules.handlers[kind as usize].iter().map(|&(_, handler)| handler);
    let of_scenario = scenario_handlers.iter().filter(move |&&(other, _)| other == kind).map(|&(_, handler)| handler);
    of_mods.chain(of_scenario)
}

/// Runs the handlers of the waiting events, depth first. `cause` is the handler whose effects raised these events, and
/// `caused` counts the handler calls that the outermost handler has led to.
fn handle_events(battle: &mut Battle, cause: Option<Callback>, depth: u32, caused: &mut u32) -> Result<(), Fault> {
    let rules = Rc::clone(battle.rules());
    for event in std::mem::take(&mut battle.unhandled) {
        let Some(kind) = event.kind() else { continue };
        for handler in of(&rules, battle.state().script, kind) {
            *caused = if depth == 0 { 0 } else { *caused + 1 };
            if depth >= limits::EVENT_DEPTH || *caused > limits::CAUSED_HANDLERS {
                return Err(runaway_fault(kind, depth).at(rules.scripts.origin(cause.unwrap_or(handler))));
            }
            battle.privileged(|battle, scripts| scripts.handle(handler, battle, &event))?;
            handle_events(battle, Some(handler), depth + 1, caused)?;
        }
    }
    Ok(())
}

fn runaway_fault(kind: EventKind, depth: u32) -> Fault {
    let limit = if depth == limits::EVENT_DEPTH {
        format!("{depth} levels of events causing events")
    } else {
        format!("{} events caused by one event", limits::CAUSED_HANDLERS)
    };
    Fault::new(format!("the handler of `{kind}` is past the limit of {limit}"))
        .hint("a handler's effects raise events too: return early from those that it caused")
}
