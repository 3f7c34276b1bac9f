//! Words on the field: banners, captions, and what the pointer says.

use egui::{Align2, Color32, CornerRadius, FontId, LayerId, Painter, Rect, Stroke, StrokeKind, vec2};

use crate::ui::app::App;
use crate::ui::render::{Banner, Picture};
use crate::ui::theme::{self, BAD, GOLD, PANEL, TEXT, side_colour};

const MOST_CAPTIONS: usize = 400;

pub fn show(app: &mut App, context: &egui::Context, picture: &Picture) {
    let painter = context.layer_painter(LayerId::background());
    for caption in picture.captions.iter().take(MOST_CAPTIONS) {
        for (offset, ink) in [(1.0, Color32::from_black_alpha(200)), (0.0, caption.ink.into())] {
            painter.text(
                caption.at + vec2(offset, offset),
                Align2::CENTER_BOTTOM,
                &caption.text,
                theme::bold(13.0),
                ink,
            );
        }
    }
    picture.banners.iter().for_each(|banner| draw_banner(&painter, banner));
    app.panels.banners = picture.banners.iter().map(|banner| (banner.rect, banner.formation)).collect();

    let preview = app.preview();
    if let (Some(pointer), Some((title, rest))) = (app.pointer.position, preview.lines.split_first()) {
        let area = egui::Area::new("advice".into()).order(egui::Order::Tooltip).interactable(false);
        area.pivot(Align2::LEFT_BOTTOM).fixed_pos(pointer + vec2(22.0, -22.0)).show(context, |ui| {
            egui::Frame::popup(ui.style()).show(ui, |ui| {
                let line = |ui: &mut egui::Ui, text: &str, font, ink| {
                    let galley = ui.painter().layout(text.to_owned(), font, ink, 340.0);
                    ui.label(galley);
                };
                line(ui, title, theme::bold(13.0), if preview.refused { BAD } else { GOLD });
                rest.iter().for_each(|text| line(ui, text, FontId::proportional(12.5), TEXT));
            });
        });
    }
}

fn draw_banner(painter: &Painter, banner: &Banner) {
    let (rect, plate) = (banner.rect, banner.rect.with_max_x(banner.rect.left() + 28.0));
    // Square and round plates tell the sides apart without their colours.
    let corner = CornerRadius::same(if banner.side.0.is_multiple_of(2) { 4 } else { 14 });
    let rim = Stroke::new(1.5, if banner.is_selected { GOLD } else { Color32::TRANSPARENT });
    painter.rect(rect, CornerRadius { ne: 5, se: 5, ..corner }, PANEL, rim, StrokeKind::Outside);
    painter.rect_filled(plate, corner, side_colour(banner.side));
    painter.text(
        plate.center(),
        Align2::CENTER_CENTER,
        banner.count,
        theme::bold(if banner.count < 100 { 13.0 } else { 10.5 }),
        Color32::WHITE,
    );
    let middle = if banner.gauges.is_empty() { 14.0 } else { 10.0 };
    painter.text(plate.right_top() + vec2(6.0, middle), Align2::LEFT_CENTER, &banner.name, theme::bold(12.0), TEXT);
    for (row, &(share, ink)) in banner.gauges.iter().enumerate() {
        let bar =
            Rect::from_min_size(plate.right_top() + vec2(6.0, 20.0 + 4.0 * row as f32), vec2(rect.width() - 41.0, 3.0));
        painter.rect_filled(bar, 1.5, Color32::from_gray(72));
        painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * share), 1.5, ink);
    }
    if let Some(tag) = &banner.tag {
        painter.text(
            rect.right_top() + vec2(-7.0, middle),
            Align2::RIGHT_CENTER,
            tag,
            theme::bold(11.0),
            Color32::from_rgb(255, 164, 72),
        );
    }
}
