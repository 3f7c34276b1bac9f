//! What has just happened to a formation, with a link to the place.

use crate::rules::capitalised;
use crate::ui::intent::{FieldIntent, Intents};
use crate::ui::panels::layout::MARGIN;
use crate::ui::panels::widgets::traced;
use crate::ui::theme::{self, PANEL, TEXT, side_colour};
use crate::ui::view::View;
use egui::{Align, Align2, Area, Button, Color32, Id, Layout, RichText, Stroke, vec2};

const WIDTH: f32 = 300.0;
/// The row of orders may lie over this much of the field's foot.
const ROOM_FOR_ORDERS: f32 = 42.0;

pub fn show(context: &egui::Context, view: View, intents: &mut Intents) {
    let news = &view.playback.news;
    if view.is_editing || view.battle().outcome().is_some() || news.items().next().is_none() {
        return;
    }

    let corner = view.field.camera.focus.right_bottom() - vec2(MARGIN, ROOM_FOR_ORDERS);
    Area::new(Id::unique("news")).pivot(Align2::RIGHT_BOTTOM).fixed_pos(corner).show(context, |ui| {
        ui.set_max_width(WIDTH);
        ui.spacing_mut().button_padding = vec2(10.0, 6.0);
        ui.with_layout(Layout::top_down(Align::Max), |ui| {
            for item in news.items() {
                let colour = Color32::from(side_colour(item.side));
                let text = RichText::new(capitalised(&item.text)).font(theme::bold(13.0)).color(TEXT);
                let button =
                    Button::new(text).wrap().fill(PANEL.lerp_to_gamma(colour, 0.35)).stroke(Stroke::new(1.5, colour));
                if traced(&item.text, ui.add(button))
                    .on_hover_text("Click to see where this happened. J shows the latest news.")
                    .clicked()
                {
                    intents.push(FieldIntent::LookAt(item.at));
                }
            }
        });
    });
}
