//! Draws a picture into pixels without a graphics card, for clips, thumbnails and tests.

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use crate::ui::render::canvas::{Image, Quad};
use crate::ui::render::picture::Picture;

/// The points within a pixel at which a quad is sampled. Four of them on a rotated grid smooth its edges.
const ONE_SAMPLE: [Vec2; 1] = [vec2(0.5, 0.5)];
const FOUR_SAMPLES: [Vec2; 4] = [vec2(0.375, 0.125), vec2(0.875, 0.375), vec2(0.125, 0.625), vec2(0.625, 0.875)];

/// Draws the ground and the canvas. Banners and captions need egui's text, so they are left out.
pub fn rasterise(picture: &Picture, size: [usize; 2]) -> Image {
    let [width, height] = size;
    let mut target = Image::new(size, vec![[0, 0, 0, 255]; width * height]);
    for patch in &picture.ground {
        draw_quad(&mut target, &patch.quad, &patch.image, &ONE_SAMPLE);
    }
    for quad in &picture.canvas.quads {
        draw_quad(&mut target, quad, &picture.art.sheet, &FOUR_SAMPLES);
    }
    target
}

fn draw_quad(target: &mut Image, quad: &Quad, texture: &Image, samples: &[Vec2]) {
    let [width, height] = target.size;
    let bounds = Rect::from_points(&quad.corners);
    let tint = quad.ink.0.map(|channel| f32::from(channel) / 255.0);

    for y in span(bounds.min.y, bounds.max.y, height) {
        for x in span(bounds.min.x, bounds.max.x, width) {
            // The colour is premultiplied by the opacity.
            let mut colour = [0.0; 3];
            let mut opacity = 0.0;
            for &offset in samples {
                let Some(source) = source_point(quad, pos2(x as f32, y as f32) + offset) else { continue };
                let texel = texture.pixel_at(source.x, source.y).map(f32::from);
                let weight = texel[3] / 255.0 * tint[3] / samples.len() as f32;
                for channel in 0..3 {
                    colour[channel] += texel[channel] * tint[channel] * weight;
                }
                opacity += weight;
            }

            let pixel = &mut target.pixels[y * width + x];
            for channel in 0..3 {
                pixel[channel] = (f32::from(pixel[channel]) * (1.0 - opacity) + colour[channel] + 0.5) as u8;
            }
        }
    }
}

/// The point of its texture that a quad shows at a point of the screen, or `None` if it does not cover that point.
fn source_point(quad: &Quad, point: Pos2) -> Option<Pos2> {
    let corners = quad.corners;
    let sources = quad.sources();
    for [first, second, third] in [[0, 1, 2], [0, 2, 3]] {
        let (u, v) = shares([corners[first], corners[second], corners[third]], point);
        // The tolerance keeps a point on the diagonal from falling between the two triangles.
        let is_inside = u >= -1e-4 && v >= -1e-4 && u + v <= 1.0001;
        if is_inside {
            let origin = sources[first];
            return Some(origin + (sources[second] - origin) * u + (sources[third] - origin) * v);
        }
    }
    None
}

/// The rows or columns of pixels from `low` to `high`, clipped to an image that has `count` of them.
pub fn span(low: f32, high: f32, count: usize) -> std::ops::Range<usize> {
    let start = low.max(0.0) as usize;
    let end = (high + 1.0).max(0.0) as usize;
    start..end.min(count)
}

/// The barycentric coordinates of a point: how far it is from a triangle's first corner toward each of the other two.
pub fn shares([origin, second, third]: [Pos2; 3], point: Pos2) -> (f32, f32) {
    let to_second = second - origin;
    let to_third = third - origin;
    let to_point = point - origin;
    let area = cross(to_second, to_third);
    (cross(to_point, to_third) / area, cross(to_second, to_point) / area)
}

fn cross(one: Vec2, other: Vec2) -> f32 {
    one.x * other.y - one.y * other.x
}
