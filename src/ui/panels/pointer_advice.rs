//! The box beside the pointer that says what an order or an edit would do.

use crate::grid;
use crate::rules::cache::SideSet;
use crate::ui::render::picture::Picture;
use crate::ui::theme::{self, BAD, GOLD, TEXT};
use crate::ui::view::View;
use egui::{Area, Color32, FontId, Frame, Id, Order, Pos2, Rect, Ui, Vec2, vec2};

const WIDEST: f32 = 340.0;
/// The box is tried at each corner of the pointer, at each of these heights above or below it.
const GAPS: [f32; 3] = [22.0, 70.0, 130.0];
const CORNERS: [Vec2; 4] = [vec2(1.0, -1.0), vec2(-1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];

pub fn show(context: &egui::Context, view: View, picture: &Picture) {
    let preview = &view.field.hints.preview;
    let Some(pointer) = view.field.pointer.position else { return };
    let Some((title, rest)) = preview.lines.split_first() else { return };

    let id = Id::unique("advice");
    let size = context.memory(|memory| memory.area_rect(id)).map_or(vec2(240.0, 50.0), |last| last.size());
    let place = clearest_place(view, picture, pointer, size);
    Area::new(id).order(Order::Tooltip).interactable(false).fixed_pos(place.min).show(context, |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            show_line(ui, title, theme::bold(13.0), if preview.refused { BAD } else { GOLD });
            for text in rest {
                show_line(ui, text, FontId::proportional(12.5), TEXT);
            }
        });
    });
}

fn show_line(ui: &mut Ui, text: &str, font: FontId, colour: Color32) {
    let galley = ui.painter().layout(text.to_owned(), font, colour, WIDEST);
    ui.label(galley);
}

/// The nearest place around the pointer that hides no troops or banners, or else the one that hides the fewest.
fn clearest_place(view: View, picture: &Picture, pointer: Pos2, size: Vec2) -> Rect {
    let mut places = Vec::new();
    for gap in GAPS {
        for corner in CORNERS {
            places.push(Rect::from_center_size(pointer + corner * (size / 2.0 + vec2(22.0, gap)), size));
        }
    }
    places.into_iter().min_by_key(|&rect| cost_of(view, picture, rect)).unwrap_or(Rect::from_min_size(pointer, size))
}

/// Hiding a banner is as bad as hiding five men, and lying over a panel is worse than either.
fn cost_of(view: View, picture: &Picture, rect: Rect) -> usize {
    let camera = view.field.camera;
    let tiles = grid::Rect { min: camera.tile_at(rect.min), max: camera.tile_at(rect.max) };
    let men = view.battle().occupancy().within(tiles, SideSet::ALL).take(100).count();
    let banners = picture.banners.iter().filter(|banner| banner.rect.intersects(rect)).count();
    let outside = if camera.focus.contains_rect(rect) { 0 } else { 1000 };
    men + 5 * banners + outside
}
