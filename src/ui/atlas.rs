//! Every picture that the board needs, in one texture, so that any number of tokens is one mesh.

use super::theme::side_colour;
use crate::grid::Facing;
use crate::rules::content::{About, Id, Ruleset, Sprite, split_id};
use crate::rules::state::{SideId, Unit};
use crate::script::Library;
use egui::emath::Rot2;
use egui::epaint::Vertex;
use egui::{Color32, ColorImage, Mesh, Pos2, Rect, TextureHandle, TextureOptions, Vec2, pos2, vec2};
use rustc_hash::FxHashMap;

/// The sides of a picture in each of the textures. The nearest is used, since there are no mipmaps.
const SIDES: [usize; 3] = [64, 32, 16];
const COLUMNS: usize = 32;
const MOST_PICTURES: usize = COLUMNS * COLUMNS;

/// A place in the atlas.
#[derive(Clone, Copy)]
pub struct Picture(usize);

impl Picture {
    pub const SOLID: Self = Self(0);
    pub const POINTER: Self = Self(1);

    pub fn token(side: SideId) -> Self {
        Self(2 + side.index() % 4)
    }
}

/// Colour at a point of the unit square, premultiplied.
type Painting = Box<dyn Fn(f32, f32) -> Color32>;

fn shape(inside: impl Fn(f32, f32) -> bool + 'static) -> Painting {
    Box::new(move |x, y| if inside(2.0 * x - 1.0, 2.0 * y - 1.0) { Color32::WHITE } else { Color32::TRANSPARENT })
}

fn built_in_shapes() -> Vec<Painting> {
    vec![
        shape(|_, _| true),
        shape(|x, y| y < 0.9 && 1.1 * x.abs() < (y + 0.95) / 1.8),
        shape(|x, y| x.hypot(y) < 0.96),
        shape(|x, y| x.powi(6) + y.powi(6) < 0.88_f32.powi(6)),
        shape(|x, y| y.abs() < 0.84 && x.abs() + 0.577 * y.abs() < 0.97),
        shape(|x, y| x.abs().powf(1.3) + y.abs().powf(1.3) < 0.98),
    ]
}

fn decoded(bytes: &[u8]) -> Option<Painting> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
    let mut reader = decoder.read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut pixels).ok()?;
    let (width, height, samples) = (frame.width as f32, frame.height as f32, frame.color_type.samples());
    Some(Box::new(move |x, y| {
        match pixels[(y * height) as usize * frame.line_size + (x * width) as usize * samples..][..samples] {
            [red, green, blue, alpha] => Color32::from_rgba_unmultiplied(red, green, blue, alpha),
            [grey, alpha] => Color32::from_rgba_unmultiplied(grey, grey, grey, alpha),
            _ => Color32::TRANSPARENT,
        }
    }))
}

fn mean(samples: [Color32; 4]) -> Color32 {
    let channel = |index: usize| (samples.iter().map(|sample| u16::from(sample[index])).sum::<u16>() / 4) as u8;
    Color32::from_rgba_premultiplied(channel(0), channel(1), channel(2), channel(3))
}

const QUARTERS: [(usize, usize); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

fn painted(paintings: &[Painting]) -> ColorImage {
    let side = SIDES[0];
    let mut image = ColorImage::new([side * COLUMNS, side * paintings.len().div_ceil(COLUMNS)], Color32::TRANSPARENT);
    for (index, painting) in paintings.iter().enumerate() {
        for (x, y) in (0..side * side).map(|pixel| (pixel % side, pixel / side)) {
            let at = |pixel: usize, half: usize| (pixel as f32 + 0.25 + 0.5 * half as f32) / side as f32;
            let samples = QUARTERS.map(|(right, down)| painting(at(x, right), at(y, down)));
            image[(index % COLUMNS * side + x, index / COLUMNS * side + y)] = mean(samples);
        }
    }
    image
}

fn halved(image: &ColorImage) -> ColorImage {
    let size = image.size.map(|side| side / 2);
    let pixel = |index: usize| {
        mean(QUARTERS.map(|(right, down)| image[(index % size[0] * 2 + right, index / size[0] * 2 + down)]))
    };
    ColorImage { size, pixels: (0..size[0] * size[1]).map(pixel).collect() }
}

pub struct Atlas {
    textures: Vec<TextureHandle>,
    rows: usize,
    units: FxHashMap<Id, Picture>,
    terrains: FxHashMap<Id, Picture>,
}

impl Atlas {
    pub fn new(context: &egui::Context, rules: &Ruleset, library: &Library) -> Self {
        let (mut paintings, mut known) = (built_in_shapes(), std::collections::BTreeMap::new());
        let mut picture = |about: &About, sprite: &Option<Sprite>| {
            let bytes = library.sprite(sprite.as_ref()?)?;
            if !known.contains_key(bytes) && paintings.len() < MOST_PICTURES {
                paintings.push(decoded(bytes)?);
                known.insert(bytes, Picture(paintings.len() - 1));
            }
            Some((about.id, *known.get(bytes)?))
        };
        let units = rules.units.iter().filter_map(|unit| picture(&unit.about, &unit.sprite)).collect();
        let terrains = rules.terrains.iter().filter_map(|terrain| picture(&terrain.about, &terrain.sprite)).collect();
        let images = std::iter::successors(Some(painted(&paintings)), |image| Some(halved(image))).take(SIDES.len());
        let textures = images.map(|image| context.load_texture("atlas", image, TextureOptions::LINEAR)).collect();
        Self { textures, rows: paintings.len().div_ceil(COLUMNS), units, terrains }
    }

    pub fn terrain(&self, id: Id) -> Option<Picture> {
        self.terrains.get(&id).copied()
    }

    /// For pictures of about `size` points.
    pub fn batch(&self, painter: &egui::Painter, size: f32) -> Batch<'_> {
        let pixels = size * painter.ctx().pixels_per_point();
        let level = SIDES.iter().rposition(|&side| side as f32 >= 0.9 * pixels).unwrap_or(0);
        Batch {
            atlas: self,
            mesh: Mesh::with_texture(self.textures[level].id()),
            margin: 0.5 / SIDES[level] as f32,
            initials: Vec::new(),
        }
    }
}

/// What a token shows.
#[derive(Clone, Copy)]
pub struct Token {
    pub kind: Id,
    pub side: SideId,
    pub facing: Option<Facing>,
    pub rim: Color32,
    pub opacity: f32,
}

impl Token {
    pub fn new(kind: Id, side: SideId, facing: Option<Facing>) -> Self {
        Self { kind, side, facing, rim: Color32::from_rgb(18, 18, 20), opacity: 1.0 }
    }

    pub fn of(unit: &Unit) -> Self {
        Self::new(unit.kind, unit.side, Some(unit.facing))
    }
}

pub struct Batch<'a> {
    atlas: &'a Atlas,
    mesh: Mesh,
    /// Keeps a picture's neighbours from bleeding into it.
    margin: f32,
    /// Tokens of types that have no sprite, which show letters.
    initials: Vec<(Pos2, f32, Id)>,
}

impl Batch<'_> {
    #[inline]
    fn quad(&mut self, picture: Picture, corners: [Pos2; 4], color: Color32) {
        let (column, row) = ((picture.0 % COLUMNS) as f32, (picture.0 / COLUMNS) as f32);
        let (low, high, first) = (self.margin, 1.0 - self.margin, self.mesh.vertices.len() as u32);
        let uv = |x: f32, y: f32| pos2((column + x) / COLUMNS as f32, (row + y) / self.atlas.rows as f32);
        let uvs = [uv(low, low), uv(high, low), uv(low, high), uv(high, high)];
        self.mesh.vertices.extend([0, 1, 2, 3].map(|corner| Vertex { pos: corners[corner], uv: uvs[corner], color }));
        self.mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
    }

    #[inline]
    pub fn picture(&mut self, picture: Picture, rect: Rect, colour: Color32) {
        self.quad(picture, [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()], colour);
    }

    /// A small arrowhead, `distance` from `centre` along a facing.
    pub fn pointer(&mut self, centre: Pos2, facing: Facing, distance: f32, half_width: f32, colour: Color32) {
        static TURNS: std::sync::LazyLock<[Rot2; 8]> = std::sync::LazyLock::new(|| {
            Facing::ALL.map(|facing| Rot2::from_angle(facing as u8 as f32 * std::f32::consts::FRAC_PI_4))
        });
        let corner = |(x, y): (f32, f32)| {
            centre + TURNS[facing as usize] * vec2(x * half_width, y * 0.7 * half_width - distance)
        };
        self.quad(Picture::POINTER, [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(corner), colour);
    }

    /// Fills a square of `size`. Detail that would be too small to see is left out.
    pub fn token(&mut self, token: Token, centre: Pos2, size: f32) {
        let square = |share: f32| Rect::from_center_size(centre, Vec2::splat(size * share));
        let faded = |colour: Color32| if token.opacity < 1.0 { colour.gamma_multiply(token.opacity) } else { colour };
        if size < 5.0 {
            return self.picture(
                Picture::token(token.side),
                square((2.5 / size).max(1.1)),
                faded(side_colour(token.side)),
            );
        }
        if let Some(facing) = token.facing {
            let reach = if facing as u8 % 2 == 1 { 0.52 } else { 0.46 };
            self.pointer(centre, facing, reach * size, 0.24 * size, faded(Color32::WHITE));
        }
        self.picture(Picture::token(token.side), square(0.88), faded(token.rim));
        self.picture(Picture::token(token.side), square(0.76), faded(side_colour(token.side)));
        match self.atlas.units.get(&token.kind) {
            _ if size < 9.0 => {}
            Some(&picture) => self.picture(picture, square(0.56), faded(Color32::WHITE)),
            None => self.initials.push((centre, size, token.kind)),
        }
    }

    pub fn finish(self, painter: &egui::Painter) {
        painter.add(self.mesh);
        for (centre, size, kind) in self.initials {
            let letters: String = split_id(&kind).1.chars().take(2).collect();
            painter.text(
                centre,
                egui::Align2::CENTER_CENTER,
                letters.to_uppercase(),
                egui::FontId::proportional((0.42 * size).round()),
                Color32::WHITE,
            );
        }
    }
}
