//! Handing the field's picture to the graphics card.

#![allow(unsafe_code)]

use macroquad::miniquad::{FilterMode, MipmapFilterMode, RenderingBackend};
use macroquad::prelude as quad;
use rustc_hash::FxHashMap;

use crate::ui::render::Picture;
use crate::ui::render::canvas::{Image, Quad};

/// In one call to the card.
pub const MOST_QUADS: usize = 4000;

pub fn with_backend<T>(draw: impl FnOnce(&mut dyn RenderingBackend) -> T) -> T {
    // SAFETY: this runs on the main thread inside macroquad's loop, and the reference does not outlive the call.
    let mut gl = unsafe { quad::get_internal_gl() };
    gl.flush();
    draw(gl.quad_context)
}

/// The textures of the last picture, by their images' ids.
#[derive(Default)]
pub struct Graphics(FxHashMap<u64, quad::Texture2D>);

impl Graphics {
    /// `scale` is macroquad's units to a point.
    pub fn draw(&mut self, picture: &Picture, scale: f32) {
        let mut earlier = std::mem::take(&mut self.0);
        let mut draw = |quads: &[Quad], image: &Image, is_sheet: bool| {
            let texture = self
                .0
                .entry(image.id)
                .or_insert_with(|| earlier.remove(&image.id).unwrap_or_else(|| upload(image, is_sheet)));
            for quads in quads.chunks(MOST_QUADS) {
                let vertices = quads.iter().flat_map(|one| {
                    one.corners.into_iter().zip(one.sources()).map(|(corner, source)| quad::Vertex {
                        position: quad::vec3(corner.x * scale, corner.y * scale, 0.0),
                        uv: quad::vec2(source.x / image.size[0] as f32, source.y / image.size[1] as f32),
                        color: one.ink.0,
                        normal: quad::Vec4::ZERO,
                    })
                });
                let indices = (0..quads.len() as u16)
                    .flat_map(|number| Quad::INDICES.map(|corner| 4 * number + corner))
                    .collect();
                quad::draw_mesh(&quad::Mesh { vertices: vertices.collect(), indices, texture: Some(texture.clone()) });
            }
        };
        picture.ground.iter().for_each(|patch| draw(&[patch.quad], &patch.image, false));
        draw(&picture.canvas.quads, &picture.art.sheet, true);
    }
}

fn upload(image: &Image, is_sheet: bool) -> quad::Texture2D {
    let texture = quad::Texture2D::from_rgba8(image.size[0] as u16, image.size[1] as u16, image.pixels.as_flattened());
    texture.set_filter(FilterMode::Linear);
    if is_sheet {
        let id = texture.raw_miniquad_id();
        with_backend(|backend| {
            backend.texture_generate_mipmaps(id);
            backend.texture_set_min_filter(id, FilterMode::Linear, MipmapFilterMode::Nearest);
        });
    }
    texture
}

/// From the bottom row up. macroquad's own way gives a blank where the window has no alpha, as under Wayland.
pub fn read_screen() -> quad::Image {
    use macroquad::miniquad::gl;
    let (width, height) = macroquad::miniquad::window::screen_size();
    let mut image = quad::Image::gen_image_color(width as u16, height as u16, quad::BLACK);
    let width = image.width.into();
    let height = image.height.into();
    let into = image.bytes.as_mut_ptr().cast();
    // SAFETY: the context is current on this thread, and the image has four bytes for each pixel that is read.
    with_backend(|_| unsafe { gl::glReadPixels(0, 0, width, height, gl::GL_RGBA, gl::GL_UNSIGNED_BYTE, into) });
    image.bytes.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 255);
    image
}
