//! Deciding that a battle is over.

use super::plans;
use crate::rules::hooks::{HookContext, HookKind, handlers};
use crate::rules::state::{Event, Outcome, Topic};
use crate::rules::{Battle, Fault, hooks};

pub(in crate::rules) const BY_A_RULE: &str = "A rule of the scenario or of a mod decided it.";

#[derive(Clone, Copy)]
struct Verdict<'a> {
    outcome: Outcome,
    reason: &'a str,
}

fn current_verdict(battle: &Battle, at_limit: bool) -> Result<Option<Verdict<'static>>, Fault> {
    let survivor = battle.occupancy().first_side_with_units();

    // No hook can keep a battle going past its limit, or with nobody left to act.
    let forced = if survivor.is_none() {
        Some(Verdict { outcome: Outcome::Draw, reason: "Nobody is left on the field." })
    } else if at_limit {
        Some(Verdict { outcome: Outcome::Draw, reason: "Time ran out." })
    } else {
        None
    };

    let mut proposed = forced;
    if let Some(side) = survivor
        && battle.state().progress.contested
        && !battle.occupancy().has_enemies_standing()
    {
        let outcome = Outcome::Won(battle.state().first_ally(side));
        proposed = Some(Verdict { outcome, reason: "The beaten have nobody left on the field." });
    }
    Ok(ask_hooks(battle, proposed)?.or(forced))
}

/// The verdict keeps its reason only if the hooks leave the outcome as it is.
fn ask_hooks<'a>(battle: &Battle, verdict: Option<Verdict<'a>>) -> Result<Option<Verdict<'a>>, Fault> {
    let proposed = verdict.map(|verdict| verdict.outcome);
    let outcome = hooks::apply(battle, HookKind::Victory, None, HookContext::Battle, proposed)?;
    if outcome == proposed {
        return Ok(verdict);
    }
    Ok(outcome.map(|outcome| Verdict { outcome, reason: BY_A_RULE }))
}

/// Returns whether the battle is over, which a mod may already have made it.
pub(super) fn end_if_decided(battle: &mut Battle, at_limit: bool) -> Result<bool, Fault> {
    if battle.outcome().is_some() {
        return Ok(true);
    }
    let Some(verdict) = current_verdict(battle, at_limit)? else { return Ok(false) };
    end(battle, verdict.outcome, verdict.reason);
    handlers::run(battle)?;
    Ok(true)
}

/// The `victory` hooks are asked about a verdict that a mod has come to, as they are about the engine's own.
pub(in crate::rules) fn end_unless_overruled(
    battle: &mut Battle,
    outcome: Outcome,
    reason: &str,
) -> Result<bool, Fault> {
    let Some(verdict) = ask_hooks(battle, Some(Verdict { outcome, reason }))? else { return Ok(false) };
    end(battle, verdict.outcome, verdict.reason);
    Ok(true)
}

pub(in crate::rules) fn end(battle: &mut Battle, outcome: Outcome, reason: &str) {
    let outcome =
        if let Outcome::Won(side) = outcome { Outcome::Won(battle.state().first_ally(side)) } else { outcome };
    plans::explain(battle, Topic::Verdict, Some(reason));
    battle.emit(Event::TurnTallied);
    battle.emit(Event::BattleEnded(outcome));
}
