//! What the lab has found, before and after the last change.

use crate::lab::{Report, Row};
use crate::rules::format_number;
use crate::rules::state::SideId;
use crate::ui::panels::plots;
use crate::ui::panels::widgets::{heading, traced};
use crate::ui::theme::{GOLD, side_ink};
use egui::{Color32, Response, ScrollArea, Sense, Ui, Vec2};
use egui_plot::{Bar, BarChart, Line};
use std::collections::BTreeMap;

/// The side of one battle's square.
const SQUARE: f32 = 13.0;

/// Gives the seed of a battle that was clicked.
pub fn show(ui: &mut Ui, reports: &[Report], before: &[Row], now: &[Row]) -> Option<u64> {
    let latest = reports.last()?;
    for report in reports {
        show_report(ui, report);
    }
    if let Some(comparison) = &latest.comparison {
        ui.colored_label(GOLD, comparison.verdict());
    }

    heading(ui, "Click a battle to watch it");
    let clicked = ui.scope(|ui| show_battles(ui, now)).inner;
    heading(ui, "Win rates, with 95% intervals");
    plot_win_rates(ui, reports);
    heading(ui, if before.is_empty() { "Length in turns" } else { "Length in turns, with before in grey" });
    plot_lengths(ui, before, now);
    for (name, &mean) in &latest.metrics {
        ui.label(format!("{name}: {} a battle", format_number(mean)));
    }
    clicked
}

fn show_report(ui: &mut Ui, report: &Report) {
    let Report { variant, battles, draws, turns, .. } = report;
    heading(ui, format!("{variant}: {battles} battles, {draws} draws, {turns:.1} turns"));
    for (index, side) in report.sides.iter().enumerate() {
        let rate = 100.0 * side.win_rate;
        let [low, high] = side.interval.map(|bound| 100.0 * bound);
        let text = format!("{} wins {rate:.0}% ({low:.0} to {high:.0}), loses {:.1} units", side.name, side.lost);
        ui.colored_label(side_ink(SideId(index as u32)), text);
    }
}

fn show_battles(ui: &mut Ui, rows: &[Row]) -> Option<u64> {
    let across = ((ui.available_width() - 12.0) / SQUARE).max(1.0) as usize;
    let mut clicked = None;
    ui.spacing_mut().item_spacing = Vec2::ZERO;
    ui.spacing_mut().interact_size.y = SQUARE;
    let area = ScrollArea::vertical().id_salt("battles").max_height(12.0 * SQUARE);
    area.show_rows(ui, SQUARE, rows.len().div_ceil(across), |ui, lines_in_view| {
        for line in rows.chunks(across).skip(lines_in_view.start).take(lines_in_view.len()) {
            ui.horizontal(|ui| {
                for row in line {
                    if battle_square(ui, row).clicked() {
                        clicked = Some(row.seed);
                    }
                }
            });
        }
    });
    clicked
}

/// A square in the colour of the battle's winner.
fn battle_square(ui: &mut Ui, row: &Row) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(SQUARE), Sense::click());
    let winner = row.sides.iter().position(|side| Some(&side.name) == row.winner.as_ref());
    ui.painter().rect_filled(rect.shrink(1.0), 2.0, winner.map_or(Color32::GRAY, |side| side_ink(SideId(side as u32))));
    let hint = format!("Seed {}: {}, {} turns", row.seed, row.winner.as_deref().unwrap_or("a draw"), row.turns);
    traced(&format!("seed {}", row.seed), response).on_hover_text(hint)
}

fn plot_win_rates(ui: &mut Ui, reports: &[Report]) {
    let plot = plots::fixed("win rates", 90.0).include_y(100.0).show_axes([false, true]).show_grid([false, true]);
    plot.show(ui, |plot| {
        for (order, report) in reports.iter().enumerate() {
            let is_latest = order + 1 == reports.len();
            for (index, side) in report.sides.iter().enumerate() {
                let x = index as f64 + 0.4 * order as f64;
                let colour = side_ink(SideId(index as u32)).gamma_multiply(if is_latest { 1.0 } else { 0.4 });
                let name = format!("{}, {}", side.name, report.variant);
                let bar = Bar::new(x, 100.0 * side.win_rate).width(0.36).fill(colour).name(name);
                plot.bar_chart(BarChart::new("", vec![bar]));
                plot.line(Line::new("", side.interval.map(|bound| [x, 100.0 * bound]).to_vec()).color(Color32::WHITE));
            }
        }
    });
}

fn lengths_chart(name: &str, rows: &[Row]) -> BarChart {
    let mut counts = BTreeMap::new();
    for row in rows {
        *counts.entry(row.turns).or_insert(0.0) += 1.0;
    }
    BarChart::new(name, counts.into_iter().map(|(turns, count)| Bar::new(turns.into(), count).width(0.9)).collect())
}

fn plot_lengths(ui: &mut Ui, before: &[Row], now: &[Row]) {
    let longest = before.iter().chain(now).map(|row| row.turns).max().unwrap_or(1);
    let plot = plots::fixed("lengths", 100.0).include_x(0.0).x_grid_spacer(plots::turn_marks(longest));
    plot.show_axes([true, false]).show(ui, |plot| {
        if !before.is_empty() {
            plot.bar_chart(lengths_chart("before", before).color(Color32::GRAY));
        }
        if !now.is_empty() {
            plot.bar_chart(lengths_chart("now", now).color(GOLD));
        }
    });
}
