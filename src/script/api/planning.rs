//! What commanders need of the battle: forks, the shapes on offer, and giving reasons.

use crate::ai;
use crate::rules::content::Kind;
use crate::rules::state::Topic;
use crate::rules::turn::plans;
use crate::rules::{Fault, Refusal};
use crate::script::api::bridge::Bridge;
use crate::script::api::call::Call;
use crate::script::api::member::Member::{self, Field, Method};
use crate::script::vm::host::Power;
use crate::script::vm::stack::{Returned, Value};

pub const OUT_OF_FORESIGHT: &str = "this callback's budget for forks is spent";

pub static MEMBERS: &[Member<()>] = &[
    Field("forked", |lua, _, ()| lua.out(lua.stack.host.in_fork.get())),
    Field("foresight", |lua, _, ()| lua.out(lua.stack.host.foresight.get())),
    Method("fork", fork),
    Method("forms", |call, ()| {
        let mut units = call.units(0)?;
        units.sort_unstable();
        units.dedup();
        let types = call.bridge.look(|battle| Ok(battle.rules().formations.iter().count()))?;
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
        let commander = call.optional(1, |lua, id| lua.own_id(id, Kind::Commander))?;
        if call.bridge.stack.host.in_fork.get() {
            return call.answer::<()>(Err(Refusal::NotAllowed("a fork has no commanders")));
        }
        call.effect(|battle| plans::appoint(battle, side, commander))
    }),
    Method("explain", |call, ()| {
        let topic = topic(call)?;
        let reason = call.optional(1, Bridge::short_text)?;
        let is_commander = call.bridge.stack.host.power() == Power::Command;
        call.change(Power::Decide, |battle| {
            let (side, topic) = match topic {
                Topic::Plan(side) => (side, topic),
                Topic::Verdict => unreachable!("a subject is a side or an actor"),
                Topic::Role(actor) | Topic::LogEntry(actor) => {
                    (battle.state().side_of(actor), if is_commander { Topic::Role(actor) } else { topic })
                }
            };
            if is_commander && Some(side) != battle.viewpoint() {
                return Err(Fault::new("a commander can `explain` only its own side").into());
            }
            plans::explain(battle, topic, reason.as_deref());
            Ok(())
        })
    }),
    Method("reason", |call, ()| {
        let topic = topic(call)?;
        call.query(10, |battle| {
            let said = |topic| battle.state().reasons.get(&topic).map(ToString::to_string);
            Ok((said(topic), if let Topic::LogEntry(actor) = topic { said(Topic::Role(actor)) } else { None }))
        })
    }),
];

fn topic(call: &Call) -> Result<Topic, Fault> {
    call.read(0, |lua, subject| match subject {
        Value::Text(_) => lua.side(subject).map(Topic::Plan),
        _ => lua.actor(subject).map(Topic::LogEntry),
    })
}

fn fork<'a>(call: &Call<'a>, (): ()) -> Returned<'a> {
    let lua = call.bridge;
    let side = call.read(0, Bridge::side)?;
    let host = call.bridge.stack.host;
    let body = call.read(1, |lua, body| {
        lua.stack.owned(body).as_function().cloned().ok_or_else(|| lua.expected("a function", body))
    })?;
    let seed = call.optional(2, |lua, seed| lua.whole(seed, 0..=1 << 53))?.unwrap_or(0) as u64;
    if host.in_fork.get() {
        return call.answer::<()>(Err(Refusal::NotAllowed("a fork cannot be forked")));
    }
    lua.spend(2000)?;
    let made = lua.look(|battle| {
        // Copying a large empty map is work too.
        let cost = battle.state().units.len() + battle.state().map.tiles.len() / 1024;
        Ok(host.spend_foresight(cost).then(|| battle.fork(side, seed)))
    })?;
    let Some(mut fork) = made else { return call.answer::<()>(Err(Refusal::NotAllowed(OUT_OF_FORESIGHT))) };
    let result = host.fork(&mut fork, || {
        // Whoever was to act next may be unseen, and so not there.
        host.change(lua.serial, Power::Drive, "fork", |fork| fork.transact(|_| Ok(())))?.ok();
        Ok(body.call::<mlua::Value>(lua.battle().owned())?)
    })?;
    lua.stack.push_owned(result)
}
