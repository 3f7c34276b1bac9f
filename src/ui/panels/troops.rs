//! Troops in a panel: their tokens, their gauges, and counts of them.

use crate::lab::describe_modifiers;
use crate::rules::content::{FormationType, Id, Ruleset};
use crate::rules::state::{Actor, Topic, UnitId};
use crate::rules::{Battle, capitalised};
use crate::ui::panels::widgets;
use crate::ui::render::art::Art;
use crate::ui::render::canvas::{Canvas, Quad};
use crate::ui::render::gauges::readings;
use crate::ui::render::soldiers::Figure;
use crate::ui::theme::{self, BAD, GOLD, TEXT};
use egui::epaint::Vertex;
use egui::{Color32, ProgressBar, Response, RichText, Sense, Slider, SliderClamping, TextureHandle, Ui, Vec2};
use std::collections::BTreeMap;

pub const GRASS: Color32 = Color32::from_rgb(132, 146, 96);
/// The field has a sheet of figures, and the unit editor another.
const SHEETS_KEPT: usize = 2;
const MOST_OF_A_TYPE: u32 = 1000;

/// The sheet of figures as a texture of egui's, which is kept until the art changes.
fn sheet_texture(context: &egui::Context, art: &Art) -> TextureHandle {
    let key = egui::Id::unique("sheets");
    let mut sheets: Vec<(u64, TextureHandle)> = context.data(|data| data.get_temp(key)).unwrap_or_default();
    let known = sheets.extract_if(.., |(id, _)| *id == art.sheet.id).next();
    let texture = known.map_or_else(|| widgets::texture(context, &art.sheet), |(_, texture)| texture);
    sheets.insert(0, (art.sheet.id, texture.clone()));
    sheets.truncate(SHEETS_KEPT);
    context.data_mut(|data| data.insert_temp(key, sheets));
    texture
}

/// Draws a canvas in a panel, as it would be drawn on the field.
pub fn paint(painter: &egui::Painter, art: &Art, canvas: &Canvas) {
    let sheet = sheet_texture(painter.ctx(), art);
    let mut mesh = egui::Mesh::with_texture(sheet.id());
    for quad in &canvas.quads {
        let first = mesh.vertices.len() as u32;
        mesh.indices.extend(Quad::INDICES.map(|corner| first + u32::from(corner)));
        for (pos, source) in quad.corners.into_iter().zip(quad.sources()) {
            let uv = (source.to_vec2() / sheet.resolution_vec2()).to_pos2();
            mesh.vertices.push(Vertex { pos, uv, color: quad.ink.into() });
        }
    }
    painter.add(mesh);
}

/// A square button with a figure on it.
pub fn token(ui: &mut Ui, art: &Art, figure: Figure, size: f32, is_chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(size), Sense::click());
    let grass = GRASS.gamma_multiply(if response.hovered() { 1.0 } else { 0.75 });
    ui.painter().rect_filled(rect, 6.0, if is_chosen { GOLD } else { grass });
    let mut canvas = Canvas::default();
    figure.draw(&mut canvas, rect.center(), 0.74 * size);
    paint(&ui.painter().with_clip_rect(rect), art, &canvas);
    response
}

/// What stands under each gauge's bar.
#[derive(Clone, Copy)]
pub enum GaugeText {
    Nothing,
    /// How this reading came about.
    Details,
}

pub fn gauges(ui: &mut Ui, battle: &Battle, actor: Actor, under_each: GaugeText) {
    for (gauge, reading) in readings(battle, actor) {
        let reading = match reading {
            Ok(reading) => reading,
            Err(fault) => {
                ui.colored_label(BAD, fault.to_string());
                continue;
            }
        };
        let mut text = format!("{} {:.0}%", gauge.about.name, 100.0 * reading.share);
        if let Some(label) = &reading.label {
            text += &format!(": {label}");
        }
        // An empty bar would still draw its rounded end, so it takes the colour of the background.
        let fading = if reading.share > 0.0 { 0.6 } else { 1.0 };
        let colour = theme::colour(reading.colour.unwrap_or(gauge.colour));
        let fill = colour.lerp_to_gamma(ui.visuals().extreme_bg_color, fading);
        let bar = ProgressBar::new(reading.share as f32).text(RichText::new(text).size(12.0).color(TEXT)).fill(fill);
        ui.add(bar).on_hover_text(&gauge.about.description);

        if matches!(under_each, GaugeText::Details) {
            for line in &reading.details {
                ui.label(RichText::new(line).size(11.5));
            }
        }
    }
}

/// The actor's part in its commander's plan, and why its stance did what it last did.
pub fn reasons(ui: &mut Ui, battle: &Battle, actor: Actor) {
    for topic in [Topic::Role(actor), Topic::LastAction(actor)] {
        if let Some(why) = battle.state().reasons.get(&topic) {
            ui.label(RichText::new(capitalised(why)).italics());
        }
    }
}

/// A slider for each unit type. Types at 0 are left out of `troops`.
pub fn roster_sliders(ui: &mut Ui, rules: &Ruleset, troops: &mut Vec<(Id, u32)>) {
    ui.spacing_mut().slider_width = 64.0;
    let before: BTreeMap<Id, u32> = troops.drain(..).collect();
    for unit in rules.units.iter() {
        let mut count = before.get(&unit.about.id).copied().unwrap_or(0);
        ui.add(Slider::new(&mut count, 0..=60).clamping(SliderClamping::Never).text(&unit.about.name));
        if count > 0 {
            troops.push((unit.about.id, count.min(MOST_OF_A_TYPE)));
        }
    }
}

/// Counts units by their type, as in `4 × Archer, 12 × Swordsman`.
pub fn count_by_type(battle: &Battle, units: impl IntoIterator<Item = UnitId>) -> String {
    let mut counts = BTreeMap::new();
    for unit in units {
        *counts.entry(battle.rules().units.name(battle[unit].kind)).or_insert(0) += 1;
    }
    let parts: Vec<String> = counts.into_iter().map(|(name, count)| format!("{count} × {name}")).collect();
    parts.join(", ")
}

pub fn bonus_and_penalty(formation: &FormationType) -> String {
    format!("Bonus: {}\nPenalty: {}", describe_modifiers(&formation.bonus), describe_modifiers(&formation.penalty))
}
