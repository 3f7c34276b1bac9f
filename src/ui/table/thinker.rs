//! Commanders think on a thread of their own, so that the window goes on drawing.

use std::sync::mpsc::{Receiver, Sender, channel};

use crate::rules::state::{Event, State};
use crate::rules::{Battle, Fault, catch_panic};
use crate::script::{Library, LoadOptions, capture_printed};

pub struct Thought {
    pub events: Result<Vec<Event>, Fault>,
    pub printed: Vec<String>,
}

/// The thread has its own Lua state, of the same mods. It ends when this is dropped.
pub struct Thinker {
    positions: Sender<(u64, State)>,
    thoughts: Receiver<(u64, Thought)>,
    /// The revision of the battle that it is thinking about.
    asked: Option<u64>,
}

impl Thinker {
    pub fn new(library: Library, options: LoadOptions) -> Self {
        let (positions, inbox) = channel::<(u64, State)>();
        let (outbox, thoughts) = channel();
        let work = move || {
            capture_printed();
            let rules = library.load(&options).into_rules().map_err(|mut faults| faults.swap_remove(0));
            capture_printed();
            while let Ok(first) = inbox.recv() {
                let (revision, state) = inbox.try_iter().last().unwrap_or(first);
                let plan = || {
                    let mut battle = Battle::resume(rules.clone()?, state);
                    let mut events = Vec::new();
                    battle.swap_events(&mut events);
                    battle.make_plans()?;
                    battle.swap_events(&mut events);
                    Ok(events)
                };
                let events = catch_panic("a commander was planning", plan).flatten();
                if outbox.send((revision, Thought { events, printed: capture_printed() })).is_err() {
                    return;
                }
            }
        };
        std::thread::Builder::new().stack_size(16 << 20).spawn(work).expect("a thread can be started");
        Self { positions, thoughts, asked: None }
    }

    pub fn is_at_work(&self) -> bool {
        self.asked.is_some()
    }

    /// The plans for a battle at this revision, once they are made. Those for any other are thrown away.
    pub fn plans(&mut self, revision: u64, battle: &Battle) -> Option<Thought> {
        if self.asked.replace(revision) != Some(revision) {
            self.positions.send((revision, battle.state().clone())).ok()?;
        }
        let (_, thought) = self.thoughts.try_iter().find(|(made_for, _)| *made_for == revision)?;
        self.asked = None;
        Some(thought)
    }
}
