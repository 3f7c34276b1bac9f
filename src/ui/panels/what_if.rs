//! How a battle would have come out under other rules.

use crate::history::{Comparison, Record, Replay};
use crate::rules::state::SideId;
use crate::rules::{Battle, stats};
use crate::ui::documents::workspace::Workspace;
use crate::ui::intent::{Departure, Intents};
use crate::ui::panels::{faults, plots, widgets};
use crate::ui::theme::{BAD, GOLD, GOOD, side_ink};
use crate::ui::trace::trace;
use crate::ui::view::View;
use egui::{Button, Grid, Ui};
use egui_plot::{GridMark, Line, LineStyle, VLine};
use std::rc::Rc;
use std::time::{Duration, Instant};

/// The replay gets this much of each frame.
const TIME_SLICE: Duration = Duration::from_millis(12);
const WIDTH: f32 = 440.0;

/// The battle as it was, and its replay under the rules in force.
pub struct Rerun {
    recorded: Battle,
    record: Record,
    replay: Replay,
}

#[derive(Default)]
pub enum WhatIf {
    #[default]
    Closed,
    Replaying(Box<Rerun>),
    Compared(Box<Rerun>, Box<Comparison>),
    Failed(String),
}

impl WhatIf {
    pub fn start(workspace: &Workspace) -> Self {
        let rules = &workspace.mods.in_force.rules;
        let current = &workspace.games.current;
        let (present, record) = current.game.latest();
        let recorded = Battle::resume(Rc::clone(rules), present);
        match current.opened.fresh_battle(rules) {
            Ok(fresh) => {
                let replay = Replay::of(&recorded, &record, fresh);
                Self::Replaying(Box::new(Rerun { recorded, record, replay }))
            }
            Err(faults) => Self::Failed(workspace.explain(&faults)),
        }
    }

    pub fn is_open(&self) -> bool {
        !matches!(self, Self::Closed)
    }

    pub fn is_running(&self) -> bool {
        matches!(self, Self::Replaying(_))
    }

    fn advanced(self, workspace: &Workspace) -> Self {
        let Self::Replaying(mut rerun) = self else { return self };
        let began = Instant::now();
        while began.elapsed() < TIME_SLICE {
            match rerun.replay.advance() {
                Ok(true) => {}
                Ok(false) => {
                    let comparison = rerun.replay.compare(&rerun.recorded, &rerun.record);
                    trace(|| format!("what if: {}", if comparison.same { "same" } else { "differs" }));
                    return Self::Compared(rerun, Box::new(comparison));
                }
                Err(fault) => return Self::Failed(workspace.explain(&[fault])),
            }
        }
        Self::Replaying(rerun)
    }

    pub fn show(&mut self, context: &egui::Context, view: View, intents: &mut Intents) {
        *self = std::mem::take(self).advanced(view.workspace);
        let mut is_open = self.is_open();
        let window = widgets::floating_window("What if", view.field.camera.focus.center(), &mut is_open);
        window.show(context, |ui| self.show_contents(ui, view, intents));
        if !is_open {
            *self = Self::Closed;
        }
    }

    fn show_contents(&mut self, ui: &mut Ui, view: View, intents: &mut Intents) {
        ui.set_width(WIDTH);
        match self {
            Self::Closed => {}
            Self::Replaying(rerun) => {
                ui.label(format!("Playing it again: turn {}", rerun.replay.game().battle().turn()));
            }
            Self::Failed(problem) => faults::show(ui, problem, BAD, intents),
            Self::Compared(rerun, comparison) => {
                show_comparison(ui, comparison);
                plot_strength(ui, rerun, comparison);
                let has_rules_in_force = Rc::ptr_eq(rerun.replay.game().battle().rules(), view.rules());
                let adopt = Button::new("Go on from the replayed battle");
                if ui.add_enabled(!comparison.same && has_rules_in_force, adopt).clicked()
                    && let Self::Compared(rerun, _) = std::mem::take(self)
                {
                    intents.push(Departure::Adopt(Box::new(rerun.replay.into_game())));
                }
            }
        }
    }
}

fn show_comparison(ui: &mut Ui, comparison: &Comparison) {
    ui.label("The same seed and your same commands, under the rules as they are now.");
    if comparison.same {
        ui.colored_label(GOOD, "Nothing differs.");
    } else if let Some(first) = &comparison.first_difference {
        let text = format!(
            "It first differs on turn {}.\nRecorded: {}\nReplayed: {}",
            first.turn, first.recorded, first.replayed
        );
        ui.colored_label(GOLD, text);
    } else {
        ui.colored_label(GOLD, "The logs are the same, but the state differs.");
    }
    if comparison.skipped_commands > 0 {
        ui.label(format!("Stances took over from {} of your commands.", comparison.skipped_commands));
    }

    Grid::new("outcomes").spacing([24.0, 4.0]).striped(true).show(ui, |ui| {
        for row in comparison.side_by_side() {
            for cell in row {
                ui.label(cell);
            }
            ui.end_row();
        }
    });
}

/// A side's strength at the start of every turn and now, as a percentage of what it began with.
fn strength_line(battle: &Battle, record: &Record, side: SideId) -> Line<'static> {
    let now = stats::strength_by_side(battle);
    let rows = record.strength.iter().chain([&now]);
    let strengths: Vec<f64> = rows.map(|row| row.get(side.index()).copied().unwrap_or(0.0)).collect();
    let first = strengths.iter().copied().find(|&strength| strength > 0.0).unwrap_or(1.0);
    let mut points = Vec::new();
    for (index, strength) in strengths.into_iter().enumerate() {
        points.push([(index + 1) as f64, 100.0 * strength / first]);
    }
    Line::new("", points)
}

fn plot_strength(ui: &mut Ui, rerun: &Rerun, comparison: &Comparison) {
    let Rerun { recorded, record, replay } = rerun;
    let replayed = replay.game();
    ui.horizontal_wrapped(|ui| {
        for side in recorded.sides() {
            ui.colored_label(side_ink(side), &recorded[side].name);
        }
        ui.weak("Strength by turn: dashed as recorded, solid as replayed");
    });

    let turns = recorded.turn().max(replayed.battle().turn());
    let quarters = |_| [0.0, 25.0, 50.0, 75.0, 100.0].map(|value| GridMark { value, step_size: 100.0 }).to_vec();
    let plot = plots::fixed("both strengths", 190.0).width(WIDTH).x_grid_spacer(plots::turn_marks(turns));
    plot.y_grid_spacer(quarters).y_axis_formatter(|mark, _| format!("{}%", mark.value)).show(ui, |plot| {
        if let Some(first) = &comparison.first_difference {
            plot.vline(VLine::new("", first.turn).color(GOLD));
        }
        for side in recorded.sides() {
            let line = strength_line(recorded, record, side).color(side_ink(side).gamma_multiply(0.6));
            plot.line(line.style(LineStyle::dashed_loose()).width(1.5));
        }
        for side in replayed.battle().sides() {
            plot.line(strength_line(replayed.battle(), replayed.record(), side).color(side_ink(side)).width(2.5));
        }
    });
}
