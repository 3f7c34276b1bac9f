//! What units and formations have in common.

use crate::ai;
use crate::rules::combat::{AttackArc, contact, skills};
use crate::rules::command::{autoplay, orders, skill_orders};
use crate::rules::content::{Id, Kind};
use crate::rules::state::{Actor, UnitId};
use crate::rules::{Battle, StringEnum, stats};
use crate::script::api::bridge::Bridge;
use crate::script::api::call::Call;
use crate::script::api::member::Member::{self, Field, Method};
use crate::script::api::outgoing::ByName;
use crate::script::vm::stack::values::Returned;

pub static MEMBERS: &[Member<Actor>] = &[
    Field("x", |bridge, battle, actor| bridge.push(battle.state().place_of(actor).x)),
    Field("y", |bridge, battle, actor| bridge.push(battle.state().place_of(actor).y)),
    Field("side", |bridge, battle, actor| bridge.push(battle[battle.state().side_of(actor)].name.as_str())),
    Field("alive", |bridge, battle, actor| bridge.push(battle.state().is_alive(actor))),
    Field("stance", |bridge, battle, actor| bridge.push(autoplay::stance_of(battle, actor))),
    Field("own_stance", |bridge, battle, actor| match actor {
        Actor::Unit(unit) => bridge.push(battle[unit].stance),
        Actor::Formation(formation) => bridge.push(battle[formation].stance),
    }),
    Field("current_order", |bridge, battle, actor| bridge.push(battle.state().order_of(actor))),
    Field("skills", |bridge, battle, actor| bridge.push(skills::skills_of(battle, actor).to_vec())),
    Field("run_up", |bridge, battle, actor| bridge.push(highest(battle, actor, contact::run_up))),
    Field("ground_cost", |bridge, battle, actor| bridge.push(highest(battle, actor, ground_cost))),
    Method("stat", |call, actor| {
        let stat = call.read(0, Bridge::stat)?;
        mean(call, actor, |battle, unit| stats::value(battle, unit, stat))
    }),
    Method("meter", |call, actor| {
        let meter = call.id_or_removed(0, Kind::Meter)?;
        mean(call, actor, |battle, unit| battle[unit].meter(meter))
    }),
    Method("meters", |call, actor| call.query(20, |battle| Ok(meters(battle, actor)))),
    Method("contacts", |call, actor| {
        let arcs = call.optional(0, |bridge, arcs| bridge.list(arcs, |bridge, arc| bridge.word(arc, "arc")))?;
        let arcs = arcs.as_deref().unwrap_or(AttackArc::ALL);
        call.query(40, |battle| {
            let contact_of = |unit| contact::in_arcs(battle, unit, arcs);
            Ok(match actor {
                Actor::Unit(unit) if !battle[unit].alive() => Vec::new(),
                Actor::Unit(unit) => contact_of(unit).into_iter().collect(),
                Actor::Formation(formation) => battle[formation].members().filter_map(contact_of).collect(),
            })
        })
    }),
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
    Method("reserve", |call, actor| {
        let skill = call.id(0, Kind::Skill)?;
        let is_reserved = call.optional(1, Bridge::flag)?.unwrap_or(true);
        call.order([actor], |battle| skill_orders::reserve(battle, actor, skill, is_reserved))
    }),
    Method("gauge", |call, actor| {
        let id = call.id(0, Kind::Gauge)?;
        call.query(5, |battle| match battle.rules().gauges[id].read(battle, actor)? {
            Some(reading) => Ok((Some(reading.share), reading.label)),
            None => Ok((None, None)),
        })
    }),
    Method("nearest_enemy", |call, actor| {
        let within_grasp = call.optional(0, Bridge::flag)?.unwrap_or(false);
        let without = call.optional(1, |bridge, status| bridge.id_or_removed(status, Kind::Status))?;
        let within = call.optional(2, Bridge::count)?;
        call.query(100, |battle| Ok(ai::nearest_enemy(battle, actor, within_grasp, without, within).unzip()))
    }),
];

fn ground_cost(battle: &Battle, unit: UnitId) -> u32 {
    let cost = battle.terrain_at(battle[unit].at).and_then(|ground| ground.cost_for(&battle.kind_of(unit).classes));
    u32::from(cost.unwrap_or(1))
}

/// A unit's own number, or the highest among a formation's members.
fn highest(battle: &Battle, actor: Actor, of: fn(&Battle, UnitId) -> u32) -> u32 {
    match actor {
        Actor::Unit(unit) => of(battle, unit),
        Actor::Formation(formation) => battle[formation].members().map(|unit| of(battle, unit)).max().unwrap_or(0),
    }
}

/// Every meter that is above 0. For a formation, each is the mean of its members' values.
fn meters(battle: &Battle, actor: Actor) -> ByName<f64> {
    let formation = match actor {
        Actor::Unit(unit) => return ByName(battle[unit].meters.clone()),
        Actor::Formation(formation) => &battle[formation],
    };

    let mut totals: Vec<(Id, f64)> = Vec::new();
    for unit in formation.members() {
        for &(meter, value) in &battle[unit].meters {
            match totals.iter_mut().find(|(id, _)| *id == meter) {
                Some((_, total)) => *total += value,
                None => totals.push((meter, value)),
            }
        }
    }

    let count = formation.members().count() as f64;
    ByName(totals.into_iter().map(|(meter, total)| (meter, total / count)).collect())
}

/// A unit's own number, or the mean of a formation's members.
fn mean<'a>(call: &Call<'a>, actor: Actor, of: impl Fn(&Battle, UnitId) -> f64) -> Returned<'a> {
    call.query(5, |battle| {
        if let Actor::Formation(formation) = actor {
            call.bridge.spend(battle[formation].seats.len())?;
        }
        Ok(battle.state().mean_of(actor, |unit| of(battle, unit)))
    })
}
