//! Small pieces that several panels use.

use crate::grid::{Facing, Tile};
use crate::rules::Battle;
use crate::rules::content::{Arrangement, FormationType, Id, Ruleset, UnitType};
use crate::rules::state::{Actor, UnitId};
use crate::ui::render::art::Art;
use crate::ui::render::canvas::{Canvas, Image, Quad};
use crate::ui::render::readings;
use crate::ui::render::soldiers::Figure;
use crate::ui::{theme, trace};
use egui::{Response, RichText, Sense, Ui, Vec2};

/// Between a card and the window's edge.
pub const MARGIN: f32 = 8.0;

pub fn card<T>(
    context: &egui::Context,
    name: &str,
    pivot: egui::Align2,
    at: egui::Pos2,
    contents: impl FnOnce(&mut Ui) -> T,
) -> T {
    let frame = egui::Frame::window(&context.style()).inner_margin(egui::Margin::symmetric(10, 7));
    egui::Area::new(name.to_owned().into())
        .pivot(pivot)
        .fixed_pos(at)
        .show(context, |ui| frame.show(ui, contents).inner)
        .inner
}

/// As tall as its contents, up to `height`.
pub fn scrolled(ui: &mut Ui, name: &str, height: f32, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical()
        .id_salt(name)
        .min_scrolled_height(height)
        .max_height(height)
        .auto_shrink([false, true])
        .show(ui, contents);
}

pub fn main_button(ui: &mut Ui, label: &str, size: Vec2) -> Response {
    let text = RichText::new(label).font(theme::bold(14.0)).color(theme::BACKDROP);
    traced(label, ui.add_sized(size, egui::Button::new(text).fill(theme::GOLD)))
}

pub fn toggle(label: &str, is_on: bool) -> egui::Button<'static> {
    egui::Button::new(RichText::new(label).color(if is_on { theme::BACKDROP } else { theme::TEXT })).selected(is_on)
}

pub fn heading(ui: &mut Ui, text: impl Into<String>) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).font(theme::bold(12.5)).color(theme::GOLD));
}

pub fn texture(context: &egui::Context, image: &Image) -> egui::TextureHandle {
    let pixels = egui::ColorImage::from_rgba_unmultiplied(image.size, image.pixels.as_flattened());
    context.load_texture("picture", pixels, egui::TextureOptions::LINEAR)
}

/// Draws in a panel as on the field.
pub fn paint(painter: &egui::Painter, art: &Art, canvas: &Canvas) {
    let context = painter.ctx();
    let key = egui::Id::new("sheet");
    let kept =
        context.data(|data| data.get_temp::<(u64, egui::TextureHandle)>(key)).filter(|kept| kept.0 == art.sheet.id);
    let sheet = kept.map_or_else(|| texture(context, &art.sheet), |kept| kept.1);
    let mut mesh = egui::Mesh::with_texture(sheet.id());
    for quad in &canvas.quads {
        mesh.indices.extend(Quad::INDICES.map(|corner| mesh.vertices.len() as u32 + u32::from(corner)));
        let vertex = |(pos, source): (egui::Pos2, egui::Pos2)| egui::epaint::Vertex {
            pos,
            uv: (source.to_vec2() / sheet.size_vec2()).to_pos2(),
            color: quad.ink.into(),
        };
        mesh.vertices.extend(quad.corners.into_iter().zip(quad.sources()).map(vertex));
    }
    context.data_mut(|data| data.insert_temp(key, (art.sheet.id, sheet)));
    painter.add(mesh);
}

pub fn gauges(ui: &mut Ui, battle: &Battle, actor: Actor, explained: bool) {
    for (gauge, reading) in readings(battle, actor) {
        let Ok(reading) = reading.map_err(|fault| ui.colored_label(theme::BAD, fault.to_string())) else { continue };
        let label = reading.label.as_ref().map_or(String::new(), |label| format!(": {label}"));
        let text = format!("{} {:.0}%{label}", gauge.about.name, 100.0 * reading.share);
        // An empty bar would still draw its rounded end.
        let fading = if reading.share > 0.0 { 0.6 } else { 1.0 };
        let fill =
            theme::colour(reading.colour.unwrap_or(gauge.colour)).lerp_to_gamma(ui.visuals().extreme_bg_color, fading);
        ui.add(
            egui::ProgressBar::new(reading.share as f32)
                .text(RichText::new(text).size(12.0).color(theme::TEXT))
                .fill(fill),
        )
        .on_hover_text(&gauge.about.description);
        if explained {
            ui.label(RichText::new(&gauge.about.description).size(11.5).color(theme::FAINT));
        } else {
            for line in &reading.details {
                ui.label(RichText::new(line).size(11.5));
            }
        }
    }
}

pub fn token(ui: &mut Ui, art: &Art, figure: Figure, size: f32, is_chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(size), Sense::click());
    let mut canvas = Canvas::default();
    let grass = egui::Color32::from_rgb(132, 146, 96).gamma_multiply(if response.hovered() { 1.0 } else { 0.75 });
    ui.painter().rect_filled(rect, 6.0, if is_chosen { theme::GOLD } else { grass });
    figure.draw(&mut canvas, rect.center(), 0.74 * size);
    paint(&ui.painter().with_clip_rect(rect), art, &canvas);
    response
}

/// A `file:line` that opens in the user's editor.
pub fn link(ui: &mut Ui, place: &str) {
    if traced(place, ui.link(RichText::new(place).size(11.5))).on_hover_text("Open it in your editor").clicked() {
        ui.data_mut(|data| data.insert_temp("link".into(), place.to_owned()));
    }
}

pub fn clicked_link(context: &egui::Context) -> Option<String> {
    context.data_mut(|data| data.remove_temp("link".into()))
}

/// A fault with its source lines, which must not wrap.
pub fn source(ui: &mut Ui, text: &str, ink: egui::Color32) {
    let (headline, rest) = text.split_once('\n').unwrap_or((text, ""));
    ui.label(RichText::new(headline).color(ink));
    let (quoted, help) = rest
        .split_once("= help: ")
        .map_or((rest, None), |(quoted, help)| (quoted.trim_end().trim_end_matches('|').trim_end(), Some(help)));
    let mut notes = quoted.split("= note: ");
    let quoted = notes.next().unwrap_or_default().trim_end().trim_end_matches('|').trim_end();
    let is_place = |line: &&str| line.trim_start().starts_with("--> ") || line.trim_start().starts_with("::: ");
    quoted.lines().filter(is_place).for_each(|line| link(ui, &line.trim_start()[4..]));
    let quoted = quoted.lines().filter(|line| !is_place(line)).collect::<Vec<_>>().join("\n");
    if !quoted.is_empty() {
        let label = egui::Label::new(RichText::new(quoted).monospace().size(11.5)).extend().selectable(true);
        egui::ScrollArea::horizontal().id_salt(text).show(ui, |ui| ui.add(label));
    }
    for note in notes.map(str::trim) {
        match ["called from ", "registered at "]
            .iter()
            .find_map(|lead| Some(note.split_at(note.find(lead)? + lead.len())))
        {
            Some((step, place)) => drop(ui.horizontal_wrapped(|ui| (ui.weak(step), link(ui, place)))),
            None => drop(ui.weak(note)),
        }
    }
    help.into_iter().for_each(|help| drop(ui.label(RichText::new(help).color(theme::GOOD))));
}

pub fn facing_choice(ui: &mut Ui, facing: &mut Facing) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.label("Facing ");
        Facing::ALL.into_iter().for_each(|choice| drop(ui.selectable_value(facing, choice, choice.name())));
    });
}

/// A slider for each unit type. Types at 0 are left out of `troops`.
pub fn roster_sliders(ui: &mut Ui, rules: &Ruleset, troops: &mut Vec<(Id, u32)>) {
    ui.spacing_mut().slider_width = 64.0;
    let slider = |unit: &UnitType| {
        let mut count = troops.iter().find(|entry| entry.0 == unit.about.id).map_or(0, |entry| entry.1);
        ui.add(egui::Slider::new(&mut count, 0..=60).clamping(egui::SliderClamping::Never).text(&unit.about.name));
        (count > 0).then_some((unit.about.id, count.min(1000)))
    };
    *troops = rules.units.iter().filter_map(slider).collect();
}

/// A roster to start from: the first type that a formation admits, in a number that shows its shape.
pub fn sample_roster(rules: &Ruleset, formation: &FormationType) -> Vec<(Id, u32)> {
    let count =
        if let Arrangement::Drawn(slots) = &formation.arrangement { slots.len() } else { formation.min.max(16) };
    rules
        .units
        .iter()
        .filter(|unit| formation.takes_class_of(unit))
        .take(1)
        .map(|unit| (unit.about.id, count as u32))
        .collect()
}

/// Dots for slots, scaled to fit.
pub fn slot_dots(ui: &Ui, rect: egui::Rect, tiles: &[Tile], ink: egui::Color32) {
    let Some(&first) = tiles.first() else { return };
    let extent = tiles.iter().fold(crate::grid::Rect::at(first), |extent, &tile| extent.including(tile));
    let pitch = (rect.size() / egui::vec2(extent.width() as f32, extent.height() as f32)).min_elem().min(6.0);
    let middle = egui::vec2((extent.min.x + extent.max.x) as f32, (extent.min.y + extent.max.y) as f32) / 2.0;
    for tile in tiles.iter().take(400) {
        ui.painter().circle_filled(
            rect.center() + (egui::vec2(tile.x as f32, tile.y as f32) - middle) * pitch,
            (0.42 * pitch).max(0.7),
            ink,
        );
    }
}

/// Tells the tests that drive the window where a widget is, once and whenever it moves.
pub fn traced(name: &str, response: Response) -> Response {
    let id = egui::Id::new(("traced", name));
    let centre = response.rect.center();
    if response.ctx.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), centre)) != centre {
        trace(|| format!("widget {centre:?} {name}"));
    }
    response
}

/// As in `4 × Archer, 12 × Swordsman`.
pub fn by_type(battle: &Battle, units: impl IntoIterator<Item = UnitId>) -> String {
    let mut counts = std::collections::BTreeMap::new();
    units.into_iter().for_each(|unit| *counts.entry(battle.rules().units.name(battle[unit].kind)).or_insert(0) += 1);
    counts.into_iter().map(|(name, count)| format!("{count} × {name}")).collect::<Vec<_>>().join(", ")
}
