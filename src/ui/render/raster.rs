//! Drawing a picture into pixels with no graphics card, for clips, thumbnails and tests.

use egui::{Pos2, Rect, pos2};

use super::Picture;
use super::canvas::{Image, Quad};

pub fn rasterise(picture: &Picture, size: [usize; 2]) -> Image {
    let mut target = Image::new(size, vec![[0, 0, 0, 255]; size[0] * size[1]]);
    picture.ground.iter().for_each(|patch| draw(&mut target, &patch.quad, &patch.image, &[[0.5, 0.5]]));
    let quarters = [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]];
    picture.canvas.quads.iter().for_each(|quad| draw(&mut target, quad, &picture.art.sheet, &quarters));
    target
}

/// Where in the image a point of the quad comes from.
fn source_of(quad: &Quad, point: Pos2) -> Option<Pos2> {
    let corners = quad.corners;
    let sources = quad.sources();
    [(1, 2), (2, 3)].into_iter().find_map(|(one, other)| {
        let (u, v) = shares([corners[0], corners[one], corners[other]], point);
        (u >= -1e-4 && v >= -1e-4 && u + v <= 1.0001)
            .then(|| sources[0] + (sources[one] - sources[0]) * u + (sources[other] - sources[0]) * v)
    })
}

fn draw(target: &mut Image, quad: &Quad, image: &Image, samples: &[[f32; 2]]) {
    let extent = Rect::from_points(&quad.corners);

    let ink = quad.ink.0.map(|part| f32::from(part) / 255.0);
    for y in span(extent.min.y, extent.max.y, target.size[1]) {
        for x in span(extent.min.x, extent.max.x, target.size[0]) {
            let mut sum = [0.0; 4];
            for source in
                samples.iter().filter_map(|[across, down]| source_of(quad, pos2(x as f32 + across, y as f32 + down)))
            {
                let column = (source.x as usize).min(image.size[0] - 1);
                let row = (source.y as usize).min(image.size[1] - 1);
                let texel = image.pixels[row * image.size[0] + column].map(f32::from);
                let opacity = texel[3] / 255.0 * ink[3] / samples.len() as f32;
                (0..3).for_each(|part| sum[part] += texel[part] * ink[part] * opacity);
                sum[3] += opacity;
            }
            let pixel = &mut target.pixels[y * target.size[0] + x];
            (0..3).for_each(|part| pixel[part] = (f32::from(pixel[part]) * (1.0 - sum[3]) + sum[part] + 0.5) as u8);
        }
    }
}

/// Draws egui's text and shapes over a picture.
pub fn overlay(target: &mut Image, meshes: &[egui::ClippedPrimitive], font: &egui::FontImage) {
    for clipped in meshes {
        let egui::epaint::Primitive::Mesh(mesh) = &clipped.primitive else { continue };
        for corners in
            mesh.indices.chunks_exact(3).map(|indices| [0, 1, 2].map(|corner| mesh.vertices[indices[corner] as usize]))
        {
            let [one, two, three] = corners.map(|corner| corner.pos);
            let extent = Rect::from_points(&[one, two, three]);
            for (x, y) in span(extent.min.y, extent.max.y, target.size[1])
                .flat_map(|y| span(extent.min.x, extent.max.x, usize::MAX).map(move |x| (x, y)))
            {
                // Off the pixel's middle, so that one on an edge belongs to only one of two triangles.
                let (u, v) = shares([one, two, three], pos2(x as f32 + 0.501, y as f32 + 0.502));
                if x < target.size[0] && u >= 0.0 && v >= 0.0 && u + v <= 1.0 {
                    let mixed = |part: &dyn Fn(&egui::epaint::Vertex) -> f32| {
                        (1.0 - u - v) * part(&corners[0]) + u * part(&corners[1]) + v * part(&corners[2])
                    };
                    let [column, row] = [0, 1].map(|axis| {
                        ((mixed(&|corner| corner.uv[axis]) * font.size[axis] as f32) as usize).min(font.size[axis] - 1)
                    });
                    let ink = [0, 1, 2, 3].map(|part| {
                        mixed(&|corner| corner.color[part].into()) * font.pixels[row * font.size[0] + column].powf(0.55)
                    });
                    let pixel = &mut target.pixels[y * target.size[0] + x];
                    (0..3).for_each(|part| {
                        pixel[part] = (f32::from(pixel[part]) * (1.0 - ink[3] / 255.0) + ink[part]) as u8
                    });
                }
            }
        }
    }
}

fn span(low: f32, high: f32, most: usize) -> std::ops::Range<usize> {
    low.max(0.0) as usize..((high + 1.0).max(0.0) as usize).min(most)
}

/// How far a point is from a triangle's first corner toward each of the others.
fn shares([origin, one, other]: [Pos2; 3], point: Pos2) -> (f32, f32) {
    let first = one - origin;
    let second = other - origin;
    let offset = point - origin;
    let area = first.x * second.y - first.y * second.x;
    ((offset.x * second.y - offset.y * second.x) / area, (first.x * offset.y - first.y * offset.x) / area)
}
