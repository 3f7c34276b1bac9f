//! Small pieces that several panels use.

use crate::grid::{Facing, Tile};
use crate::rules::content::{Arrangement, FormationType, Id, Ruleset, UnitType};
use crate::ui::atlas::{Atlas, Token};
use crate::ui::{theme, trace};
use egui::{Response, RichText, Sense, Ui, Vec2};

pub fn heading(ui: &mut Ui, text: impl Into<String>) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).strong().color(theme::GOLD));
}

pub fn token(ui: &mut Ui, atlas: &Atlas, token: Token, size: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(size), Sense::click());
    let mut batch = atlas.batch(ui.painter(), 0.6 * size);
    batch.token(token, rect.center(), size);
    batch.finish(ui.painter());
    response
}

/// A fault with its source lines, which must not wrap.
pub fn source(ui: &mut Ui, text: &str, ink: egui::Color32) {
    let (headline, rest) = text.split_once('\n').unwrap_or((text, ""));
    ui.label(RichText::new(headline).color(ink));
    let (quoted, help) = rest
        .split_once("= help: ")
        .map_or((rest, None), |(quoted, help)| (quoted.trim_end().trim_end_matches('|').trim_end(), Some(help)));
    if !quoted.is_empty() {
        let label = egui::Label::new(RichText::new(quoted).monospace().size(11.5)).extend().selectable(true);
        egui::ScrollArea::horizontal().id_salt(text).show(ui, |ui| ui.add(label));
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
    ui.spacing_mut().slider_width = 110.0;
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
    let (id, centre) = (egui::Id::new(("traced", name)), response.rect.center());
    if response.ctx.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), centre)) != centre {
        trace(|| format!("widget {centre:?} {name}"));
    }
    response
}
