//! Changes that skills, handlers, tests and the console make directly.

use crate::grid::{Facing, Tile};
use crate::rules::combat::blow;
use crate::rules::combat::damage::DamageSource;
use crate::rules::combat::{damage, weapons};
use crate::rules::content::{Id, Modifier};
use crate::rules::edit::UnitSetup;
use crate::rules::formation::ranks;
use crate::rules::movement::{footing, placement, walk};
use crate::rules::state::{
    Actor, Announcement, Event, FormationId, Health, Life, Mark, Outcome, SideId, State, Status, Unit, UnitId, UnitTurn,
};
use crate::rules::stats::Damage;
use crate::rules::turn::{queue, victory};
use crate::rules::{Battle, Failure, Fault, Refusal, limits, require};
use std::sync::Arc;

pub(in crate::rules) fn check_alive(state: &State, unit: UnitId) -> Result<(), Refusal> {
    require(state[unit].alive(), Refusal::NotAllowed("that unit is no longer on the board"))
}

/// Deals damage that ignores armour. It does nothing to a dead unit.
pub fn damage(battle: &mut Battle, unit: UnitId, amount: f64, source: Option<UnitId>) -> Result<(), Failure> {
    let source = DamageSource { unit: source, ..DamageSource::default() };
    Ok(battle.transact(|battle| damage::wound(battle, unit, amount, source))?)
}

/// Deals damage that armour and the hooks lessen. It does nothing to a dead unit.
pub fn damage_by_type(
    battle: &mut Battle,
    unit: UnitId,
    damages: &[Damage],
    name: Id,
    source: Option<UnitId>,
) -> Result<(), Failure> {
    if !battle[unit].alive() {
        return Ok(());
    }
    let amount = blow::damage_of_effect(battle, unit, damages, name, source)?;
    damage(battle, unit, amount, source)
}

pub fn heal(battle: &mut Battle, unit: UnitId, amount: f64) -> Result<(), Failure> {
    battle.change(|battle| damage::restore(battle, unit, amount))
}

/// An attack out of turn, which does not use up the attacker's own.
pub fn attack(battle: &mut Battle, attacker: UnitId, target: UnitId, with: Option<Id>) -> Result<(), Failure> {
    check_alive(battle.state(), attacker)?;
    let weapon = weapons::check_attack(battle, attacker, target, with, true)?;
    Ok(battle.transact(|battle| damage::strike(battle, attacker, target, weapon, true))?)
}

pub fn set_ammo(battle: &mut Battle, unit: UnitId, weapon: Id, left: u32) -> Result<(), Failure> {
    weapons::named(battle, unit, weapon)?;
    battle.change(|battle| weapons::set_ammo(battle, unit, weapon, left))
}

/// Moves a unit to any free tile, whatever its engagement. It steps along the straight line, and jumps any tile of it
/// that is blocked.
pub fn push(battle: &mut Battle, unit: UnitId, to: Tile) -> Result<(), Failure> {
    check_alive(battle.state(), unit)?;
    let start = battle[unit].at;
    if to != start {
        placement::check_vacant(battle, battle[unit].kind, to)?;
    }
    battle.change(|battle| {
        for step in start.line_to(to) {
            if placement::check_vacant(battle, battle[unit].kind, step).is_ok() {
                battle.emit(Event::Stepped { unit, from: battle[unit].at, to: step, pushed: true });
            }
        }
    })
}

/// Two units change tiles, whatever their engagement.
pub fn swap_tiles(battle: &mut Battle, one: UnitId, other: UnitId) -> Result<(), Failure> {
    check_alive(battle.state(), one)?;
    check_alive(battle.state(), other)?;
    let here = battle[one].at;
    let there = battle[other].at;
    require(placement::can_stand(battle, one, there), Refusal::Impassable(there))?;
    require(placement::can_stand(battle, other, here), Refusal::Impassable(here))?;
    battle.change(|battle| {
        if one != other {
            battle.emit(Event::Stepped { unit: one, from: here, to: there, pushed: true });
            battle.emit(Event::Stepped { unit: other, from: there, to: here, pushed: true });
        }
    })
}

pub fn face(battle: &mut Battle, unit: UnitId, facing: Facing) -> Result<(), Failure> {
    check_alive(battle.state(), unit)?;
    battle.change(|battle| walk::turn_to(battle, unit, facing))
}

/// Ends a unit's move, or takes away the steps of one that is still to come this turn.
pub fn halt(battle: &mut Battle, unit: UnitId) -> Result<(), Failure> {
    battle.change(|battle| battle.emit(Event::Halted { unit }))
}

/// Adds a status for `turns` turns, this one included, or with None until it is removed. It replaces the same status if
/// a unit already has it.
pub fn add_status(
    battle: &mut Battle,
    units: &[UnitId],
    id: Id,
    turns: Option<u32>,
    modifiers: &[Modifier],
) -> Result<(), Failure> {
    let last_turn = turns.map(|turns| battle.turn().max(1).saturating_add(turns) - 1);
    battle.change(|battle| {
        for &unit in units {
            if battle[unit].alive() {
                battle
                    .emit(Event::StatusAdded { unit, status: Status { id, last_turn, modifiers: modifiers.to_vec() } });
            }
        }
    })
}

pub fn remove_status(battle: &mut Battle, units: &[UnitId], status: Id) -> Result<(), Failure> {
    battle.change(|battle| {
        for &unit in units {
            if battle.state().has_status(unit, status) {
                battle.emit(Event::StatusRemoved { unit, status });
            }
        }
    })
}

/// Changes a meter of each living unit. `change` maps the old value to the new, which is kept within the meter's range.
pub fn change_meter(
    battle: &mut Battle,
    units: &[UnitId],
    meter: Id,
    change: impl Fn(f64) -> f64,
) -> Result<(), Failure> {
    let max = battle.rules().meters[meter].max;
    let alters_stats = !battle.rules().meters[meter].modifiers.is_empty();
    battle.change(|battle| {
        for &unit in units {
            let old = battle[unit].meter(meter);
            let value = change(old).clamp(0.0, max);
            if value != old && battle[unit].alive() {
                battle.emit(Event::MeterSet { unit, meter, value, alters_stats });
            }
        }
    })
}

/// Sets an actor's stance. With None, it goes back to the stance of its type.
pub fn set_stance(battle: &mut Battle, actor: Actor, stance: Option<Id>) -> Result<(), Failure> {
    battle.change(|battle| battle.emit(Event::StanceSet { actor, stance }))
}

/// Under fog of war, the line is shown only to a player who can see whom it is `about`.
pub fn log(battle: &mut Battle, text: String, about: Option<Actor>) -> Result<(), Failure> {
    battle.change(|battle| battle.emit(Event::Logged(text, about)))
}

/// It goes into the log too.
pub fn announce(
    battle: &mut Battle,
    about: Actor,
    text: String,
    sound: Option<Id>,
    plays_out: u32,
) -> Result<(), Failure> {
    let side = battle.state().side_of(about);
    let at = battle.state().place_of(about);
    // A formation that has broken up can no longer be seen, but its men can.
    let witness = match about {
        Actor::Formation(formation) => battle.commander(formation).map_or(about, Actor::Unit),
        Actor::Unit(_) => about,
    };
    battle.change(|battle| {
        battle.emit(Event::Logged(text.clone(), Some(witness)));
        battle.emit(Event::Announced(Box::new(Announcement { text, side, at, sound, plays_out })));
    })
}

pub fn record(battle: &mut Battle, name: String, amount: f64) -> Result<(), Failure> {
    battle.change(|battle| battle.emit(Event::Recorded(Box::new((name, amount)))))
}

pub fn message(battle: &mut Battle, text: String) -> Result<(), Failure> {
    battle.change(|battle| battle.emit(Event::Said(text)))
}

pub fn mark(battle: &mut Battle, tile: Tile, mark: Option<Mark>) -> Result<(), Failure> {
    require(battle.bounds().contains(tile), Refusal::OffMap(tile))?;
    battle.change(|battle| battle.emit(Event::Marked { tile, mark }))
}

pub fn spawn(battle: &mut Battle, side: SideId, setup: &UnitSetup) -> Result<UnitId, Failure> {
    placement::check_vacant(battle, setup.kind, setup.at)?;
    check_name_free(battle.state(), setup.name.as_deref())?;
    battle.transact(|battle| place_unit(battle, side, setup))
}

pub fn check_name_free(state: &State, name: Option<&str>) -> Result<(), Refusal> {
    let taken = name.is_some_and(|name| state.named(name).is_some_and(|actor| state.is_alive(actor)));
    require(!taken, Refusal::NotAllowed("that name is taken"))
}

pub(in crate::rules) fn place_unit(battle: &mut Battle, side: SideId, setup: &UnitSetup) -> Result<UnitId, Failure> {
    let unit = UnitId(battle.state().units.len() as u32);
    require(unit.index() < limits::UNITS, Refusal::NotAllowed("a battle has at most 50,000 units"))?;

    // Hitpoints are the first of the built-in stats.
    let hitpoints = battle.rules().units[setup.kind].stats[0];
    let body = Unit {
        name: setup.name.as_deref().map(Arc::from),
        kind: setup.kind,
        side,
        at: setup.at,
        facing: setup.facing,
        life: Life::Alive,
        health: Health { points: hitpoints, out_of: hitpoints },
        stance: setup.stance,
        order: None,
        seat: None,
        statuses: Vec::new(),
        ready_on: Vec::new(),
        turn: UnitTurn::default(),
        ammo_used: Vec::new(),
        meters: Vec::new(),
    };

    battle.emit(Event::Spawned { unit, body: Box::new(body) });
    if battle.turn() > 0 {
        queue::enter_turn(battle, unit)?;
    }
    Ok(unit)
}

/// Takes a unit off the board without a death.
pub fn remove(battle: &mut Battle, unit: UnitId) -> Result<(), Failure> {
    check_alive(battle.state(), unit)?;
    Ok(battle.transact(|battle| take_off_board(battle, unit))?)
}

pub(in crate::rules) fn take_off_board(battle: &mut Battle, unit: UnitId) -> Result<(), Fault> {
    battle.emit(Event::Removed { unit });
    ranks::lose_member(battle, unit)
}

/// Ends the battle, whatever its state.
pub fn finish(battle: &mut Battle, outcome: Outcome, reason: Option<&str>) -> Result<(), Failure> {
    require(battle.outcome().is_none(), Refusal::BattleOver)?;
    battle.change(|battle| victory::end(battle, outcome, reason.unwrap_or(victory::BY_A_RULE)))
}

/// Ends the battle, unless a `victory` hook says to go on. Returns whether it ended.
pub fn award(battle: &mut Battle, outcome: Outcome, reason: Option<&str>) -> Result<bool, Failure> {
    require(battle.outcome().is_none(), Refusal::BattleOver)?;
    let reason = reason.unwrap_or(victory::BY_A_RULE);
    Ok(battle.transact(|battle| victory::end_unless_overruled(battle, outcome, reason))?)
}

/// Moves a formation's anchor, and so its slots, but none of its members.
pub fn set_anchor(battle: &mut Battle, formation: FormationId, anchor: Tile) -> Result<(), Failure> {
    require(battle[formation].alive(), Refusal::NotAllowed("it has been disbanded"))?;
    placement::check_ground(footing::ground_of(battle, formation), anchor)?;
    battle.change(|battle| battle.emit(Event::Anchored { formation, anchor, facing: battle[formation].facing }))
}
