//! A formation's fields, queries and effects.

use crate::ai::{self, SkillChoice};
use crate::rules::combat::{Engagement, contact, engagement};
use crate::rules::content::{FormationType, Kind};
use crate::rules::edit::effects;
use crate::rules::formation::{deployment, membership};
use crate::rules::state::{Actor, FormationId, UnitId};
use crate::rules::{Battle, Fault};
use crate::script::api::bridge::Bridge;
use crate::script::api::member::Member::{self, Field, Method};
use crate::script::api::outgoing::SeatedSlot;

pub static MEMBERS: &[Member<FormationId>] = &[
    Field("kind", |bridge, _, _| Ok(bridge.stack.push_word("formation"))),
    Field("id", |bridge, _, formation| bridge.push(formation.0 + 1)),
    Field("name", |bridge, battle, formation| bridge.push(battle[formation].name.as_deref())),
    Field("type", |bridge, battle, formation| bridge.push(battle[formation].kind)),
    Field("form", |bridge, battle, formation| bridge.push(battle[formation].form)),
    Field("facing", |bridge, battle, formation| bridge.push(battle[formation].facing)),
    Field("members", |bridge, battle, formation| bridge.push(battle.state().members(formation))),
    Field("size", |bridge, battle, formation| bridge.push(battle[formation].members().count())),
    Field("commander", |bridge, battle, formation| bridge.push(battle.commander(formation))),
    Field("moved", |bridge, battle, formation| bridge.push(battle[formation].moved)),
    Field("advancing", |bridge, battle, formation| bridge.push(battle[formation].advancing)),
    Field("can_attack", |bridge, battle, formation| bridge.push(type_of(battle, formation).can_attack)),
    Field("params", |bridge, battle, formation| {
        bridge.push(&type_of(battle, formation).params_given(&battle[formation].params))
    }),
    Method("set_params", |call, formation| {
        let changes = call.read(0, Bridge::params)?;
        call.order([formation], |battle| membership::set_params(battle, formation, &changes))
    }),
    Method("slots", |call, formation| {
        let bridge = call.bridge;
        bridge.read_battle(|battle| {
            bridge.spend(20 + 60 * battle[formation].seats.len())?;
            let slot = |(index, &unit)| SeatedSlot { placed: battle.state().placed_slot(formation, index), unit };
            bridge.push(battle[formation].seats.iter().enumerate().map(slot).collect::<Vec<_>>())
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
    Method("engaged", |call, formation| call.query(100, |battle| engaged_members(battle, formation))),
    Method("has_trait", |call, formation| {
        let word = call.read(0, Bridge::text)?;
        call.query(5, |battle| Ok(type_of(battle, formation).traits.iter().any(|own| **own == *word)))
    }),
    Method("member_skill", |call, formation| call.query(20, |battle| first_skill_choice(battle, formation))),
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

fn type_of(battle: &Battle, formation: FormationId) -> &FormationType {
    &battle.rules().formations[battle[formation].kind]
}

fn engaged_members(battle: &Battle, formation: FormationId) -> Result<Vec<UnitId>, Fault> {
    let mut engaged = Vec::new();
    for unit in battle[formation].members() {
        if engagement::strongest_on(battle, unit)? != Engagement::None {
            engaged.push(unit);
        }
    }
    Ok(engaged)
}

/// The formation's own best skill, or else that of the first member that has one worth using.
fn first_skill_choice(battle: &Battle, formation: FormationId) -> Result<Option<SkillChoice>, Fault> {
    let members = battle[formation].members().map(Actor::Unit);
    for user in std::iter::once(Actor::Formation(formation)).chain(members) {
        if let Some(choice) = ai::best_skill(battle, user)? {
            return Ok(Some(choice));
        }
    }
    Ok(None)
}
