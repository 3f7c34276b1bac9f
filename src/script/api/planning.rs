//! The battle's members that commanders need: forks, the formations that units could take, and giving reasons.

use crate::ai;
use crate::rules::Fault;
use crate::rules::content::Kind;
use crate::rules::state::Topic;
use crate::rules::turn::plans;
use crate::script::api::bridge::Bridge;
use crate::script::api::call::Call;
use crate::script::api::member::Member::{self, Field, Method};
use crate::script::vm::host::Permission;
use crate::script::vm::stack::values::{Returned, Value};

pub const OUT_OF_FORESIGHT: &str = "this callback's budget for forks is spent";

pub static MEMBERS: &[Member<()>] = &[
    Field("forked", |bridge, _, ()| bridge.push(bridge.stack.host.in_fork.get())),
    Field("foresight", |bridge, _, ()| bridge.push(bridge.stack.host.foresight.get())),
    Method("fork", fork),
    Method("forms", |call, ()| {
        let mut units = call.units(0)?;
        units.sort_unstable();
        units.dedup();
        let types = call.bridge.read_battle(|battle| Ok(battle.rules().formations.iter().count()))?;
        call.query(types * (100 + 20 * units.len()), |battle| {
            units.retain(|&unit| battle[unit].alive());
            ai::forms(battle, &units)
        })
    }),
    Method("commander", |call, ()| {
        let side = call.read(0, Bridge::side)?;
        call.query(5, |battle| Ok(battle[side].commander))
    }),
    Method("set_commander", |call, ()| {
        let side = call.read(0, Bridge::side)?;
        let commander = call.optional(1, |bridge, id| bridge.callers_id(id, Kind::Commander))?;
        if call.bridge.stack.host.in_fork.get() {
            return call.refuse("a fork has no commanders");
        }
        call.effect(|battle| plans::appoint(battle, side, commander))
    }),
    Method("explain", explain),
    Method("reason", |call, ()| {
        let topic = call.read(0, read_topic)?;
        call.query(10, |battle| {
            let reason_for = |topic| battle.state().reasons.get(&topic).map(ToString::to_string);
            let reason = reason_for(topic);
            let role = if let Topic::LastAction(actor) = topic { reason_for(Topic::Role(actor)) } else { None };
            Ok((reason, role))
        })
    }),
];

/// A side's name stands for its plan, and an actor for what its stance last did.
fn read_topic<'a>(bridge: Bridge<'a>, subject: Value<'a>) -> Result<Topic, Fault> {
    match subject {
        Value::Text(_) => bridge.side(subject).map(Topic::Plan),
        _ => bridge.actor(subject).map(Topic::LastAction),
    }
}

fn explain<'a>(call: &Call<'a>, (): ()) -> Returned<'a> {
    let mut topic = call.read(0, read_topic)?;
    let reason = call.optional(1, Bridge::short_text)?;

    // What a commander says about an actor is that actor's role in the plan.
    let is_commander = call.bridge.stack.host.permission() == Permission::Command;
    if is_commander && let Topic::LastAction(actor) = topic {
        topic = Topic::Role(actor);
    }

    call.change(Permission::Decide, |battle| {
        let side = match topic {
            Topic::Plan(side) => side,
            Topic::Role(actor) | Topic::LastAction(actor) => battle.state().side_of(actor),
            Topic::Verdict => unreachable!("a subject is a side or an actor"),
        };
        if is_commander && Some(side) != battle.viewpoint() {
            return Err(Fault::new("a commander can `explain` only its own side").into());
        }
        plans::explain(battle, topic, reason.as_deref());
        Ok(())
    })
}

fn fork<'a>(call: &Call<'a>, (): ()) -> Returned<'a> {
    let bridge = call.bridge;
    let host = bridge.stack.host;
    let side = call.read(0, Bridge::side)?;
    let body = call.read(1, |bridge, body| {
        bridge.stack.owned(body).as_function().cloned().ok_or_else(|| bridge.expected("a function", body))
    })?;
    let seed = call.optional(2, |bridge, seed| bridge.whole(seed, 0..=1 << 53))?.unwrap_or(0) as u64;
    if host.in_fork.get() {
        return call.refuse("a fork cannot be forked");
    }

    bridge.spend(2000)?;
    let fork = bridge.read_battle(|battle| {
        // Copying a large empty map is work too.
        let cost = battle.state().units.len() + battle.state().map.tiles.len() / 1024;
        if host.spend_foresight(cost) { Ok(Some(battle.fork(side, seed))) } else { Ok(None) }
    })?;
    let Some(mut fork) = fork else { return call.refuse(OUT_OF_FORESIGHT) };

    let result = host.fork(&mut fork, || {
        // Whoever was to act next may be unseen, and so not in the fork. An empty transaction moves the turn past them.
        host.change_battle(bridge.serial, Permission::Play, "fork", |fork| fork.transact(|_| Ok(())))?.ok();
        Ok(body.call::<mlua::Value>(bridge.battle().to_userdata())?)
    })?;
    bridge.stack.push_owned(result)
}
