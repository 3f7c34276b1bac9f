//! The word that stands over the field while the beaten run and the winners cheer.

use crate::ui::documents::games::Games;
use crate::ui::theme::{self, BAD, GOLD, TEXT};
use crate::ui::view::View;
use egui::{Align2, Color32, Id, LayerId, Order, Rect, vec2};

const BAND_HEIGHT: f32 = 92.0;

/// How the battle ended for the player, in a word or two, and their colour.
pub fn title(games: &Games) -> (String, Color32) {
    match games.battle().state().winner() {
        None => ("A draw".to_owned(), TEXT),
        Some(_) if games.has_player_lost() => ("Defeat".to_owned(), BAD),
        Some(_) if games.battle().sides().filter(|&side| games.is_human(side)).count() == 1 => {
            ("Victory".to_owned(), GOLD)
        }
        Some(winner) => (format!("{winner} wins"), GOLD),
    }
}

pub fn show(context: &egui::Context, view: View) {
    let Some(progress) = view.playback.animation.finale() else { return };
    let opacity = (6.0 * progress).min(6.0 - 6.0 * progress).min(1.0);
    if opacity <= 0.0 || !view.battle().state().progress.contested {
        return;
    }

    let field = view.field.camera.focus;
    let centre = field.center_top() + vec2(0.0, 0.2 * field.height());
    let painter = context.layer_painter(LayerId::new(Order::Background, Id::unique("finale")));
    let band = Rect::from_center_size(centre, vec2(field.width(), BAND_HEIGHT));
    painter.rect_filled(band, 0.0, Color32::from_black_alpha(170).gamma_multiply(opacity));
    let (words, colour) = title(view.games());
    painter.text(centre, Align2::CENTER_CENTER, words, theme::bold(52.0), colour.gamma_multiply(opacity));
}
