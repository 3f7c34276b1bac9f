//! How a battle changes: events, transactions and undo.

use crate::rules::combat::sight;
use crate::rules::content::Stat;
use crate::rules::hooks::{Scripts, handlers};
use crate::rules::state::{Checkpoint, Dice, Event, EventKind, Stream, Undone};
use crate::rules::turn::cycle;
use crate::rules::{Battle, Failure, Fault};
use std::rc::Rc;

impl Battle {
    /// Applies an event, and keeps it for whoever handles or watches it.
    #[inline(always)]
    pub(in crate::rules) fn emit(&mut self, event: Event) {
        self.journal.apply(&event);
        match event {
            Event::Spawned { unit, .. } | Event::StatusAdded { unit, .. } => sight::note_sight(self, unit),
            Event::MeterSet { unit, meter, alters_stats: true, .. }
                if self.rules().meters[meter].alters(Stat::Sight) =>
            {
                sight::note_sight(self, unit)
            }
            Event::SeatsSwapped { formation, slots } => slots
                .into_iter()
                .filter_map(|slot| self[formation].seats[slot])
                .for_each(|unit| sight::note_sight(self, unit)),
            Event::Formed { formation, .. }
            | Event::Seated { formation, .. }
            | Event::FormationChanged { formation, .. } => {
                self[formation].members().for_each(|unit| sight::note_sight(self, unit))
            }

            _ => {}
        }
        if event.kind().is_some_and(|kind| self.is_handled(kind)) {
            self.unhandled.push(event.clone());
        }
        if let Some(recorded) = &mut self.recorded {
            recorded.push(event);
        }
    }

    pub(in crate::rules) fn is_handled(&self, kind: EventKind) -> bool {
        handlers::of(self.rules(), self.state().script, kind).next().is_some()
    }

    /// Repeats all that happened to a copy of this very state. No handler runs, since theirs are among the events.
    pub fn repeat(&mut self, events: &[Event]) {
        events.iter().for_each(|event| self.emit(event.clone()));
        self.unhandled.clear();
    }

    /// Replaces `events` by those since the last call. None are kept before the first.
    pub fn swap_events(&mut self, events: &mut Vec<Event>) {
        events.clear();
        std::mem::swap(self.recorded.get_or_insert_default(), events);
    }

    /// What mods logged and said as the battle was set up. It is given once.
    pub fn take_opening(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.opening)
    }

    /// Makes a change whole or not at all. The outermost transaction also runs handlers and moves the turn on.
    pub fn transact<T, E: From<Fault>>(&mut self, change: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        let checkpoint = self.checkpoint();
        let unhandled = self.unhandled.len();
        let to_requeue = self.to_requeue.len();
        let recorded = self.recorded.as_ref().map_or(0, Vec::len);
        self.open_transactions += 1;
        let result = change(self).and_then(|value| {
            if self.open_transactions == 1 {
                cycle::advance(self)?;
            }
            Ok(value)
        });
        self.open_transactions -= 1;
        let result = self.raising(result);
        if result.is_err() {
            if self.checkpoint() != checkpoint {
                self.unwind(checkpoint);
            }
            self.unhandled.truncate(unhandled);
            self.to_requeue.truncate(to_requeue);
            self.recorded.iter_mut().for_each(|events| events.truncate(recorded));
        }
        result
    }

    /// A transaction around a change that cannot itself fail.
    pub(in crate::rules) fn change(&mut self, change: impl FnOnce(&mut Self)) -> Result<(), Failure> {
        self.transact(|battle| {
            change(battle);
            Ok(())
        })
    }

    /// Runs a skill or handler. These may form and disband in any phase.
    pub(in crate::rules) fn privileged<T>(&mut self, run: impl FnOnce(&mut Self, &dyn Scripts) -> T) -> T {
        let rules = Rc::clone(self.rules());
        self.running_scripts += 1;
        let result = run(self, &*rules.scripts);
        self.running_scripts -= 1;
        result
    }

    pub fn draw<T>(&mut self, stream: Stream, draw: impl FnOnce(&mut Dice) -> T) -> T {
        let mut dice = self.state().dice[stream as usize].clone();
        let drawn = draw(&mut dice);
        self.emit(Event::DiceDrawn { stream, dice });
        drawn
    }

    pub fn checkpoint(&self) -> Checkpoint {
        self.journal.checkpoint()
    }

    pub fn changes_since(&self, checkpoint: Checkpoint) -> usize {
        self.journal.changes_since(checkpoint)
    }

    pub fn unwind(&mut self, checkpoint: Checkpoint) -> Undone {
        let undone = self.journal.unwind(checkpoint);
        sight::note_all_sight(self);
        undone
    }

    /// Only straight after the `unwind` that gave `undone`, or after the redo of a later one.
    pub fn redo(&mut self, undone: Undone) {
        self.journal.redo(undone);
        sight::note_all_sight(self);
    }

    /// Frees the undo log up to a checkpoint, which stays the earliest that can be unwound to.
    pub fn forget_before(&mut self, checkpoint: Checkpoint) {
        self.journal.forget_before(checkpoint);
    }
}
