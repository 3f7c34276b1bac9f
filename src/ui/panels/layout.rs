//! The room that the panels take, and what they leave for the field. Sizes are in points.

use crate::ui::intent::Mode;
use crate::ui::view::View;
use egui::{Id, Rect, vec2};

/// The gap between a card and the window's edge.
pub const MARGIN: f32 = 8.0;

/// These include their margins and padding.
pub const TOP_BAR_HEIGHT: f32 = 52.0;
pub const BOTTOM_BAR_HEIGHT: f32 = 80.0;
pub const PALETTE_WIDTH: f32 = 252.0;
pub const ARMY_CARDS_WIDTH: f32 = 172.0;
pub const CHALLENGE_WIDTH: f32 = 264.0;
pub const SIDE_PANEL_WIDTH: f32 = 296.0;
/// How much of a card's width its contents do not get.
pub const CARD_PADDING: f32 = 30.0;

/// The cards that come and go over the field, and that banners keep clear of.
const FLOATING_CARDS: [&str; 7] = ["orders", "summary", "objective", "briefing", "result", "news", "formation form"];

/// The cards keep their room after the player's last formation is gone, so that the field does not jump.
pub fn has_army_cards(view: View) -> bool {
    let games = view.games();
    view.mode == Mode::Play && games.battle().state().formations.iter().any(|formation| games.is_human(formation.side))
}

/// The part of the window that no panel is always over.
pub fn free_part(view: View, context: &egui::Context) -> Rect {
    let (left, right, bottom) = match view.mode {
        Mode::Play if has_army_cards(view) => (ARMY_CARDS_WIDTH, 0.0, BOTTOM_BAR_HEIGHT),
        Mode::SetUp if view.games().attempt.is_some() => (PALETTE_WIDTH, CHALLENGE_WIDTH, MARGIN),
        Mode::SetUp => (PALETTE_WIDTH, 0.0, MARGIN),
        Mode::Play if view.games().attempt.is_some() && !has_army_cards(view) => {
            (CHALLENGE_WIDTH, 0.0, BOTTOM_BAR_HEIGHT)
        }
        Mode::Play => (0.0, 0.0, BOTTOM_BAR_HEIGHT),
        Mode::Design | Mode::Lab => (0.0, SIDE_PANEL_WIDTH, BOTTOM_BAR_HEIGHT),
    };
    let screen = context.content_rect();
    let min = screen.min + vec2(left, TOP_BAR_HEIGHT);
    let max = screen.max - vec2(right, bottom);
    Rect::from_min_max(min, max.max(min + vec2(1.0, 1.0)))
}

/// Where the floating cards lay in the last frame.
pub fn covered(context: &egui::Context) -> Vec<Rect> {
    context.memory(|memory| {
        let layers = memory.areas().visible_layer_ids();
        let shown = FLOATING_CARDS.map(Id::unique).into_iter().filter(|&id| layers.iter().any(|layer| layer.id == id));
        shown.filter_map(|id| memory.area_rect(id)).collect()
    })
}
