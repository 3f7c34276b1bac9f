//! The words on the field, which egui draws: banners, captions, and the score of a clip.

use crate::history::Summary;
use crate::rules::Battle;
use crate::ui::render::banners::Banner;
use crate::ui::render::picture::Picture;
use crate::ui::theme::{self, GOLD, PANEL, TEXT, side_colour, side_ink};
use egui::text::LayoutJob;
use egui::{Align2, Color32, CornerRadius, LayerId, Painter, Rect, Stroke, StrokeKind, TextFormat, vec2};

const MOST_CAPTIONS: usize = 400;
/// The cord from a banner toward its men is no longer than this, in points.
const LONGEST_CORD: f32 = 14.0;
const MOST_SIDES: usize = 6;
const TAG_COLOUR: Color32 = Color32::from_rgb(255, 164, 72);

pub fn draw_captions(context: &egui::Context, picture: &Picture) {
    let painter = context.layer_painter(LayerId::background());
    let shadow = Color32::from_black_alpha(200);
    for caption in picture.captions.iter().take(MOST_CAPTIONS) {
        painter.text(caption.at + vec2(1.0, 1.0), Align2::CENTER_BOTTOM, &caption.text, theme::bold(13.0), shadow);
        painter.text(caption.at, Align2::CENTER_BOTTOM, &caption.text, theme::bold(13.0), caption.ink.into());
    }
}

pub fn draw_banners(context: &egui::Context, picture: &Picture) {
    let painter = context.layer_painter(LayerId::background());
    for banner in &picture.banners {
        draw_banner(&painter, banner);
    }
}

/// Draws a line at the top that says how the battle stands.
pub fn draw_score(context: &egui::Context, battle: &Battle) {
    let format = |colour| TextFormat::simple(theme::bold(14.0), colour);
    let mut line = LayoutJob::default();
    match battle.outcome() {
        Some(_) => line.append(&Summary::headline_of(battle), 0.0, format(GOLD)),
        None => line.append(&format!("Turn {}", battle.turn()), 0.0, format(TEXT)),
    }
    for side in battle.sides().take(MOST_SIDES) {
        let text = format!("{} {}", battle[side].name, battle.occupancy().living(side));
        line.append(&text, 18.0, format(side_ink(side)));
    }

    let painter = context.layer_painter(LayerId::background());
    let line = painter.layout_job(line);
    let rect = Align2::CENTER_TOP.anchor_size(context.content_rect().center_top() + vec2(0.0, 9.0), line.size());
    painter.rect_filled(rect.expand2(vec2(12.0, 4.0)), 8.0, PANEL);
    painter.galley(rect.min.round(), line, TEXT);
}

fn draw_banner(painter: &Painter, banner: &Banner) {
    let rect = banner.rect;
    let edge = rect.clamp(banner.foot);
    let cord = (banner.foot - edge).normalized() * edge.distance(banner.foot).min(LONGEST_CORD);
    painter.line_segment([edge, edge + cord], (2.0, Color32::from(side_colour(banner.side))));

    let plate = rect.with_max_x(rect.left() + 28.0);
    // Square and round plates tell the sides apart without their colours.
    let corner = CornerRadius::same(if banner.side.0.is_multiple_of(2) { 4 } else { 14 });
    let rim = Stroke::new(1.5, if banner.is_selected { GOLD } else { Color32::TRANSPARENT });
    painter.rect(rect, CornerRadius { ne: 5, se: 5, ..corner }, PANEL, rim, StrokeKind::Outside);
    painter.rect_filled(plate, corner, side_colour(banner.side));
    let count_font = theme::bold(if banner.count < 100 { 13.0 } else { 10.5 });
    painter.text(plate.center(), Align2::CENTER_CENTER, banner.count, count_font, Color32::WHITE);

    let middle = if banner.gauges.is_empty() { 14.0 } else { 10.0 };
    painter.text(plate.right_top() + vec2(6.0, middle), Align2::LEFT_CENTER, &banner.name, theme::bold(12.0), TEXT);
    if let Some(tag) = &banner.tag {
        painter.text(rect.right_top() + vec2(-7.0, middle), Align2::RIGHT_CENTER, tag, theme::bold(11.0), TAG_COLOUR);
    }

    for (row, &(share, ink)) in banner.gauges.iter().enumerate() {
        let corner = plate.right_top() + vec2(6.0, 20.0 + 4.0 * row as f32);
        let bar = Rect::from_min_size(corner, vec2(rect.width() - 41.0, 3.0));
        painter.rect_filled(bar, 1.5, Color32::from_gray(72));
        painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * share), 1.5, ink);
    }
}
