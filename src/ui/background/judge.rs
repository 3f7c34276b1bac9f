//! Scoring the player's army at a challenge, while he watches one battle of it.

use crate::files::{Document, SideEntry};
use crate::lab::judging::{BATTLES, Entry, Score, count_wins};
use crate::rules::{Fault, capitalised};
use crate::script::without_printing;
use crate::ui::background::lab_run::LabRun;
use crate::ui::documents::workspace::Workspace;
use crate::ui::trace::trace;

/// The run stops when this is dropped.
pub struct Run {
    entry: Entry,
    battles: LabRun,
}

#[derive(Default)]
pub enum Verdict {
    #[default]
    NotTried,
    Running(Box<Run>),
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
        Self { battles: LabRun::start(entry.variant.clone(), BATTLES), entry }
    }

    /// The battles that have been won so far, and those that have been played.
    pub fn so_far(&self) -> (u64, u64) {
        let rows = self.battles.rows_so_far();
        (count_wins(rows), rows.len() as u64)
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
                    Verdict::Running(Box::new(Run::start(entry)))
                }
                Err(faults) => failure(&faults),
            };
        }

        let Verdict::Running(run) = &mut self.verdict else { return };
        self.verdict = match run.battles.take_result() {
            Some(Ok(rows)) => Verdict::Scored(run.entry.score(count_wins(&rows))),
            Some(Err(faults)) => failure(&faults),
            None => return,
        };
        if let (Verdict::Scored(score), Some((army, _))) = (&self.verdict, &self.judged) {
            trace(|| format!("judged {} wins, {:?}", score.wins, score.medal));
            if let Err(fault) = workspace.medals.offer(&attempt.id, army, score) {
                workspace.notices.push(fault.to_string());
            }
        }
    }
}
