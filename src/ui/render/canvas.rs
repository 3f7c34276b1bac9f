//! A drawing as a list of textured quads, which both the graphics card and `raster` can draw.

use std::sync::atomic::{AtomicU64, Ordering};

use egui::{Pos2, Rect, Vec2, vec2};

use crate::rules::content::Colour;

/// An RGBA colour whose alpha is not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ink(pub [u8; 4]);

impl Ink {
    pub const WHITE: Self = Self::of([255; 3]);
    pub const BLACK: Self = Self::of([0; 3]);

    pub const fn of([red, green, blue]: Colour) -> Self {
        Self([red, green, blue, 255])
    }

    pub fn faded(self, opacity: f32) -> Self {
        let Self([red, green, blue, alpha]) = self;
        Self([red, green, blue, (f32::from(alpha) * opacity) as u8])
    }

    /// Blends toward another colour. A `share` of 0 gives this colour, and 1 gives the other.
    pub fn mixed(self, Self(other): Self, share: f32) -> Self {
        let Self(own) = self;
        let blend = |channel: usize| f32::from(own[channel]) * (1.0 - share) + f32::from(other[channel]) * share;
        Self(std::array::from_fn(|channel| blend(channel) as u8))
    }
}

impl From<Ink> for egui::Color32 {
    fn from(Ink([red, green, blue, alpha]): Ink) -> Self {
        Self::from_rgb(red, green, blue).gamma_multiply(f32::from(alpha) / 255.0)
    }
}

/// An RGBA image with a unique `id`. One that is in a picture never changes, so its texture can be cached by `id`.
pub struct Image {
    pub id: u64,
    /// The width and the height.
    pub size: [usize; 2],
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    pub fn new(size: [usize; 2], pixels: Vec<[u8; 4]>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), size, pixels }
    }

    /// The pixel that holds a point, or the nearest one if the point is outside the image.
    #[inline]
    pub(super) fn pixel_at(&self, x: f32, y: f32) -> [u8; 4] {
        let [width, height] = self.size;
        let column = (x as usize).min(width - 1);
        let row = (y as usize).min(height - 1);
        self.pixels[row * width + column]
    }

    /// Like `pixel_at`, for coordinates that run from 0 to 1.
    #[inline]
    pub(super) fn sample(&self, u: f32, v: f32) -> [u8; 4] {
        let [width, height] = self.size;
        self.pixel_at(u * width as f32, v * height as f32)
    }
}

/// The side of a cell of the sprite sheet, in pixels.
pub const CELL_SIZE: usize = 64;
pub const CELLS_PER_ROW: usize = 16;
/// The radius of the round sprites, where 1 is the edge of the cell. The margin keeps them round when drawn small.
pub const DISC_RADIUS: f32 = 0.88;

/// The index of a cell of the sprite sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell(pub usize);

impl Cell {
    pub const DISC: Self = Self(0);
    /// A disc that fades out toward its rim.
    pub const GLOW: Self = Self(1);
    /// A disc that is lit from above.
    pub const BALL: Self = Self(2);
    pub const RING: Self = Self(3);
    pub const DASHED_RING: Self = Self(4);

    /// Where the cell is in the sheet, in pixels.
    fn rect(self) -> Rect {
        let Self(index) = self;
        let column = index % CELLS_PER_ROW;
        let row = index / CELLS_PER_ROW;
        let corner = vec2(column as f32, row as f32) * CELL_SIZE as f32;
        Rect::from_min_size(corner.to_pos2(), Vec2::splat(CELL_SIZE as f32))
    }
}

#[derive(Clone, Copy)]
pub struct Quad {
    /// Where the corners of `source` are drawn, clockwise from its top left.
    pub corners: [Pos2; 4],
    /// The part of the image that is drawn, in pixels.
    pub source: Rect,
    pub ink: Ink,
}

impl Quad {
    /// The corners that make up a quad's two triangles.
    pub const INDICES: [u16; 6] = [0, 1, 2, 0, 2, 3];

    pub fn axis_aligned(rect: Rect, source: Rect, ink: Ink) -> Self {
        Self { corners: corners_of(rect), source, ink }
    }

    /// The point of the image for each of `corners`.
    pub fn sources(&self) -> [Pos2; 4] {
        corners_of(self.source)
    }
}

/// A rectangle's corners, clockwise from the top left.
#[inline]
pub fn corners_of(rect: Rect) -> [Pos2; 4] {
    [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()]
}

/// A single opaque white point of the sheet, which is the source of flat shapes.
fn solid_source() -> Rect {
    Rect::from_center_size(Cell::DISC.rect().center(), Vec2::ZERO)
}

/// How far a line's quad reaches to each side, which includes some room for its soft edge.
#[inline]
fn half_width(width: f32) -> f32 {
    0.5 * width + 0.4
}

/// The unit vector that is square to a path at one of its points. At a bend it halves the angle.
fn normal_at(points: &[Pos2], index: usize) -> Vec2 {
    let previous = points[index.saturating_sub(1)];
    let next = points[(index + 1).min(points.len() - 1)];
    let incoming = (points[index] - previous).normalized();
    let outgoing = (next - points[index]).normalized();
    (incoming + outgoing).normalized().rot90()
}

#[derive(Default)]
pub struct Canvas {
    pub quads: Vec<Quad>,
}

impl Canvas {
    /// Draws a cell, turned and stretched. `right` and `down` lead from its centre to the middles of two of its edges.
    #[inline]
    pub fn sprite(&mut self, cell: Cell, centre: Pos2, right: Vec2, down: Vec2, ink: Ink) {
        let corners = [centre - right - down, centre + right - down, centre + right + down, centre - right + down];
        self.quads.push(Quad { corners, source: cell.rect(), ink });
    }

    /// Draws a cell upright and square.
    #[inline]
    pub fn spot(&mut self, cell: Cell, centre: Pos2, radius: f32, ink: Ink) {
        self.sprite(cell, centre, vec2(radius, 0.0), vec2(0.0, radius), ink);
    }

    #[inline]
    pub fn rect(&mut self, rect: Rect, ink: Ink) {
        self.quads.push(Quad::axis_aligned(rect, solid_source(), ink));
    }

    /// Draws a rectangle's border, and fills it faintly.
    pub fn framed_rect(&mut self, rect: Rect, ink: Ink) {
        self.rect(rect, ink.faded(0.12));
        let corners = corners_of(rect);
        for index in 0..4 {
            self.line(corners[index], corners[(index + 1) % 4], 1.2, ink);
        }
    }

    pub fn triangle(&mut self, [first, second, third]: [Pos2; 3], ink: Ink) {
        self.quads.push(Quad { corners: [first, second, third, third], source: solid_source(), ink });
    }

    pub fn convex_polygon(&mut self, points: &[Pos2], ink: Ink) {
        for edge in points.windows(2).skip(1) {
            self.triangle([points[0], edge[0], edge[1]], ink);
        }
    }

    /// Draws one piece of a line. Its texture is a cut through the middle of the disc, which gives it soft edges.
    #[inline]
    fn segment(&mut self, corners: [Pos2; 4], ink: Ink) {
        let disc = Cell::DISC.rect();
        let source = Rect::from_center_size(disc.center(), vec2(0.0, disc.height()));
        self.quads.push(Quad { corners, source, ink });
    }

    #[inline]
    pub fn line(&mut self, from: Pos2, to: Pos2, width: f32, ink: Ink) {
        let offset = (to - from).normalized().rot90() * half_width(width);
        self.segment([from - offset, to - offset, to + offset, from + offset], ink);
    }

    /// Draws a line through several points. Its pieces do not overlap, so a translucent one has no darker joints.
    pub fn path(&mut self, points: &[Pos2], width: f32, ink: Ink) {
        for index in 1..points.len() {
            let from = points[index - 1];
            let to = points[index];
            let from_offset = normal_at(points, index - 1) * half_width(width);
            let to_offset = normal_at(points, index) * half_width(width);
            self.segment([from - from_offset, to - to_offset, to + to_offset, from + from_offset], ink);
        }
    }

    pub fn dashed_path(&mut self, points: &[Pos2], width: f32, dash_length: f32, ink: Ink) {
        const MAX_DASHES_PER_SEGMENT: f32 = 400.0;

        let mut travelled = 0.0;
        for segment in points.windows(2) {
            let from = segment[0];
            let to = segment[1];
            let length = from.distance(to);
            let period = (1.6 * dash_length).max(length / MAX_DASHES_PER_SEGMENT);
            let point_at = |distance: f32| from.lerp(to, distance.clamp(0.0, length) / length);

            // The pattern goes on from the last segment, so the first dash may begin before this one does.
            let mut start = -(travelled % period);
            while start < length && length > 0.0 {
                let end = start + dash_length;
                if end > 0.0 {
                    self.line(point_at(start), point_at(end), width, ink);
                }
                start += period;
            }
            travelled += length;
        }
    }

    pub fn arrow(&mut self, points: &[Pos2], width: f32, ink: Ink) {
        let Some((&tip, before_tip)) = points.split_last() else { return };
        if before_tip.is_empty() {
            return;
        }

        // The shaft leaves out the points that the head covers.
        let head_length = 3.2 * width + 3.0;
        let last_of_shaft = before_tip.iter().rposition(|point| point.distance(tip) > head_length).unwrap_or(0);
        let backward = (points[last_of_shaft] - tip).normalized() * head_length;
        let head_base = tip + backward;
        let shaft = [&points[..=last_of_shaft], &[head_base]].concat();
        self.path(&shaft, width, ink);

        let sideways = backward.rot90() * 0.55;
        self.triangle([tip, head_base + sideways, head_base - sideways], ink);
    }
}

/// The same path with rounded corners.
pub fn smoothed(points: &[Pos2]) -> Vec<Pos2> {
    cut_corners(&cut_corners(points))
}

/// One round of Chaikin's algorithm. The two ends stay where they are.
fn cut_corners(points: &[Pos2]) -> Vec<Pos2> {
    if points.is_empty() {
        return Vec::new();
    }

    let mut cut = Vec::with_capacity(2 * points.len());
    cut.push(points[0]);
    for segment in points.windows(2) {
        cut.push(segment[0].lerp(segment[1], 0.25));
        cut.push(segment[0].lerp(segment[1], 0.75));
    }
    cut.push(points[points.len() - 1]);
    cut
}
