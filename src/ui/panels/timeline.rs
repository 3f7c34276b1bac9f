//! Each side's strength over the turns, which is also the way back to any of them.

use crate::history::Game;
use crate::rules::state::SideId;
use crate::ui::intent::{Intents, TimeIntent};
use crate::ui::panels::widgets::traced;
use crate::ui::theme::{FAINT, GOLD, side_ink};
use crate::ui::view::View;
use egui::{Align2, FontId, Rect, Sense, Shape, Ui, Vec2, pos2, vec2};

/// A short battle is drawn as if it had this many stops, so that its line grows across the chart.
const FEWEST_STOPS: u32 = 16;

/// The turns are spread over the width as if there were `stops` of them.
pub fn draw_strength(ui: &Ui, game: &Game, rect: Rect, stops: u32) {
    let now = game.strength();
    let mut rows: Vec<&Vec<f64>> = game.record().strength.iter().collect();
    if !game.is_in_the_past() {
        rows.push(&now);
    }

    // The record has each side's true strength, so a side that the fog may hide is left out.
    let mut lines = Vec::new();
    for side in (0..now.len() as u32).map(SideId).filter(|&side| !game.is_hidden(side)) {
        let strengths: Vec<f64> = rows.iter().map(|row| row.get(side.index()).copied().unwrap_or(0.0)).collect();
        lines.push((side, strengths));
    }
    let most = lines.iter().flat_map(|(_, strengths)| strengths).copied().fold(1e-9, f64::max);

    for (side, strengths) in lines {
        let mut points = Vec::new();
        for (turn, strength) in strengths.into_iter().enumerate() {
            points.push(rect.lerp_inside(vec2(turn as f32 / (stops - 1) as f32, 1.0 - (strength / most) as f32)));
        }
        ui.painter().add(Shape::line(points, (2.0, side_ink(side))));
    }
}

/// There is one stop for the start of each turn, and a last one for now.
pub fn show(ui: &mut Ui, view: View, size: Vec2, intents: &mut Intents) {
    let game = view.game();
    let last_stop = game.last_turn() + 1;
    let shown_stop = if game.is_in_the_past() { game.battle().turn() } else { last_stop };
    let stops = last_stop.max(FEWEST_STOPS);

    let (whole, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
    let rect = whole.shrink2(vec2(8.0, 5.0));
    let pitch = rect.width() / (stops - 1) as f32;
    let place_of = |stop: u32| pos2(rect.left() + pitch * (stop - 1) as f32, rect.bottom());
    draw_strength(ui, game, rect.with_max_y(rect.bottom() - 6.0), stops);
    ui.painter().line_segment([place_of(1), place_of(stops)], (1.0, FAINT.gamma_multiply(0.5)));
    ui.painter().circle_filled(place_of(shown_stop), 5.0, GOLD);
    if game.is_in_the_past() {
        let text =
            format!("Turn {shown_stop} of {}: playing on replaces the rest, until you undo it", game.last_turn());
        ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, text, FontId::proportional(11.5), GOLD);
    }

    let response = traced("timeline", response).on_hover_text("Each side's strength. Drag to go back to any turn");
    if let Some(pointer) = response.interact_pointer_pos() {
        let stop = (1.5 + (pointer.x - rect.left()) / pitch).clamp(1.0, last_stop as f32) as u32;
        if stop != shown_stop {
            intents.push(TimeIntent::GoToTurn(if stop < last_stop { Some(stop) } else { None }));
        }
    }
}
