//! Deciding that a battle is over.

use crate::rules::hooks::{HookContext, HookKind, handlers};
use crate::rules::state::{Event, Outcome};
use crate::rules::{Battle, Fault, hooks};

fn verdict(battle: &Battle, at_limit: bool) -> Result<Option<Outcome>, Fault> {
    let standing = battle.occupancy().anyone_standing();
    let verdict = match standing {
        None => Some(Outcome::Draw),
        Some(side) if battle.state().progress.contested && !battle.occupancy().has_enemies_standing() => {
            Some(Outcome::Won(battle.state().first_ally(side)))
        }
        Some(_) => at_limit.then_some(Outcome::Draw),
    };
    let verdict = hooks::apply(battle, HookKind::Victory, None, HookContext::Battle, verdict)?;
    // No hook can keep a battle going past its limit, or with nobody left to act.
    Ok(verdict.or((at_limit || standing.is_none()).then_some(Outcome::Draw)))
}

/// Returns whether the battle is over, which a mod may already have made it.
pub(super) fn end_if_decided(battle: &mut Battle, at_limit: bool) -> Result<bool, Fault> {
    if battle.outcome().is_some() {
        return Ok(true);
    }
    let Some(outcome) = verdict(battle, at_limit)? else { return Ok(false) };
    end(battle, outcome);
    handlers::run(battle)?;
    Ok(true)
}

/// The `victory` hooks are asked about a verdict that a mod has come to, as they are about the engine's own.
pub(in crate::rules) fn end_unless_overruled(battle: &mut Battle, outcome: Outcome) -> Result<bool, Fault> {
    let verdict = hooks::apply(battle, HookKind::Victory, None, HookContext::Battle, Some(outcome))?;
    if let Some(outcome) = verdict {
        end(battle, outcome);
    }
    Ok(verdict.is_some())
}

pub(in crate::rules) fn end(battle: &mut Battle, outcome: Outcome) {
    let outcome =
        if let Outcome::Won(side) = outcome { Outcome::Won(battle.state().first_ally(side)) } else { outcome };
    battle.emit(Event::TurnTallied);
    battle.emit(Event::BattleEnded(outcome));
}
