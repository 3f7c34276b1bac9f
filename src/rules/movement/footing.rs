//! What the ground costs a unit, or a formation, which must take a way that all its members can.

use crate::grid::{Footing, Ground, Tile};
use crate::rules::content::{Gaits, Stat};
use crate::rules::hooks::{HookContext, HookKind};
use crate::rules::state::{Actor, UnitId};
use crate::rules::stats::modifiers;
use crate::rules::{Battle, hooks};

const MAX_STEP_COST: f64 = 255.0;

/// The ground on which all of these units can stand, at the highest of their costs.
#[inline]
pub fn common_ground(battle: &Battle, units: impl Iterator<Item = UnitId>) -> &Ground {
    if battle.rules().gaits.len() == 1 {
        return battle.ground(Gaits::PLAIN);
    }
    let gaits = units.map(|unit| battle.kind_of(unit).gait).reduce(|Gaits(all), Gaits(own)| Gaits(all | own));
    battle.ground(gaits.unwrap_or(Gaits::PLAIN))
}

/// The ground on which an actor can stand.
#[inline]
pub fn ground_of(battle: &Battle, actor: impl Into<Actor>) -> &Ground {
    match actor.into() {
        Actor::Unit(unit) => battle.ground(battle.kind_of(unit).gait),
        Actor::Formation(formation) => common_ground(battle, battle[formation].members()),
    }
}

/// The ground over which an actor plans its way. That is the air, if it flies or all its members do.
#[inline]
pub fn ways_of(battle: &Battle, actor: impl Into<Actor>) -> &Ground {
    let actor = actor.into();
    let air = match actor {
        Actor::Unit(unit) => air_of(battle, std::iter::once(unit)),
        Actor::Formation(formation) => air_of(battle, battle[formation].members()),
    };
    air.unwrap_or_else(|| ground_of(battle, actor))
}

/// Returns None unless all of these units fly. They must land after each move, so the slowest limits what they cross.
#[inline]
fn air_of(battle: &Battle, units: impl Iterator<Item = UnitId>) -> Option<&Ground> {
    let mut gaits = 0;
    let mut least_speed = f64::MAX;
    for unit in units {
        let kind = battle.kind_of(unit);
        if !kind.flies {
            return None;
        }
        gaits |= kind.gait.0;
        least_speed = least_speed.min(modifiers::of_type(battle.rules(), kind, Stat::Speed));
    }
    let glide = (least_speed as u32).saturating_sub(1);
    if gaits == 0 { None } else { Some(battle.air(Gaits(gaits), glide)) }
}

/// The ground of `ways_of`, with what `step_cost` hooks make of it.
#[inline]
pub fn of(battle: &Battle, actor: impl Into<Actor>) -> Footing<'_> {
    let actor = actor.into();
    let mut footing = Footing::on(ways_of(battle, actor));
    let is_hooked = |unit| hooks::any(battle, HookKind::StepCost, Some(unit));
    match actor {
        Actor::Unit(unit) if is_hooked(unit) => {
            footing.price = Some(Box::new(move |from, to, cost| hooked_step(battle, unit, from, to, cost)));
        }
        Actor::Formation(formation) if battle[formation].members().any(is_hooked) => {
            let samples = one_of_each_sort(battle, battle[formation].members());
            footing.price = Some(Box::new(move |from, to, _| highest_step_cost(battle, &samples, from, to)));
        }
        _ => {}
    }
    footing
}

/// Returns None if any of the units cannot take the step.
fn highest_step_cost(battle: &Battle, units: &[UnitId], from: Tile, to: Tile) -> Option<u32> {
    let mut highest = 1;
    for &unit in units {
        highest = highest.max(of(battle, unit).step(from, to)?);
    }
    Some(highest)
}

/// One unit for each combination of type and statuses. Asking every member about every step of a long route would be
/// too slow.
fn one_of_each_sort(battle: &Battle, units: impl Iterator<Item = UnitId>) -> Vec<UnitId> {
    let statuses = |unit: UnitId| battle[unit].statuses.iter().map(|status| status.id);
    let mut samples: Vec<UnitId> = Vec::new();
    for unit in units {
        let is_alike = |&other: &UnitId| battle[other].kind == battle[unit].kind && statuses(other).eq(statuses(unit));
        if !samples.iter().any(is_alike) {
            samples.push(unit);
        }
    }
    samples
}

fn hooked_step(battle: &Battle, unit: UnitId, from: Tile, to: Tile, cost: u32) -> Option<u32> {
    let context = HookContext::Step { unit, from, to };
    let answer =
        battle.defer_fault(|| hooks::apply(battle, HookKind::StepCost, Some(unit), context, Some(f64::from(cost))));
    answer.flatten().map(|cost| cost.ceil().clamp(1.0, MAX_STEP_COST) as u32)
}
