//! One count of the odds: the lab plays a position out again and again, and the tallies grow as it does.

use crate::grid::Tile;
use crate::lab::{Finished, Jobs, Progress, Variant, interval, play_each};
use crate::rules::content::Ruleset;
use crate::rules::edit::reload;
use crate::rules::state::{Life, Outcome, SideId, State, UnitId};
use crate::rules::{Battle, Failure, Fault, catch_panic};
use crate::ui::background::thread;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

/// It is far from any seed that a player would choose. The battle's own would roll the very dice that are to come.
const FIRST_SEED: u64 = 1 << 62;

#[derive(Clone, Default)]
pub struct Tally {
    pub battles: u64,
    pub draws: u64,
    wins: BTreeMap<SideId, u64>,
}

impl Tally {
    pub fn wins(&self, side: SideId) -> u64 {
        self.wins.get(&side).copied().unwrap_or(0)
    }

    pub fn share(&self, side: SideId) -> f64 {
        self.wins(side) as f64 / self.battles.max(1) as f64
    }

    pub fn interval(&self, side: SideId) -> [f64; 2] {
        interval(self.wins(side), self.battles)
    }

    /// Allies win together.
    fn add(&mut self, battle: &Battle) {
        self.battles += 1;
        let Some(Outcome::Won(winner)) = battle.outcome() else {
            self.draws += 1;
            return;
        };
        for side in battle.sides() {
            if battle.allies_of(side) == battle.allies_of(winner) {
                *self.wins.entry(side).or_default() += 1;
            }
        }
    }
}

#[derive(Clone, Default)]
pub struct Findings {
    /// One for each variant.
    pub tallies: Vec<Tally>,
    /// How many men fell on each tile, over all the battles.
    pub deaths: BTreeMap<Tile, u32>,
    pub problem: Option<String>,
}

impl Findings {
    fn add_deaths(&mut self, position: &State, ended: &Battle) {
        for (index, before) in position.units.iter().enumerate() {
            let after = &ended[UnitId(index as u32)];
            if before.alive() && after.life == Life::Dead {
                *self.deaths.entry(after.at).or_default() += 1;
            }
        }
    }
}

/// What is to be counted.
pub struct Task {
    pub position: Arc<State>,
    /// The rules that the position was played under.
    pub in_force: Variant,
    /// The rules to play it out under.
    pub variants: Vec<Variant>,
    pub battles_each: u64,
    pub threads: usize,
}

impl Task {
    /// Gives a variant the position, with its troops set down again as a reload to the variant's rules would set them.
    fn place(&self, variant: &Variant, rules_in_force: &Rc<Ruleset>) -> Result<Variant, Vec<Fault>> {
        let has_same_files = variant.library.fingerprint() == self.in_force.library.fingerprint();
        let is_in_force = has_same_files && variant.options == self.in_force.options;
        let rules = if is_in_force { Rc::clone(rules_in_force) } else { variant.rules()? };
        let mut battle = Battle::resume(rules, State::clone(&self.position));
        let losses = reload::adapt(&mut battle, rules_in_force).map_err(Failure::into_fault)?;
        // The odds of troops who have lost their formation would be no baseline.
        if !has_same_files && let Some(loss) = losses.first() {
            return Err(Fault::new(loss.as_report()).into());
        }
        Ok(Variant { position: Some(battle.state().clone().into()), ..variant.clone() })
    }

    fn run(&self, shared: &Shared) -> Result<(), Vec<Fault>> {
        let rules_in_force = self.in_force.rules()?;
        let mut playable = Vec::new();
        let mut tally_of = Vec::new();
        for (index, variant) in self.variants.iter().enumerate() {
            if shared.progress.stop.load(Relaxed) {
                return Ok(());
            }
            match self.place(variant, &rules_in_force) {
                Ok(variant) => {
                    playable.push(variant);
                    tally_of.push(index);
                }
                // A curve may reach values that the mods cannot have.
                Err(_) if self.variants.len() > 1 => {}
                Err(faults) => return Err(faults),
            }
        }

        let seeds = FIRST_SEED..FIRST_SEED + self.battles_each;
        let jobs = Jobs::in_background(self.threads);
        let result = play_each(&playable, seeds, jobs, &shared.progress, |Finished { variant, battle, .. }| {
            let mut findings = shared.findings();
            findings.tallies[tally_of[variant]].add(battle);
            findings.add_deaths(&self.position, battle);
        });
        result.map_err(|failed| failed.faults)
    }
}

struct Shared {
    progress: Progress,
    findings: Mutex<Findings>,
}

impl Shared {
    fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The count stops when this is dropped.
pub struct Count {
    shared: Arc<Shared>,
    thread: JoinHandle<()>,
}

impl Count {
    pub fn start(task: Task) -> Self {
        let findings = Findings { tallies: vec![Tally::default(); task.variants.len()], ..Findings::default() };
        let shared = Arc::new(Shared { progress: Progress::default(), findings: Mutex::new(findings) });
        let for_thread = Arc::clone(&shared);
        let thread = thread::spawn(move || {
            let result = catch_panic("the odds were counted", || task.run(&for_thread));
            if let Err(faults) = result.unwrap_or_else(|fault| Err(fault.into())) {
                for_thread.findings().problem = faults.first().map(ToString::to_string);
            }
        });
        Self { shared, thread }
    }

    pub fn findings(&self) -> Findings {
        self.shared.findings().clone()
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }
}

impl Drop for Count {
    fn drop(&mut self) {
        self.shared.progress.stop.store(true, Relaxed);
    }
}
