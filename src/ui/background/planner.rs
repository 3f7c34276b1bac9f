//! Commanders plan on a thread of their own.

use crate::rules::breakpoint::Pause;
use crate::rules::content::Ruleset;
use crate::rules::state::{Event, State};
use crate::rules::{Battle, Fault, catch_panic};
use crate::script::{capture_printed, debugged};
use crate::ui::background::thread;
use crate::ui::documents::mods::LoadedRules;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, Sender, channel};

struct Request {
    revision: u64,
    state: State,
}

pub struct Plans {
    /// The revision of the battle that they were made for.
    revision: u64,
    pub events: Result<Vec<Event>, Fault>,
    pub printed: Vec<String>,
    pub pauses: Vec<Pause>,
}

/// The thread has its own Lua state, of the same mods. It ends when this is dropped.
pub struct BackgroundPlanner {
    /// The revision of the workspace that it was started for.
    pub made_for: u64,
    requests: Sender<Request>,
    plans: Receiver<Plans>,
    /// The revision of the battle that it is planning for.
    asked: Option<u64>,
}

fn make_plans(rules: Rc<Ruleset>, state: State) -> Result<Vec<Event>, Fault> {
    let mut battle = Battle::resume(rules, state);
    let mut events = Vec::new();
    battle.take_events_into(&mut events);
    battle.make_plans()?;
    battle.take_events_into(&mut events);
    Ok(events)
}

impl BackgroundPlanner {
    pub fn start(in_force: &LoadedRules, made_for: u64) -> Self {
        let (requests, inbox) = channel::<Request>();
        let (outbox, plans) = channel();
        let library = in_force.library.clone();
        let options = in_force.options.clone();
        thread::spawn(move || {
            let rules = library.load(&options).into_rules().map_err(|mut faults| faults.swap_remove(0));
            // The console already has what the mods print as they load.
            capture_printed();
            while let Ok(first) = inbox.recv() {
                let Request { revision, state } = inbox.try_iter().last().unwrap_or(first);
                let plan = || catch_panic("a commander was planning", || make_plans(rules.clone()?, state)).flatten();
                let (events, pauses) = debugged(plan);
                if outbox.send(Plans { revision, events, printed: capture_printed(), pauses }).is_err() {
                    return;
                }
            }
        });
        Self { made_for, requests, plans, asked: None }
    }

    pub fn is_at_work(&self) -> bool {
        self.asked.is_some()
    }

    /// Asks for the plans of a battle at this revision, and gives them once they are made. Those for any other
    /// revision are thrown away.
    pub fn plans(&mut self, revision: u64, battle: &Battle) -> Option<Plans> {
        if self.asked != Some(revision) {
            self.asked = Some(revision);
            self.requests.send(Request { revision, state: battle.state().clone() }).ok()?;
        }
        let plans = self.plans.try_iter().find(|plans| plans.revision == revision)?;
        self.asked = None;
        Some(plans)
    }
}
