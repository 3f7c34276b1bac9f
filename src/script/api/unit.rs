//! A unit's fields and queries.

use crate::ai::{self, Weights};
use crate::rules::combat::{blow, contact, engagement, targeting, weapons};
use crate::rules::content::{Id, Kind};
use crate::rules::movement::reach;
use crate::rules::state::{Area, UnitId};
use crate::rules::stats::Arm;
use crate::rules::{Battle, Failure, Fault, StringEnum, stats};
use crate::script::api::bridge::Bridge;
use crate::script::api::member::Member::{self, Field, Method};
use crate::script::api::outgoing::{AttackOn, Carried};
use crate::script::vm::stack::Value;

pub static MEMBERS: &[Member<UnitId>] = &[
    Field("kind", |lua, _, _| lua.out("unit")),
    Field("id", |lua, _, unit| lua.out(unit.0 + 1)),
    Field("name", |lua, battle, unit| lua.out(battle[unit].name.as_deref())),
    Field("type", |lua, battle, unit| lua.out(battle[unit].kind)),
    Field("category", |lua, battle, unit| lua.out(battle.kind_of(unit).category.as_str())),
    Field("weapon", |lua, battle, unit| lua.out(stats::weapon(battle, unit))),
    Field("cost", |lua, battle, unit| lua.out(battle.kind_of(unit).cost)),
    Field("weapons", |lua, battle, unit| {
        let carried =
            |name: Id| Some(Carried(weapons::named(battle, unit, name).ok()?, weapons::ammo(battle, unit, name)));
        lua.out(battle.kind_of(unit).weapons.iter().filter_map(|weapon| carried(weapon.name)).collect::<Vec<_>>())
    }),
    Field("facing", |lua, battle, unit| lua.out(battle[unit].facing)),
    Field("hp", |lua, battle, unit| lua.out(stats::hp(battle, unit))),
    Field("health", |lua, battle, unit| lua.out(battle[unit].health.share())),
    Field("formation", |lua, battle, unit| lua.out(battle[unit].formation())),
    Field("slot", |lua, battle, unit| lua.out(battle[unit].seat.map(|seat| seat.slot + 1))),
    Field("in_place", |lua, battle, unit| lua.out(battle.state().in_place(unit))),
    Field("roll", |lua, battle, unit| lua.out(battle[unit].turn.roll)),
    Field("moved", |lua, battle, unit| lua.out(battle[unit].turn.moved)),
    Field("walked", |lua, battle, unit| lua.out(battle[unit].turn.walked)),
    Field("front", |lua, battle, unit| lua.out(blow::front_of(battle, unit))),
    Field("flees", |lua, battle, unit| lua.out(stats::flees(battle, unit))),
    Method("file", |call, unit| {
        let front = call.optional(0, Bridge::facing)?;
        call.query(20, |battle| Ok(contact::file(battle, unit, front.unwrap_or(blow::front_of(battle, unit))).to_vec()))
    }),
    Field("statuses", |lua, battle, unit| {
        lua.out(battle[unit].statuses.iter().map(|status| status.id).collect::<Vec<_>>())
    }),
    Method("has_class", |call, unit| {
        let class = call.read(0, Bridge::text)?;
        call.query(5, |battle| Ok(battle.kind_of(unit).classes.iter().any(|own| **own == *class)))
    }),
    Method("has_trait", |call, unit| {
        let word = call.read(0, Bridge::text)?;
        call.query(5, |battle| Ok(battle.kind_of(unit).traits.iter().any(|own| **own == *word)))
    }),
    Method("has_status", |call, unit| {
        let status = call.id_or_removed(0, Kind::Status)?;
        call.query(10, |battle| Ok(battle.state().has_status(unit, status)))
    }),
    Method("ammo", |call, unit| {
        let name = call.read(0, Bridge::weapon)?;
        call.query(5, |battle| arm_named(battle, unit, name).map(|_| weapons::ammo(battle, unit, name)))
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
            Ok(engagement::engaged_tiles(battle, unit)?.into_iter().map(|(tile, _)| tile).collect::<Vec<_>>())
        })
    }),
    Method("reachable", |call, unit| call.query(400, |battle| reach::tiles(battle, unit))),
    Method("path_to", |call, unit| {
        let to = call.place(0)?;
        call.bridge.spend(200)?;
        call.answer(call.bridge.look(|battle| Failure::separate(reach::path_for(battle, unit, to)))?)
    }),
    Method("preview", |call, unit| {
        let target = call.unit(0)?;
        let from = call.optional(1, Bridge::place)?;
        let with = call.optional(2, Bridge::weapon)?;
        call.query(20, |battle| {
            let arm = with.map(|name| arm_named(battle, unit, name)).transpose()?;
            blow::preview_from(battle, unit, from.unwrap_or(battle[unit].at), target, arm)
        })
    }),
    Method("targets", |call, unit| {
        let with = call.optional(0, Bridge::weapon)?;
        call.query(40, |battle| targeting::targets_with(battle, unit, with))
    }),
    Method("best_target", |call, unit| call.query(60, |battle| ai::best_target(battle, unit))),
    Method("best_attack", |call, unit| call.query(60, |battle| Ok(ai::best_attack(battle, unit)?.map(AttackOn)))),
    Method("best_move", |call, unit| {
        let weights = call.read(0, weights)?;
        call.query(600, |battle| ai::best_move(battle, unit, &weights).map(|best| (best, best.score, best.target)))
    }),
];

fn arm_named(battle: &Battle, unit: UnitId, name: Id) -> Result<&Arm, Fault> {
    let known = battle.kind_of(unit).weapons.iter().map(|weapon| weapon.name.as_str());
    weapons::named(battle, unit, name).map_err(|_| Fault::unknown("weapon", &name, known).within(battle[unit].kind))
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

fn weights<'a>(lua: Bridge<'a>, table: Value<'a>) -> Result<Weights, Fault> {
    let values = lua.fields(table, &WEIGHTS)?;
    let [numbers @ .., toward, watch, home, leash] = values;
    let mut given = numbers.into_iter().zip(WEIGHTS);
    // The fields below are read in the order of `WEIGHTS`.
    let mut next = || {
        let weight = given.next().map(|(value, name)| lua.field(name, value, |lua, value| lua.number(value, f64::MIN)));
        weight.transpose().map(|weight| weight.flatten().unwrap_or(0.0))
    };
    let radius = lua.field("leash", leash, Bridge::count)?.unwrap_or(0);
    Ok(Weights {
        strike: next()?,
        damage: next()?,
        wounded: next()?,
        flank: next()?,
        rear: next()?,
        committed: next()?,
        exposed: next()?,
        engaged: next()?,
        threatened: next()?,
        distance: next()?,
        cover: next()?,
        elevation: next()?,
        friends: next()?,
        steps: next()?,
        approach: next()?,
        toward: lua.field("toward", toward, Bridge::place)?,
        watch: lua.field("watch", watch, Bridge::place)?,
        leash: lua.field("home", home, Bridge::place)?.map(|centre| Area { centre, radius }),
    })
}
