//! Hands the field's picture to the graphics card, and reads the screen back.

#![allow(unsafe_code)]

use crate::ui::render::canvas::{Image, Quad};
use crate::ui::render::picture::Picture;
use macroquad::miniquad::{FilterMode, MipmapFilterMode, gl, window};
use macroquad::prelude as quad;
use rustc_hash::FxHashMap;

/// One call to the graphics card draws no more than this.
pub const MOST_QUADS: usize = 4000;

fn with_internals<T>(work: impl FnOnce(&mut quad::InternalGlContext) -> T) -> T {
    // SAFETY: this runs on the main thread inside macroquad's loop, and the reference does not outlive the call.
    let mut internals = unsafe { quad::get_internal_gl() };
    work(&mut internals)
}

/// What is drawn from now on is cut to `clip`, which is in pixels.
pub fn set_scissor(clip: Option<egui::Rect>) {
    let (width, height) = window::screen_size();
    let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(width, height));
    let scissor = clip.map(|clip| {
        let min = screen.clamp(clip.min).round();
        let size = screen.clamp(clip.max).round().max(min) - min;
        (min.x as i32, min.y as i32, size.x as i32, size.y as i32)
    });
    with_internals(|internals| internals.quad_gl.scissor(scissor));
}

#[derive(Default)]
pub struct FieldPainter {
    /// The textures of the last picture, by their images' ids.
    textures: FxHashMap<u64, quad::Texture2D>,
}

impl FieldPainter {
    /// `scale` is macroquad's units to a point.
    pub fn paint(&mut self, picture: &Picture, scale: f32) {
        let mut earlier = std::mem::take(&mut self.textures);
        for patch in &picture.ground {
            let texture = earlier.remove(&patch.image.id).unwrap_or_else(|| upload(&patch.image));
            draw_quads(&[patch.quad], &texture, scale);
            self.textures.insert(patch.image.id, texture);
        }

        let sheet = &picture.art.sheet;
        let texture = earlier.remove(&sheet.id).unwrap_or_else(|| upload_with_mipmaps(sheet));
        for quads in picture.canvas.quads.chunks(MOST_QUADS) {
            draw_quads(quads, &texture, scale);
        }
        self.textures.insert(sheet.id, texture);
    }
}

fn draw_quads(quads: &[Quad], texture: &quad::Texture2D, scale: f32) {
    let texture_size = texture.size();
    let mut vertices = Vec::with_capacity(4 * quads.len());
    let mut indices = Vec::with_capacity(6 * quads.len());
    for one in quads {
        let first = vertices.len() as u16;
        indices.extend(Quad::INDICES.map(|corner| first + corner));
        for (corner, source) in one.corners.into_iter().zip(one.sources()) {
            vertices.push(quad::Vertex {
                position: quad::vec3(corner.x * scale, corner.y * scale, 0.0),
                uv: quad::vec2(source.x, source.y) / texture_size,
                color: one.ink.0,
                normal: quad::Vec4::ZERO,
            });
        }
    }
    quad::draw_mesh(&quad::Mesh { vertices, indices, texture: Some(texture.clone()) });
}

fn upload(image: &Image) -> quad::Texture2D {
    let texture = quad::Texture2D::from_rgba8(image.size[0] as u16, image.size[1] as u16, image.pixels.as_flattened());
    texture.set_filter(FilterMode::Linear);
    texture
}

fn upload_with_mipmaps(image: &Image) -> quad::Texture2D {
    let texture = upload(image);
    let id = texture.raw_miniquad_id();
    with_internals(|internals| {
        internals.quad_context.texture_generate_mipmaps(id);
        internals.quad_context.texture_set_min_filter(id, FilterMode::Linear, MipmapFilterMode::Nearest);
    });
    texture
}

/// The rows run from the bottom up. macroquad's own way gives a blank where the window has no alpha, as under Wayland.
pub fn read_screen() -> quad::Image {
    with_internals(|internals| internals.flush());
    let (width, height) = window::screen_size();
    let mut image = quad::Image::gen_image_color(width as u16, height as u16, quad::BLACK);
    let pixels = image.bytes.as_mut_ptr().cast();
    // SAFETY: the context is current on this thread, and the image has four bytes for each pixel that is read.
    unsafe {
        gl::glReadPixels(0, 0, image.width.into(), image.height.into(), gl::GL_RGBA, gl::GL_UNSIGNED_BYTE, pixels)
    };
    for [.., alpha] in image.get_image_data_mut() {
        *alpha = 255;
    }
    image
}

pub fn screenshot_png() -> Result<Vec<u8>, png::EncodingError> {
    let image = read_screen();
    let mut pixels = Vec::new();
    for row in image.get_image_data().chunks(image.width.into()).rev() {
        for &[red, green, blue, _] in row {
            pixels.extend([red, green, blue]);
        }
    }

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width.into(), image.height.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(bytes)
}
