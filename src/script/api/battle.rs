//! The battle's fields and queries, and the calls by which tests drive it.

use crate::ai;
use crate::grid::{Footing, Rect, Route};
use crate::rules::cache::SideSet;
use crate::rules::combat::{blow, contact, sight};
use crate::rules::command::Command;
use crate::rules::content::{Gaits, Kind};
use crate::rules::movement::footing;
use crate::rules::state::{Actor, Entry, FormationId, Phase, Stream, UnitId};
use crate::rules::{Battle, Failure, Fault, Refusal, stats};
use crate::script::api::bridge::Bridge;
use crate::script::api::call::Call;
use crate::script::api::incoming::actor_in;
use crate::script::api::member::Member::{self, Field, Method};
use crate::script::api::outgoing::Underfoot;
use crate::script::api::planning::OUT_OF_FORESIGHT;
use crate::script::vm::host::Power;
use crate::script::vm::stack::{Returned, Value};

pub static MEMBERS: &[Member<()>] = &[
    Field("turn", |lua, battle, ()| lua.out(battle.turn())),
    Field("phase", |lua, battle, ()| lua.out(battle.phase())),
    Field("winner", |lua, battle, ()| lua.out(battle.state().winner())),
    Field("over", |lua, battle, ()| lua.out(battle.outcome().is_some())),
    Field("turn_limit", |lua, battle, ()| lua.out(battle.state().settings.turn_limit)),
    Field("dice", |lua, battle, ()| lua.out(battle.state().settings.dice)),
    Field("width", |lua, battle, ()| lua.out(battle.state().map.width)),
    Field("height", |lua, battle, ()| lua.out(battle.state().map.height)),
    Field("sides", |lua, battle, ()| {
        lua.out(battle.sides().map(|side| battle[side].name.as_str()).collect::<Vec<_>>())
    }),
    Field("scenario", |lua, battle, ()| lua.out(battle.state().script)),
    Field("storage", |lua, _, ()| lua.own_storage()),
    Method("unit", |call, ()| {
        find(call, |battle, name| battle.state().unit_named(name).map(Actor::Unit), |id| Actor::Unit(UnitId(id)))
    }),
    Method("formation", |call, ()| {
        find(
            call,
            |battle, name| battle.state().formation_named(name).map(Actor::Formation),
            |id| Actor::Formation(FormationId(id)),
        )
    }),
    Method("units", |call, ()| {
        let side = call.optional(0, Bridge::side)?;
        call.query(10, |battle| {
            Ok(battle.units().filter(|&unit| side.is_none_or(|side| battle[unit].side == side)).collect::<Vec<_>>())
        })
    }),
    Method("formations", |call, ()| {
        let side = call.optional(0, Bridge::side)?;
        call.query(10, |battle| {
            Ok(battle
                .formations()
                .filter(|&body| side.is_none_or(|side| battle[body].side == side))
                .collect::<Vec<_>>())
        })
    }),
    Method("actors", |call, ()| {
        let side = call.optional(0, Bridge::side)?;
        call.query(10, |battle| {
            let formations = battle.formations().map(Actor::Formation);
            let loose = battle.units().filter(|&unit| battle[unit].seat.is_none()).map(Actor::Unit);
            let is_wanted = |&actor: &Actor| side.is_none_or(|side| battle.state().side_of(actor) == side);
            Ok(formations.chain(loose).filter(is_wanted).collect::<Vec<_>>())
        })
    }),
    Method("muster", |call, ()| {
        let side = call.read(0, Bridge::side)?;
        let status = call.optional(1, |lua, id| lua.id_or_removed(id, Kind::Status))?;
        let units = call.bridge.look(|battle| Ok(battle.state().units.len()))?;
        call.query(10 + units / 4, |battle| Ok(stats::muster(battle, side, status)))
    }),
    Method("contacts", |call, ()| {
        let units = call.bridge.look(|battle| Ok(battle.state().units.len()))?;
        call.query(10 + units, |battle| Ok(contact::all(battle)))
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
            call.unit(1).and_then(|unit| call.query(10, |battle| Ok(sight::sees(battle, side, unit))))
        } else {
            call.place(1).and_then(|tile| call.query(20, |battle| Ok(sight::sees_tile(battle, side, tile))))
        }
    }),
    Method("unit_at", |call, ()| {
        let tile = call.place(0)?;
        call.query(5, |battle| Ok(battle.occupancy().latest_at(tile)))
    }),
    Method("units_near", |call, ()| {
        let area = area(call)?;
        let side = call.optional(2, Bridge::side)?;
        call.query(40, |battle| {
            let mut units: Vec<UnitId> = battle
                .occupancy()
                .within(area, side.map_or(SideSet::ALL, SideSet::only))
                .map(|found| found.unit)
                .collect();
            units.sort_unstable();
            Ok(units)
        })
    }),
    Method("enemies_near", |call, ()| {
        let area = area(call)?;
        let side = call.read(2, Bridge::side)?;
        call.query(60, |battle| Ok(sight::seen_enemies(battle, side, area)))
    }),
    Method("threats", |call, ()| {
        let tile = call.place(0)?;
        let side = call.read(1, Bridge::side)?;
        call.query(100, |battle| Ok(ai::threats(battle, side, tile)))
    }),
    Method("distance", |call, ()| call.answer(Ok(call.place(0)?.distance(call.place(1)?)))),
    Method("direction", |call, ()| call.answer(Ok(call.place(0)?.direction_to(call.place(1)?)))),
    Method("step", |call, ()| {
        let from = call.place(0)?;
        let facing = call.read(1, Bridge::facing)?;
        let steps = call.optional(2, |lua, steps| lua.whole(steps, -10_000..=10_000))?.unwrap_or(1) as i32;
        call.answer(Ok(from + crate::grid::Tile::new(0, -steps).turned_to(facing)))
    }),
    Method("turned", |call, ()| {
        let facing = call.read(0, Bridge::facing)?;
        call.answer(Ok(facing.turned(call.read(1, |lua, eighths| lua.whole(eighths, -1000..=1000))? as i32)))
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
        let lua = call.bridge;
        let tile = call.place(0)?;
        let unit = call.optional(1, Bridge::unit)?;
        lua.spend(20)?;
        lua.look(|battle| {
            let classes = unit.map_or(&[][..], |unit| &battle.kind_of(unit).classes);
            let level = battle.state().map.level(tile);
            lua.out(battle.terrain_at(tile).map(|terrain| Underfoot {
                terrain,
                cost: terrain.cost_for(classes),
                level,
            }))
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
        let sides = call.read(0, |lua, sides| lua.whole(sides, 1..=1 << 53))? as u64;
        let stream = if call.bridge.stack.host.power() < Power::Act { Stream::Stances } else { Stream::Rules };
        call.change(Power::Decide, |battle| Ok(battle.draw(stream, |dice| dice.roll(sides)) as f64))
    }),
    Method("check", |call, ()| {
        let command = call.command(0)?;
        call.bridge.spend(100)?;
        call.answer(call.bridge.look(|battle| Failure::separate(battle.check(&command)))?)
    }),
    Method("play", |call, ()| {
        let command = call.command(0)?;
        drive(call, |battle| battle.play(&command))
    }),
    Method("skip_to", |call, ()| {
        let actor = call.read(0, Bridge::actor)?;
        let phase = call.read(1, |lua, phase| lua.word(phase, "phase"))?;
        drive(call, |battle| skip_to(battle, actor, phase))
    }),
    Method("run", |call, ()| {
        let turns = call.optional(0, Bridge::count)?.unwrap_or(1);
        drive(call, |battle| (0..turns).try_for_each(|_| run_turn(call, battle)))
    }),
    Method("undo", |call, ()| {
        let host = call.bridge.stack.host;
        let serial = call.bridge.serial;
        if !host.in_test_body() {
            return Err(Fault::new("`undo` works only in a test's own code").hint("in the window, press Ctrl+Z"));
        }
        let test = host.test_battle(serial)?;
        let checkpoint = test.undoable.borrow_mut().pop().ok_or_else(|| Fault::new("there is nothing to undo"))?;
        test.battle.borrow_mut().unwind(checkpoint);
        call.answer(Ok(()))
    }),
];

/// A way that starts from a unit or formation is one that it can take.
fn footing_of_start<'a>(call: &Call, battle: &'a Battle) -> Footing<'a> {
    actor_in(call.argument(0))
        .map_or_else(|| Footing::on(battle.ground(Gaits::PLAIN)), |actor| footing::of(battle, actor))
}

fn area(call: &Call) -> Result<Rect, Fault> {
    Ok(Rect::around(call.place(0)?, call.read(1, |lua, radius| lua.number(radius, 0.0))? as u32))
}

fn drive<'a>(call: &Call<'a>, drive: impl FnOnce(&mut Battle) -> Result<(), Failure>) -> Returned<'a> {
    call.bridge.spend(400)?;
    call.change(Power::Drive, |battle| {
        drive(battle)?;
        Ok(battle.make_plans()?)
    })
}

fn run_turn(call: &Call, battle: &mut Battle) -> Result<(), Failure> {
    let host = call.bridge.stack.host;
    if !host.in_fork.get() {
        return Ok(battle.run(1, |_| {})?);
    } else if battle.outcome().is_none() && !host.spend_foresight(battle.units().count()) {
        return Err(Refusal::NotAllowed(OUT_OF_FORESIGHT).into());
    }
    if battle.outcome().is_none() {
        host.budget.restart_clock();
    }
    Ok(battle.run(1, |battle| battle.forget_before(battle.checkpoint()))?)
}

/// By name or id. The dead are found, and the disbanded are not.
fn find<'a>(call: &Call<'a>, named: fn(&Battle, &str) -> Option<Actor>, numbered: fn(u32) -> Actor) -> Returned<'a> {
    let name = if let Value::Text(name) = call.argument(0) { Some(String::from_utf8_lossy(name)) } else { None };
    let id = name
        .is_none()
        .then(|| call.read(0, |lua, id| lua.whole(id, i64::from(i32::MIN)..=i64::from(i32::MAX))))
        .transpose()?;
    call.query(10, |battle| {
        let by_id =
            || id.and_then(|id| u32::try_from(id - 1).ok()).map(numbered).filter(|&actor| battle.state().knows(actor));
        let found = name.map_or_else(by_id, |name| named(battle, &name));
        Ok(found.filter(|&actor| matches!(actor, Actor::Unit(_)) || battle.state().is_alive(actor)))
    })
}

/// A member moves with its formation, and a formation attacks from the first of its members to come up.
fn skip_to(battle: &mut Battle, actor: Actor, phase: Phase) -> Result<(), Failure> {
    let is_wanted = |battle: &Battle, entry: Entry| {
        let by_member =
            |member: Actor, body: Actor| matches!(member, Actor::Unit(unit) if battle.state().mover(unit) == body);
        entry.phase == phase && (entry.actor == actor || by_member(actor, entry.actor) || by_member(entry.actor, actor))
    };
    let last_turn = battle.turn() + 2;
    let before = battle.checkpoint();
    while let Some(entry) = battle.active().filter(|_| battle.state().is_alive(actor) && battle.turn() <= last_turn) {
        if is_wanted(battle, entry) {
            return Ok(());
        }
        battle.play(&Command::Pass)?;
    }
    let label = battle.label(actor);
    battle.unwind(before);
    Err(Fault::new(format!(
        "`skip_to`: {label} never comes up in the {phase} phase: it is gone, or the battle ends first"
    ))
    .into())
}
