//! The battle's methods that pause it, and those that play it on, which tests, forks and the console may call.

use crate::rules::breakpoint::Pause;
use crate::rules::command::Command;
use crate::rules::state::{Actor, Entry, Phase};
use crate::rules::{Battle, Failure, Fault, Refusal};
use crate::script::api::bridge::Bridge;
use crate::script::api::call::Call;
use crate::script::api::member::Member::{self, Method};
use crate::script::api::planning::OUT_OF_FORESIGHT;
use crate::script::vm::debugging::{note_pause, wants_pause};
use crate::script::vm::host::{Host, Permission};
use crate::script::vm::stack::values::Returned;

pub static MEMBERS: &[Member<()>] = &[
    Method("play", |call, ()| {
        let command = call.command(0)?;
        advance(call, |battle| battle.play(&command))
    }),
    Method("skip_to", |call, ()| {
        let actor = call.read(0, Bridge::actor)?;
        let phase = call.read(1, |bridge, phase| bridge.word(phase, "phase"))?;
        advance(call, |battle| skip_to(battle, actor, phase))
    }),
    Method("run", |call, ()| {
        let turns = call.optional(0, Bridge::count)?.unwrap_or(1);
        advance(call, |battle| {
            for _ in 0..turns {
                run_turn(call.bridge.stack.host, battle)?;
            }
            Ok(())
        })
    }),
    Method("pause", |call, ()| {
        let note = call.optional(0, Bridge::short_text)?.unwrap_or_default();
        let stack = call.bridge.stack;
        if wants_pause() && !stack.host.in_fork.get() {
            let state = call.bridge.read_battle(|battle| Ok(battle.state().clone()))?;
            note_pause(Pause { note, callers: stack.callers(), state });
        }
        Ok(stack.nothing())
    }),
    Method("undo", |call, ()| {
        let host = call.bridge.stack.host;
        if !host.in_test_body() {
            return Err(Fault::new("`undo` works only in a test's own code").hint("in the window, press Ctrl+Z"));
        }
        let test = host.test_battle(call.bridge.serial)?;
        let checkpoint = test.undoable.borrow_mut().pop().ok_or_else(|| Fault::new("there is nothing to undo"))?;
        test.battle.borrow_mut().unwind(checkpoint);
        call.answer(Ok(()))
    }),
];

/// Plays the battle on, and then lets any commander whose plan is due make it.
fn advance<'a>(call: &Call<'a>, play: impl FnOnce(&mut Battle) -> Result<(), Failure>) -> Returned<'a> {
    call.bridge.spend(400)?;
    call.change(Permission::Play, |battle| {
        play(battle)?;
        Ok(battle.make_plans()?)
    })
}

fn run_turn(host: &Host, battle: &mut Battle) -> Result<(), Failure> {
    if !host.in_fork.get() {
        return Ok(battle.run(1, |_| {})?);
    }

    if battle.outcome().is_none() {
        if !host.spend_foresight(battle.units().count()) {
            return Err(Refusal::NotAllowed(OUT_OF_FORESIGHT).into());
        }
        host.budget.restart_clock();
    }
    // A fork is never undone, so it need not keep its journal.
    Ok(battle.run(1, |battle| battle.forget_before(battle.checkpoint()))?)
}

/// Passes until the actor is active in the given phase. If it never is, the battle is left as it was.
fn skip_to(battle: &mut Battle, actor: Actor, phase: Phase) -> Result<(), Failure> {
    let last_turn = battle.turn() + 2;
    let before = battle.checkpoint();
    while let Some(entry) = battle.active()
        && battle.state().is_alive(actor)
        && battle.turn() <= last_turn
    {
        if entry.phase == phase && is_entry_for(battle, entry, actor) {
            return Ok(());
        }
        battle.play(&Command::Pass)?;
    }

    let label = battle.label(actor);
    battle.unwind(before);
    let problem =
        format!("`skip_to`: {label} never comes up in the {phase} phase: it is gone, or the battle ends first");
    Err(Fault::new(problem).into())
}

/// A member moves with its formation, and a formation attacks from the first of its members to come up.
fn is_entry_for(battle: &Battle, entry: Entry, actor: Actor) -> bool {
    let moves_with =
        |member: Actor, mover: Actor| matches!(member, Actor::Unit(unit) if battle.state().mover(unit) == mover);
    entry.actor == actor || moves_with(actor, entry.actor) || moves_with(entry.actor, actor)
}
