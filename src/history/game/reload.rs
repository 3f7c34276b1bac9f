//! Swapping the rules under a running game.

use super::Game;
use crate::history::{Action, Step};
use crate::rules::content::Ruleset;
use crate::rules::edit::{Loss, reload};
use crate::rules::{Battle, Fault, catch_panic};
use std::rc::Rc;

/// Why the battle was not adapted to the new rules.
enum Rejection {
    /// It would have lost something. There is a warning for each loss.
    Losses(Vec<String>),
    Fault(Fault),
}

impl Game {
    /// Swaps the rules, whole or not at all. If that would cost the battle something, it is held back unless
    /// `forced`, and the inner error says what. Setting members down in changed slots is one step for undo.
    pub fn reload(&mut self, rules: Rc<Ruleset>, forced: bool) -> Result<Result<(), Vec<String>>, Fault> {
        let old_rules = Rc::clone(self.battle.rules());
        let old_state = self.battle.state().clone();
        let before = self.current_point();

        match catch_panic("reloading", || self.swap_rules(rules, forced)) {
            Ok(Ok(())) => Ok(Ok(())),
            Ok(Err(Rejection::Losses(warnings))) => Ok(Err(warnings)),
            Ok(Err(Rejection::Fault(fault))) => Err(fault),
            Err(panic) => {
                // The journal may have stopped half way through a change, so it cannot be trusted to undo it.
                self.record.split_off(&before);
                self.replace_battle(old_rules, old_state);
                Err(panic)
            }
        }
    }

    fn swap_rules(&mut self, rules: Rc<Ruleset>, forced: bool) -> Result<(), Rejection> {
        let before = self.current_point();
        let old_rules = self.battle.swap_rules(rules);
        if let Err(rejection) = self.attempt(Some(Action::Reload), |battle| adapt(battle, &old_rules, forced)) {
            self.battle.swap_rules(old_rules);
            return Err(rejection);
        }

        if self.has_changed_since(before) {
            self.undoable.push(before);
            self.trim_undo_log();
        } else if self.future.is_none() {
            self.record_reload(before.turn);
        }
        self.bump_revision();
        Ok(())
    }

    /// A reload that left the state alone is still recorded, since the timeline must not replay turns across it.
    /// Several in a row on one turn are recorded once.
    fn record_reload(&mut self, turn: u32) {
        let is_repeat = self.record.steps.last().is_some_and(|step| step.action == Action::Reload && step.turn == turn);
        if !is_repeat {
            let active = self.battle.active();
            let before_plans = self.battle.awaits_plans();
            self.record.steps.push(Step { turn, active, action: Action::Reload, before_plans });
        }
    }
}

fn adapt(battle: &mut Battle, old_rules: &Ruleset, forced: bool) -> Result<(), Rejection> {
    let losses = reload::adapt(battle, old_rules).map_err(|failure| Rejection::Fault(failure.into_fault()))?;
    if losses.is_empty() || forced {
        return Ok(());
    }
    Err(Rejection::Losses(losses.iter().map(Loss::as_warning).collect()))
}
