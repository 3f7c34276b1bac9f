//! What units and formations have in common.

use super::Member::{self, Field, Method};
use crate::ai;
use crate::rules::*;
use mlua::MultiValue;

pub static MEMBERS: &[Member<Actor>] = &[
    Field("x", |lua, battle, actor| lua.out(battle.place_of(actor).x)),
    Field("y", |lua, battle, actor| lua.out(battle.place_of(actor).y)),
    Field("side", |lua, battle, actor| lua.out(battle[battle.side_of(actor)].name.as_str())),
    Field("alive", |lua, battle, actor| lua.out(battle.is_alive(actor))),
    Field("stance", |lua, battle, actor| lua.out(battle.stance_of(actor))),
    Field("current_order", |lua, battle, actor| lua.out(battle.order_of(actor))),
    Method("order", |call, actor| {
        let command = call.read(0, |lua, command| lua.command(command, &|| lua.calling_mod()))?;
        call.effect(|battle| battle.give_order(actor, &command))
    }),
    Method("nearest_enemy", |call, actor| {
        call.bridge.host.budget.spend(100)?;
        let within_grasp = call.optional(0, |lua, flag| lua.flag(flag))?.unwrap_or(false);
        let nearest = call.bridge.look(|battle| Ok(ai::nearest_enemy(battle, actor, within_grasp)))?;
        let (enemy, distance) = nearest.unzip();
        Ok(MultiValue::from_vec(vec![call.bridge.out(enemy)?, call.bridge.out(distance)?]))
    }),
];
