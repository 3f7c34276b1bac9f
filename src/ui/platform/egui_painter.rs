//! Draws egui's triangles with macroquad.

use crate::rules::Fault;
use crate::ui::platform::graphics::{MOST_QUADS, set_scissor};
use egui::epaint::{ClippedPrimitive, ImageData, ImageDelta, Mesh, Primitive, TextureId};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation, PipelineParams};
use macroquad::prelude as quad;
use rustc_hash::FxHashMap;

/// So many corners make whole triangles, and fit in one call to the graphics card.
const MOST_CORNERS: usize = 3 * MOST_QUADS;

const VERTEX_SHADER: &str = "#version 100
    attribute vec3 position;
    attribute vec2 texcoord;
    attribute vec4 color0;
    uniform mat4 Projection;
    varying highp vec2 source;
    varying lowp vec4 tint;
    void main() {
        source = texcoord;
        tint = color0 / 255.0;
        gl_Position = Projection * vec4(position, 1.0);
    }";

const FRAGMENT_SHADER: &str = "#version 100
    uniform sampler2D Texture;
    varying highp vec2 source;
    varying lowp vec4 tint;
    void main() {
        gl_FragColor = tint * texture2D(Texture, source);
    }";

pub struct EguiPainter {
    /// egui's colours have premultiplied alpha, which macroquad's own material does not expect.
    material: quad::Material,
    textures: FxHashMap<TextureId, quad::Texture2D>,
}

impl EguiPainter {
    pub fn new() -> Result<Self, Fault> {
        let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
        let color_blend = Some(BlendState::new(Equation::Add, BlendFactor::One, behind));
        let pipeline_params = PipelineParams { color_blend, ..Default::default() };
        let shaders = quad::ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: FRAGMENT_SHADER };
        let material = quad::load_material(shaders, quad::MaterialParams { pipeline_params, ..Default::default() })
            .map_err(|error| Fault::new(format!("the graphics card cannot draw the panels: {error}")))?;
        Ok(Self { material, textures: FxHashMap::default() })
    }

    pub fn paint(&mut self, primitives: &[ClippedPrimitive], mut changes: egui::TexturesDelta, pixels_per_point: f32) {
        for (id, deltas) in changes.set.drain() {
            for delta in deltas {
                self.update_texture(id, &delta);
            }
        }

        quad::gl_use_material(&self.material);
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            if let Primitive::Mesh(mesh) = primitive {
                set_scissor(Some(*clip_rect * pixels_per_point));
                self.draw_mesh(mesh, pixels_per_point / quad::screen_dpi_scale());
            }
        }
        set_scissor(None);
        quad::gl_use_default_material();

        for id in changes.free.drain() {
            self.textures.remove(&id);
        }
    }

    fn update_texture(&mut self, id: TextureId, delta: &ImageDelta) {
        let ImageData::Color(pixels) = &delta.image;
        let image = quad::Image {
            bytes: pixels.pixels().iter().flat_map(egui::Color32::to_array).collect(),
            width: pixels.width() as u16,
            height: pixels.height() as u16,
        };
        if let Some([x, y]) = delta.pos {
            self.textures[&id].update_part(&image, x as i32, y as i32, image.width.into(), image.height.into());
            return;
        }

        let texture = quad::Texture2D::from_image(&image);
        texture.set_filter(match delta.options.magnification {
            egui::TextureFilter::Linear => quad::FilterMode::Linear,
            egui::TextureFilter::Nearest => quad::FilterMode::Nearest,
        });
        self.textures.insert(id, texture);
    }

    /// `scale` is macroquad's units to a point.
    fn draw_mesh(&self, mesh: &Mesh, scale: f32) {
        for corners in mesh.indices.chunks(MOST_CORNERS) {
            let mut vertices = Vec::with_capacity(corners.len());
            for &corner in corners {
                let vertex = mesh.vertices[corner as usize];
                vertices.push(quad::Vertex {
                    position: quad::vec3(vertex.pos.x * scale, vertex.pos.y * scale, 0.0),
                    uv: quad::vec2(vertex.uv.x, vertex.uv.y),
                    color: vertex.color.to_array(),
                    normal: quad::Vec4::ZERO,
                });
            }
            let indices = (0..corners.len() as u16).collect();
            let texture = self.textures.get(&mesh.texture_id).cloned();
            quad::draw_mesh(&quad::Mesh { vertices, indices, texture });
        }
    }
}
