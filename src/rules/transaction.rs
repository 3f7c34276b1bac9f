//! How a battle changes: events, their handlers, transactions and undo.

use super::*;
use std::rc::Rc;

impl Battle {
    /// Applies an event, and keeps it for whoever handles or watches it.
    #[inline(always)]
    pub(super) fn emit(&mut self, event: Event) {
        self.journal.apply(&event);
        match event {
            Event::Spawned { unit, .. } | Event::StatusAdded { unit, .. } => self.note_sight(unit),
            Event::Formed { formation, .. }
            | Event::Seated { formation, .. }
            | Event::SeatsSwapped { formation, .. } => self[formation].members().for_each(|unit| self.note_sight(unit)),
            Event::MapChanged(_) => self.refresh_ground(),
            _ => {}
        }
        if event.kind().is_some_and(|kind| self.is_handled(kind)) {
            self.unhandled.push(event.clone());
        }
        if let Some(witnessed) = &mut self.witnessed {
            witnessed.push(event);
        }
    }

    pub(super) fn is_handled(&self, kind: EventKind) -> bool {
        !self.rules().handlers[kind as usize].is_empty()
    }

    /// Replaces `events` by those since the last call. None are kept before the first.
    pub fn swap_events(&mut self, events: &mut Vec<Event>) {
        events.clear();
        std::mem::swap(self.witnessed.get_or_insert_default(), events);
    }

    /// Makes a change whole or not at all. The outermost transaction also runs handlers and moves the turn on.
    pub fn transact<T, E: From<Fault>>(&mut self, change: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        let checkpoint = self.checkpoint();
        let (unhandled, displaced) = (self.unhandled.len(), self.displaced.len());
        let witnessed = self.witnessed.as_ref().map_or(0, Vec::len);
        self.open_transactions += 1;
        let result = change(self).and_then(|value| {
            if self.open_transactions == 1 {
                self.settle()?;
            }
            Ok(value)
        });
        self.open_transactions -= 1;
        if result.is_err() {
            self.journal.unwind(checkpoint);
            self.refresh_ground();
            self.unhandled.truncate(unhandled);
            self.displaced.truncate(displaced);
            self.witnessed.iter_mut().for_each(|events| events.truncate(witnessed));
        }
        result
    }

    /// Runs a skill or handler, which the limits on forming up do not bind.
    pub(super) fn privileged<T>(&mut self, run: impl FnOnce(&mut Self, &dyn Scripts) -> T) -> T {
        let rules = Rc::clone(self.rules());
        self.privilege += 1;
        let result = run(self, &*rules.scripts);
        self.privilege -= 1;
        result
    }

    #[inline]
    pub(super) fn run_handlers(&mut self) -> Result<(), Fault> {
        if self.unhandled.is_empty() { Ok(()) } else { self.handle_events(0, &mut 0) }
    }

    fn handle_events(&mut self, depth: u32, caused: &mut u32) -> Result<(), Fault> {
        let rules = Rc::clone(self.rules());
        for event in std::mem::take(&mut self.unhandled) {
            let Some(kind) = event.kind() else { continue };
            for &handler in &rules.handlers[kind as usize] {
                *caused = if depth == 0 { 0 } else { *caused + 1 };
                if depth >= limits::EVENT_DEPTH || *caused > limits::CAUSED_HANDLERS {
                    let limit = match depth {
                        limits::EVENT_DEPTH => format!("{depth} levels of events causing events"),
                        _ => format!("{} events caused by one event", limits::CAUSED_HANDLERS),
                    };
                    return Err(Fault::new(format!("the handler of `{kind}` is past the limit of {limit}"))
                        .at(rules.scripts.origin(handler))
                        .hint("a handler's effects raise events too: return early from those that it caused"));
                }
                self.privileged(|battle, scripts| scripts.handle(handler, battle, &event))?;
                self.handle_events(depth + 1, caused)?;
            }
        }
        Ok(())
    }

    pub fn checkpoint(&self) -> Checkpoint {
        self.journal.checkpoint()
    }

    pub fn changes_since(&self, checkpoint: Checkpoint) -> usize {
        self.journal.changes_since(checkpoint)
    }

    pub fn unwind(&mut self, checkpoint: Checkpoint) -> Undone {
        let undone = self.journal.unwind(checkpoint);
        self.after_time_travel();
        undone
    }

    /// Only straight after the `unwind` that gave `undone`, or after the redo of a later one.
    pub fn redo(&mut self, undone: Undone) {
        self.journal.redo(undone);
        self.after_time_travel();
    }

    fn after_time_travel(&mut self) {
        self.refresh_ground();
        self.note_all_sight();
    }

    /// Frees the undo log up to a checkpoint, which stays the earliest that can be unwound to.
    pub fn forget_before(&mut self, checkpoint: Checkpoint) {
        self.journal.forget_before(checkpoint);
    }
}
