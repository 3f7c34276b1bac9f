//! The battle's fields and queries.

use crate::ai;
use crate::grid::{Footing, Rect, Route, Tile};
use crate::rules::Refusal;
use crate::rules::combat::{blow, contact, sight};
use crate::rules::command::skill_orders;
use crate::rules::content::{Gaits, Kind};
use crate::rules::movement::footing;
use crate::rules::state::{Actor, FormationId, Stream, UnitId};
use crate::rules::{Battle, Failure, Fault, stats};
use crate::script::api::bridge::Bridge;
use crate::script::api::call::Call;
use crate::script::api::incoming::actor_in;
use crate::script::api::member::Member::{self, Field, Method};
use crate::script::api::outgoing::TerrainInfo;
use crate::script::vm::host::Permission;
use crate::script::vm::stack::values::{Returned, Value};

pub static MEMBERS: &[Member<()>] = &[
    Field("turn", |bridge, battle, ()| bridge.push(battle.turn())),
    Field("phase", |bridge, battle, ()| bridge.push(battle.phase())),
    Field("winner", |bridge, battle, ()| bridge.push(battle.state().winner())),
    Field("over", |bridge, battle, ()| bridge.push(battle.outcome().is_some())),
    Field("turn_limit", |bridge, battle, ()| bridge.push(battle.state().settings.turn_limit)),
    Field("dice", |bridge, battle, ()| bridge.push(battle.state().settings.dice)),
    Field("width", |bridge, battle, ()| bridge.push(battle.state().map.width)),
    Field("height", |bridge, battle, ()| bridge.push(battle.state().map.height)),
    Field("sides", |bridge, battle, ()| {
        bridge.push(battle.sides().map(|side| battle[side].name.as_str()).collect::<Vec<_>>())
    }),
    Field("scenario", |bridge, battle, ()| bridge.push(battle.state().script)),
    Field("storage", |bridge, _, ()| bridge.own_storage()),
    Method("unit", |call, ()| {
        let by_name = |battle: &Battle, name: &str| battle.state().unit_named(name).map(Actor::Unit);
        find_actor(call, by_name, |index| Actor::Unit(UnitId(index)))
    }),
    Method("formation", |call, ()| {
        let by_name = |battle: &Battle, name: &str| battle.state().formation_named(name).map(Actor::Formation);
        find_actor(call, by_name, |index| Actor::Formation(FormationId(index)))
    }),
    Method("units", |call, ()| {
        let filter = call.read(0, Bridge::filter)?;
        call.query(10 + call.unit_count()? / 4, |battle| Ok(filter.units(battle)))
    }),
    Method("formations", |call, ()| {
        let filter = call.read(0, Bridge::filter)?;
        call.query(10, |battle| {
            Ok(battle.formations().filter(|&formation| filter.accepts_formation(battle, formation)).collect::<Vec<_>>())
        })
    }),
    Method("actors", |call, ()| {
        let filter = call.read(0, Bridge::filter)?;
        call.query(10 + call.unit_count()? / 4, |battle| {
            let formations = battle.formations().filter(|&formation| filter.accepts_formation(battle, formation));
            let loose = battle.units().filter(|&unit| battle[unit].seat.is_none() && filter.accepts_unit(battle, unit));
            Ok(formations.map(Actor::Formation).chain(loose.map(Actor::Unit)).collect::<Vec<_>>())
        })
    }),
    Method("muster", |call, ()| {
        let side = call.read(0, Bridge::side)?;
        let status = call.optional(1, |bridge, id| bridge.id_or_removed(id, Kind::Status))?;
        let units = call.unit_count()?;
        call.query(10 + units / 4, |battle| Ok(stats::muster(battle, side, status)))
    }),
    Method("contacts", |call, ()| {
        let filter = call.read(0, Bridge::filter)?;
        call.query(10 + call.unit_count()?, |battle| {
            let units = filter.units(battle).into_iter();
            Ok(units.filter_map(|unit| contact::of(battle, unit)).collect::<Vec<_>>())
        })
    }),
    Method("units_in_contact", |call, ()| {
        let units = call.unit_count()?;
        call.query(10 + units, |battle| {
            Ok(battle.units().filter(|&unit| contact::is_in_contact(battle, unit)).collect::<Vec<_>>())
        })
    }),
    Method("allied", |call, ()| {
        let one = call.read(0, Bridge::side)?;
        let other = call.read(1, Bridge::side)?;
        call.query(5, |battle| Ok(battle.allies_of(one) == battle.allies_of(other)))
    }),
    Method("messages", |call, ()| call.query(20, |battle| Ok(battle.state().messages.clone()))),
    Method("overlay", |call, ()| {
        let id = call.id(0, Kind::Overlay)?;
        call.query(20, |battle| battle.rules().overlays[id].shapes(battle))
    }),
    Method("active", |call, ()| call.query(5, |battle| Ok(battle.active().map(|entry| entry.actor)))),
    Method("queue", |call, ()| call.query(10, |battle| Ok(battle.state().phase_queue().collect::<Vec<_>>()))),
    Method("digest", |call, ()| call.query(500, |battle| Ok(battle.digest()))),
    Method("sees", |call, ()| {
        let side = call.read(0, Bridge::side)?;
        if let Some(Actor::Unit(_)) = actor_in(call.argument(1)) {
            let unit = call.unit(1)?;
            call.query(10, |battle| Ok(sight::sees(battle, side, unit)))
        } else {
            let tile = call.place(1)?;
            call.query(20, |battle| Ok(sight::sees_tile(battle, side, tile)))
        }
    }),
    Method("unit_at", |call, ()| {
        let tile = call.place(0)?;
        call.query(5, |battle| Ok(battle.occupancy().latest_at(tile)))
    }),
    Method("units_near", |call, ()| {
        let area = read_area(call)?;
        let filter = call.read(2, Bridge::filter)?;
        call.query(40, |battle| {
            let mut units = Vec::with_capacity(32);
            for found in battle.occupancy().within(area, filter.sides) {
                if filter.accepts_unit(battle, found.unit) {
                    units.push(found.unit);
                }
            }
            units.sort_unstable();
            Ok(units)
        })
    }),
    Method("count_near", |call, ()| {
        let area = read_area(call)?;
        let filter = call.read(2, Bridge::filter)?;
        call.query(40, |battle| {
            let near = battle.occupancy().within(area, filter.sides);
            Ok(near.filter(|found| filter.accepts_unit(battle, found.unit)).count())
        })
    }),
    Method("enemies_near", |call, ()| {
        let area = read_area(call)?;
        let side = call.read(2, Bridge::side)?;
        call.query(60, |battle| Ok(sight::seen_enemies(battle, side, area)))
    }),
    Method("threats", |call, ()| {
        let tile = call.place(0)?;
        let side = call.read(1, Bridge::side)?;
        call.query(100, |battle| Ok(ai::threats(battle, side, tile)))
    }),
    Method("distance", |call, ()| {
        let from = call.place(0)?;
        let to = call.place(1)?;
        call.answer(Ok(from.distance(to)))
    }),
    Method("direction", |call, ()| {
        let from = call.place(0)?;
        let to = call.place(1)?;
        call.answer(Ok(from.direction_to(to)))
    }),
    Method("step", |call, ()| {
        let from = call.place(0)?;
        let facing = call.read(1, Bridge::facing)?;
        let steps = call.optional(2, |bridge, steps| bridge.whole(steps, -10_000..=10_000))?.unwrap_or(1) as i32;
        call.answer(Ok(from + Tile::new(0, -steps).turned_to(facing)))
    }),
    Method("turned", |call, ()| {
        let facing = call.read(0, Bridge::facing)?;
        let eighths = call.read(1, |bridge, eighths| bridge.whole(eighths, -1000..=1000))? as i32;
        call.answer(Ok(facing.turned(eighths)))
    }),
    Method("arc", |call, ()| {
        let target = call.unit(0)?;
        let from = call.place(1)?;
        call.query(5, |battle| Ok(blow::arc_from(battle, from, target)))
    }),
    Method("clear_line", |call, ()| {
        let from = call.place(0)?;
        let to = call.place(1)?;
        call.query(5 + from.distance(to) as usize / 4, |battle| Ok(battle.clear_line(from, to)))
    }),
    Method("line", |call, ()| {
        let from = call.place(0)?;
        let to = call.place(1)?;
        call.query(10 * from.distance(to) as usize, |_| Ok(from.line_to(to).collect::<Vec<_>>()))
    }),
    Method("terrain", |call, ()| {
        let bridge = call.bridge;
        let tile = call.place(0)?;
        let unit = call.optional(1, Bridge::unit)?;
        bridge.spend(20)?;
        bridge.read_battle(|battle| {
            let classes = unit.map_or(&[][..], |unit| &battle.kind_of(unit).classes);
            let level = battle.state().map.level(tile);
            let info =
                battle.terrain_at(tile).map(|terrain| TerrainInfo { terrain, cost: terrain.cost_for(classes), level });
            bridge.push(info)
        })
    }),
    Method("connected", |call, ()| {
        let from = call.place(0)?;
        let to = call.place(1)?;
        call.query(5, |battle| Ok(footing_of_start(call, battle).has_way(from, to)))
    }),
    Method("path", |call, ()| {
        let from = call.place(0)?;
        let to = call.place(1)?;
        call.query(200 + 20 * from.distance(to) as usize, |battle| {
            Ok(Route::over(&footing_of_start(call, battle), from, to).map(|route| route.tiles))
        })
    }),
    Method("random", |call, ()| {
        let sides = call.read(0, |bridge, sides| bridge.whole(sides, 1..=1 << 53))? as u64;
        let stream =
            if call.bridge.stack.host.permission() < Permission::Effects { Stream::Stances } else { Stream::Rules };
        call.change(Permission::Decide, |battle| Ok(battle.draw(stream, |dice| dice.roll(sides)) as f64))
    }),
    Method("check", |call, ()| {
        let command = call.command(0)?;
        call.bridge.spend(100)?;
        let is_stance = call.bridge.stack.host.permission() == Permission::Decide;
        let verdict = call.bridge.read_battle(|battle| {
            if is_stance && skill_orders::uses_kept_skill(battle, &command) {
                return Ok(Err(Refusal::NotAllowed("that skill is kept for an order")));
            }
            Failure::separate(battle.check(&command))
        })?;
        call.answer(verdict)
    }),
];

/// If the first argument is a unit or formation, a path must be one that it can take.
fn footing_of_start<'a>(call: &Call, battle: &'a Battle) -> Footing<'a> {
    match actor_in(call.argument(0)) {
        Some(actor) => footing::of(battle, actor),
        None => Footing::on(battle.ground(Gaits::PLAIN)),
    }
}

/// Reads the first two arguments as a centre and a radius.
fn read_area(call: &Call) -> Result<Rect, Fault> {
    let centre = call.place(0)?;
    let radius = call.read(1, |bridge, radius| bridge.number(radius, 0.0))?;
    Ok(Rect::around(centre, radius as u32))
}

/// Finds a unit or formation by its name or id. A dead unit is found, but a disbanded formation is not.
fn find_actor<'a>(
    call: &Call<'a>,
    by_name: fn(&Battle, &str) -> Option<Actor>,
    by_index: fn(u32) -> Actor,
) -> Returned<'a> {
    let is_findable = |battle: &Battle, actor: Actor| matches!(actor, Actor::Unit(_)) || battle.state().is_alive(actor);

    if let Value::Text(name) = call.argument(0) {
        let name = String::from_utf8_lossy(name);
        return call.query(10, |battle| Ok(by_name(battle, &name).filter(|&actor| is_findable(battle, actor))));
    }

    // Lua's ids count from 1.
    let id = call.read(0, |bridge, id| bridge.whole(id, i64::from(i32::MIN)..=i64::from(i32::MAX)))?;
    let actor = u32::try_from(id - 1).ok().map(by_index);
    call.query(10, |battle| Ok(actor.filter(|&actor| battle.state().knows(actor) && is_findable(battle, actor))))
}
