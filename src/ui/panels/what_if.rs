//! How a battle would have come out under other rules.

use super::widgets::source;
use crate::history::{Comparison, Record, Replay};
use crate::rules::state::SideId;
use crate::rules::{Battle, stats};
use crate::ui::app::App;
use crate::ui::table::session::Session;
use crate::ui::theme::{BAD, GOLD, GOOD, side_ink};
use crate::ui::trace;
use egui::{Align2, Ui};
use egui_plot::{Line, LineStyle, Plot};
use std::rc::Rc;
use std::time::{Duration, Instant};

const SLICE: Duration = Duration::from_millis(12);

struct Rerun {
    recorded: Battle,
    record: Record,
    replay: Replay,
    comparison: Option<Comparison>,
}

#[derive(Default)]
pub struct WhatIf(Option<Result<Rerun, String>>);

impl WhatIf {
    pub fn start(&mut self, session: &Session) {
        let rules = session.battle().rules();
        let (present, record) = session.game.latest();
        let recorded = Battle::resume(Rc::clone(rules), present);
        let fresh = session.opened.fresh_battle(rules).map_err(|faults| session.explained(&faults));
        self.0 = Some(fresh.map(|fresh| Rerun {
            replay: Replay::of(&recorded, &record, fresh),
            recorded,
            record,
            comparison: None,
        }));
    }

    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    pub fn close(&mut self) -> bool {
        self.0.take().is_some()
    }

    pub fn is_running(&self) -> bool {
        matches!(self.0, Some(Ok(Rerun { comparison: None, .. })))
    }

    fn advance(&mut self, session: &Session) {
        let began = Instant::now();
        while let Some(Ok(rerun @ Rerun { comparison: None, .. })) = self.0.as_mut().filter(|_| began.elapsed() < SLICE)
        {
            match rerun.replay.advance() {
                Ok(true) => {}
                Ok(false) => {
                    let comparison = rerun.comparison.insert(rerun.replay.compare(&rerun.recorded, &rerun.record));
                    trace(|| format!("what if: {}", if comparison.same { "same" } else { "differs" }));
                }
                Err(fault) => self.0 = Some(Err(session.explained(&[fault]))),
            }
        }
    }
}

/// Each side's health at the start of every turn and now, as a percentage of what it began with.
fn strength_lines(battle: &Battle, record: &Record, is_recorded: bool) -> Vec<Line<'static>> {
    let now = stats::strength_by_side(battle);
    let line = |side: SideId| {
        let healths =
            || record.strength.iter().chain([&now]).map(move |row| row.get(side.index()).copied().unwrap_or(0.0));
        let first = healths().find(|&health| health > 0.0).unwrap_or(1.0);
        let line = Line::new(
            healths().zip(1..).map(|(health, turn)| [f64::from(turn), 100.0 * health / first]).collect::<Vec<_>>(),
        );
        if is_recorded {
            line.color(side_ink(side).gamma_multiply(0.6)).style(LineStyle::dashed_loose()).width(1.5)
        } else {
            line.color(side_ink(side)).width(2.5)
        }
    };
    battle.sides().map(line).collect()
}

/// Whole turns, a handful of them.
pub fn turn_marks(turns: u32) -> impl Fn(egui_plot::GridInput) -> Vec<egui_plot::GridMark> {
    let mark = move |turn| egui_plot::GridMark { value: f64::from(turn), step_size: f64::from(turns) };
    move |_| (0..=turns + 1).step_by(turns.div_ceil(6).max(1) as usize).map(mark).collect()
}

pub fn fixed_plot(name: &str, height: f32) -> Plot<'static> {
    let plot = Plot::new(name).height(height).include_y(0.0).show_background(false);
    plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false)
}

fn table(ui: &mut Ui, name: &str, rows: Vec<Vec<String>>) {
    egui::Grid::new(name).spacing([24.0, 4.0]).striped(true).show(ui, |ui| {
        for row in rows {
            row.into_iter().for_each(|cell| drop(ui.label(cell)));
            ui.end_row();
        }
    });
}

pub fn show(app: &mut App, context: &egui::Context) {
    app.panels.what_if.advance(&app.session);
    let mut open = app.panels.what_if.is_open();
    let window = egui::Window::new("What if").collapsible(false).resizable(false).pivot(Align2::CENTER_CENTER);
    window.default_pos(app.camera.focus.center()).open(&mut open).show(context, |ui| what_if(app, ui));
    app.panels.what_if.0.take_if(|_| !open);
}

fn what_if(app: &mut App, ui: &mut Ui) {
    ui.set_width(440.0);
    let (rerun, comparison) = match &app.panels.what_if.0 {
        Some(Ok(rerun @ Rerun { comparison: Some(comparison), .. })) => (rerun, comparison),
        Some(Ok(rerun)) => {
            return drop(ui.label(format!("Playing it again: turn {}", rerun.replay.game().battle().turn())));
        }
        Some(Err(problem)) => return source(ui, problem, BAD),
        None => return,
    };
    ui.label("The same seed and your same commands, under the rules as they are now.");
    match &comparison.first_difference {
        _ if comparison.same => ui.colored_label(GOOD, "Nothing differs."),
        Some(first) => ui.colored_label(
            GOLD,
            format!(
                "It first differs on turn {}.\nRecorded: {}\nReplayed: {}",
                first.turn, first.recorded, first.replayed
            ),
        ),
        None => ui.colored_label(GOLD, "Every deed is the same, but the state differs."),
    };
    if comparison.skipped_commands > 0 {
        ui.label(format!("Stances took over from {} of your commands.", comparison.skipped_commands));
    }
    table(ui, "outcomes", comparison.side_by_side());
    let replayed = rerun.replay.game();
    let lines = [
        strength_lines(&rerun.recorded, &rerun.record, true),
        strength_lines(replayed.battle(), replayed.record(), false),
    ];
    ui.horizontal_wrapped(|ui| {
        rerun.recorded.sides().for_each(|side| drop(ui.colored_label(side_ink(side), &rerun.recorded[side].name)));
        ui.weak("Strength by turn: dashed as recorded, solid as replayed");
    });
    let plot = fixed_plot("both strengths", 190.0)
        .width(440.0)
        .x_grid_spacer(turn_marks(rerun.recorded.turn().max(replayed.battle().turn())));
    let quarters =
        |_| (0..=4).map(|quarter| egui_plot::GridMark { value: 25.0 * f64::from(quarter), step_size: 100.0 }).collect();
    plot.y_grid_spacer(quarters).y_axis_formatter(|mark, _| format!("{}%", mark.value)).show(ui, |plot| {
        comparison.first_difference.iter().for_each(|first| plot.vline(egui_plot::VLine::new(first.turn).color(GOLD)));
        lines.into_iter().flatten().for_each(|line| plot.line(line));
    });
    let is_current = Rc::ptr_eq(replayed.battle().rules(), app.session.battle().rules());
    if ui.add_enabled(!comparison.same && is_current, egui::Button::new("Go on from the replayed battle")).clicked()
        && let Some(Ok(rerun)) = app.panels.what_if.0.take()
    {
        app.intend(super::Intent::Adopt(Box::new(rerun.replay.into_game())));
    }
}
