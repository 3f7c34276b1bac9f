//! Each side's strength over the turns, which is also the way back to any of them.

use egui::{Align2, FontId, Pos2, Rect, Sense, Shape, Ui, Vec2, pos2};

use super::widgets::traced;
use crate::history::Game;
use crate::rules::state::SideId;
use crate::ui::app::App;
use crate::ui::theme::{FAINT, GOLD, side_ink};

/// The turns are spread over the width as if there were `stops` of them.
pub fn draw_strength(ui: &Ui, game: &Game, rect: Rect, stops: u32) {
    let now = game.strength();
    let rows = || game.record().strength.iter().chain([&now].into_iter().filter(|_| !game.is_in_the_past()));
    // The record has each side's true strength.
    let sides: Vec<usize> = (0..now.len()).filter(|&side| !game.is_hidden(SideId(side as u32))).collect();
    let most =
        rows().flat_map(|row| sides.iter().filter_map(|&side| row.get(side))).fold(1e-9, |most, &one| one.max(most));
    for &side in &sides {
        let point = |(turn, row): (usize, &Vec<f64>)| {
            rect.lerp_inside(Vec2::new(
                turn as f32 / (stops - 1) as f32,
                1.0 - (row.get(side).unwrap_or(&0.0) / most) as f32,
            ))
        };
        let points: Vec<Pos2> = rows().enumerate().map(point).collect();
        ui.painter().add(Shape::line(points, (2.0, side_ink(SideId(side as u32)))));
    }
}

pub fn show(app: &mut App, ui: &mut Ui, size: Vec2) {
    const FEWEST_STOPS: u32 = 16;
    let game = &app.session.game;
    let (whole, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
    // One stop for the start of each turn, and a last one for now.
    let now = game.last_turn() + 1;
    let shown = if game.is_in_the_past() { game.battle().turn() } else { now };
    let stops = now.max(FEWEST_STOPS);
    let rect = whole.shrink2(Vec2::new(8.0, 5.0));
    let place = |stop: u32| pos2(rect.left() + rect.width() * (stop - 1) as f32 / (stops - 1) as f32, rect.bottom());
    draw_strength(ui, game, rect.with_max_y(rect.bottom() - 6.0), stops);
    ui.painter().line_segment([place(1), place(stops)], (1.0, FAINT.gamma_multiply(0.5)));
    ui.painter().circle_filled(place(shown), 5.0, GOLD);
    if game.is_in_the_past() {
        let text = format!("Turn {shown} of {}: playing on replaces the rest, until you undo it", now - 1);
        ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, text, FontId::proportional(11.5), GOLD);
    }
    let stop_at =
        |at: Pos2| (1.5 + (at.x - rect.left()) / rect.width() * (stops - 1) as f32).clamp(1.0, now as f32) as u32;
    let response = traced("timeline", response).on_hover_text("Each side's strength. Drag to go back to any turn");
    if let Some(wanted) = response.interact_pointer_pos().map(stop_at).filter(|&wanted| wanted != shown) {
        if let Err(fault) = app.session.game.scrub(Some(wanted).filter(|&turn| turn < now)) {
            app.tell(fault.to_string(), true);
        }
        app.after_jump();
    }
}
