//! Drawing as a list of textured quads, which a graphics card and `raster` both take.

use std::sync::atomic::{AtomicU64, Ordering};

use egui::{Pos2, Rect, Vec2, vec2};

use crate::rules::content::Colour;

/// A colour whose alpha is not multiplied in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ink(pub [u8; 4]);

impl Ink {
    pub const WHITE: Self = Self::of([255; 3]);
    pub const BLACK: Self = Self::of([0; 3]);

    pub const fn of([red, green, blue]: Colour) -> Self {
        Self([red, green, blue, 255])
    }

    pub fn faded(self, opacity: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (f32::from(alpha) * opacity) as u8])
    }

    pub fn mixed(self, other: Self, share: f32) -> Self {
        Self(std::array::from_fn(|at| (f32::from(self.0[at]) * (1.0 - share) + f32::from(other.0[at]) * share) as u8))
    }
}

impl From<Ink> for egui::Color32 {
    fn from(Ink([red, green, blue, alpha]): Ink) -> Self {
        Self::from_rgb(red, green, blue).gamma_multiply(f32::from(alpha) / 255.0)
    }
}

/// Pixels that never change, so that a texture made of them can be kept by `id`.
pub struct Image {
    pub id: u64,
    pub size: [usize; 2],
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    pub fn new(size: [usize; 2], pixels: Vec<[u8; 4]>) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self { id: MADE.fetch_add(1, Ordering::Relaxed), size, pixels }
    }
}

/// The side of a cell of the art's sheet, and how many make a row.
pub const CELL: usize = 64;
pub const COLUMNS: usize = 16;

/// A cell of the sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell(pub usize);

impl Cell {
    pub const DISC: Self = Self(0);
    /// A disc that fades to its rim.
    pub const GLOW: Self = Self(1);
    /// A disc that is lit from above.
    pub const BALL: Self = Self(2);
    pub const RING: Self = Self(3);
    pub const DASHED_RING: Self = Self(4);

    pub fn pixels(self) -> Rect {
        let corner = vec2((self.0 % COLUMNS) as f32, (self.0 / COLUMNS) as f32) * CELL as f32;
        Rect::from_min_size(corner.to_pos2(), Vec2::splat(CELL as f32))
    }
}

#[derive(Clone, Copy)]
pub struct Quad {
    /// Clockwise from what is the top left of `source`.
    pub corners: [Pos2; 4],
    /// In pixels of the image.
    pub source: Rect,
    pub ink: Ink,
}

impl Quad {
    pub fn upright(rect: Rect, source: Rect, ink: Ink) -> Self {
        Self { corners: [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()], source, ink }
    }

    pub fn sources(&self) -> [Pos2; 4] {
        Self::upright(self.source, self.source, self.ink).corners
    }

    pub const INDICES: [u16; 6] = [0, 1, 2, 0, 2, 3];
}

#[derive(Default)]
pub struct Canvas {
    pub quads: Vec<Quad>,
}

fn solid() -> Rect {
    Rect::from_center_size(Cell::DISC.pixels().center(), Vec2::ZERO)
}

impl Canvas {
    /// A cell, stretched by two half-axes.
    #[inline]
    pub fn stamp(&mut self, cell: Cell, centre: Pos2, right: Vec2, down: Vec2, ink: Ink) {
        let corners = [centre - right - down, centre + right - down, centre + right + down, centre - right + down];
        self.quads.push(Quad { corners, source: cell.pixels(), ink });
    }

    #[inline]
    pub fn spot(&mut self, cell: Cell, centre: Pos2, radius: f32, ink: Ink) {
        self.stamp(cell, centre, vec2(radius, 0.0), vec2(0.0, radius), ink);
    }

    #[inline]
    pub fn rect(&mut self, rect: Rect, ink: Ink) {
        self.quads.push(Quad::upright(rect, solid(), ink));
    }

    pub fn triangle(&mut self, [one, two, three]: [Pos2; 3], ink: Ink) {
        self.quads.push(Quad { corners: [one, two, three, three], source: solid(), ink });
    }

    pub fn convex(&mut self, points: &[Pos2], ink: Ink) {
        points.windows(2).skip(1).for_each(|pair| self.triangle([points[0], pair[0], pair[1]], ink));
    }

    /// Its edges are smooth because it is drawn with a cut through the disc.
    #[inline]
    fn band(&mut self, corners: [Pos2; 4], ink: Ink) {
        let disc = Cell::DISC.pixels();
        self.quads.push(Quad { corners, source: Rect::from_center_size(disc.center(), vec2(0.0, disc.height())), ink });
    }

    #[inline]
    pub fn line(&mut self, from: Pos2, to: Pos2, width: f32, ink: Ink) {
        let aside = (to - from).normalized().rot90() * (0.5 * width + 0.4);
        self.band([from - aside, to - aside, to + aside, from + aside], ink);
    }

    /// Joined, so that a pale line has no darker knots.
    pub fn path(&mut self, points: &[Pos2], width: f32, ink: Ink) {
        let aside = |at: usize| {
            let before = points[at.saturating_sub(1)];
            let after = points[(at + 1).min(points.len() - 1)];
            ((points[at] - before).normalized() + (after - points[at]).normalized()).normalized().rot90()
                * (0.5 * width + 0.4)
        };
        for (at, pair) in points.windows(2).enumerate() {
            let near = aside(at);
            let far = aside(at + 1);
            self.band([pair[0] - near, pair[1] - far, pair[1] + far, pair[0] + near], ink);
        }
    }

    pub fn dashes(&mut self, points: &[Pos2], width: f32, dash: f32, ink: Ink) {
        const MOST_DASHES: f32 = 400.0;
        let mut gone = 0.0;
        for pair in points.windows(2) {
            let length = pair[0].distance(pair[1]);
            let period = (1.6 * dash).max(length / MOST_DASHES);
            let along = |by: f32| pair[0].lerp(pair[1], by.clamp(0.0, length) / length);
            let mut start = -(gone % period);
            while start < length && length > 0.0 {
                if start + dash > 0.0 {
                    self.line(along(start), along(start + dash), width, ink);
                }
                start += period;
            }
            gone += length;
        }
    }

    pub fn arrow(&mut self, points: &[Pos2], width: f32, ink: Ink) {
        let Some((&tip, rest)) = points.split_last() else { return };
        let head = 3.2 * width + 3.0;
        let Some(neck) = rest.iter().rposition(|point| point.distance(tip) > head).or((!rest.is_empty()).then_some(0))
        else {
            return;
        };
        let back = (points[neck] - tip).normalized() * head;
        self.path(&[&points[..=neck], &[tip + back]].concat(), width, ink);
        self.triangle([tip, tip + back + back.rot90() * 0.55, tip + back - back.rot90() * 0.55], ink);
    }
}

/// The same way with its corners cut, twice over.
pub fn smoothed(points: &[Pos2]) -> Vec<Pos2> {
    let cut = |points: &[Pos2]| -> Vec<Pos2> {
        let inner = points.windows(2).flat_map(|pair| [pair[0].lerp(pair[1], 0.25), pair[0].lerp(pair[1], 0.75)]);
        points.first().copied().into_iter().chain(inner).chain(points.last().copied()).collect()
    };
    cut(&cut(points))
}
