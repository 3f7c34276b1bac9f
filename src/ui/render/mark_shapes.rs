//! Draws each kind of `Mark`.

use egui::{Pos2, Vec2};

use crate::grid::{Facing, Tile};
use crate::ui::render::art::Art;
use crate::ui::render::camera::Camera;
use crate::ui::render::canvas::{Canvas, Cell, Ink, smoothed};
use crate::ui::render::marks::Mark;
use crate::ui::render::scene::{Caption, Scene};
use crate::ui::render::soldiers::{Figure, heading};

const WARNING: Ink = Ink::of([255, 176, 48]);
const LOW_SCORE: Ink = Ink::of([44, 30, 110]);
const HIGH_SCORE: Ink = Ink::of([255, 200, 40]);
/// A tile is too small for a number at any lower zoom.
const MIN_ZOOM_FOR_SCORES: f32 = 24.0;
const LOW_HEAT: Ink = Ink::of([255, 214, 64]);
const HIGH_HEAT: Ink = Ink::of([200, 16, 40]);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    UnderUnits,
    OverUnits,
}

fn layer_of(mark: &Mark) -> Layer {
    match mark {
        Mark::Target(..) | Mark::Ghost { .. } => Layer::OverUnits,
        _ => Layer::UnderUnits,
    }
}

/// Draws those of the scene's marks that belong to one layer.
pub(super) fn draw_marks(scene: &Scene, art: &Art, canvas: &mut Canvas, layer: Layer) {
    for mark in scene.marks {
        if layer_of(mark) == layer {
            draw_mark(canvas, &scene.camera, art, mark);
        }
    }
}

pub(super) fn caption_scores(scene: &Scene, captions: &mut Vec<Caption>) {
    for mark in scene.marks {
        if let &Mark::Score { tile, score, .. } = mark
            && scene.camera.zoom >= MIN_ZOOM_FOR_SCORES
        {
            let text = if score.abs() < 9.95 { format!("{score:.1}") } else { format!("{score:.0}") };
            captions.push(Caption { at: scene.camera.centre_of(tile), text, ink: Ink::WHITE });
        }
    }
}

fn draw_mark(canvas: &mut Canvas, camera: &Camera, art: &Art, mark: &Mark) {
    let zoom = camera.zoom;
    match *mark {
        Mark::Route { ref tiles, ink } => draw_route(canvas, camera, tiles, ink),
        Mark::Destination(tile, facing) => draw_destination(canvas, camera.centre_of(tile), zoom, facing),
        Mark::Ghost { kind, side, at, facing } => {
            let ghost = Figure { opacity: 0.6, ..Figure::at_rest(art.look(kind), side, facing) };
            ghost.draw(canvas, camera.centre_of(at), zoom);
        }
        Mark::Area(area, ink) => canvas.framed_rect(camera.area_rect(area), ink),
        Mark::Tint(tile, ink) => canvas.rect(camera.square(tile).shrink(0.04 * zoom), ink),
        Mark::Heat(tile, heat) => {
            let strength = heat.sqrt();
            let ink = LOW_HEAT.mixed(HIGH_HEAT, strength).faded(0.9 * strength);
            canvas.spot(Cell::GLOW, camera.centre_of(tile), 1.25 * zoom, ink);
        }
        Mark::Score { tile, share, .. } => {
            canvas.rect(camera.square(tile).shrink(0.5), LOW_SCORE.mixed(HIGH_SCORE, share).faded(0.6))
        }
        Mark::Engaged { tile, direction, is_full } => {
            draw_engagement(canvas, camera.centre_of(tile), zoom, heading(direction), is_full);
        }
        Mark::WeaponReach { tile, direction } => {
            let centre = camera.centre_of(tile);
            let half = heading(direction) * (0.4 * zoom);
            canvas.dashed_path(&[centre - half, centre + half], 0.07 * zoom, 0.12 * zoom, WARNING);
        }
        Mark::Target(tile, ink) => canvas.spot(Cell::DASHED_RING, camera.centre_of(tile), 0.68 * zoom, ink),
    }
}

fn draw_route(canvas: &mut Canvas, camera: &Camera, tiles: &[Tile], ink: Ink) {
    // Using only every third tile keeps a slanting route from looking like a staircase.
    let mut points = Vec::new();
    for (index, &tile) in tiles.iter().enumerate() {
        let is_last = index + 1 == tiles.len();
        let follows_a_gap = index > 0 && tile.distance(tiles[index - 1]) > 1;
        if index % 3 == 0 || is_last || follows_a_gap {
            points.push(camera.centre_of(tile));
        }
    }

    let width = (0.17 * camera.zoom).clamp(1.5, 7.0);
    canvas.arrow(&smoothed(&points), width, ink);
}

fn draw_destination(canvas: &mut Canvas, centre: Pos2, zoom: f32, facing: Option<Facing>) {
    canvas.spot(Cell::DISC, centre, 0.36 * zoom, Ink::WHITE.faded(0.25));
    canvas.spot(Cell::DASHED_RING, centre, 0.38 * zoom, Ink::WHITE.faded(0.9));
    if let Some(facing) = facing {
        draw_chevron(canvas, centre, heading(facing), 0.11 * zoom, Ink::WHITE);
    }
}

/// A full engagement is shown by two chevrons, and a partial one by one.
fn draw_engagement(canvas: &mut Canvas, centre: Pos2, zoom: f32, direction: Vec2, is_full: bool) {
    let offsets: &[f32] = if is_full { &[-0.14, 0.14] } else { &[0.0] };
    for offset in offsets {
        draw_chevron(canvas, centre + direction * (offset * zoom), direction, 0.17 * zoom, WARNING.faded(0.9));
    }
}

fn draw_chevron(canvas: &mut Canvas, centre: Pos2, direction: Vec2, size: f32, ink: Ink) {
    let tip = centre + direction * (0.5 * size);
    let back = centre - direction * (0.5 * size);
    let sideways = direction.rot90() * size;
    canvas.line(back - sideways, tip, 0.4 * size, ink);
    canvas.line(back + sideways, tip, 0.4 * size, ink);
}
