//! Playing many seeds on many cores. The commands use this, and the window uses background jobs.

use crate::lab::trial::{Row, Variant};
use crate::platform::STACK_BYTES;
use crate::rules::Fault;
use crate::rules::content::Ruleset;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

/// Shared with whoever watches a run, or wants it to stop.
#[derive(Default)]
pub struct Progress {
    pub done: AtomicU64,
    pub stop: AtomicBool,
}

/// The threads that battles are played on. `jobs` of 0 means one for each core.
pub(super) fn pool(jobs: usize) -> Result<rayon::ThreadPool, Fault> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_BYTES);
    builder.build().map_err(|error| Fault::new(format!("cannot start {jobs} jobs: {error}")))
}

/// Which battle of a run is meant. They are begun in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Trial {
    seed: u64,
    variant: usize,
}

/// The first battle that could not be played.
struct Failed {
    /// None if the run could not start at all.
    trial: Option<Trial>,
    faults: Vec<Fault>,
}

/// The rules that one job has loaded, by variant. Lua holds none of a battle's state, so they serve for the next one.
#[derive(Default)]
struct RulesCache(BTreeMap<usize, Rc<Ruleset>>);

impl RulesCache {
    /// Each has a Lua state of a few megabytes.
    const MOST: usize = 32;

    fn get(&mut self, variants: &[Variant], index: usize) -> Result<Rc<Ruleset>, Vec<Fault>> {
        if let Some(rules) = self.0.get(&index) {
            return Ok(Rc::clone(rules));
        }
        let rules = variants[index].rules()?;
        if self.0.len() < Self::MOST {
            self.0.insert(index, Rc::clone(&rules));
        }
        Ok(rules)
    }
}

/// Plays every variant on every seed, and calls `on_finished` from the jobs' threads as each battle ends.
///
/// Battles are begun in order, so all those before the first with a fault are finished, whatever the number of jobs.
fn play_each(
    variants: &[Variant],
    seeds: Range<u64>,
    jobs: usize,
    progress: &Progress,
    on_finished: impl Fn(Trial, Row) + Sync,
) -> Result<(), Failed> {
    let pool = pool(jobs).map_err(|fault| Failed { trial: None, faults: fault.into() })?;
    let has_failed = AtomicBool::new(false);
    let trials = seeds
        .flat_map(|seed| (0..variants.len()).map(move |variant| Trial { seed, variant }))
        .take_while(|_| !has_failed.load(Ordering::Relaxed) && !progress.stop.load(Ordering::Relaxed));

    let play = |cache: &mut RulesCache, trial: Trial| {
        let Trial { seed, variant } = trial;
        let result =
            cache.get(variants, variant).and_then(|rules| variants[variant].play(&rules, seed, &progress.stop));
        progress.done.fetch_add(1, Ordering::Relaxed);
        match result {
            Ok(Some((_, row))) => {
                on_finished(trial, row);
                None
            }
            Ok(None) => None,
            Err(faults) => {
                has_failed.store(true, Ordering::Relaxed);
                Some(Failed { trial: Some(trial), faults })
            }
        }
    };
    let first_failure = pool.install(|| {
        trials.par_bridge().map_init(RulesCache::default, play).flatten().min_by_key(|failed| failed.trial)
    });
    first_failure.map_or(Ok(()), Err)
}

/// The battles that were finished, and the faults of the first that could not be.
#[derive(Default)]
pub struct Played {
    pub rows: Vec<Row>,
    pub faults: Vec<Fault>,
}

impl Played {
    pub fn whole(self) -> Result<Vec<Row>, Vec<Fault>> {
        if self.faults.is_empty() { Ok(self.rows) } else { Err(self.faults) }
    }
}

/// Plays every variant on every seed, and gives the rows by variant and then by seed. `jobs` of 0 means all cores.
pub fn play_all(variants: &[Variant], seeds: Range<u64>, jobs: usize, progress: &Progress) -> Played {
    let finished = Mutex::new(Vec::new());
    let result = play_each(variants, seeds, jobs, progress, |trial, row| {
        finished.lock().unwrap_or_else(PoisonError::into_inner).push((trial, row));
    });
    let mut finished = finished.into_inner().unwrap_or_else(PoisonError::into_inner);

    let mut faults = Vec::new();
    if let Err(failed) = result {
        faults = failed.faults;
        if let Some(first_failed) = failed.trial {
            // Which of the later battles were finished depends on the number of jobs, so they all go.
            finished.retain(|(trial, _)| *trial < first_failed);
            let mut context = format!("with seed {}", first_failed.seed);
            if variants.len() > 1 {
                context += &format!(" and {}", variants[first_failed.variant].label);
            }
            faults = faults.into_iter().map(|fault| fault.within(context.clone())).collect();
        }
    }
    finished.sort_by_key(|(trial, _)| (trial.variant, trial.seed));
    Played { rows: finished.into_iter().map(|(_, row)| row).collect(), faults }
}
