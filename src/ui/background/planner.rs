//! Commanders plan in the background.

use crate::platform::{Job, Work};
use crate::rules::breakpoint::Pause;
use crate::rules::content::Ruleset;
use crate::rules::state::{Event, State, with_reasons};
use crate::rules::{Battle, Fault, catch_panic};
use crate::script::{Library, LoadOptions, capture_printed, debugged};
use crate::ui::background::rules_cache::with_cached_rules;
use crate::ui::documents::workspace::Workspace;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use std::sync::atomic::AtomicBool;

#[derive(Serialize, Deserialize)]
struct Planning {
    library: Library,
    options: LoadOptions,
    #[serde(with = "with_reasons")]
    state: State,
}

#[derive(Serialize, Deserialize)]
pub struct Plans {
    pub events: Result<Vec<Event>, Fault>,
    pub printed: Vec<String>,
    pub pauses: Vec<Pause>,
}

fn make_plans(rules: Rc<Ruleset>, state: State) -> Result<Vec<Event>, Fault> {
    let mut battle = Battle::resume(rules, state);
    let mut events = Vec::new();
    battle.take_events_into(&mut events);
    battle.make_plans()?;
    battle.take_events_into(&mut events);
    Ok(events)
}

impl Work for Planning {
    type Output = Plans;

    const IS_URGENT: bool = true;

    fn pieces(&self) -> u64 {
        1
    }

    fn work_on(&self, _piece: u64, _stop: &AtomicBool) -> Result<Plans, Vec<Fault>> {
        with_cached_rules(|cache| {
            let rules = cache.get(&self.library, &self.options)?;
            let plan = || catch_panic("a commander was planning", || make_plans(rules, self.state.clone())).flatten();
            let (events, pauses) = debugged(plan);
            if events.is_err() {
                cache.clear();
            }
            Ok(Plans { events, printed: capture_printed(), pauses })
        })
    }
}

struct Asked {
    /// The revisions of the workspace and of the battle.
    revisions: (u64, u64),
    job: Job<Planning>,
}

#[derive(Default)]
pub struct Planner {
    asked: Option<Asked>,
}

impl Planner {
    pub fn is_at_work(&self) -> bool {
        self.asked.is_some()
    }

    /// Asks for the plans of the current battle, and gives them once they are made. If the battle or the rules have
    /// changed since the last call, it begins again.
    pub fn plans(&mut self, workspace: &Workspace) -> Option<Plans> {
        let game = &workspace.games.current.game;
        let revisions = (workspace.revision(), game.revision());
        self.asked.take_if(|asked| asked.revisions != revisions);
        let asked = self.asked.get_or_insert_with(|| {
            let in_force = &workspace.mods.in_force;
            let state = game.battle().state().clone();
            let planning = Planning { library: in_force.library.clone(), options: in_force.options.clone(), state };
            Asked { revisions, job: Job::start(planning) }
        });

        let result = asked.job.take()?.result;
        self.asked = None;
        match result {
            Ok(plans) => Some(plans),
            Err(mut faults) => {
                Some(Plans { events: Err(faults.swap_remove(0)), printed: Vec::new(), pauses: Vec::new() })
            }
        }
    }
}
