//! Draws what mods put on the field: overlays, and marks on tiles.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use egui::{Pos2, Vec2};

use crate::grid::{Rect, Tile};
use crate::rules::Fault;
use crate::rules::content::{Drawn, Figure, Id, Overlay};
use crate::ui::render::camera::{Camera, MIN_ZOOM_FOR_FIGURES};
use crate::ui::render::canvas::{Canvas, Ink};
use crate::ui::render::scene::{Caption, Scene};

const CIRCLE_SEGMENTS: u32 = 48;
/// A larger circle is drawn with this radius, in tiles.
const MAX_CIRCLE_RADIUS: f64 = 2048.0;

#[derive(Default)]
pub struct Drawings {
    /// The overlays that the player has switched on or off. The others follow their own `shown`.
    player_choices: BTreeMap<Id, bool>,
    /// Each overlay's shapes, cached so that its mod is not called in every frame.
    shapes: BTreeMap<Id, Result<Vec<Drawn>, Fault>>,
    /// The revisions of the scene for which `shapes` was filled.
    revisions: (u64, u64),
}

impl Drawings {
    pub fn is_shown(&self, overlay: &Overlay) -> bool {
        self.player_choices.get(&overlay.about.id).copied().unwrap_or(overlay.shown)
    }

    pub fn switch(&mut self, overlay: Id, shown: bool) {
        self.player_choices.insert(overlay, shown);
        self.shapes.remove(&overlay);
    }

    /// The faults of the overlays that failed to give their shapes.
    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.shapes.values().filter_map(|shapes| shapes.as_ref().err())
    }

    pub(super) fn draw(&mut self, scene: &Scene, canvas: &mut Canvas, captions: &mut Vec<Caption>) {
        if self.revisions != scene.revisions {
            self.revisions = scene.revisions;
            self.shapes.clear();
        }

        draw_tile_marks(scene, canvas, captions);
        for overlay in scene.battle.rules().overlays.iter() {
            if self.is_shown(overlay) {
                self.draw_overlay(scene, overlay, canvas, captions);
            }
        }
    }

    fn draw_overlay(&mut self, scene: &Scene, overlay: &Overlay, canvas: &mut Canvas, captions: &mut Vec<Caption>) {
        let cached = self.shapes.entry(overlay.about.id).or_insert_with(|| overlay.shapes(scene.battle));
        let Ok(shapes) = cached else { return };

        for shape in shapes {
            if is_hidden_by_fog(scene, shape) {
                continue;
            }
            let ink = Ink::of(shape.colour.unwrap_or(overlay.colour));
            draw_shape(&scene.camera, canvas, shape, ink);
            if let Some(text) = &shape.text {
                add_label(&scene.camera, captions, shape.places[0], text, ink);
            }
        }
    }
}

/// Under fog the scene's battle is a copy, in which an actor that the player cannot see does not count as alive.
fn is_hidden_by_fog(scene: &Scene, shape: &Drawn) -> bool {
    scene.watchers.is_some() && shape.actors.iter().any(|&actor| !scene.battle.state().is_alive(actor))
}

fn draw_tile_marks(scene: &Scene, canvas: &mut Canvas, captions: &mut Vec<Caption>) {
    for (&tile, mark) in &scene.battle.state().marks {
        let rect = scene.camera.square(tile).shrink(1.0);
        let ink = Ink::of(mark.colour);
        canvas.framed_rect(rect, ink);
        canvas.rect(rect, ink.faded(0.3));
        add_label(&scene.camera, captions, tile, &mark.label, ink);
    }
}

fn add_label(camera: &Camera, captions: &mut Vec<Caption>, tile: Tile, text: &str, ink: Ink) {
    if camera.zoom >= MIN_ZOOM_FOR_FIGURES && camera.visible().contains(tile) && !text.is_empty() {
        let at = camera.square(tile).center_top();
        captions.push(Caption { at, text: text.to_owned(), ink: ink.mixed(Ink::WHITE, 0.4) });
    }
}

fn draw_shape(camera: &Camera, canvas: &mut Canvas, shape: &Drawn, ink: Ink) {
    let faded = |default_opacity: f64| ink.faded(shape.opacity.unwrap_or(default_opacity).min(1.0) as f32);
    let points: Vec<Pos2> = shape.places.iter().map(|&tile| camera.centre_of(tile)).collect();
    let tiles = shape.places.iter().fold(Rect::at(shape.places[0]), |rect, &tile| rect.including(tile));
    let bounds = camera.area_rect(tiles);
    let line_width = (0.1 * camera.zoom).max(1.5);

    match shape.figure {
        Figure::Tile => canvas.rect(bounds, faded(0.4)),
        Figure::Area => {
            canvas.rect(bounds, faded(0.05));
            canvas.framed_rect(bounds, ink);
        }
        Figure::Circle => {
            let rim = circle(points[0], shape.radius.min(MAX_CIRCLE_RADIUS) as f32 * camera.zoom);
            canvas.convex_polygon(&rim, faded(0.15));
            canvas.path(&rim, 1.5, ink);
        }
        Figure::Line => canvas.path(&points, line_width, faded(0.9)),
        Figure::Arrow => canvas.arrow(&points, line_width, faded(0.9)),
        Figure::Text => {}
    }
}

/// The points of a circle, as a path that ends where it began.
fn circle(centre: Pos2, radius: f32) -> Vec<Pos2> {
    let angle_of = |step: u32| step as f32 * TAU / CIRCLE_SEGMENTS as f32;
    (0..=CIRCLE_SEGMENTS).map(|step| centre + Vec2::angled(angle_of(step)) * radius).collect()
}
