//! The battle's effects.

use crate::rules::content::{Id, Kind, ModifierKind};
use crate::rules::edit::{FormationSetup, UnitSetup, effects, setup, terrain};
use crate::rules::formation::{FormOptions, bending, membership};
use crate::rules::movement::group;
use crate::rules::state::{Actor, Mark, SideId, UnitId};
use crate::rules::{Fault, StringEnum, limits};
use crate::script::api::bridge::Bridge;
use crate::script::api::call::Call;
use crate::script::api::member::Member::{self, Method};
use crate::script::value::fields::Fields;
use crate::script::value::located_value::LocatedValue;
use crate::script::vm::stack::{Returned, Value};
use smallvec::SmallVec;

pub static MEMBERS: &[Member<()>] = &[
    Method("damage", |call, ()| {
        let (unit, amount, source) = (call.unit(0)?, amount(call)?, call.optional(2, Bridge::unit)?);
        call.effect(|battle| effects::damage(battle, unit, amount, source))
    }),
    Method("heal", |call, ()| {
        let unit = call.unit(0)?;
        let amount = amount(call)?;
        call.effect(|battle| effects::heal(battle, unit, amount))
    }),
    Method("attack", |call, ()| {
        let attacker = call.unit(0)?;
        let target = call.unit(1)?;
        let with = call.optional(2, Bridge::weapon)?;
        call.effect(|battle| effects::attack(battle, attacker, target, with))
    }),
    Method("set_ammo", |call, ()| {
        let unit = call.unit(0)?;
        let weapon = call.read(1, Bridge::weapon)?;
        let left = call.read(2, Bridge::count)?;
        call.effect(|battle| effects::set_ammo(battle, unit, weapon, left))
    }),
    Method("push", |call, ()| {
        let unit = call.unit(0)?;
        let to = call.place(1)?;
        call.effect(|battle| effects::push(battle, unit, to))
    }),
    Method("push_file", |call, ()| {
        let unit = call.unit(0)?;
        let way = call.read(1, Bridge::facing)?;
        call.bridge.spend(100)?;
        call.effect(|battle| bending::push_file(battle, unit, way))
    }),
    Method("set_meter", |call, ()| change_meter(call, |_, value| value)),
    Method("add_meter", |call, ()| change_meter(call, |old, amount| old + amount)),
    Method("swap", |call, ()| {
        let one = call.unit(0)?;
        let other = call.unit(1)?;
        call.effect(|battle| effects::swap_tiles(battle, one, other))
    }),
    Method("face", |call, ()| {
        let unit = call.unit(0)?;
        let facing = call.read(1, Bridge::facing)?;
        call.effect(|battle| effects::face(battle, unit, facing))
    }),
    Method("halt", |call, ()| {
        let unit = call.unit(0)?;
        call.effect(|battle| effects::halt(battle, unit))
    }),
    Method("add_status", |call, ()| {
        let unit = call.unit(0)?;
        let status = call.id(1, Kind::Status)?;
        let turns =
            call.optional(2, |lua, turns| lua.whole(turns, 1..=i64::from(limits::TURNS)))?.map(|turns| turns as u32);
        let modifiers = call.optional(3, |lua, modifiers| {
            let rules = lua.stack.host.loaded_rules()?;
            Fields::read(&lua.located(modifiers)?, |fields| fields.modifiers(&rules.names, ModifierKind::ALL))
        })?;
        call.effect(|battle| effects::add_status(battle, unit, status, turns, modifiers.unwrap_or_default()))
    }),
    Method("remove_status", |call, ()| {
        let unit = call.unit(0)?;
        let status = call.id_or_removed(1, Kind::Status)?;
        call.effect(|battle| effects::remove_status(battle, unit, status))
    }),
    Method("set_stance", |call, ()| {
        let actor = call.read(0, Bridge::actor)?;
        let stance = call.optional(1, stance)?;
        call.order([actor], |battle| effects::set_stance(battle, actor, stance))
    }),
    Method("spawn", |call, ()| {
        let (side, setup) = call.read(0, recruit)?;
        call.effect(|battle| effects::spawn(battle, side, &setup))
    }),
    Method("deploy", |call, ()| {
        let side = call.read(0, Bridge::side)?;
        let body = call.read(1, reinforcement)?;
        call.bridge.spend(body.units.iter().map(|&(_, count)| 20 * count as usize).sum())?;
        call.effect(|battle| {
            effects::check_name_free(battle.state(), body.name.as_deref())?;
            setup::spawn_formation(battle, side, &body, setup::IfBlocked::StandBeside)
        })
    }),
    Method("remove", |call, ()| {
        let unit = call.unit(0)?;
        call.effect(|battle| effects::remove(battle, unit))
    }),
    Method("form", |call, ()| {
        let kind = call.id(0, Kind::Formation)?;
        let units = call.units(1)?;
        let options = call.read(2, |lua, options| {
            let [at, facing, name] = lua.fields(options, &["at", "facing", "name"])?;
            let at = lua.field("at", at, Bridge::place)?;
            let facing = lua.field("facing", facing, Bridge::facing)?;
            Ok(FormOptions { at, facing, name: lua.field("name", name, Bridge::short_text)? })
        })?;
        call.bridge.spend(20 * units.len())?;
        call.order(units.iter().copied(), |battle| membership::form(battle, kind, &units, options))
    }),
    Method("order", |call, ()| {
        let units = call.units(0)?;
        let (order, width) = call.read(1, |lua, order| {
            let [to, via, facing, width] = lua.fields(order, &["move", "via", "facing", "width"])?;
            let width = lua.field("width", width, |lua, width| lua.whole(width, 1..=limits::UNITS as i64))?;
            Ok((lua.journey(to, via, facing)?, width.map(|width| width as u32)))
        })?;
        call.order(units.iter().copied(), |battle| group::order(battle, &units, &order, width))
    }),
    Method("set_terrain", |call, ()| {
        let tile = call.place(0)?;
        let id = call.id(1, Kind::Terrain)?;
        call.effect(|battle| terrain::set(battle, tile, id))
    }),
    Method("finish", |call, ()| {
        let outcome = call.read(0, Bridge::outcome)?;
        let reason = call.optional(1, Bridge::short_text)?;
        call.effect(|battle| effects::finish(battle, outcome, reason.as_deref()))
    }),
    Method("award", |call, ()| {
        let outcome = call.read(0, Bridge::outcome)?;
        let reason = call.optional(1, Bridge::short_text)?;
        call.effect(|battle| effects::award(battle, outcome, reason.as_deref()))
    }),
    Method("log", |call, ()| {
        let text = call.read(0, Bridge::short_text)?;
        let about = call.optional(1, Bridge::actor)?;
        call.effect(|battle| effects::log(battle, text, about))
    }),
    Method("record", |call, ()| {
        let name = call.read(0, Bridge::short_text)?.trim().to_owned();
        let amount = call.optional(1, |lua, amount| lua.number(amount, f64::MIN))?.unwrap_or(1.0);
        call.effect(|battle| effects::record(battle, name, amount))
    }),
    Method("message", |call, ()| {
        let text = call.read(0, Bridge::short_text)?;
        call.effect(|battle| effects::message(battle, text))
    }),
    Method("mark", |call, ()| {
        let tile = call.place(0)?;
        let (colour, label, turns) = call.read(1, |lua, options| {
            let [colour, label, turns] = lua.fields(options, &["colour", "label", "turns"])?;
            let colour = lua.field("colour", colour, Bridge::colour)?;
            Ok((
                colour,
                lua.field("label", label, Bridge::short_text)?,
                lua.field("turns", turns, Bridge::count)?.unwrap_or(1),
            ))
        })?;
        let colour = colour.unwrap_or([255, 214, 90]);
        let label = label.unwrap_or_default();
        call.effect(|battle| {
            effects::mark(
                battle,
                tile,
                (turns > 0).then(|| Mark { colour, label, last_turn: battle.turn().max(1) + turns - 1 }),
            )
        })
    }),
];

/// For a unit, a formation's members, or a list of units.
fn change_meter<'a>(call: &Call<'a>, change: fn(f64, f64) -> f64) -> Returned<'a> {
    let units: SmallVec<[UnitId; 1]> = match call.argument(0) {
        Value::Table(_) => call.units(0)?.into(),
        _ => match call.read(0, Bridge::actor)? {
            Actor::Unit(unit) => [unit].into(),
            Actor::Formation(formation) => call.bridge.look(|battle| Ok(battle[formation].members().collect()))?,
        },
    };
    let meter = call.id(1, Kind::Meter)?;
    let number = call.read(2, |lua, number| lua.number(number, f64::MIN))?;
    call.bridge.spend(2 * units.len())?;
    call.effect(|battle| effects::change_meter(battle, &units, meter, |old| change(old, number)))
}

fn amount(call: &Call) -> Result<f64, Fault> {
    call.read(1, |lua, amount| lua.number(amount, 0.0))
}

fn stance<'a>(lua: Bridge<'a>, name: Value<'a>) -> Result<Id, Fault> {
    lua.own_id(name, Kind::Stance)
}

fn recruit<'a>(lua: Bridge<'a>, table: Value<'a>) -> Result<(SideId, UnitSetup), Fault> {
    let [kind, side, at, facing, name, own_stance] =
        lua.fields(table, &["type", "side", "at", "facing", "name", "stance"])?;

    let setup = UnitSetup {
        kind: lua.field("type", kind, |lua, kind| lua.own_id(kind, Kind::Unit))?.ok_or_else(|| missing("type"))?,
        at: lua.field("at", at, Bridge::place)?.ok_or_else(|| missing("at"))?,
        facing: lua.field("facing", facing, Bridge::facing)?.unwrap_or_default(),
        name: lua.field("name", name, Bridge::short_text)?,
        stance: lua.field("stance", own_stance, stance)?,
    };
    Ok((lua.field("side", side, Bridge::side)?.ok_or_else(|| missing("side"))?, setup))
}

fn reinforcement<'a>(lua: Bridge<'a>, table: Value<'a>) -> Result<FormationSetup, Fault> {
    let [kind, at, facing, name, own_stance, units, params] =
        lua.fields(table, &["type", "at", "facing", "name", "stance", "units", "params"])?;
    let rules = lua.stack.host.loaded_rules()?;
    let troops = |lua: Bridge<'a>, units| {
        let entry = |(kind, count): (&str, &LocatedValue)| {
            Ok((rules.names.resolve(Kind::Unit, kind, lua.stack.calling_mod())?, count.count()?))
        };
        lua.located(units)?.named()?.into_iter().map(entry).collect()
    };
    Ok(FormationSetup {
        kind: lua.field("type", kind, |lua, kind| lua.own_id(kind, Kind::Formation))?.ok_or_else(|| missing("type"))?,
        at: lua.field("at", at, Bridge::place)?.ok_or_else(|| missing("at"))?,
        facing: lua.field("facing", facing, Bridge::facing)?.unwrap_or_default(),
        name: lua.field("name", name, Bridge::short_text)?,
        stance: lua.field("stance", own_stance, stance)?,
        units: lua.field("units", units, troops)?.ok_or_else(|| missing("units"))?,
        params: lua.field("params", params, Bridge::params)?.unwrap_or_default(),
        loose: false,
    })
}

fn missing(name: &str) -> Fault {
    Fault::new(format!("the field `{name}` is missing"))
}
