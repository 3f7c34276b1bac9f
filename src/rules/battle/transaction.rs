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
        self.update_sight_hints(&event);

        if event.kind().is_some_and(|kind| self.is_handled(kind)) {
            self.unhandled.push(event.clone());
        }
        if let Some(recorded) = &mut self.recorded {
            recorded.push(event);
        }
    }

    /// Tells the sight hints of each unit that may see farther after an event.
    #[inline(always)]
    fn update_sight_hints(&self, event: &Event) {
        match *event {
            Event::Spawned { unit, .. } | Event::StatusAdded { unit, .. } => sight::note_sight(self, unit),
            Event::MeterSet { unit, meter, alters_stats: true, .. }
                if self.rules().meters[meter].alters(Stat::Sight) =>
            {
                sight::note_sight(self, unit);
            }
            Event::SeatsSwapped { formation, slots } => {
                for slot in slots {
                    if let Some(unit) = self[formation].seats[slot] {
                        sight::note_sight(self, unit);
                    }
                }
            }
            Event::Formed { formation, .. }
            | Event::Seated { formation, .. }
            | Event::FormationChanged { formation, .. } => {
                for unit in self[formation].members() {
                    sight::note_sight(self, unit);
                }
            }
            _ => {}
        }
    }

    pub(in crate::rules) fn is_handled(&self, kind: EventKind) -> bool {
        handlers::of(self.rules(), self.state().script, kind).next().is_some()
    }

    /// Applies the events that happened to an exact copy of this state. No handler runs, since the events already
    /// include what the handlers did.
    pub fn apply_events(&mut self, events: &[Event]) {
        for event in events {
            self.emit(event.clone());
        }
        self.unhandled.clear();
    }

    /// Replaces `events` by those since the last call. None are kept before the first.
    pub fn take_events_into(&mut self, events: &mut Vec<Event>) {
        events.clear();
        std::mem::swap(self.recorded.get_or_insert_default(), events);
    }

    /// Takes what mods logged and said as the battle was set up. A second call gives nothing.
    pub fn take_setup_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.setup_events)
    }

    /// Makes a change whole or not at all. The outermost transaction also runs handlers and moves the turn on.
    pub fn transact<T, E: From<Fault>>(&mut self, change: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        let checkpoint = self.checkpoint();
        let unhandled_len = self.unhandled.len();
        let requeue_len = self.to_requeue.len();
        let recorded_len = self.recorded.as_ref().map_or(0, Vec::len);

        self.open_transactions += 1;
        let result = change(self).and_then(|value| {
            if self.open_transactions == 1 {
                cycle::advance(self).map_err(|fault| self.add_moment(fault))?;
            }
            Ok(value)
        });
        self.open_transactions -= 1;

        let result = self.raise_deferred(result);
        if result.is_err() {
            if self.checkpoint() != checkpoint {
                self.unwind(checkpoint);
            }
            self.unhandled.truncate(unhandled_len);
            self.to_requeue.truncate(requeue_len);
            if let Some(recorded) = &mut self.recorded {
                recorded.truncate(recorded_len);
            }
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

    /// Draws from one stream of dice, and logs the stream's new state so that undo restores it.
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

    /// Makes undone changes again. The state must be just as the `unwind` that returned `undone` left it.
    pub fn redo(&mut self, undone: Undone) {
        self.journal.redo(undone);
        sight::note_all_sight(self);
    }

    /// Frees the undo log up to a checkpoint, which stays the earliest that can be unwound to.
    pub fn forget_before(&mut self, checkpoint: Checkpoint) {
        self.journal.forget_before(checkpoint);
    }
}
