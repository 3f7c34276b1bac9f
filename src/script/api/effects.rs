//! The battle's effects.

use crate::rules::content::{Id, Kind, ModifierKind};
use crate::rules::edit::{UnitSetup, effects};
use crate::rules::formation::{FormOptions, membership};
use crate::rules::movement::group;
use crate::rules::state::{Mark, SideId, UnitId};
use crate::rules::{Fault, StringEnum, limits};
use crate::script::api::bridge::Bridge;
use crate::script::api::call::Call;
use crate::script::api::member::Member::{self, Method};
use crate::script::value::fields::Fields;
use crate::script::vm::stack::Value;

pub static MEMBERS: &[Member<()>] = &[
    Method("damage", |call, ()| {
        let (unit, amount, source) = (call.unit(0)?, amount(call)?, call.optional(2, Bridge::unit)?);
        call.effect(|battle| effects::damage(battle, unit, amount, source))
    }),
    Method("heal", |call, ()| {
        let (unit, amount) = (call.unit(0)?, amount(call)?);
        call.effect(|battle| effects::heal(battle, unit, amount))
    }),
    Method("attack", |call, ()| {
        let (attacker, target) = (call.unit(0)?, call.unit(1)?);
        call.effect(|battle| effects::attack(battle, attacker, target))
    }),
    Method("push", |call, ()| {
        let (unit, to) = (call.unit(0)?, call.place(1)?);
        call.effect(|battle| effects::push(battle, unit, to))
    }),
    Method("swap", |call, ()| {
        let (one, other) = (call.unit(0)?, call.unit(1)?);
        call.effect(|battle| effects::swap_tiles(battle, one, other))
    }),
    Method("face", |call, ()| {
        let (unit, facing) = (call.unit(0)?, call.read(1, Bridge::facing)?);
        call.effect(|battle| effects::face(battle, unit, facing))
    }),
    Method("halt", |call, ()| {
        let unit = call.unit(0)?;
        call.effect(|battle| effects::halt(battle, unit))
    }),
    Method("add_status", |call, ()| {
        let (unit, status) = (call.unit(0)?, call.id(1, Kind::Status)?);
        let turns =
            call.optional(2, |lua, turns| lua.whole(turns, 1..=i64::from(limits::TURNS)))?.map(|turns| turns as u32);
        let modifiers = call.optional(3, |lua, modifiers| {
            let rules = lua.stack.host.loaded_rules()?;
            Fields::read(&lua.located(modifiers)?, |fields| fields.modifiers(&rules.names, ModifierKind::ALL))
        })?;
        call.effect(|battle| effects::add_status(battle, unit, status, turns, modifiers.unwrap_or_default()))
    }),
    Method("remove_status", |call, ()| {
        let (unit, status) = (call.unit(0)?, call.id(1, Kind::Status)?);
        call.effect(|battle| effects::remove_status(battle, unit, status))
    }),
    Method("set_stance", |call, ()| {
        let actor = call.read(0, Bridge::actor)?;
        let stance = call.optional(1, stance)?;
        call.effect(|battle| effects::set_stance(battle, actor, stance))
    }),
    Method("spawn", |call, ()| {
        let (side, setup) = call.read(0, recruit)?;
        call.effect(|battle| effects::spawn(battle, side, &setup))
    }),
    Method("remove", |call, ()| {
        let unit = call.unit(0)?;
        call.effect(|battle| effects::remove(battle, unit))
    }),
    Method("form", |call, ()| {
        let (kind, units) = (call.id(0, Kind::Formation)?, units(call, 1)?);
        let options = call.read(2, |lua, options| {
            let [at, facing, name] = lua.fields(options, &["at", "facing", "name"])?;
            let (at, facing) = (lua.field("at", at, Bridge::place)?, lua.field("facing", facing, Bridge::facing)?);
            Ok(FormOptions { at, facing, name: lua.field("name", name, Bridge::short_text)? })
        })?;
        call.bridge.spend(20 * units.len())?;
        call.effect(|battle| membership::form(battle, kind, &units, options))
    }),
    Method("order", |call, ()| {
        let units = units(call, 0)?;
        let (order, width) = call.read(1, |lua, order| {
            let [to, via, facing, width] = lua.fields(order, &["move", "via", "facing", "width"])?;
            let width = lua.field("width", width, |lua, width| lua.whole(width, 1..=limits::UNITS as i64))?;
            Ok((lua.journey(to, via, facing)?, width.map(|width| width as u32)))
        })?;
        call.effect(|battle| group::order(battle, &units, &order, width))
    }),
    Method("finish", |call, ()| {
        let outcome = call.read(0, Bridge::outcome)?;
        call.effect(|battle| effects::finish(battle, outcome))
    }),
    Method("log", |call, ()| {
        let text = call.read(0, Bridge::short_text)?;
        call.effect(|battle| effects::log(battle, text))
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
        let (colour, label) = (colour.unwrap_or([255, 214, 90]), label.unwrap_or_default());
        call.effect(|battle| {
            effects::mark(
                battle,
                tile,
                (turns > 0).then(|| Mark { colour, label, last_turn: battle.turn().max(1) + turns - 1 }),
            )
        })
    }),
];

fn amount(call: &Call) -> Result<f64, Fault> {
    call.read(1, |lua, amount| lua.number(amount, 0.0))
}

fn units(call: &Call, index: usize) -> Result<Vec<UnitId>, Fault> {
    call.read(index, |lua, units| lua.list(units, |lua, unit| lua.unit(unit)))
}

fn stance<'a>(lua: Bridge<'a>, name: Value<'a>) -> Result<Id, Fault> {
    lua.own_id(name, Kind::Stance)
}

fn recruit<'a>(lua: Bridge<'a>, table: Value<'a>) -> Result<(SideId, UnitSetup), Fault> {
    let [kind, side, at, facing, name, own_stance] =
        lua.fields(table, &["type", "side", "at", "facing", "name", "stance"])?;
    let missing = |name: &str| Fault::new(format!("the field `{name}` is missing"));
    let setup = UnitSetup {
        kind: lua.field("type", kind, |lua, kind| lua.own_id(kind, Kind::Unit))?.ok_or_else(|| missing("type"))?,
        at: lua.field("at", at, Bridge::place)?.ok_or_else(|| missing("at"))?,
        facing: lua.field("facing", facing, Bridge::facing)?.unwrap_or_default(),
        name: lua.field("name", name, Bridge::short_text)?,
        stance: lua.field("stance", own_stance, stance)?,
    };
    Ok((lua.field("side", side, Bridge::side)?.ok_or_else(|| missing("side"))?, setup))
}
