//! Lab: the scenario on many seeds, run in the background, and again after each reload.

use crate::files::{Player, Scenario};
use crate::lab::{Report, Row, Variant};
use crate::script::build_scenario;
use crate::ui::background::lab_run::LabRun;
use crate::ui::documents::workspace::Workspace;
use crate::ui::intent::{Departure, Intents};
use crate::ui::panels::widgets::{self, traced};
use crate::ui::panels::{faults, lab_results};
use crate::ui::theme::BAD;
use crate::ui::trace::trace;
use crate::ui::view::View;
use egui::{DragValue, ProgressBar, Ui};

const INTRODUCTION: &str = "Plays this scenario on many seeds, with stances on every side. \
                            It runs again after each reload or change of a setting.";

pub struct LabMode {
    battles: u64,
    /// What is being measured.
    scenario: Option<Scenario>,
    /// The revision of the mods that it was last measured under.
    mods_revision: u64,
    run: Option<LabRun>,
    before: Vec<Row>,
    now: Vec<Row>,
    reports: Vec<Report>,
    problem: Option<String>,
}

impl Default for LabMode {
    fn default() -> Self {
        Self {
            battles: 100,
            scenario: None,
            mods_revision: 0,
            run: None,
            before: Vec::new(),
            now: Vec::new(),
            reports: Vec::new(),
            problem: None,
        }
    }
}

impl LabMode {
    pub fn is_running(&self) -> bool {
        self.run.is_some()
    }

    fn start(&mut self, workspace: &Workspace, scenario: Scenario) {
        let rules = &workspace.mods.in_force;
        let variant = Variant::new("now", &rules.library, &rules.options, scenario.clone());
        self.run = Some(LabRun::start(variant, self.battles));
        self.scenario = Some(scenario);
        self.mods_revision = workspace.mods.revision;
        self.problem = None;
    }

    /// Starts another run if the rules or the settings have changed, and takes in one that has finished.
    pub fn update(&mut self, workspace: &Workspace) {
        let Some(measured) = &self.scenario else { return };
        let open = workspace.games.scenario();
        if measured.name != open.name {
            *self = Self { battles: self.battles, ..Self::default() };
            return;
        }

        let mut wanted = measured.with_settings(workspace.games.battle());
        wanted.mods = open.mods.clone();
        // Watching one of the lab's battles loads the same mods again, which is no reason to repeat a finished run.
        let was_reloaded = self.mods_revision != workspace.mods.revision;
        let may_differ =
            self.run.is_some() || !workspace.mods.status.changes.is_empty() || wanted.mods != measured.mods;
        if (was_reloaded && may_differ) || wanted.settings != measured.settings {
            self.start(workspace, wanted);
        }
        self.mods_revision = workspace.mods.revision;

        if let Some(result) = self.run.as_mut().and_then(LabRun::take_result) {
            self.run = None;
            match result {
                Ok(rows) => self.take_rows(rows),
                Err(faults) => self.problem = Some(workspace.mods.explain(&faults, None)),
            }
        }
    }

    fn take_rows(&mut self, rows: Vec<Row>) {
        self.before = std::mem::replace(&mut self.now, rows);
        for row in &mut self.before {
            row.variant = "before".to_owned();
        }
        self.reports = Report::of_all(&[&self.before[..], &self.now].concat());
        trace(|| format!("lab finished {} {}", self.before.len(), self.now.len()));
    }

    pub fn show(&mut self, context: &egui::Context, view: View, intents: &mut Intents) {
        widgets::side_panel(context, |ui, height| {
            widgets::scrolled(ui, "lab", height, |ui| {
                ui.label(INTRODUCTION);
                ui.horizontal(|ui| self.show_controls(ui, view));
                if let Some(problem) = &self.problem {
                    faults::show(ui, problem, BAD, intents);
                }
                if let Some(seed) = lab_results::show(ui, &self.reports, &self.before, &self.now)
                    && let Some(scenario) = &self.scenario
                {
                    intents.push(Departure::OpenVariation(Box::new(to_watch(view, scenario, seed))));
                }
            });
        });
    }

    fn show_controls(&mut self, ui: &mut Ui, view: View) {
        ui.add(DragValue::new(&mut self.battles).range(1..=100_000).suffix(" battles"));
        if let Some(run) = &mut self.run {
            if ui.button("Stop").clicked() {
                run.stop();
            }
            ui.add(ProgressBar::new(run.share_done()).show_percentage());
        } else if traced("Run", ui.button("Run")).clicked() {
            match view.games().starting_scenario() {
                Ok(scenario) => self.start(view.workspace, scenario),
                Err(problem) => self.problem = Some(problem),
            }
        }
    }
}

/// One of the lab's battles, with every side playing by itself as it did there.
fn to_watch(view: View, scenario: &Scenario, seed: u64) -> Scenario {
    let seeded = Scenario { seed: Some(seed), ..scenario.clone() };
    let mut scenario = match build_scenario(&seeded, view.rules()) {
        Ok(built) => built.into_owned(),
        Err(_) => seeded,
    };
    for side in &mut scenario.sides {
        side.player = Player::Ai;
    }
    scenario
}
