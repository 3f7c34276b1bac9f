//! The battle's effects.

use crate::rules::command::Move;
use crate::rules::content::{Colour, Id, Kind, ModifierKind, Names, Stat, bare_name, find_sound};
use crate::rules::edit::{FormationSetup, UnitSetup, effects, setup, terrain};
use crate::rules::formation::{FormOptions, bending, membership};
use crate::rules::movement::group;
use crate::rules::state::{Actor, Mark, SideId, UnitId};
use crate::rules::stats::Damage;
use crate::rules::{Fault, StringEnum, limits};
use crate::script::api::bridge::Bridge;
use crate::script::api::call::Call;
use crate::script::api::member::Member::{self, Method};
use crate::script::value::fields::Fields;
use crate::script::vm::stack::values::{Returned, Value};
use smallvec::SmallVec;

const DEFAULT_MARK_COLOUR: Colour = [255, 214, 90];

/// Each method is given the call and its `self`. For the battle that is `()`, since the call already has the battle.
pub static MEMBERS: &[Member<()>] = &[
    Method("damage", |call, ()| {
        let unit = call.unit(0)?;
        let source = call.optional(2, Bridge::unit)?;
        if let Value::Table(_) = call.argument(1) {
            let TypedDamage { name, damages } = call.read(1, read_typed_damage)?;
            return call.effect(|battle| effects::damage_by_type(battle, unit, &damages, name, source));
        }
        let amount = call.read(1, read_amount)?;
        call.effect(|battle| effects::damage(battle, unit, amount, source))
    }),
    Method("heal", |call, ()| {
        let unit = call.unit(0)?;
        let amount = call.read(1, read_amount)?;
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
        let units = read_who(call)?;
        let status = call.id(1, Kind::Status)?;
        let turns = call.optional(2, |bridge, turns| Ok(bridge.whole(turns, 1..=i64::from(limits::TURNS))? as u32))?;
        let modifiers = call.optional(3, |bridge, modifiers| {
            let rules = bridge.stack.host.loaded_rules()?;
            Fields::read(&bridge.located(modifiers)?, |fields| fields.modifiers(&rules.names, ModifierKind::ALL))
        })?;
        call.effect(|battle| effects::add_status(battle, &units, status, turns, &modifiers.unwrap_or_default()))
    }),
    Method("remove_status", |call, ()| {
        let units = read_who(call)?;
        let status = call.id_or_removed(1, Kind::Status)?;
        call.effect(|battle| effects::remove_status(battle, &units, status))
    }),
    Method("set_stance", |call, ()| {
        let actor = call.read(0, Bridge::actor)?;
        let stance = call.optional(1, read_stance)?;
        call.order([actor], |battle| effects::set_stance(battle, actor, stance))
    }),
    Method("spawn", |call, ()| {
        let (side, setup) = call.read(0, read_unit_setup)?;
        call.effect(|battle| effects::spawn(battle, side, &setup))
    }),
    Method("deploy", |call, ()| {
        let side = call.read(0, Bridge::side)?;
        let formation = call.read(1, read_formation_setup)?;
        call.bridge.spend(formation.units.iter().map(|&(_, count)| 20 * count as usize).sum())?;
        call.effect(|battle| {
            effects::check_name_free(battle.state(), formation.name.as_deref())?;
            setup::spawn_formation(battle, side, &formation, setup::IfBlocked::StandBeside)
        })
    }),
    Method("remove", |call, ()| {
        let unit = call.unit(0)?;
        call.effect(|battle| effects::remove(battle, unit))
    }),
    Method("form", |call, ()| {
        let kind = call.id(0, Kind::Formation)?;
        let units = call.units(1)?;
        let options = call.read(2, read_form_options)?;
        call.bridge.spend(20 * units.len())?;
        call.order(units.iter().copied(), |battle| membership::form(battle, kind, &units, options))
    }),
    Method("order", |call, ()| {
        let units = call.units(0)?;
        let (order, width) = call.read(1, read_group_order)?;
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
    Method("announce", |call, ()| {
        let text = call.read(0, Bridge::short_text)?;
        let about = call.read(1, Bridge::actor)?;
        let (sound, plays_out) = call.read(2, read_announce_options)?;
        call.effect(|battle| effects::announce(battle, about, text, sound, plays_out))
    }),
    Method("record", |call, ()| {
        let name = call.read(0, Bridge::short_text)?.trim().to_owned();
        let amount = call.optional(1, |bridge, amount| bridge.number(amount, f64::MIN))?.unwrap_or(1.0);
        call.effect(|battle| effects::record(battle, name, amount))
    }),
    Method("message", |call, ()| {
        let text = call.read(0, Bridge::short_text)?;
        call.effect(|battle| effects::message(battle, text))
    }),
    Method("mark", |call, ()| {
        let tile = call.place(0)?;
        let MarkOptions { colour, label, turns } = call.read(1, read_mark_options)?;
        call.effect(|battle| {
            if turns == 0 {
                return effects::mark(battle, tile, None);
            }
            let last_turn = battle.turn().max(1) + turns - 1;
            effects::mark(battle, tile, Some(Mark { colour, label, last_turn }))
        })
    }),
];

/// Reads the first argument as a unit, a formation's members, a list of units, or the units that pass a filter.
#[inline]
fn read_who(call: &Call) -> Result<SmallVec<[UnitId; 1]>, Fault> {
    let units: SmallVec<[UnitId; 1]> = match call.argument(0) {
        who @ Value::Table(_) if call.bridge.is_filter(who)? => {
            let filter = call.read(0, Bridge::filter)?;
            call.bridge.spend(call.unit_count()? / 4)?;
            call.bridge.read_battle(|battle| Ok(filter.units(battle)))?.into()
        }
        Value::Table(_) => call.units(0)?.into(),
        _ => match call.read(0, Bridge::actor)? {
            Actor::Unit(unit) => [unit].into(),
            Actor::Formation(formation) => {
                call.bridge.read_battle(|battle| Ok(battle.state().members(formation)))?.into()
            }
        },
    };
    call.bridge.spend(2 * units.len())?;
    Ok(units)
}

/// `change` is given the old value and the number that Lua passed.
fn change_meter<'a>(call: &Call<'a>, change: impl Fn(f64, f64) -> f64) -> Returned<'a> {
    let units = read_who(call)?;
    let meter = call.id(1, Kind::Meter)?;
    let number = call.read(2, |bridge, number| bridge.number(number, f64::MIN))?;
    call.effect(|battle| effects::change_meter(battle, &units, meter, |old| change(old, number)))
}

fn read_amount<'a>(bridge: Bridge<'a>, amount: Value<'a>) -> Result<f64, Fault> {
    bridge.number(amount, 0.0)
}

struct TypedDamage {
    /// The first of its types.
    name: Id,
    damages: Vec<Damage>,
}

/// Reads a table such as `{ fire = 20, crush = 5 }`.
fn read_typed_damage<'a>(bridge: Bridge<'a>, table: Value<'a>) -> Result<TypedDamage, Fault> {
    let rules = bridge.stack.host.loaded_rules()?;
    let table = bridge.located(table)?;
    let amounts = table.named()?;
    let Some(&(first, _)) = amounts.first() else {
        return Err(Fault::new("it names no type of damage").hint("write, for example, `{ crush = 20 }`"));
    };

    let mut damages = Vec::new();
    for (name, amount) in amounts {
        let stat = Stat::resolve(&rules.names, &format!("{name}_damage"), bridge.stack.calling_mod()).ok();
        let Some(&(_, armour)) = rules.damage_stats.iter().find(|&&(damage, _)| Some(damage) == stat) else {
            let known =
                rules.damage_stats.iter().map(|(damage, _)| bare_name(damage.name()).trim_end_matches("_damage"));
            return Err(Fault::unknown("type of damage", name, known));
        };
        damages.push(Damage { amount: amount.number(0.0).map_err(|fault| fault.within(format!("`{name}`")))?, armour });
    }
    Ok(TypedDamage { name: bare_name(first).into(), damages })
}

fn read_stance<'a>(bridge: Bridge<'a>, name: Value<'a>) -> Result<Id, Fault> {
    bridge.callers_id(name, Kind::Stance)
}

fn read_form_options<'a>(bridge: Bridge<'a>, table: Value<'a>) -> Result<FormOptions, Fault> {
    let [at, facing, name] = bridge.fields(table, &["at", "facing", "name"])?;
    Ok(FormOptions {
        at: bridge.field("at", at, Bridge::place)?,
        facing: bridge.field("facing", facing, Bridge::facing)?,
        name: bridge.field("name", name, Bridge::short_text)?,
    })
}

/// Returns the move, and the width that the group should take.
fn read_group_order<'a>(bridge: Bridge<'a>, table: Value<'a>) -> Result<(Move, Option<u32>), Fault> {
    let [to, via, facing, width] = bridge.fields(table, &["move", "via", "facing", "width"])?;
    let width =
        bridge.field("width", width, |bridge, width| Ok(bridge.whole(width, 1..=limits::UNITS as i64)? as u32))?;
    Ok((bridge.move_order(to, via, facing)?, width))
}

/// Returns the sound, and the turns that are to play out.
fn read_announce_options<'a>(bridge: Bridge<'a>, table: Value<'a>) -> Result<(Option<Id>, u32), Fault> {
    let [sound, plays_out] = bridge.fields(table, &["sound", "plays_out"])?;
    let rules = bridge.stack.host.loaded_rules()?;
    let sound = bridge.field("sound", sound, |bridge, name| find_sound(&bridge.short_text(name)?, &rules.sounds))?;
    Ok((sound, bridge.field("plays_out", plays_out, Bridge::count)?.unwrap_or(0)))
}

struct MarkOptions {
    colour: Colour,
    label: String,
    /// A mark for 0 turns clears the tile.
    turns: u32,
}

fn read_mark_options<'a>(bridge: Bridge<'a>, table: Value<'a>) -> Result<MarkOptions, Fault> {
    let [colour, label, turns] = bridge.fields(table, &["colour", "label", "turns"])?;
    Ok(MarkOptions {
        colour: bridge.field("colour", colour, Bridge::colour)?.unwrap_or(DEFAULT_MARK_COLOUR),
        label: bridge.field("label", label, Bridge::short_text)?.unwrap_or_default(),
        turns: bridge.field("turns", turns, Bridge::count)?.unwrap_or(1),
    })
}

fn read_unit_setup<'a>(bridge: Bridge<'a>, table: Value<'a>) -> Result<(SideId, UnitSetup), Fault> {
    let [kind, side, at, facing, name, stance] =
        bridge.fields(table, &["type", "side", "at", "facing", "name", "stance"])?;
    let setup = UnitSetup {
        kind: bridge.required_field("type", kind, |bridge, kind| bridge.callers_id(kind, Kind::Unit))?,
        at: bridge.required_field("at", at, Bridge::place)?,
        facing: bridge.field("facing", facing, Bridge::facing)?.unwrap_or_default(),
        name: bridge.field("name", name, Bridge::short_text)?,
        stance: bridge.field("stance", stance, read_stance)?,
    };
    let side = bridge.required_field("side", side, Bridge::side)?;
    Ok((side, setup))
}

fn read_formation_setup<'a>(bridge: Bridge<'a>, table: Value<'a>) -> Result<FormationSetup, Fault> {
    let [kind, at, facing, name, stance, units, params] =
        bridge.fields(table, &["type", "at", "facing", "name", "stance", "units", "params"])?;
    let rules = bridge.stack.host.loaded_rules()?;
    Ok(FormationSetup {
        kind: bridge.required_field("type", kind, |bridge, kind| bridge.callers_id(kind, Kind::Formation))?,
        at: bridge.required_field("at", at, Bridge::place)?,
        facing: bridge.field("facing", facing, Bridge::facing)?.unwrap_or_default(),
        name: bridge.field("name", name, Bridge::short_text)?,
        stance: bridge.field("stance", stance, read_stance)?,
        units: bridge.required_field("units", units, |bridge, units| read_unit_counts(bridge, units, &rules.names))?,
        params: bridge.field("params", params, Bridge::params)?.unwrap_or_default(),
        loose: false,
    })
}

/// Reads a table such as `{ archer = 6 }`.
fn read_unit_counts<'a>(bridge: Bridge<'a>, table: Value<'a>, names: &Names) -> Result<Vec<(Id, u32)>, Fault> {
    let table = bridge.located(table)?;
    let mut counts = Vec::new();
    for (name, count) in table.named()? {
        let unit_type = names.resolve(Kind::Unit, name, bridge.stack.calling_mod())?;
        counts.push((unit_type, count.count()?));
    }
    Ok(counts)
}
