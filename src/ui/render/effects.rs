//! Draws missiles in flight, sparks, dust, and the numbers that float up from a hit.

use std::f32::consts::TAU;

use egui::{Pos2, Vec2, vec2};

use crate::grid::Tile;
use crate::rules::state::SideId;
use crate::ui::render::animation::EffectKind;
use crate::ui::render::art::Art;
use crate::ui::render::camera::{Camera, MIN_ZOOM_FOR_FIGURES};
use crate::ui::render::canvas::{Canvas, Cell, Ink};
use crate::ui::render::scene::{Caption, Scene};
use crate::ui::render::sprite_sheet::Cutout;
use crate::ui::theme::side_colour;

const MISSILE: Ink = Ink::of([48, 36, 26]);
const SPARK: Ink = Ink::of([255, 246, 208]);
const DUST: Ink = Ink::of([226, 210, 170]);
const HARMFUL_TEXT: Ink = Ink::of([255, 150, 136]);

const SPARK_RAYS: u32 = 6;
/// A sixth of a turn, in radians.
const ANGLE_BETWEEN_RAYS: f32 = 1.047;

pub(super) fn draw_effects(scene: &Scene, art: &Art, canvas: &mut Canvas, captions: &mut Vec<Caption>) {
    let camera = &scene.camera;
    for (effect, progress) in scene.animation.effects() {
        if scene.is_fogged(effect.at) {
            continue;
        }
        match effect.kind {
            EffectKind::Shot { from, scatter } => {
                draw_shot(canvas, camera, from, camera.centre_of(effect.at) + scatter * camera.zoom, progress);
            }
            EffectKind::SpentShot { from, scatter } => {
                let point = camera.centre_of(effect.at) + scatter * camera.zoom;
                let lean = (camera.centre_of(from) - point).normalized() * 0.2 - vec2(0.0, 0.25);
                canvas.line(point, point + lean * camera.zoom, 1.2, MISSILE.faded((3.0 - 3.0 * progress).min(0.9)));
            }
            EffectKind::Spark { from } => draw_spark(canvas, camera, from, effect.at, progress),
            EffectKind::Dust { radius } => {
                let size = radius * camera.zoom * (0.5 + 0.8 * progress.sqrt());
                canvas.spot(Cell::GLOW, camera.centre_of(effect.at), size, DUST.faded(0.75 * (1.0 - progress)));
            }
            EffectKind::Alarm(side) => draw_alarm(canvas, camera, effect.at, side, progress),
            EffectKind::Missile { from, ref picture } => {
                if let Some(cutout) = art.cutout(picture) {
                    draw_own_missile(canvas, camera, cutout, from, effect.at, progress);
                }
            }
            EffectKind::Burst { radius, ref picture } => {
                if let Some(cutout) = art.cutout(picture) {
                    let size = (2 * radius + 1) as f32 * camera.zoom * (0.5 + 0.7 * progress.sqrt());
                    let ink = Ink::WHITE.faded((2.0 - 2.0 * progress).min(1.0));
                    cutout.draw(canvas, camera.centre_of(effect.at), Vec2::UP, size, ink);
                }
            }
            EffectKind::Text { ref text, is_harmful } => {
                if camera.zoom >= MIN_ZOOM_FOR_FIGURES {
                    captions.push(floating_text(camera, effect.at, text, is_harmful, progress));
                }
            }
        }
    }
}

/// Two rings spread from the place, one after the other. They are large enough to be seen at any zoom.
fn draw_alarm(canvas: &mut Canvas, camera: &Camera, at: Tile, side: SideId, progress: f32) {
    const POINTS: u32 = 40;

    let spread = (2.0 * progress).fract();
    let radius = (4.0 * camera.zoom).max(50.0) * spread.sqrt();
    let point = |index: u32| camera.centre_of(at) + Vec2::angled(TAU * index as f32 / POINTS as f32) * radius;
    let ring: Vec<Pos2> = (0..=POINTS).map(point).collect();
    canvas.path(&ring, 6.0, Ink::WHITE.faded(0.8 * (1.0 - spread)));
    canvas.path(&ring, 3.0, side_colour(side).faded(1.0 - spread));
}

fn draw_shot(canvas: &mut Canvas, camera: &Camera, shooter: Tile, to: Pos2, progress: f32) {
    let from = camera.centre_of(shooter);
    // This is the missile's length as a share of its whole flight.
    let length = (0.6 * camera.zoom / from.distance(to).max(1.0)).min(0.3);

    let shadow_tail = from.lerp(to, (progress - length).max(0.0));
    let shadow_head = from.lerp(to, progress);
    canvas.line(shadow_tail, shadow_head, 1.0, Ink::BLACK.faded(0.15));

    let trail_end = point_of_flight(from, to, progress - 3.0 * length);
    let tail = point_of_flight(from, to, progress - length);
    let head = point_of_flight(from, to, progress);
    canvas.line(trail_end, tail, 1.5, Ink::WHITE.faded(0.3));
    canvas.line(tail, head, 1.6, MISSILE);
}

fn draw_own_missile(canvas: &mut Canvas, camera: &Camera, cutout: Cutout, shooter: Tile, target: Tile, progress: f32) {
    let from = camera.centre_of(shooter);
    let to = camera.centre_of(target);
    let place = point_of_flight(from, to, progress);
    let forward = (point_of_flight(from, to, progress + 0.05) - place).normalized();
    cutout.draw(canvas, place, forward, camera.zoom, Ink::WHITE);
}

/// A missile flies in a parabola, whose height is shown by moving it up the screen.
fn point_of_flight(from: Pos2, to: Pos2, progress: f32) -> Pos2 {
    let progress = progress.max(0.0);
    let height = progress * (1.0 - progress) * from.distance(to) * 0.45;
    from.lerp(to, progress) - vec2(0.0, height)
}

fn draw_spark(canvas: &mut Canvas, camera: &Camera, attacker: Tile, target: Tile, progress: f32) {
    let target_centre = camera.centre_of(target);
    let toward_attacker = (camera.centre_of(attacker) - target_centre).normalized();
    let centre = target_centre + toward_attacker * (0.35 * camera.zoom);

    let radius = camera.zoom * (0.15 + 0.3 * progress);

    // The rotation depends on the tile, so that neighbouring sparks do not look alike.
    let rotation = (target.x + 2 * target.y) as f32;
    let ink = SPARK.faded(1.0 - progress * progress);
    for index in 0..SPARK_RAYS {
        let ray = Vec2::angled(index as f32 * ANGLE_BETWEEN_RAYS + rotation) * radius;
        canvas.line(centre + ray * 0.45, centre + ray, 1.2, ink);
    }
}

/// The text rises from its tile, and fades out during the last third of its time.
fn floating_text(camera: &Camera, tile: Tile, text: &str, is_harmful: bool, progress: f32) -> Caption {
    let ink = if is_harmful { HARMFUL_TEXT } else { Ink::WHITE };
    let opacity = (3.0 - 3.0 * progress).min(1.0);
    let height = camera.zoom * (0.5 + 0.6 * progress);
    Caption { at: camera.centre_of(tile) - vec2(0.0, height), text: text.to_owned(), ink: ink.faded(opacity) }
}
