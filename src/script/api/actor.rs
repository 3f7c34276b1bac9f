//! What units and formations have in common.

use super::Bridge;
use super::members::Member::{self, Field, Method};
use crate::ai;
use crate::rules::*;

pub static MEMBERS: &[Member<Actor>] = &[
    Field("x", |lua, battle, actor| lua.out(battle.place_of(actor).x)),
    Field("y", |lua, battle, actor| lua.out(battle.place_of(actor).y)),
    Field("side", |lua, battle, actor| lua.out(battle[battle.side_of(actor)].name.as_str())),
    Field("alive", |lua, battle, actor| lua.out(battle.is_alive(actor))),
    Field("stance", |lua, battle, actor| lua.out(battle.stance_of(actor))),
    Field("current_order", |lua, battle, actor| lua.out(battle.order_of(actor))),
    Method("order", |call, actor| {
        let command = call.command(0)?;
        call.effect(|battle| battle.give_order(actor, &command))
    }),
    Method("nearest_enemy", |call, actor| {
        let within_grasp = call.optional(0, Bridge::flag)?.unwrap_or(false);
        call.query(100, |battle| Ok(ai::nearest_enemy(battle, actor, within_grasp).unzip()))
    }),
];
