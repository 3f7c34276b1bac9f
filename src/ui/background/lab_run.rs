//! One scenario on many seeds, for the lab and for scoring a challenge.

use crate::lab::{Row, Variant};
use crate::platform::{Done, Job, Work};
use crate::rules::Fault;
use crate::ui::background::rules_cache::{stopped, with_cached_rules};
use serde::{Deserialize, Serialize};
use std::sync::atomic::AtomicBool;

/// The seeds count from 1.
#[derive(Serialize, Deserialize)]
struct Battles {
    variant: Variant,
    count: u64,
}

impl Work for Battles {
    type Output = Row;

    fn pieces(&self) -> u64 {
        self.count
    }

    fn work_on(&self, piece: u64, stop: &AtomicBool) -> Result<Row, Vec<Fault>> {
        with_cached_rules(|cache| {
            let rules = cache.get(&self.variant.library, &self.variant.options)?;
            let (_, row) = self.variant.play(&rules, piece + 1, stop)?.ok_or_else(stopped)?;
            Ok(row)
        })
    }
}

/// The run stops when this is dropped.
pub struct LabRun {
    /// There is none once the run has been told to stop.
    job: Option<Job<Battles>>,
    rows: Vec<Row>,
}

impl LabRun {
    pub fn start(variant: Variant, battles: u64) -> Self {
        Self { job: Some(Job::start(Battles { variant, count: battles })), rows: Vec::new() }
    }

    pub fn share_done(&self) -> f32 {
        self.job.as_ref().map_or(1.0, Job::share_done)
    }

    pub fn rows_so_far(&self) -> &[Row] {
        &self.rows
    }

    /// The battles that are finished so far still come as its result.
    pub fn stop(&mut self) {
        self.job = None;
    }

    /// Takes in the battles that have ended. Gives the result when the run is over, and must not be called after that.
    pub fn take_result(&mut self) -> Option<Result<Vec<Row>, Vec<Fault>>> {
        if let Some(job) = &mut self.job {
            while let Some(Done { piece, result }) = job.take() {
                match result {
                    Ok(row) => self.rows.push(row),
                    Err(faults) => {
                        let context = format!("with seed {}", piece + 1);
                        return Some(Err(faults.into_iter().map(|fault| fault.within(&context)).collect()));
                    }
                }
            }
            if !job.is_finished() {
                return None;
            }
        }
        self.rows.sort_by_key(|row| row.seed);
        Some(Ok(std::mem::take(&mut self.rows)))
    }
}
