//! Missiles in flight, blows that land, and the figures that float up from them.

use egui::{Vec2, vec2};

use super::animation::Sight;
use super::canvas::{Canvas, Cell, Ink};
use super::soldiers::FIGURES;
use super::{Caption, Scene};

const FLASH: Ink = Ink::of([255, 246, 208]);

pub(super) fn draw(scene: &Scene, canvas: &mut Canvas, captions: &mut Vec<Caption>) {
    let camera = scene.camera;
    let size = scene.camera.zoom;
    for (effect, part) in scene.animation.effects().filter(|(effect, _)| scene.shows_tile(effect.at)) {
        let at = camera.centre_of(effect.at);
        match effect.sight {
            Sight::Shot { from } => {
                let from = camera.centre_of(from);
                let flight = |part: f32| {
                    from.lerp(at, part.max(0.0)) - vec2(0.0, part.max(0.0) * (1.0 - part) * from.distance(at) * 0.45)
                };
                let length = (0.6 * size / from.distance(at).max(1.0)).min(0.3);
                canvas.line(from.lerp(at, (part - length).max(0.0)), from.lerp(at, part), 1.0, Ink::BLACK.faded(0.15));
                canvas.line(flight(part - 3.0 * length), flight(part - length), 1.5, Ink::WHITE.faded(0.3));
                canvas.line(flight(part - length), flight(part), 1.3, Ink::of([48, 36, 26]));
            }
            Sight::Spark { from, is_charge } => {
                let at = at + (camera.centre_of(from) - at).normalized() * (0.35 * size);
                let reach = size * (0.15 + 0.3 * part) * if is_charge { 2.0 } else { 1.0 };
                if is_charge {
                    canvas.spot(Cell::GLOW, at, 1.8 * reach, Ink::of([226, 210, 170]).faded(0.7 * (1.0 - part)));
                }
                for ray in
                    (0..6).map(|ray| Vec2::angled(ray as f32 * 1.047 + (effect.at.x + 2 * effect.at.y) as f32) * reach)
                {
                    canvas.line(at + ray * 0.45, at + ray, 1.2, FLASH.faded(1.0 - part * part));
                }
            }
            Sight::Text { ref text, harmful } if size >= FIGURES => {
                let ink =
                    if harmful { Ink::of([255, 150, 136]) } else { Ink::WHITE }.faded((3.0 - 3.0 * part).min(1.0));
                captions.push(Caption { at: at - vec2(0.0, size * (0.5 + 0.6 * part)), text: text.clone(), ink });
            }
            Sight::Text { .. } => {}
        }
    }
}
