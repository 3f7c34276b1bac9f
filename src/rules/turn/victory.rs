//! Deciding that a battle is over.

use crate::rules::hooks::{HookContext, HookKind, handlers};
use crate::rules::state::{Event, Outcome};
use crate::rules::{Battle, Fault, hooks};

fn verdict(battle: &Battle, at_limit: bool) -> Result<Option<Outcome>, Fault> {
    let verdict = match battle.occupancy().sides_standing() {
        0 => Some(Outcome::Draw),
        1 if battle.state().progress.contested => {
            battle.sides().find(|&side| battle.occupancy().living(side) > 0).map(Outcome::Won)
        }
        _ => at_limit.then_some(Outcome::Draw),
    };
    let verdict = hooks::apply(battle, HookKind::Victory, None, HookContext::Battle, verdict)?;
    // No hook can keep a battle going past its limit, or with nobody left to act.
    Ok(verdict.or((at_limit || battle.occupancy().sides_standing() == 0).then_some(Outcome::Draw)))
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

pub(in crate::rules) fn end(battle: &mut Battle, outcome: Outcome) {
    battle.emit(Event::TurnTallied);
    battle.emit(Event::BattleEnded(outcome));
}
