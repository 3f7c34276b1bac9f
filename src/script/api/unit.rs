//! A unit's fields and queries.

use crate::ai::{self, Action, Weights};
use crate::rules::combat::{blow, contact, engagement, targeting, weapons};
use crate::rules::content::{Id, Kind};
use crate::rules::movement::reach;
use crate::rules::state::{Area, UnitId};
use crate::rules::stats::WeaponStats;
use crate::rules::{Battle, Failure, Fault, StringEnum, stats};
use crate::script::api::bridge::Bridge;
use crate::script::api::call::Call;
use crate::script::api::incoming::is_same_text;
use crate::script::api::member::Member::{self, Field, Method};
use crate::script::api::outgoing::WeaponInfo;
use crate::script::vm::handle::Handle;
use crate::script::vm::stack::values::{Returned, Stack, Value};

pub static MEMBERS: &[Member<UnitId>] = &[
    Field("kind", |bridge, _, _| Ok(bridge.stack.push_word("unit"))),
    Field("id", |bridge, _, unit| bridge.push(unit.0 + 1)),
    Field("name", |bridge, battle, unit| bridge.push(battle[unit].name.as_deref())),
    Field("type", |bridge, battle, unit| bridge.push(battle[unit].kind)),
    Field("category", |bridge, battle, unit| bridge.push(battle.kind_of(unit).category.as_str())),
    Field("weapon", |bridge, battle, unit| bridge.push(stats::weapon(battle, unit))),
    Field("cost", |bridge, battle, unit| bridge.push(battle.kind_of(unit).cost)),
    Field("weapons", |bridge, battle, unit| bridge.push(weapons_of(battle, unit))),
    Field("facing", |bridge, battle, unit| bridge.push(battle[unit].facing)),
    Field("hp", |bridge, battle, unit| bridge.push(stats::hp(battle, unit))),
    Field("health", |bridge, battle, unit| bridge.push(battle[unit].health.share())),
    Field("formation", |bridge, battle, unit| bridge.push(battle[unit].formation())),
    Field("slot", |bridge, battle, unit| bridge.push(battle[unit].seat.map(|seat| seat.slot + 1))),
    Field("in_place", |bridge, battle, unit| bridge.push(battle.state().in_place(unit))),
    Field("roll", |bridge, battle, unit| bridge.push(battle[unit].turn.roll)),
    Field("moved", |bridge, battle, unit| bridge.push(battle[unit].turn.moved)),
    Field("walked", |bridge, battle, unit| bridge.push(battle[unit].turn.walked)),
    Field("front", |bridge, battle, unit| bridge.push(blow::front_of(battle, unit))),
    Field("flees", |bridge, battle, unit| bridge.push(stats::flees(battle, unit))),
    Method("file", |call, unit| {
        let front = call.optional(0, Bridge::facing)?;
        call.query(20, |battle| Ok(contact::file(battle, unit, front.unwrap_or(blow::front_of(battle, unit))).to_vec()))
    }),
    Field("statuses", |bridge, battle, unit| {
        bridge.push(battle[unit].statuses.iter().map(|status| status.id).collect::<Vec<_>>())
    }),
    Method("has_class", |call, unit| {
        let class = call.read(0, Bridge::bytes)?;
        call.query(5, |battle| Ok(battle.kind_of(unit).classes.iter().any(|own| is_same_text(own, class))))
    }),
    Method("has_trait", |call, unit| {
        let word = call.read(0, Bridge::bytes)?;
        call.query(5, |battle| Ok(battle.kind_of(unit).traits.iter().any(|own| is_same_text(own, word))))
    }),
    Method("has_status", |call, unit| {
        let status = call.id_or_removed(0, Kind::Status)?;
        call.query(10, |battle| Ok(battle.state().has_status(unit, status)))
    }),
    Method("ammo", |call, unit| {
        let name = call.read(0, Bridge::weapon)?;
        call.query(5, |battle| {
            // It is a fault to ask about a weapon that the unit does not have.
            weapon_named(battle, unit, name)?;
            Ok(weapons::ammo(battle, unit, name))
        })
    }),
    Method("steps", |call, unit| call.query(5, |battle| reach::steps_of(battle, unit))),
    Method("engagement", |call, unit| call.query(10, |battle| engagement::strongest_on(battle, unit))),
    Method("engagers", |call, unit| call.query(10, |battle| engagement::engagers(battle, unit))),
    Method("engages", |call, unit| {
        let tile = call.place(0)?;
        call.query(10, |battle| engagement::engages(battle, unit, tile))
    }),
    Method("engaged_tiles", |call, unit| {
        call.query(40, |battle| {
            let engaged = engagement::engaged_tiles(battle, unit)?;
            Ok(engaged.into_iter().map(|(tile, _)| tile).collect::<Vec<_>>())
        })
    }),
    Method("reachable", |call, unit| call.query(400, |battle| reach::tiles(battle, unit))),
    Method("path_to", |call, unit| {
        let to = call.place(0)?;
        call.bridge.spend(200)?;
        let path = call.bridge.read_battle(|battle| Failure::separate(reach::path_for(battle, unit, to)))?;
        call.answer(path)
    }),
    Method("preview", |call, unit| {
        let target = call.unit(0)?;
        let from = call.optional(1, Bridge::place)?;
        let with = call.optional(2, Bridge::weapon)?;
        call.query(20, |battle| {
            let weapon = with.map(|name| weapon_named(battle, unit, name)).transpose()?;
            blow::preview_from(battle, unit, from.unwrap_or(battle[unit].at), target, weapon)
        })
    }),
    Method("targets", |call, unit| {
        let with = call.optional(0, Bridge::weapon)?;
        call.query(40, |battle| targeting::targets_with(battle, unit, with))
    }),
    Method("best_target", |call, unit| call.query(60, |battle| ai::best_target(battle, unit))),
    Method("best_attack", |call, unit| call.query(60, |battle| Ok(ai::best_attack(battle, unit)?.map(Action::Attack)))),
    Method("best_move", |call, unit| {
        let weights = call.read(0, read_weights)?;
        call.query(600, |battle| {
            let best = ai::best_move(battle, unit, &weights)?;
            Ok((best, best.score, best.target))
        })
    }),
];

fn weapons_of(battle: &Battle, unit: UnitId) -> Vec<WeaponInfo<'_>> {
    let mut carried = Vec::new();
    for weapon in &battle.kind_of(unit).weapons {
        if let Ok(weapon) = weapons::named(battle, unit, weapon.name) {
            carried.push(WeaponInfo { weapon, ammo: weapons::ammo(battle, unit, weapon.name) });
        }
    }
    carried
}

fn weapon_named(battle: &Battle, unit: UnitId, name: Id) -> Result<&WeaponStats, Fault> {
    let known = battle.kind_of(unit).weapons.iter().map(|weapon| weapon.name.as_str());
    weapons::named(battle, unit, name).map_err(|_| Fault::unknown("weapon", &name, known).within(battle[unit].kind))
}

/// `acies.strike(battle, unit)`
pub fn strike(stack: Stack) -> Returned {
    let Some(battle @ Handle { actor: None, .. }) = stack.argument(0).handle() else {
        return Err(Fault::new("`acies.strike` takes the battle and a unit"));
    };
    let call = Call { bridge: Bridge::new(stack, battle), name: "strike" };
    let unit = call.bridge.unit(stack.argument(1)).map_err(|fault| fault.within("argument 2 of `strike`"))?;
    call.query(60, |battle| ai::strike(battle, unit))
}

pub const WEIGHTS: [&str; 19] = [
    "strike",
    "damage",
    "wounded",
    "flank",
    "rear",
    "committed",
    "exposed",
    "engaged",
    "threatened",
    "distance",
    "cover",
    "elevation",
    "friends",
    "steps",
    "approach",
    "toward",
    "watch",
    "home",
    "leash",
];

fn read_weights<'a>(bridge: Bridge<'a>, table: Value<'a>) -> Result<Weights, Fault> {
    let [
        strike,
        damage,
        wounded,
        flank,
        rear,
        committed,
        exposed,
        engaged,
        threatened,
        distance,
        cover,
        elevation,
        friends,
        steps,
        approach,
        toward,
        watch,
        home,
        leash,
    ] = bridge.fields(table, &WEIGHTS)?;
    let radius = bridge.field("leash", leash, Bridge::count)?.unwrap_or(0);
    Ok(Weights {
        strike: read_weight(bridge, "strike", strike)?,
        damage: read_weight(bridge, "damage", damage)?,
        wounded: read_weight(bridge, "wounded", wounded)?,
        flank: read_weight(bridge, "flank", flank)?,
        rear: read_weight(bridge, "rear", rear)?,
        committed: read_weight(bridge, "committed", committed)?,
        exposed: read_weight(bridge, "exposed", exposed)?,
        engaged: read_weight(bridge, "engaged", engaged)?,
        threatened: read_weight(bridge, "threatened", threatened)?,
        distance: read_weight(bridge, "distance", distance)?,
        cover: read_weight(bridge, "cover", cover)?,
        elevation: read_weight(bridge, "elevation", elevation)?,
        friends: read_weight(bridge, "friends", friends)?,
        steps: read_weight(bridge, "steps", steps)?,
        approach: read_weight(bridge, "approach", approach)?,
        toward: bridge.field("toward", toward, Bridge::place)?,
        watch: bridge.field("watch", watch, Bridge::place)?,
        leash: bridge.field("home", home, Bridge::place)?.map(|centre| Area { centre, radius }),
    })
}

#[inline]
fn read_weight<'a>(bridge: Bridge<'a>, name: &str, value: Value<'a>) -> Result<f64, Fault> {
    let weight = bridge.field(name, value, |bridge, value| bridge.number(value, f64::MIN))?;
    Ok(weight.unwrap_or(0.0))
}
