//! Passing a value through the hooks that apply to it.

use crate::rules::content::Ruleset;
use crate::rules::hooks::{Hook, HookContext, HookKind, HookValue, Hookable};
use crate::rules::state::{State, UnitId};
use crate::rules::{Battle, Fault};
use smallvec::SmallVec;

/// The hooks of the ruleset and of the scenario, which apply to every unit.
fn global_hooks<'a>(state: &State, rules: &'a Ruleset) -> impl Iterator<Item = &'a Hook> {
    let scenario_hooks: &[Hook] = match state.script {
        Some(script) => &rules.scenarios[script].hooks,
        None => &[],
    };
    rules.hooks.iter().chain(scenario_hooks)
}

/// Visits the global hooks, and then those of the bearer's type, formation and statuses.
fn each_hook(state: &State, rules: &Ruleset, bearer: Option<UnitId>, mut visit: impl FnMut(&Hook)) {
    for hook in global_hooks(state, rules) {
        visit(hook);
    }

    let Some(bearer) = bearer else { return };
    let unit = &state[bearer];
    for hook in &rules.units[unit.kind].hooks {
        visit(hook);
    }
    if let Some(formation) = unit.formation() {
        for hook in &rules.formations[state[formation].kind].hooks {
            visit(hook);
        }
    }
    for status in &unit.statuses {
        for hook in &rules.statuses[status.id].hooks {
            visit(hook);
        }
    }
}

/// The `HookKind::bit` of each kind of hook that applies to a unit.
pub(in crate::rules) fn kind_bits(state: &State, rules: &Ruleset, bearer: UnitId) -> u16 {
    let mut bits = 0;
    each_hook(state, rules, Some(bearer), |hook| bits |= hook.kind.bit());
    bits
}

/// Whether any hook of a kind applies: a global one, or one of the bearer's own.
#[inline]
pub(in crate::rules) fn any(battle: &Battle, kind: HookKind, bearer: Option<UnitId>) -> bool {
    match bearer {
        Some(bearer) => battle.stats_of(bearer).hooks & kind.bit() != 0,
        None => global_hooks(battle.state(), battle.rules()).any(|hook| hook.kind == kind),
    }
}

/// Passes a value through the global hooks and the bearer's own, in load order.
#[inline(always)]
pub(in crate::rules) fn apply<T: Hookable>(
    battle: &Battle,
    kind: HookKind,
    bearer: Option<UnitId>,
    context: HookContext,
    value: T,
) -> Result<T, Fault> {
    if any(battle, kind, bearer) || is_attack_between_levels(battle, context) {
        run_hooks(battle, kind, bearer, context, value.wrap()).map(T::unwrap)
    } else {
        Ok(value)
    }
}

#[inline(always)]
fn is_attack_between_levels(battle: &Battle, context: HookContext) -> bool {
    let HookContext::Blow { target, from, .. } = context else { return false };
    battle.state().map.rise(from, battle[target].at) != 0
}

#[cold]
fn run_hooks(
    battle: &Battle,
    kind: HookKind,
    bearer: Option<UnitId>,
    context: HookContext,
    mut value: HookValue,
) -> Result<HookValue, Fault> {
    let mut hooks = SmallVec::<[Hook; 4]>::new();
    each_hook(battle.state(), battle.rules(), bearer, |hook| {
        if hook.kind == kind {
            hooks.push(*hook);
        }
    });
    if is_attack_between_levels(battle, context) {
        for slope in battle.rules().slopes.iter() {
            hooks.extend(slope.hooks.iter().filter(|hook| hook.kind == kind).copied());
        }
    }
    hooks.sort_by_key(|hook| hook.order);

    for hook in hooks {
        value = battle.rules().scripts.hook(hook, battle, context, value)?;
    }
    Ok(value)
}
