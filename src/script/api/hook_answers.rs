//! Reading what a hook returned.

use crate::rules::hooks::HookValue;
use crate::rules::state::{Actor, Entry, Outcome, Phase, State};
use crate::rules::{Battle, Fault};
use crate::script::api::bridge::Bridge;
use crate::script::vm::stack::values::Value;

impl<'a> Bridge<'a> {
    /// Reads what a hook returned as the same type of value that the hook was given.
    pub fn hook_answer(self, battle: &Battle, given: &HookValue, answer: Value<'a>) -> Result<HookValue, Fault> {
        Ok(match given {
            HookValue::Number(_) => HookValue::Number(self.number(answer, f64::MIN)?),
            HookValue::Cost(_) => HookValue::Cost(self.cost(answer)?),
            HookValue::Flag(_) => HookValue::Flag(self.flag(answer)?),
            HookValue::Engagement(_) => HookValue::Engagement(self.word(answer, "engagement")?),
            HookValue::Verdict(_) => HookValue::Verdict(self.verdict(answer)?),
            HookValue::Turn(_) => HookValue::Turn(self.turn_order(battle.state(), answer)?),
        })
    }

    /// False means that the step cannot be taken.
    fn cost(self, answer: Value<'a>) -> Result<Option<f64>, Fault> {
        if answer.is_true() { self.number(answer, f64::MIN).map(Some) } else { Ok(None) }
    }

    /// False means that the battle goes on.
    fn verdict(self, answer: Value<'a>) -> Result<Option<Outcome>, Fault> {
        if answer == Value::Flag(false) { Ok(None) } else { self.outcome(answer).map(Some) }
    }

    fn turn_order(self, state: &State, answer: Value<'a>) -> Result<Vec<Entry>, Fault> {
        let mut entries = Vec::new();
        for entry in self.list(answer, |bridge, entry| bridge.entry(entry))? {
            let acting = acting_for(state, entry);
            self.spend(acting.len())?;
            entries.extend(acting);
        }
        Ok(entries)
    }

    fn entry(self, value: Value<'a>) -> Result<Entry, Fault> {
        let [actor, phase] = self.fields(value, &["actor", "phase"])?;
        Ok(Entry { phase: self.word(phase, "phase")?, actor: self.actor(actor)? })
    }
}

/// A member's move stands for its formation's, and a formation's attack for those of its members.
fn acting_for(state: &State, Entry { actor, phase }: Entry) -> Vec<Entry> {
    let actors = match (actor, phase) {
        (Actor::Unit(unit), Phase::Move) => vec![state.mover(unit)],
        (Actor::Formation(formation), Phase::Attack) => state[formation].members().map(Actor::Unit).collect(),
        _ => vec![actor],
    };
    actors.into_iter().map(|actor| Entry { actor, phase }).collect()
}
