//! Letting standing orders and stances play.

use crate::rules::command::{Command, check, execute, orders, skill_orders};
use crate::rules::content::{Id, Stance};
use crate::rules::hooks::Callback;
use crate::rules::state::{Actor, Entry, FormationId, Phase, UnitId};
use crate::rules::{Battle, Failure, Fault, limits};
use std::rc::Rc;

/// How often a stance may answer for one entry, beyond its attacks and a few answers for each member.
const SPARE_ANSWERS: usize = 100;

/// The stance that plays for an actor. A member follows its formation's.
pub fn stance_of(battle: &Battle, actor: Actor) -> Option<Id> {
    match actor {
        Actor::Formation(formation) => formation_stance(battle, formation),
        Actor::Unit(unit) => match battle[unit].formation() {
            Some(formation) => formation_stance(battle, formation),
            None => unit_stance(battle, unit),
        },
    }
}

/// The stance that was set for the unit, or else its type's, or else the default.
fn unit_stance(battle: &Battle, unit: UnitId) -> Option<Id> {
    battle[unit].stance.or(battle.kind_of(unit).stance).or(battle.rules().default_stance)
}

/// The stance that was set for the formation, or else its type's, or else its commander's.
fn formation_stance(battle: &Battle, formation: FormationId) -> Option<Id> {
    let body = &battle[formation];
    let own = body.stance.or(battle.rules().formations[body.kind].stance);
    own.or_else(|| unit_stance(battle, battle.commander(formation)?))
}

/// Plays the active entry to its end, by its standing order if that says what to do, else by its stance.
pub fn play_on(battle: &mut Battle) -> Result<(), Fault> {
    let Some(entry) = battle.active() else { return Ok(()) };
    let turn = battle.turn();
    let members = if let Actor::Formation(formation) = entry.actor { battle[formation].seats.len() } else { 0 };
    let attacks = if entry.phase == Phase::Attack { limits::ATTACKS as usize } else { 0 };
    let max_answers = SPARE_ANSWERS + 4 * members + attacks;

    for answers in 1.. {
        let played = battle.transact(|battle| play_one_command(battle, entry, answers > max_answers));
        played.map_err(|fault| battle.add_moment(fault))?;
        if battle.turn() != turn || battle.active() != Some(entry) {
            break;
        }
    }
    Ok(())
}

fn play_one_command(battle: &mut Battle, entry: Entry, has_answered_too_often: bool) -> Result<(), Fault> {
    let Entry { actor, phase } = entry;
    if skill_orders::use_if_due(battle, entry)? || (phase == Phase::Move && orders::follow(battle, actor)?) {
        return Ok(());
    }
    let Some(stance) = stance_of(battle, actor) else {
        let plan = check::plan(battle, &Command::Pass).map_err(Failure::into_fault)?;
        return execute::carry_out(battle, plan);
    };

    let rules = Rc::clone(battle.rules());
    let stance = &rules.stances[stance];
    let callback = if phase == Phase::Move { stance.moves } else { stance.attacks };
    let mut command = match callback {
        Some(callback) => rules.scripts.decide(callback, battle, actor)?,
        None => Command::Pass,
    };
    if skill_orders::uses_kept_skill(battle, &command) {
        command = Command::Pass;
    }
    if has_answered_too_often {
        let problem = format!("never ends the {phase} phase of {}", battle.label(actor));
        return Err(stance_fault(battle, stance, callback, &problem)
            .hint("a stance is asked again after a skill or `become`: return a move or nil in the end"));
    }

    match Failure::separate(check::plan(battle, &command))? {
        Ok(plan) => execute::carry_out(battle, plan),
        Err(refusal) => {
            let problem = format!("gave {} an illegal command ({}): {refusal}", battle.label(actor), refusal.code());
            Err(stance_fault(battle, stance, callback, &problem)
                .hint("try a command with `battle:check(command)` before returning it"))
        }
    }
}

/// The fault points at the callback that answered or, if there is none, at the stance's definition.
fn stance_fault(battle: &Battle, stance: &Stance, callback: Option<Callback>, problem: &str) -> Fault {
    let origin = match callback {
        Some(callback) => battle.rules().scripts.origin(callback),
        None => stance.about.origin.clone(),
    };
    Fault::new(format!("the stance `{}` {problem}", stance.about.id)).at(origin)
}
