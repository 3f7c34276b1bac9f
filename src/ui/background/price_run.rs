//! Pricing a unit that is being edited.

use crate::lab::price::{Price, Pricing, USUAL_BATTLES};
use crate::platform::{Done, Job, Work};
use crate::project::writing::UnitTrial;
use crate::rules::Fault;
use crate::ui::background::rules_cache::{stopped, with_cached_rules};
use std::sync::atomic::AtomicBool;

/// Each piece is one staircase.
impl Work for Pricing {
    type Output = f64;

    fn pieces(&self) -> u64 {
        self.staircases()
    }

    fn work_on(&self, piece: u64, stop: &AtomicBool) -> Result<f64, Vec<Fault>> {
        with_cached_rules(|cache| {
            let rules = cache.get(&self.library, &self.options)?;
            self.staircase(&rules, piece, stop, || {})?.ok_or_else(stopped)
        })
    }
}

/// The run stops when this is dropped.
pub struct PriceRun {
    pricing: Box<Pricing>,
    job: Job<Pricing>,
    /// What each staircase has given.
    logarithms: Vec<f64>,
}

impl PriceRun {
    /// It plays the battles that `acies price` would, and so gives the same price.
    pub fn start(trial: &UnitTrial) -> Result<Self, Vec<Fault>> {
        let pricing = Pricing::new(&trial.library, &trial.options, &trial.unit, USUAL_BATTLES, 1)?;
        let logarithms = vec![0.0; pricing.staircases() as usize];
        Ok(Self { job: Job::start(pricing.clone()), pricing: Box::new(pricing), logarithms })
    }

    pub fn share_done(&self) -> f32 {
        self.job.share_done()
    }

    /// Takes in the staircases that have ended, and gives the result when the run is over.
    pub fn take_result(&mut self) -> Option<Result<Price, Vec<Fault>>> {
        while let Some(Done { piece, result }) = self.job.take() {
            match result {
                Ok(logarithm) => self.logarithms[piece as usize] = logarithm,
                Err(faults) => return Some(Err(faults)),
            }
        }
        if self.job.is_finished() { Some(Ok(self.pricing.summarise(&self.logarithms))) } else { None }
    }
}
