//! Deciding that a battle is over.

use super::plans;
use crate::rules::hooks::{HookContext, HookKind, handlers};
use crate::rules::state::{Event, Outcome, Topic};
use crate::rules::{Battle, Fault, hooks};

pub(in crate::rules) const BY_A_RULE: &str = "A rule of the scenario or of a mod decided it.";

type Verdict = Option<(Outcome, &'static str)>;

fn verdict(battle: &Battle, at_limit: bool) -> Result<Verdict, Fault> {
    let standing = battle.occupancy().anyone_standing();
    // No hook can keep a battle going past its limit, or with nobody left to act.
    let forced = match standing {
        None => Some((Outcome::Draw, "Nobody is left on the field.")),
        Some(_) if at_limit => Some((Outcome::Draw, "Time ran out.")),
        Some(_) => None,
    };
    let plain = match standing {
        Some(side) if battle.state().progress.contested && !battle.occupancy().has_enemies_standing() => {
            Some((Outcome::Won(battle.state().first_ally(side)), "The beaten have nobody left on the field."))
        }
        _ => forced,
    };
    Ok(ask_hooks(battle, plain)?.or(forced))
}

/// The reason stands only if the hooks leave the outcome as it is.
fn ask_hooks<'a>(battle: &Battle, verdict: Option<(Outcome, &'a str)>) -> Result<Option<(Outcome, &'a str)>, Fault> {
    let proposed = verdict.map(|(outcome, _)| outcome);
    let outcome = hooks::apply(battle, HookKind::Victory, None, HookContext::Battle, proposed)?;
    Ok(if outcome == proposed { verdict } else { outcome.map(|outcome| (outcome, BY_A_RULE)) })
}

/// Returns whether the battle is over, which a mod may already have made it.
pub(super) fn end_if_decided(battle: &mut Battle, at_limit: bool) -> Result<bool, Fault> {
    if battle.outcome().is_some() {
        return Ok(true);
    }
    let Some((outcome, reason)) = verdict(battle, at_limit)? else { return Ok(false) };
    end(battle, outcome, reason);
    handlers::run(battle)?;
    Ok(true)
}

/// The `victory` hooks are asked about a verdict that a mod has come to, as they are about the engine's own.
pub(in crate::rules) fn end_unless_overruled(
    battle: &mut Battle,
    outcome: Outcome,
    reason: &str,
) -> Result<bool, Fault> {
    let Some((outcome, reason)) = ask_hooks(battle, Some((outcome, reason)))? else { return Ok(false) };
    end(battle, outcome, reason);
    Ok(true)
}

pub(in crate::rules) fn end(battle: &mut Battle, outcome: Outcome, reason: &str) {
    let outcome =
        if let Outcome::Won(side) = outcome { Outcome::Won(battle.state().first_ally(side)) } else { outcome };
    plans::explain(battle, Topic::Verdict, Some(reason));
    battle.emit(Event::TurnTallied);
    battle.emit(Event::BattleEnded(outcome));
}
