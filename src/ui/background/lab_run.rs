//! A run of the lab: one scenario on many seeds.

use crate::files::Scenario;
use crate::lab::{Progress, Row, Variant, play_all};
use crate::rules::Fault;
use crate::ui::background::thread;
use crate::ui::documents::mods::LoadedRules;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;

/// The run stops when this is dropped.
pub struct LabRun {
    progress: Arc<Progress>,
    battles: u64,
    thread: Option<JoinHandle<Result<Vec<Row>, Vec<Fault>>>>,
}

impl LabRun {
    pub fn start(rules: &LoadedRules, scenario: Scenario, battles: u64) -> Self {
        let variant = Variant::new("now", &rules.library, &rules.options, scenario);
        let progress = Arc::new(Progress::default());
        let shared = Arc::clone(&progress);
        // One core is left for the window.
        let jobs = (thread::cores() - 1).max(1);
        let thread = thread::spawn(move || play_all(&[variant], 1..battles + 1, jobs, &shared).whole());
        Self { progress, battles, thread: Some(thread) }
    }

    pub fn share_done(&self) -> f32 {
        self.progress.done.load(Relaxed) as f32 / self.battles as f32
    }

    /// The battles that are finished so far still come as its result.
    pub fn stop(&self) {
        self.progress.stop.store(true, Relaxed);
    }

    /// Gives the result once, when the run has ended.
    pub fn take_result(&mut self) -> Option<Result<Vec<Row>, Vec<Fault>>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(thread.join().unwrap_or(Ok(Vec::new())))
    }
}

impl Drop for LabRun {
    fn drop(&mut self) {
        self.stop();
    }
}
