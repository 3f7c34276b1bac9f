//! What mods draw on the field: overlays, and marks on tiles.

use std::collections::BTreeMap;

use egui::{Pos2, Vec2};

use super::canvas::{Canvas, Ink};
use super::soldiers::FIGURES;
use super::{Caption, Scene, marks};
use crate::grid::{Rect, Tile};
use crate::rules::Fault;
use crate::rules::content::{Drawn, Figure, Id, Overlay};
use crate::rules::state::Actor;

#[derive(Default)]
pub struct Drawings {
    /// Where the player has overruled an overlay's `shown`.
    switched: BTreeMap<Id, bool>,
    /// The revisions that `drawn` is for.
    made_for: (u64, u64),
    drawn: BTreeMap<Id, Result<Vec<Drawn>, Fault>>,
}

impl Drawings {
    pub fn is_shown(&self, overlay: &Overlay) -> bool {
        self.switched.get(&overlay.about.id).copied().unwrap_or(overlay.shown)
    }

    pub fn switch(&mut self, overlay: Id, shown: bool) {
        self.switched.insert(overlay, shown);
        self.drawn.remove(&overlay);
    }

    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.drawn.values().filter_map(|shapes| shapes.as_ref().err())
    }

    pub(super) fn draw(&mut self, scene: &Scene, canvas: &mut Canvas, captions: &mut Vec<Caption>) {
        let battle = scene.battle;
        let camera = scene.camera;
        if std::mem::replace(&mut self.made_for, scene.revisions) != scene.revisions {
            self.drawn.clear();
        }
        let mut label = |tile: Tile, text: &str, ink: Ink| {
            if camera.zoom >= FIGURES && camera.visible().contains(tile) && !text.is_empty() {
                captions.push(Caption {
                    at: camera.square(tile).center_top(),
                    text: text.to_owned(),
                    ink: ink.mixed(Ink::WHITE, 0.4),
                });
            }
        };
        for (&tile, mark) in &battle.state().marks {
            marks::outline(canvas, camera.square(tile).shrink(1.0), Ink::of(mark.colour));
            canvas.rect(camera.square(tile).shrink(1.0), Ink::of(mark.colour).faded(0.3));
            label(tile, &mark.label, Ink::of(mark.colour));
        }
        let is_seen = |&actor: &Actor| battle.state().is_alive(actor);
        for overlay in battle.rules().overlays.iter() {
            if !self.is_shown(overlay) {
                continue;
            }
            let shapes = self.drawn.entry(overlay.about.id).or_insert_with(|| overlay.shapes(battle));
            for shape in
                shapes.iter().flatten().filter(|shape| scene.watchers.is_none() || shape.actors.iter().all(is_seen))
            {
                let ink = Ink::of(shape.colour.unwrap_or(overlay.colour));
                draw_figure(scene, canvas, shape, ink);
                shape.text.iter().for_each(|text| label(shape.places[0], text, ink));
            }
        }
    }
}

fn draw_figure(scene: &Scene, canvas: &mut Canvas, shape: &Drawn, ink: Ink) {
    let camera = scene.camera;
    let faded = |usual: f64| ink.faded(shape.opacity.unwrap_or(usual).min(1.0) as f32);
    let points: Vec<Pos2> = shape.places.iter().map(|&tile| camera.centre_of(tile)).collect();
    let extent = camera.area(shape.places.iter().fold(Rect::at(shape.places[0]), |rect, &tile| rect.including(tile)));
    let width = (0.1 * camera.zoom).max(1.5);
    match shape.figure {
        Figure::Tile => canvas.rect(extent, faded(0.4)),
        Figure::Area => {
            canvas.rect(extent, faded(0.05));
            marks::outline(canvas, extent, ink);
        }
        Figure::Circle => {
            let radius = shape.radius.min(2048.0) as f32 * camera.zoom;
            let rim: Vec<Pos2> = (0..=48)
                .map(|step| points[0] + Vec2::angled(step as f32 * std::f32::consts::TAU / 48.0) * radius)
                .collect();
            canvas.convex(&rim, faded(0.15));
            canvas.path(&rim, 1.5, ink);
        }
        Figure::Line => canvas.path(&points, width, faded(0.9)),
        Figure::Arrow => canvas.arrow(&points, width, faded(0.9)),
        Figure::Text => {}
    }
}
