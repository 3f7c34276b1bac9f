//! Letting standing orders and stances play.

use super::*;
use std::rc::Rc;

/// How often a stance may answer for one entry, beyond its attacks and a few answers for each member.
const SPARE_ANSWERS: usize = 100;

impl Battle {
    /// The one set for it, else its type's, else its commander's. Members follow their formation's.
    pub fn stance_of(&self, actor: Actor) -> Option<Id> {
        let own = |unit: UnitId| self[unit].stance.or(self.kind_of(unit).stance).or(self.rules().default_stance);
        let id = match actor {
            Actor::Formation(formation) => formation,
            Actor::Unit(unit) => match self[unit].formation() {
                Some(formation) => formation,
                None => return own(unit),
            },
        };
        self[id].stance.or(self.rules().formations[self[id].kind].stance).or_else(|| own(self.commander(id)?))
    }

    /// Plays the active entry to its end, by its standing Move if it has one, else by its stance.
    pub fn play_on(&mut self) -> Result<(), Fault> {
        let (Some(entry), turn) = (self.active(), self.turn()) else { return Ok(()) };
        let members = if let Actor::Formation(formation) = entry.actor { self[formation].seats.len() } else { 0 };
        let attacks = if entry.phase == Phase::Attack { limits::ATTACKS as usize } else { 0 };
        let most = SPARE_ANSWERS + 4 * members + attacks;
        for answers in 1.. {
            self.transact(|battle| battle.play_one_command(entry, answers > most))?;
            if self.turn() != turn || self.active() != Some(entry) {
                break;
            }
        }
        Ok(())
    }

    fn play_one_command(&mut self, entry: Entry, overdue: bool) -> Result<(), Fault> {
        let Entry { actor, phase } = entry;
        if phase == Phase::Move && self.follow_order(actor)? {
            return Ok(());
        }
        let rules = Rc::clone(self.rules());
        let Some(stance) = self.stance_of(actor).map(|stance| &rules.stances[stance]) else {
            return self.plan(&Command::Pass).map_err(Failure::into_fault).and_then(|plan| self.execute(plan));
        };
        let callback = if phase == Phase::Move { stance.moves } else { stance.attacks };
        let command = match callback {
            Some(callback) => rules.scripts.decide(callback, self, actor)?,
            None => Command::Pass,
        };
        let blame = |problem: String| {
            let origin =
                callback.map_or_else(|| stance.about.origin.clone(), |callback| rules.scripts.origin(callback));
            Fault::new(format!("the stance `{}` {problem}", stance.about.id)).at(origin)
        };
        if overdue {
            return Err(blame(format!("never ends the {phase} phase of {}", self.label(actor)))
                .hint("a stance is asked again after a skill or `become`: return a move or nil in the end"));
        }
        match Failure::sift(self.plan(&command))? {
            Ok(plan) => self.execute(plan),
            Err(refusal) => {
                let (label, code) = (self.label(actor), refusal.code());
                Err(blame(format!("gave {label} an illegal command ({code}): {refusal}"))
                    .hint("try a command with `battle:check(command)` before returning it"))
            }
        }
    }

    /// Orders and stances play until so many turns have ended, or the battle has. `after` follows each entry.
    pub fn run(&mut self, turns: u32, mut after: impl FnMut(&mut Self)) -> Result<(), Fault> {
        let until = self.turn().saturating_add(turns);
        while self.outcome().is_none() && self.turn() < until {
            self.play_on()?;
            after(self);
        }
        Ok(())
    }
}
