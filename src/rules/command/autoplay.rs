//! Letting standing orders and stances play.

use crate::rules::command::{Command, check, execute, orders};
use crate::rules::content::Id;
use crate::rules::state::{Actor, Entry, Phase, UnitId};
use crate::rules::{Battle, Failure, Fault, limits};
use std::rc::Rc;

/// How often a stance may answer for one entry, beyond its attacks and a few answers for each member.
const SPARE_ANSWERS: usize = 100;

/// The one set for it, else its type's, else its commander's. Members follow their formation's.
pub fn stance_of(battle: &Battle, actor: Actor) -> Option<Id> {
    let own = |unit: UnitId| battle[unit].stance.or(battle.kind_of(unit).stance).or(battle.rules().default_stance);
    let id = match actor {
        Actor::Formation(formation) => formation,
        Actor::Unit(unit) => match battle[unit].formation() {
            Some(formation) => formation,
            None => return own(unit),
        },
    };
    battle[id].stance.or(battle.rules().formations[battle[id].kind].stance).or_else(|| own(battle.commander(id)?))
}

/// Plays the active entry to its end, by its standing Move if it has one, else by its stance.
pub fn play_on(battle: &mut Battle) -> Result<(), Fault> {
    let (Some(entry), turn) = (battle.active(), battle.turn()) else { return Ok(()) };
    let members = if let Actor::Formation(formation) = entry.actor { battle[formation].seats.len() } else { 0 };
    let attacks = if entry.phase == Phase::Attack { limits::ATTACKS as usize } else { 0 };
    let most = SPARE_ANSWERS + 4 * members + attacks;
    for answers in 1.. {
        battle.transact(|battle| play_one_command(battle, entry, answers > most))?;
        if battle.turn() != turn || battle.active() != Some(entry) {
            break;
        }
    }
    Ok(())
}

fn play_one_command(battle: &mut Battle, entry: Entry, overdue: bool) -> Result<(), Fault> {
    let Entry { actor, phase } = entry;
    if phase == Phase::Move && orders::follow(battle, actor)? {
        return Ok(());
    }
    let rules = Rc::clone(battle.rules());
    let Some(stance) = stance_of(battle, actor).map(|stance| &rules.stances[stance]) else {
        return check::plan(battle, &Command::Pass)
            .map_err(Failure::into_fault)
            .and_then(|plan| execute::carry_out(battle, plan));
    };
    let callback = if phase == Phase::Move { stance.moves } else { stance.attacks };
    let command = match callback {
        Some(callback) => rules.scripts.decide(callback, battle, actor)?,
        None => Command::Pass,
    };
    let blame = |problem: String| {
        let origin = callback.map_or_else(|| stance.about.origin.clone(), |callback| rules.scripts.origin(callback));
        Fault::new(format!("the stance `{}` {problem}", stance.about.id)).at(origin)
    };
    if overdue {
        return Err(blame(format!("never ends the {phase} phase of {}", battle.label(actor)))
            .hint("a stance is asked again after a skill or `become`: return a move or nil in the end"));
    }
    match Failure::separate(check::plan(battle, &command))? {
        Ok(plan) => execute::carry_out(battle, plan),
        Err(refusal) => {
            let label = battle.label(actor);
            let code = refusal.code();
            Err(blame(format!("gave {label} an illegal command ({code}): {refusal}"))
                .hint("try a command with `battle:check(command)` before returning it"))
        }
    }
}
