//! Pricing a unit that is being edited.

use crate::lab::price::{Price, Pricing, USUAL_BATTLES};
use crate::lab::{Jobs, Progress};
use crate::project::writing::UnitTrial;
use crate::rules::Fault;
use crate::ui::background::thread;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;

/// The run stops when this is dropped.
pub struct PriceRun {
    progress: Arc<Progress>,
    battles: u64,
    thread: Option<JoinHandle<Result<Option<Price>, Vec<Fault>>>>,
}

impl PriceRun {
    /// It plays the battles that `acies price` would, and so gives the same price.
    pub fn start(trial: &UnitTrial) -> Result<Self, Vec<Fault>> {
        let pricing = Pricing::new(&trial.library, &trial.options, &trial.unit, USUAL_BATTLES)?;
        let battles = pricing.battles();
        let progress = Arc::new(Progress::default());
        let shared = Arc::clone(&progress);
        let thread = thread::spawn(move || pricing.run(1, Jobs::in_background(0), &shared));
        Ok(Self { progress, battles, thread: Some(thread) })
    }

    pub fn share_done(&self) -> f32 {
        self.progress.done.load(Relaxed) as f32 / self.battles as f32
    }

    /// Gives the result once, when the run has ended.
    pub fn take_result(&mut self) -> Option<Result<Price, Vec<Fault>>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        thread.join().unwrap_or_else(|_| Err(Fault::new("the price could not be worked out").into())).transpose()
    }
}

impl Drop for PriceRun {
    fn drop(&mut self) {
        self.progress.stop.store(true, Relaxed);
    }
}
