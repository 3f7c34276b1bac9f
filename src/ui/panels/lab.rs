//! The lab, running in the background, and again after each reload.

use super::what_if::{fixed_plot, turn_marks};
use super::widgets::{heading, source, traced};
use crate::files::Scenario;
use crate::lab::{Progress, Report, Row, Variant, play_all};
use crate::rules::state::SideId;
use crate::rules::{Fault, format_number};
use crate::script::built;
use crate::ui::app::App;
use crate::ui::table::session::Session;
use crate::ui::theme::{BAD, GOLD, side_ink};
use crate::ui::trace;
use egui::Ui;
use egui_plot::{Bar, BarChart, Line};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;

struct Job {
    progress: Arc<Progress>,
    worker: Option<JoinHandle<Result<Vec<Row>, Vec<Fault>>>>,
}

impl Drop for Job {
    fn drop(&mut self) {
        self.progress.stop.store(true, Relaxed);
    }
}

pub struct Lab {
    battles: u64,
    /// What is being measured, with the name of the battle that it came from.
    scenario: Option<Scenario>,
    rules_revision: u64,
    job: Option<Job>,
    before: Vec<Row>,
    now: Vec<Row>,
    reports: Vec<Report>,
    problem: Option<String>,
}

impl Default for Lab {
    fn default() -> Self {
        let (before, now, reports) = Default::default();
        Self { battles: 100, scenario: None, rules_revision: 0, job: None, before, now, reports, problem: None }
    }
}

impl Lab {
    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    fn start(&mut self, session: &Session, scenario: Scenario) {
        let variant = Variant::new("now", &session.library_in_force, &session.options_in_force, scenario.clone());
        let progress = Arc::new(Progress::default());
        let seeds = 1..self.battles + 1;
        let shared = Arc::clone(&progress);
        // One core is left for the window.
        let jobs = std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
        let worker = std::thread::spawn(move || play_all(&[variant], seeds, jobs, &shared).whole());
        (self.job, self.scenario) = (Some(Job { progress, worker: Some(worker) }), Some(scenario));
        (self.rules_revision, self.problem) = (session.rules_revision, None);
    }

    /// Takes in a finished run, and starts another if the rules have changed.
    pub fn keep_up(&mut self, session: &Session) {
        if self.scenario.as_ref().is_some_and(|scenario| scenario.name != session.opened.scenario.name) {
            *self = Self { battles: self.battles, ..Self::default() };
        }
        if let Some(scenario) = self.scenario.clone().filter(|_| self.rules_revision != session.rules_revision) {
            let same_files = self.job.is_none()
                && session.status.changes.is_empty()
                && scenario.mods == session.opened.scenario.mods;
            self.rules_revision = session.rules_revision;
            if !same_files {
                self.start(session, Scenario { mods: session.opened.scenario.mods.clone(), ..scenario });
            }
        }
        if let Some(scenario) = &self.scenario
            && let changed = scenario.with_settings(session.battle())
            && changed.settings != scenario.settings
        {
            self.start(session, changed);
        }
        let Some(mut job) = self.job.take_if(|job| job.worker.as_ref().is_none_or(JoinHandle::is_finished)) else {
            return;
        };
        match job.worker.take().and_then(|worker| worker.join().ok()).unwrap_or(Ok(Vec::new())) {
            Ok(rows) => {
                self.before = std::mem::replace(&mut self.now, rows);
                self.before.iter_mut().for_each(|row| "before".clone_into(&mut row.variant));
                self.reports = Report::of_all(&[&self.before[..], &self.now].concat());
                trace(|| format!("lab finished {} {}", self.before.len(), self.now.len()));
            }
            Err(faults) => self.problem = Some(session.rendered(&faults, false, None).join("\n")),
        }
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let lab = &mut app.panels.lab;
    ui.label("Plays this scenario on many seeds, with stances on every side. It runs again after each reload or change of a setting.");
    ui.horizontal(|ui| {
        ui.add(egui::DragValue::new(&mut lab.battles).range(1..=100_000).suffix(" battles"));
        match &lab.job {
            Some(job) => {
                job.progress.stop.fetch_or(ui.button("Stop").clicked(), Relaxed);
                ui.add(
                    egui::ProgressBar::new(job.progress.done.load(Relaxed) as f32 / lab.battles as f32)
                        .show_percentage(),
                );
            }
            None if traced("Run", ui.button("Run")).clicked() => match app.session.starting_scenario() {
                Ok(scenario) => lab.start(&app.session, scenario),
                Err(problem) => lab.problem = Some(problem),
            },
            None => {}
        }
    });
    lab.problem.iter().for_each(|problem| source(ui, problem, BAD));
    let Some(latest) = lab.reports.last() else { return };
    for report in &lab.reports {
        heading(
            ui,
            format!(
                "{}: {} battles, {} draws, {:.1} turns",
                report.variant, report.battles, report.draws, report.turns
            ),
        );
        for (side, own) in (0..).map(SideId).zip(&report.sides) {
            let [rate, low, high] = [own.win_rate, own.interval[0], own.interval[1]].map(|share| 100.0 * share);
            ui.colored_label(
                side_ink(side),
                format!("{} wins {rate:.0}% ({low:.0} to {high:.0}), loses {:.1} units", own.name, own.lost),
            );
        }
    }
    latest.comparison.iter().for_each(|comparison| drop(ui.colored_label(GOLD, comparison.verdict())));
    heading(ui, "Click a battle to watch it");
    let chosen = ui.scope(|ui| battles(ui, &lab.now)).inner;
    heading(ui, "Win rates, with 95% intervals");
    plot_win_rates(ui, &lab.reports);
    heading(ui, if lab.before.is_empty() { "Length in turns" } else { "Length in turns, with before in grey" });
    plot_lengths(ui, &lab.before, &lab.now);
    for (name, &mean) in &latest.metrics {
        ui.label(format!("{name}: {} a battle", format_number(mean)));
    }
    if let Some((seed, scenario)) = chosen.zip(lab.scenario.clone()) {
        let seeded = Scenario { seed: Some(seed), ..scenario };
        let scenario =
            built(&seeded, app.session.battle().rules()).map_or_else(|_| seeded.clone(), |built| built.into_owned());
        let sides = scenario
            .sides
            .iter()
            .map(|side| crate::files::SideEntry { player: crate::files::Player::Ai, ..side.clone() })
            .collect();
        app.intend(super::Intent::Scenario(Box::new(Scenario { sides, ..scenario })));
    }
}

/// A square for each, in its winner's colour. Gives the seed of one that is clicked.
fn battles(ui: &mut Ui, rows: &[Row]) -> Option<u64> {
    const SIDE: f32 = 13.0;
    let across = ((ui.available_width() - 12.0) / SIDE).max(1.0) as usize;
    let mut chosen = None;
    ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
    ui.spacing_mut().interact_size.y = SIDE;
    egui::ScrollArea::vertical().id_salt("battles").max_height(12.0 * SIDE).show_rows(
        ui,
        SIDE,
        rows.len().div_ceil(across),
        |ui, shown| {
            for line in rows.chunks(across).skip(shown.start).take(shown.len()) {
                ui.horizontal(|ui| {
                    for row in line {
                        let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(SIDE), egui::Sense::click());
                        let winner = row.sides.iter().position(|side| Some(&side.name) == row.winner.as_ref());
                        ui.painter().rect_filled(
                            rect.shrink(1.0),
                            2.0,
                            winner.map_or(egui::Color32::GRAY, |side| side_ink(SideId(side as u32))),
                        );
                        let hint = format!(
                            "Seed {}: {}, {} turns",
                            row.seed,
                            row.winner.as_deref().unwrap_or("a draw"),
                            row.turns
                        );
                        chosen = chosen.or(traced(&format!("seed {}", row.seed), response)
                            .on_hover_text(hint)
                            .clicked()
                            .then_some(row.seed));
                    }
                });
            }
        },
    );
    chosen
}

fn plot_win_rates(ui: &mut Ui, reports: &[Report]) {
    fixed_plot("win rates", 90.0).include_y(100.0).show_axes([false, true]).show_grid([false, true]).show(ui, |plot| {
        for (order, report) in reports.iter().enumerate() {
            for (index, side) in report.sides.iter().enumerate() {
                let x = index as f64 + 0.4 * order as f64;
                let ink =
                    side_ink(SideId(index as u32)).gamma_multiply(if order + 1 < reports.len() { 0.4 } else { 1.0 });
                plot.bar_chart(BarChart::new(vec![
                    Bar::new(x, 100.0 * side.win_rate)
                        .width(0.36)
                        .fill(ink)
                        .name(format!("{}, {}", side.name, report.variant)),
                ]));
                plot.line(
                    Line::new(side.interval.map(|bound| [x, 100.0 * bound]).to_vec()).color(egui::Color32::WHITE),
                );
            }
        }
    });
}

fn plot_lengths(ui: &mut Ui, before: &[Row], now: &[Row]) {
    let longest = before.iter().chain(now).map(|row| row.turns).max().unwrap_or(1);
    fixed_plot("lengths", 100.0).include_x(0.0).x_grid_spacer(turn_marks(longest)).show_axes([true, false]).show(
        ui,
        |plot| {
            for (rows, name, ink) in [(before, "before", egui::Color32::GRAY), (now, "now", GOLD)]
                .into_iter()
                .filter(|entry| !entry.0.is_empty())
            {
                let mut counts = std::collections::BTreeMap::new();
                rows.iter().for_each(|row| *counts.entry(row.turns).or_insert(0.0) += 1.0);
                plot.bar_chart(
                    BarChart::new(
                        counts.into_iter().map(|(turns, count)| Bar::new(turns.into(), count).width(0.9)).collect(),
                    )
                    .name(name)
                    .color(ink),
                );
            }
        },
    );
}
