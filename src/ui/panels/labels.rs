//! Words on the field: banners, captions, and what the pointer says.

use crate::history::Summary;
use crate::rules::Battle;
use crate::rules::cache::SideSet;
use crate::ui::theme::side_ink;
use egui::{Align2, Color32, CornerRadius, FontId, LayerId, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};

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
        let size = context.memory(|memory| memory.area_rect("advice")).map_or(vec2(240.0, 50.0), |last| last.size());
        area.fixed_pos(clearest_near(app, picture, pointer, size).min).show(context, |ui| {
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

/// The nearest place around the pointer that hides no troops or banners, or else the one that hides the fewest.
fn clearest_near(app: &App, picture: &Picture, pointer: Pos2, size: Vec2) -> Rect {
    let camera = app.camera;
    let occupancy = app.session.view().occupancy();
    let hidden = |rect: &Rect| {
        let tiles = crate::grid::Rect { min: camera.tile_at(rect.min), max: camera.tile_at(rect.max) };
        let seen = occupancy.within(tiles, SideSet::ALL);
        let banners = picture.banners.iter().filter(|banner| banner.rect.intersects(*rect)).count();
        seen.take(100).count() + 5 * banners + if camera.focus.contains_rect(*rect) { 0 } else { 1000 }
    };
    let corners = [vec2(1.0, -1.0), vec2(-1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
    let beside =
        |gap: f32| corners.map(|way| Rect::from_center_size(pointer + way * (size / 2.0 + vec2(22.0, gap)), size));
    [22.0, 70.0, 130.0].into_iter().flat_map(beside).min_by_key(hidden).unwrap_or(Rect::from_min_size(pointer, size))
}

/// The banners, and a line on how the battle stands.
pub fn caption_a_clip(context: &egui::Context, battle: &Battle, picture: &Picture) {
    let painter = context.layer_painter(LayerId::background());
    picture.banners.iter().for_each(|banner| draw_banner(&painter, banner));
    let mut line = egui::text::LayoutJob::default();
    let mut add = |text: String, gap, ink| line.append(&text, gap, egui::TextFormat::simple(theme::bold(14.0), ink));
    match battle.outcome() {
        Some(_) => add(Summary::headline_of(battle), 0.0, GOLD),
        None => add(format!("Turn {}", battle.turn()), 0.0, TEXT),
    }
    battle.sides().take(6).for_each(|side| {
        add(format!("{} {}", battle[side].name, battle.occupancy().living(side)), 18.0, side_ink(side))
    });
    let line = painter.layout_job(line);
    let rect = Align2::CENTER_TOP.anchor_size(context.screen_rect().center_top() + vec2(0.0, 9.0), line.size());
    painter.rect_filled(rect.expand2(vec2(12.0, 4.0)), 8.0, PANEL);
    painter.galley(rect.min.round(), line, TEXT);
    crate::ui::right_to_left::set_again(context);
}

fn draw_banner(painter: &Painter, banner: &Banner) {
    let rect = banner.rect;
    let plate = banner.rect.with_max_x(banner.rect.left() + 28.0);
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
