//! A formation's fields, queries and effects.

use crate::ai;
use crate::rules::combat::{Engagement, contact, engagement};
use crate::rules::content::Kind;
use crate::rules::edit::effects;
use crate::rules::formation::{deployment, membership};
use crate::rules::state::{Actor, FormationId};
use crate::script::api::bridge::Bridge;
use crate::script::api::member::Member::{self, Field, Method};
use crate::script::api::outgoing::SeatedSlot;

pub static MEMBERS: &[Member<FormationId>] = &[
    Field("kind", |lua, _, _| lua.out("formation")),
    Field("id", |lua, _, formation| lua.out(formation.0 + 1)),
    Field("name", |lua, battle, formation| lua.out(battle[formation].name.as_deref())),
    Field("type", |lua, battle, formation| lua.out(battle[formation].kind)),
    Field("form", |lua, battle, formation| lua.out(battle[formation].form)),
    Field("facing", |lua, battle, formation| lua.out(battle[formation].facing)),
    Field("members", |lua, battle, formation| lua.out(battle.state().members(formation))),
    Field("size", |lua, battle, formation| lua.out(battle[formation].members().count())),
    Field("commander", |lua, battle, formation| lua.out(battle.commander(formation))),
    Field("moved", |lua, battle, formation| lua.out(battle[formation].moved)),
    Field("advancing", |lua, battle, formation| lua.out(battle[formation].advancing)),
    Field("can_attack", |lua, battle, formation| lua.out(battle.rules().formations[battle[formation].kind].can_attack)),
    Field("params", |lua, battle, formation| {
        lua.out(&battle.rules().formations[battle[formation].kind].params_given(&battle[formation].params))
    }),
    Method("set_params", |call, formation| {
        let changes = call.read(0, Bridge::params)?;
        call.order([formation], |battle| membership::set_params(battle, formation, &changes))
    }),
    Method("slots", |call, formation| {
        let lua = call.bridge;
        lua.look(|battle| {
            lua.spend(20 + 60 * battle[formation].seats.len())?;
            let slot = |(index, &unit)| SeatedSlot(battle.state().placed_slot(formation, index), unit);
            lua.out(battle[formation].seats.iter().enumerate().map(slot).collect::<Vec<_>>())
        })
    }),
    Method("centre", |call, formation| call.query(20, |battle| Ok(ai::centre(battle, Actor::Formation(formation))))),
    Method("frontage", |call, formation| {
        let facing = call.optional(0, Bridge::facing)?;
        call.query(40, |battle| Ok(contact::frontage(battle, formation, facing.unwrap_or(battle[formation].facing))))
    }),
    Method("steps", |call, formation| {
        call.query(40, |battle| deployment::pace(battle, formation, battle[formation].kind))
    }),
    Method("engaged", |call, formation| {
        call.query(100, |battle| {
            let engaged = |unit| {
                engagement::strongest_on(battle, unit)
                    .map(|engagement| (engagement != Engagement::None).then_some(unit))
            };
            battle[formation].members().filter_map(|unit| engaged(unit).transpose()).collect::<Result<Vec<_>, _>>()
        })
    }),
    Method("has_trait", |call, formation| {
        let word = call.read(0, Bridge::text)?;
        call.query(5, |battle| {
            Ok(battle.rules().formations[battle[formation].kind].traits.iter().any(|own| **own == *word))
        })
    }),
    Method("member_skill", |call, formation| {
        call.query(20, |battle| {
            let mut users =
                [Actor::Formation(formation)].into_iter().chain(battle[formation].members().map(Actor::Unit));
            users.find_map(|user| ai::best_skill(battle, user).transpose()).transpose()
        })
    }),
    Method("set_anchor", |call, formation| {
        let anchor = call.place(0)?;
        call.effect(|battle| effects::set_anchor(battle, formation, anchor))
    }),
    Method("join", |call, formation| {
        let unit = call.unit(0)?;
        call.order([Actor::Formation(formation), unit.into()], |battle| membership::join(battle, formation, unit))
    }),
    Method("leave", |call, formation| {
        let unit = call.unit(0)?;
        call.order([Actor::Formation(formation), unit.into()], |battle| membership::leave(battle, formation, unit))
    }),
    Method("become", |call, formation| {
        let kind = call.id(0, Kind::Formation)?;
        call.order([formation], |battle| membership::change_type(battle, formation, kind))
    }),
    Method("disband", |call, formation| call.order([formation], |battle| membership::disband(battle, formation))),
    Method("reseat", |call, formation| call.effect(|battle| membership::reseat(battle, formation))),
    Method("swap", |call, formation| {
        let one = call.unit(0)?;
        let other = call.unit(1)?;
        call.effect(|battle| membership::swap_members(battle, formation, one, other))
    }),
];
