//! Showing what mods draw on the board: overlays, and the labels of marks.

use super::app::App;
use super::board::caption;
use super::camera::Camera;
use super::controls::units_of;
use super::theme;
use crate::grid::Rect;
use crate::rules::content::{Drawn, Figure, Id, Overlay};
use crate::rules::{Battle, Fault};
use egui::{Align2, Color32, Painter, Pos2, Stroke, StrokeKind, Ui, vec2};
use std::collections::BTreeMap;

/// Below this many points a tile, texts would only cover each other.
const LEGIBLE: f32 = 9.0;

#[derive(Default)]
pub struct Drawings {
    /// Where the player has overruled an overlay's `shown`.
    switched: BTreeMap<Id, bool>,
    /// The revisions of the rules and the battle that `drawn` is for.
    made_for: (u64, u64),
    drawn: BTreeMap<Id, Result<Vec<Drawn>, Fault>>,
}

impl Drawings {
    fn is_shown(&self, overlay: &Overlay) -> bool {
        self.switched.get(&overlay.about.id).copied().unwrap_or(overlay.shown)
    }

    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.drawn.values().filter_map(|shapes| shapes.as_ref().err())
    }

    pub fn switches(&mut self, battle: &Battle, ui: &mut Ui) {
        for overlay in battle.rules().overlays.iter() {
            let mut shown = self.is_shown(overlay);
            if ui
                .checkbox(&mut shown, format!("Show {}", overlay.about.name))
                .on_hover_text(&overlay.about.description)
                .changed()
            {
                self.switched.insert(overlay.about.id, shown);
                self.drawn.remove(&overlay.about.id);
            }
        }
    }
}

impl App {
    pub(super) fn refresh_drawings(&mut self) {
        let (battle, drawings) = (self.session.battle(), &mut self.drawings);
        let revisions = (self.session.rules_revision, self.session.game.revision());
        if std::mem::replace(&mut drawings.made_for, revisions) != revisions {
            drawings.drawn.clear();
        }
        for overlay in battle.rules().overlays.iter() {
            if drawings.is_shown(overlay) {
                drawings.drawn.entry(overlay.about.id).or_insert_with(|| overlay.shapes(battle));
            }
        }
    }

    /// Those that fog of war does not hide, with their colours.
    fn shapes(&self) -> impl Iterator<Item = (&Drawn, Color32)> {
        let battle = self.session.battle();
        let is_seen =
            move |&actor: &_| units_of(battle, actor).any(|unit| self.controls.is_visible(&self.session, unit));
        self.drawings.drawn.iter().flat_map(move |(&id, shapes)| {
            let shown = shapes
                .iter()
                .flatten()
                .filter(move |shape| self.watchers().is_none() || shape.actors.iter().all(is_seen));
            shown.map(move |shape| (shape, theme::colour(shape.colour.unwrap_or(battle.rules().overlays[id].colour))))
        })
    }

    pub(super) fn draw_overlay_figures(&self, painter: &Painter) {
        self.shapes().for_each(|(shape, colour)| draw_figure(painter, self.camera, shape, colour));
    }

    pub(super) fn draw_overlay_texts(&self, painter: &Painter) {
        let marks = self.session.battle().state().marks.iter();
        let labels = marks.map(|(&tile, mark)| (tile, mark.label.as_str(), theme::colour(mark.colour)));
        let texts = self.shapes().filter_map(|(shape, colour)| Some((shape.places[0], shape.text.as_deref()?, colour)));
        let is_legible = |&(tile, text, _): &(_, &str, _)| {
            self.camera.zoom >= LEGIBLE && self.camera.visible().contains(tile) && !text.is_empty()
        };
        for (tile, text, colour) in labels.chain(texts).filter(is_legible) {
            let (at, ink) = (self.camera.square(tile).center_top(), colour.lerp_to_gamma(Color32::WHITE, 0.4));
            caption(painter, at, Align2::CENTER_BOTTOM, text, ink, Color32::from_black_alpha(170));
        }
    }
}

fn draw_figure(painter: &Painter, camera: Camera, shape: &Drawn, colour: Color32) {
    let faded = |usual: f64| colour.gamma_multiply(shape.opacity.unwrap_or(usual).min(1.0) as f32);
    let points: Vec<Pos2> = shape.places.iter().map(|&tile| camera.centre_of(tile)).collect();
    let extent = camera.area(shape.places.iter().fold(Rect::at(shape.places[0]), |rect, &tile| rect.including(tile)));
    let (rim, stroke) = (Stroke::new(1.5, colour), Stroke::new((0.1 * camera.zoom).max(1.5), faded(0.9)));
    match (shape.figure, &points[..]) {
        (Figure::Tile, _) => _ = painter.rect_filled(extent.shrink(0.5), 0.0, faded(0.4)),
        (Figure::Area, _) => _ = painter.rect(extent, 2.0, faded(0.15), rim, StrokeKind::Inside),
        (Figure::Circle, _) => {
            _ = painter.circle(points[0], shape.radius.min(2048.0) as f32 * camera.zoom, faded(0.15), rim)
        }
        (Figure::Arrow, &[.., from, tip]) => {
            let back = (from - tip).normalized() * 0.5 * camera.zoom;
            let aside = vec2(back.y, -back.x) * 0.5;
            painter.line(vec![tip + back + aside, tip, tip + back - aside], stroke);
            painter.line(points, stroke);
        }
        (Figure::Line | Figure::Arrow, _) => _ = painter.line(points, stroke),
        (Figure::Text, _) => {}
    }
}
