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

/// Everyone's in load order, and then the scenario's own.
#[inline]
pub(in crate::rules) fn of(rules: &Ruleset, script: Option<Id>, kind: EventKind) -> impl Iterator<Item = Callback> {
    let own = script.map_or(&[][..], |script| &rules.scenarios[script].handlers);
    rules.handlers[kind as usize]
        .iter()
        .map(|&(_, handler)| handler)
        .chain(own.iter().filter(move |entry| entry.0 == kind).map(|entry| entry.1))
}

/// `cause` is the handler whose effects raised these events.
fn handle_events(battle: &mut Battle, cause: Option<Callback>, depth: u32, caused: &mut u32) -> Result<(), Fault> {
    let rules = Rc::clone(battle.rules());
    for event in std::mem::take(&mut battle.unhandled) {
        let Some(kind) = event.kind() else { continue };
        for handler in of(&rules, battle.state().script, kind) {
            *caused = if depth == 0 { 0 } else { *caused + 1 };
            if depth >= limits::EVENT_DEPTH || *caused > limits::CAUSED_HANDLERS {
                let limit = match depth {
                    limits::EVENT_DEPTH => format!("{depth} levels of events causing events"),
                    _ => format!("{} events caused by one event", limits::CAUSED_HANDLERS),
                };
                return Err(Fault::new(format!("the handler of `{kind}` is past the limit of {limit}"))
                    .at(rules.scripts.origin(cause.unwrap_or(handler)))
                    .hint("a handler's effects raise events too: return early from those that it caused"));
            }
            battle.privileged(|battle, scripts| scripts.handle(handler, battle, &event))?;
            handle_events(battle, Some(handler), depth + 1, caused)?;
        }
    }
    Ok(())
}
