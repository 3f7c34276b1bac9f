//! Draws missiles in flight, the sparks of hits, and the numbers that float up from them.

use egui::{Pos2, Vec2, vec2};

use crate::grid::Tile;
use crate::ui::render::animation::EffectKind;
use crate::ui::render::art::Art;
use crate::ui::render::camera::{Camera, MIN_ZOOM_FOR_FIGURES};
use crate::ui::render::canvas::{Canvas, Cell, Ink};
use crate::ui::render::scene::{Caption, Scene};
use crate::ui::render::sprite_sheet::Cutout;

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
            EffectKind::Shot { from } => draw_shot(canvas, camera, from, effect.at, progress),
            EffectKind::Spark { from, is_charge } => draw_spark(canvas, camera, from, effect.at, is_charge, progress),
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

fn draw_shot(canvas: &mut Canvas, camera: &Camera, shooter: Tile, target: Tile, progress: f32) {
    let from = camera.centre_of(shooter);
    let to = camera.centre_of(target);
    // This is the missile's length as a share of its whole flight.
    let length = (0.6 * camera.zoom / from.distance(to).max(1.0)).min(0.3);

    let shadow_tail = from.lerp(to, (progress - length).max(0.0));
    let shadow_head = from.lerp(to, progress);
    canvas.line(shadow_tail, shadow_head, 1.0, Ink::BLACK.faded(0.15));

    let trail_end = point_of_flight(from, to, progress - 3.0 * length);
    let tail = point_of_flight(from, to, progress - length);
    let head = point_of_flight(from, to, progress);
    canvas.line(trail_end, tail, 1.5, Ink::WHITE.faded(0.3));
    canvas.line(tail, head, 1.3, MISSILE);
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

fn draw_spark(canvas: &mut Canvas, camera: &Camera, attacker: Tile, target: Tile, is_charge: bool, progress: f32) {
    let target_centre = camera.centre_of(target);
    let toward_attacker = (camera.centre_of(attacker) - target_centre).normalized();
    let centre = target_centre + toward_attacker * (0.35 * camera.zoom);

    let mut radius = camera.zoom * (0.15 + 0.3 * progress);
    if is_charge {
        radius *= 2.0;
        canvas.spot(Cell::GLOW, centre, 1.8 * radius, DUST.faded(0.7 * (1.0 - progress)));
    }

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
