//! Showing the gauges that mods register.

use super::theme;
use crate::rules::content::{Gauge, Reading};
use crate::rules::state::Actor;
use crate::rules::{Battle, Fault};
use egui::{Color32, Painter, ProgressBar, Rect, Ui};

/// The gauges that have something to say of an actor.
pub fn readings(battle: &Battle, actor: Actor) -> impl Iterator<Item = (&Gauge, Result<Reading, Fault>)> {
    battle.rules().gauges.iter().filter_map(move |gauge| Some((gauge, gauge.read(battle, actor).transpose()?)))
}

fn colour_of(gauge: &Gauge, reading: &Reading) -> Color32 {
    theme::colour(reading.colour.unwrap_or(gauge.colour))
}

/// A bar for each gauge, stacked upward from `first`. Returns their labels. Inspect shows a gauge that fails.
pub fn draw_bars(painter: &Painter, battle: &Battle, actor: Actor, first: Rect) -> Vec<String> {
    let (mut bar, mut labels) = (first, Vec::new());
    for (gauge, reading) in readings(battle, actor).filter_map(|(gauge, reading)| Some((gauge, reading.ok()?))) {
        painter.rect_filled(bar.expand(0.7), 1.0, Color32::BLACK);
        painter.rect_filled(
            bar.with_max_x(bar.min.x + bar.width() * reading.share as f32),
            1.0,
            colour_of(gauge, &reading),
        );
        labels.extend(reading.label);
        bar = bar.translate(egui::vec2(0.0, -bar.height() - 1.5));
    }
    labels
}

pub fn describe(ui: &mut Ui, battle: &Battle, actor: Actor) {
    for (gauge, reading) in readings(battle, actor) {
        match reading {
            Ok(reading) => {
                let label = reading.label.as_ref().map_or(String::new(), |label| format!(": {label}"));
                let text = format!("{} {:.0}%{label}", gauge.about.name, 100.0 * reading.share);
                let fill = colour_of(gauge, &reading).gamma_multiply(0.6);
                ui.add(ProgressBar::new(reading.share as f32).text(text).fill(fill))
                    .on_hover_text(&gauge.about.description)
            }
            Err(fault) => ui.colored_label(theme::BAD, fault.to_string()),
        };
    }
}
