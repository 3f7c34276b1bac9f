//! Passing a value through the hooks that apply to it.

use crate::rules::content::Ruleset;
use crate::rules::hooks::{Hook, HookContext, HookKind, HookValue, Hookable};
use crate::rules::state::{State, UnitId};
use crate::rules::{Battle, Fault};
use smallvec::SmallVec;

fn for_everyone<'a>(state: &State, rules: &'a Ruleset) -> impl Iterator<Item = &'a Hook> {
    rules.hooks.iter().chain(state.script.map_or(&[][..], |script| &rules.scenarios[script].hooks))
}

/// Everyone's hooks, and the bearer's own.
fn each_hook(state: &State, rules: &Ruleset, bearer: Option<UnitId>, mut visit: impl FnMut(&Hook)) {
    for_everyone(state, rules).for_each(&mut visit);
    let Some(unit) = bearer.map(|bearer| &state[bearer]) else { return };
    rules.units[unit.kind].hooks.iter().for_each(&mut visit);
    if let Some(formation) = unit.formation() {
        rules.formations[state[formation].kind].hooks.iter().for_each(&mut visit);
    }
    unit.statuses.iter().flat_map(|status| &rules.statuses[status.id].hooks).for_each(visit);
}

pub(in crate::rules) fn kinds_borne(state: &State, rules: &Ruleset, bearer: UnitId) -> u16 {
    let mut bits = 0;
    each_hook(state, rules, Some(bearer), |hook| bits |= hook.kind.bit());
    bits
}

#[inline]
pub(in crate::rules) fn any(battle: &Battle, kind: HookKind, bearer: Option<UnitId>) -> bool {
    match bearer {
        Some(bearer) => battle.stats_of(bearer).hooks & kind.bit() != 0,
        None => for_everyone(battle.state(), battle.rules()).any(|hook| hook.kind == kind),
    }
}

/// Passes a value through everyone's hooks and the bearer's own, in load order.
#[inline(always)]
pub(in crate::rules) fn apply<T: Hookable>(
    battle: &Battle,
    kind: HookKind,
    bearer: Option<UnitId>,
    context: HookContext,
    value: T,
) -> Result<T, Fault> {
    if any(battle, kind, bearer) || is_on_a_slope(battle, context) {
        run_hooks(battle, kind, bearer, context, value.wrap()).map(T::unwrap)
    } else {
        Ok(value)
    }
}

#[inline(always)]
fn is_on_a_slope(battle: &Battle, context: HookContext) -> bool {
    matches!(context, HookContext::Blow { target, from, .. } if battle.state().map.rise(from, battle[target].at) != 0)
}

#[cold]
fn run_hooks(
    battle: &Battle,
    kind: HookKind,
    bearer: Option<UnitId>,
    context: HookContext,
    value: HookValue,
) -> Result<HookValue, Fault> {
    let mut hooks = SmallVec::<[Hook; 4]>::new();
    each_hook(battle.state(), battle.rules(), bearer, |hook| {
        if hook.kind == kind {
            hooks.push(*hook);
        }
    });
    if is_on_a_slope(battle, context) {
        hooks.extend(
            battle.rules().slopes.iter().flat_map(|slope| &slope.hooks).filter(|hook| hook.kind == kind).copied(),
        );
    }
    hooks.sort_by_key(|hook| hook.order);
    let chain = |value, hook| battle.rules().scripts.hook(hook, battle, context, value);
    hooks.into_iter().try_fold(value, chain)
}
