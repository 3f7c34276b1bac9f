//! One count of the odds: the lab plays a position out again and again, and the tallies grow as it does.

use crate::grid::Tile;
use crate::lab::{Variant, interval};
use crate::platform::{Done, Job, Work};
use crate::rules::edit::reload;
use crate::rules::state::{Life, Outcome, SideId, State, UnitId};
use crate::rules::{Battle, Failure, Fault};
use crate::ui::background::rules_cache::{RulesCache, stopped, with_cached_rules};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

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

    fn add(&mut self, winners: &[SideId]) {
        self.battles += 1;
        if winners.is_empty() {
            self.draws += 1;
        }
        for &side in winners {
            *self.wins.entry(side).or_default() += 1;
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

/// How one battle ended.
#[derive(Serialize, Deserialize)]
pub struct Ending {
    /// Allies win together, and a draw has no winners.
    winners: Vec<SideId>,
    /// Where each man fell who was alive in the position.
    deaths: Vec<Tile>,
}

impl Ending {
    fn of(battle: &Battle, position: &State) -> Self {
        let mut winners = Vec::new();
        if let Some(Outcome::Won(winner)) = battle.outcome() {
            winners.extend(battle.sides().filter(|&side| battle.allies_of(side) == battle.allies_of(winner)));
        }
        let mut deaths = Vec::new();
        for (index, before) in position.units.iter().enumerate() {
            let after = &battle[UnitId(index as u32)];
            if before.alive() && after.life == Life::Dead {
                deaths.push(after.at);
            }
        }
        Self { winners, deaths }
    }
}

/// What is to be counted. Each piece is one battle, and the variants take turns.
#[derive(Serialize, Deserialize)]
pub struct Task {
    pub position: Arc<State>,
    /// The rules that the position was played under.
    pub in_force: Variant,
    /// The rules to play it out under.
    pub variants: Vec<Variant>,
    pub battles_each: u64,
}

impl Task {
    /// The position under a variant's rules, with its troops set down again as a reload to those rules would set them.
    fn place(&self, variant: &Variant, cache: &mut RulesCache) -> Result<Battle, Vec<Fault>> {
        let rules_in_force = cache.get(&self.in_force.library, &self.in_force.options)?;
        let rules = cache.get(&variant.library, &variant.options)?;
        let mut battle = Battle::resume(rules, State::clone(&self.position));
        let losses = reload::adapt(&mut battle, &rules_in_force).map_err(Failure::into_fault)?;
        // The odds of troops who have lost their formation would be no baseline.
        if let Some(loss) = losses.first()
            && variant.library.fingerprint() != self.in_force.library.fingerprint()
        {
            return Err(Fault::new(loss.as_report()).into());
        }
        Ok(battle)
    }
}

impl Work for Task {
    /// It is none for a point of a curve whose value the mods cannot have.
    type Output = Option<Ending>;

    fn pieces(&self) -> u64 {
        self.battles_each * self.variants.len() as u64
    }

    fn work_on(&self, piece: u64, stop: &AtomicBool) -> Result<Option<Ending>, Vec<Fault>> {
        let count = self.variants.len() as u64;
        let variant = &self.variants[(piece % count) as usize];
        with_cached_rules(|cache| {
            let placed = match self.place(variant, cache) {
                Ok(battle) => battle,
                Err(_) if count > 1 => return Ok(None),
                Err(faults) => return Err(faults),
            };
            let rules = Rc::clone(placed.rules());
            let variant = Variant { position: Some(placed.state().clone().into()), ..variant.clone() };
            let (battle, _) = variant.play(&rules, FIRST_SEED + piece / count, stop)?.ok_or_else(stopped)?;
            Ok(Some(Ending::of(&battle, &self.position)))
        })
    }
}

/// The count stops when this is dropped.
pub struct Count {
    /// There is none once the count has ended.
    job: Option<Job<Task>>,
    pub findings: Findings,
}

impl Count {
    pub fn start(task: Task) -> Self {
        let findings = Findings { tallies: vec![Tally::default(); task.variants.len()], ..Findings::default() };
        Self { job: Some(Job::start(task)), findings }
    }

    /// Adds the battles that have ended to the findings.
    pub fn update(&mut self) {
        let findings = &mut self.findings;
        while let Some(Done { piece, result }) = self.job.as_mut().and_then(Job::take) {
            match result {
                Ok(Some(Ending { winners, deaths })) => {
                    let variant = piece as usize % findings.tallies.len();
                    findings.tallies[variant].add(&winners);
                    for tile in deaths {
                        *findings.deaths.entry(tile).or_default() += 1;
                    }
                }
                Ok(None) => {}
                Err(faults) => {
                    findings.problem = faults.first().map(ToString::to_string);
                    self.job = None;
                }
            }
        }
        self.job.take_if(|job| job.is_finished());
    }

    pub fn is_finished(&self) -> bool {
        self.job.is_none()
    }
}
