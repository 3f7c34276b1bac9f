//! Reading what a hook returned.

use crate::rules::hooks::HookValue;
use crate::rules::state::{Actor, Entry, Phase, State};
use crate::rules::{Battle, Fault};
use crate::script::api::bridge::Bridge;
use crate::script::vm::stack::Value;

impl<'a> Bridge<'a> {
    /// What a hook returned, read as the same type that it was given.
    pub fn hook_answer(self, battle: &Battle, given: &HookValue, answer: Value<'a>) -> Result<HookValue, Fault> {
        Ok(match given {
            HookValue::Number(_) => HookValue::Number(self.number(answer, f64::MIN)?),
            HookValue::Cost(_) => HookValue::Cost(answer.is_true().then(|| self.number(answer, f64::MIN)).transpose()?),
            HookValue::Flag(_) => HookValue::Flag(self.flag(answer)?),
            HookValue::Engagement(_) => HookValue::Engagement(self.word(answer, "engagement")?),
            HookValue::Verdict(_) if answer == Value::Flag(false) => HookValue::Verdict(None),
            HookValue::Verdict(_) => HookValue::Verdict(Some(self.outcome(answer)?)),
            HookValue::Turn(_) => {
                let mut entries = Vec::new();
                for entry in self.list(answer, |bridge, entry| bridge.entry(entry))? {
                    let acting = acting_for(battle.state(), entry);
                    self.spend(acting.len())?;
                    entries.extend(acting);
                }
                HookValue::Turn(entries)
            }
        })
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
