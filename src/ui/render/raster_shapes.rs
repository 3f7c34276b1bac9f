//! Drawing egui's text and shapes into pixels with no graphics card, for clips.

use crate::ui::render::canvas::Image;
use crate::ui::render::raster::{shares, span};
use egui::epaint::{Primitive, Vertex};
use egui::{ClippedPrimitive, ColorImage, Rect, Vec2, pos2};

/// `letters` is egui's font image, which is the only texture that the meshes may use.
pub fn draw(target: &mut Image, meshes: &[ClippedPrimitive], letters: &ColorImage) {
    for clipped in meshes {
        let Primitive::Mesh(mesh) = &clipped.primitive else { continue };
        for triangle in mesh.indices.as_chunks::<3>().0 {
            draw_triangle(target, triangle.map(|index| mesh.vertices[index as usize]), letters);
        }
    }
}

fn draw_triangle(target: &mut Image, corners: [Vertex; 3], letters: &ColorImage) {
    let places = corners.map(|corner| corner.pos);
    let extent = Rect::from_points(&places);
    let [width, height] = target.size;
    for y in span(extent.min.y, extent.max.y, height) {
        for x in span(extent.min.x, extent.max.x, width) {
            // The sample is off the pixel's middle, so that a pixel on an edge belongs to only one of two triangles.
            let (second, third) = shares(places, pos2(x as f32 + 0.501, y as f32 + 0.502));
            let is_inside = second >= 0.0 && third >= 0.0 && second + third <= 1.0;
            if !is_inside {
                continue;
            }
            let colour = colour_between(corners, [1.0 - second - third, second, third], letters);
            let left_showing = 1.0 - colour[3] / 255.0;
            let pixel = &mut target.pixels[y * width + x];
            for channel in 0..3 {
                pixel[channel] = (f32::from(pixel[channel]) * left_showing + colour[channel]) as u8;
            }
        }
    }
}

/// The premultiplied colour at a point of a triangle, which is given by a weight for each corner.
fn colour_between(corners: [Vertex; 3], weights: [f32; 3], letters: &ColorImage) -> [f32; 4] {
    let mut source = Vec2::ZERO;
    let mut colour = [0.0; 4];
    for (corner, weight) in corners.into_iter().zip(weights) {
        source += corner.uv.to_vec2() * weight;
        for (sum, channel) in colour.iter_mut().zip(corner.color.to_array()) {
            *sum += f32::from(channel) * weight;
        }
    }
    let column = ((source.x * letters.width() as f32) as usize).min(letters.width() - 1);
    let row = ((source.y * letters.height() as f32) as usize).min(letters.height() - 1);
    let coverage = f32::from(letters[(column, row)].a()) / 255.0;
    colour.map(|channel| channel * coverage)
}
