//! What the ground costs a unit, or a formation, which must take a way that all its members can.

use crate::grid::{Footing, Ground, Tile};
use crate::rules::content::Gaits;
use crate::rules::hooks::{HookContext, HookKind};
use crate::rules::state::{Actor, UnitId};
use crate::rules::{Battle, hooks};

const DEAREST_STEP: f64 = 255.0;

/// Where all of these units can stand.
#[inline]
pub fn common_ground(battle: &Battle, units: impl Iterator<Item = UnitId>) -> &Ground {
    let all_alike = battle.rules().gaits.len() == 1;
    let gaits =
        if all_alike { None } else { units.map(|unit| battle.kind_of(unit).gait.0).reduce(|all, own| all | own) };
    battle.ground(gaits.map_or(Gaits::PLAIN, Gaits))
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
            let dearest = move |from, to, _| {
                samples.iter().try_fold(1, |most, &unit| Some(of(battle, unit).step(from, to)?.max(most)))
            };
            footing.price = Some(Box::new(dearest));
        }
        _ => {}
    }
    footing
}

/// Asking every member about every step of a long route would be too slow.
fn one_of_each_sort(battle: &Battle, units: impl Iterator<Item = UnitId>) -> Vec<UnitId> {
    let statuses = |unit: UnitId| battle[unit].statuses.iter().map(|status| status.id);
    let mut samples: Vec<UnitId> = Vec::new();
    for unit in units {
        if !samples.iter().any(|&other| battle[other].kind == battle[unit].kind && statuses(other).eq(statuses(unit))) {
            samples.push(unit);
        }
    }
    samples
}

fn hooked_step(battle: &Battle, unit: UnitId, from: Tile, to: Tile, cost: u32) -> Option<u32> {
    let context = HookContext::Step { unit, from, to };
    let answer =
        battle.deferring(|| hooks::apply(battle, HookKind::StepCost, Some(unit), context, Some(f64::from(cost))));
    answer.flatten().map(|cost| cost.ceil().clamp(1.0, DEAREST_STEP) as u32)
}
