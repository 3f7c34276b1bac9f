//! What units and formations have in common.

use crate::ai;
use crate::rules::combat::skills;
use crate::rules::command::{autoplay, orders};
use crate::rules::content::Kind;
use crate::rules::state::Actor;
use crate::script::api::bridge::Bridge;
use crate::script::api::member::Member::{self, Field, Method};

pub static MEMBERS: &[Member<Actor>] = &[
    Field("x", |lua, battle, actor| lua.out(battle.state().place_of(actor).x)),
    Field("y", |lua, battle, actor| lua.out(battle.state().place_of(actor).y)),
    Field("side", |lua, battle, actor| lua.out(battle[battle.state().side_of(actor)].name.as_str())),
    Field("alive", |lua, battle, actor| lua.out(battle.state().is_alive(actor))),
    Field("stance", |lua, battle, actor| lua.out(autoplay::stance_of(battle, actor))),
    Field("current_order", |lua, battle, actor| lua.out(battle.state().order_of(actor))),
    Field("skills", |lua, battle, actor| lua.out(skills::skills_of(battle, actor).to_vec())),
    Method("cooldown", |call, actor| {
        let skill = call.id_or_removed(0, Kind::Skill)?;
        call.query(10, |battle| Ok(battle.state().cooldown(actor, skill)))
    }),
    Method("best_skill", |call, actor| {
        call.query(0, |battle| Ok(ai::best_skill(battle, actor)?.map(|choice| (choice, choice.score))))
    }),
    Method("order", |call, actor| {
        let command = call.command(0)?;
        call.order([actor], |battle| orders::give(battle, actor, &command))
    }),
    Method("gauge", |call, actor| {
        let id = call.id(0, Kind::Gauge)?;
        call.query(5, |battle| {
            let reading = battle.rules().gauges[id].read(battle, actor)?;
            Ok(reading.map_or((None, None), |reading| (Some(reading.share), reading.label)))
        })
    }),
    Method("nearest_enemy", |call, actor| {
        let within_grasp = call.optional(0, Bridge::flag)?.unwrap_or(false);
        let without = call.optional(1, |lua, status| lua.id_or_removed(status, Kind::Status))?;
        call.query(100, |battle| Ok(ai::nearest_enemy(battle, actor, within_grasp, without).unzip()))
    }),
];
