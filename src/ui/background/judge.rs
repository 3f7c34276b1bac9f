//! Scoring the player's army at a challenge, while he watches one battle of it.

use crate::files::{Document, SideEntry};
use crate::lab::judging::{Entry, Score};
use crate::lab::{Jobs, Progress};
use crate::rules::{Fault, capitalised};
use crate::script::without_printing;
use crate::ui::background::thread;
use crate::ui::documents::workspace::Workspace;
use crate::ui::trace::trace;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;

#[derive(Default)]
struct Tally {
    progress: Progress,
    wins: AtomicU64,
}

/// The run stops when this is dropped.
pub struct Run {
    tally: Arc<Tally>,
    thread: Option<JoinHandle<Result<Option<Score>, Vec<Fault>>>>,
}

#[derive(Default)]
pub enum Verdict {
    #[default]
    NotTried,
    Running(Run),
    Scored(Score),
    Failed(String),
}

#[derive(Default)]
pub struct Judge {
    /// The army, and the revision of the mods, that the verdict is about.
    judged: Option<(SideEntry, u64)>,
    pub verdict: Verdict,
    /// The mods that keep the army from earning a medal.
    pub meddling_mods: Vec<String>,
}

impl Run {
    fn start(entry: Entry) -> Self {
        let tally = Arc::new(Tally::default());
        let shared = Arc::clone(&tally);
        let thread = thread::spawn(move || entry.judge(Jobs::in_background(0), &shared.progress, &shared.wins));
        Self { tally, thread: Some(thread) }
    }

    /// The battles that have been won so far, and those that have been played.
    pub fn so_far(&self) -> (u64, u64) {
        let wins = self.tally.wins.load(Relaxed);
        (wins, self.tally.progress.done.load(Relaxed).max(wins))
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.tally.progress.stop.store(true, Relaxed);
    }
}

fn failure(faults: &[Fault]) -> Verdict {
    Verdict::Failed(faults.first().map(|fault| capitalised(&fault.explanation())).unwrap_or_default())
}

impl Judge {
    pub fn is_running(&self) -> bool {
        matches!(self.verdict, Verdict::Running(_))
    }

    /// Begins again whenever another army is fought with, or the mods change. A finished score is offered for a medal.
    pub fn update(&mut self, workspace: &mut Workspace) {
        let Some(attempt) = &workspace.games.attempt else { return };
        if let Some(army) = workspace.games.scenario().sides.first().filter(|_| !workspace.games.is_setting_up())
            && self
                .judged
                .as_ref()
                .is_none_or(|(judged, revision)| judged != army || *revision != workspace.mods.revision)
        {
            self.judged = Some((army.clone(), workspace.mods.revision));
            let rules = &workspace.mods.in_force;
            let entry = || Entry::new(&rules.library, &rules.options, &attempt.original, army, &Document::default());
            self.verdict = match without_printing(entry) {
                Ok(entry) => {
                    self.meddling_mods.clone_from(&entry.meddling_mods);
                    Verdict::Running(Run::start(entry))
                }
                Err(faults) => failure(&faults),
            };
        }

        let Verdict::Running(run) = &mut self.verdict else { return };
        let Some(thread) = run.thread.take_if(|thread| thread.is_finished()) else { return };
        self.verdict = match thread.join() {
            Ok(Ok(Some(score))) => Verdict::Scored(score),
            Ok(Err(faults)) => failure(&faults),
            _ => Verdict::Failed("The battles could not be played.".to_owned()),
        };
        if let (Verdict::Scored(score), Some((army, _))) = (&self.verdict, &self.judged) {
            trace(|| format!("judged {} wins, {:?}", score.wins, score.medal));
            if let Err(fault) = workspace.medals.offer(&attempt.id, army, score) {
                workspace.notices.push(fault.to_string());
            }
        }
    }
}
