//! What the ground costs a unit, or a formation, which must take a way that all its members can.

use crate::grid::{Footing, Ground, Tile};
use crate::rules::content::Gaits;
use crate::rules::hooks::{HookContext, HookKind};
use crate::rules::state::{Actor, UnitId};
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

#[inline]
pub fn ground_of(battle: &Battle, actor: impl Into<Actor>) -> &Ground {
    match actor.into() {
        Actor::Unit(unit) => battle.ground(battle.kind_of(unit).gait),
        Actor::Formation(formation) => common_ground(battle, battle[formation].members()),
    }
}

/// The ground, with what `step_cost` hooks make of it.
#[inline]
pub fn of(battle: &Battle, actor: impl Into<Actor>) -> Footing<'_> {
    let actor = actor.into();
    let mut footing = Footing::on(ground_of(battle, actor));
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
