//! Builds the one texture that holds the basic shapes and mods' pictures.

use crate::ui::render::canvas::{CELL_SIZE, CELLS_PER_ROW, Canvas, Cell, DISC_RADIUS, Image, Ink};
use egui::{Pos2, Vec2, vec2};

const MAX_CELLS: usize = 64 * CELLS_PER_ROW;
const TRANSPARENT: [u8; 4] = [255, 255, 255, 0];

/// Gives the colour at a point of a cell, where `x` and `y` run from -1 to 1.
type Shape = fn(x: f32, y: f32) -> [u8; 4];

/// These fill the first cells, in the order of `Cell`'s constants.
const SHAPES: [Shape; 5] = [disc, glow, ball, ring, dashed_ring];

/// A mod's picture in the sprite sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cutout {
    pub cell: Cell,
    /// Its width and height, of which the greater is 1.
    pub shape: Vec2,
}

#[derive(Default)]
pub struct SheetBuilder {
    /// These fill the cells that follow the shapes.
    pictures: Vec<Image>,
}

impl Cutout {
    /// Draws it `size` across, with its top toward `forward`, which is a unit vector.
    pub fn draw(self, canvas: &mut Canvas, centre: Pos2, forward: Vec2, size: f32, ink: Ink) {
        let half = self.shape * (size / 2.0);
        canvas.sprite(self.cell, centre, -forward.rot90() * half.x, -forward * half.y, ink);
    }
}

impl SheetBuilder {
    /// Returns `None` if the sheet is full.
    pub fn add(&mut self, image: Image) -> Option<Cutout> {
        let index = self.cell_count();
        if index >= MAX_CELLS {
            return None;
        }
        let size = vec2(image.size[0] as f32, image.size[1] as f32);
        self.pictures.push(image);
        Some(Cutout { cell: Cell(index), shape: size / size.max_elem() })
    }

    pub fn build(&self) -> Image {
        let rows_of_cells = self.cell_count().div_ceil(CELLS_PER_ROW).next_power_of_two();
        let width = CELL_SIZE * CELLS_PER_ROW;
        let height = CELL_SIZE * rows_of_cells;

        let mut pixels = Vec::with_capacity(width * height);
        for y in 0..height {
            for x in 0..width {
                let cell_index = y / CELL_SIZE * CELLS_PER_ROW + x / CELL_SIZE;
                pixels.push(self.colour_at(cell_index, within_cell(x), within_cell(y)));
            }
        }
        Image::new([width, height], pixels)
    }

    fn cell_count(&self) -> usize {
        SHAPES.len() + self.pictures.len()
    }

    fn colour_at(&self, cell_index: usize, x: f32, y: f32) -> [u8; 4] {
        if let Some(shape) = SHAPES.get(cell_index) {
            return shape(x, y);
        }
        match self.pictures.get(cell_index - SHAPES.len()) {
            Some(picture) => picture.sample((x + 1.0) / 2.0, (y + 1.0) / 2.0),
            None => TRANSPARENT,
        }
    }
}

/// Where the middle of a row or column of the sheet lies within its cell, from -1 to 1.
fn within_cell(pixel: usize) -> f32 {
    ((pixel % CELL_SIZE) as f32 + 0.5) / CELL_SIZE as f32 * 2.0 - 1.0
}

fn grey(brightness: f32, opacity: f32) -> [u8; 4] {
    [brightness, brightness, brightness, opacity].map(|share| (255.0 * share.clamp(0.0, 1.0)) as u8)
}

/// How much of a pixel is inside a circle, given the pixel's distance from the centre.
fn coverage(radius: f32, distance: f32) -> f32 {
    ((radius - distance) * CELL_SIZE as f32 / 2.0 + 0.5).clamp(0.0, 1.0)
}

fn disc(x: f32, y: f32) -> [u8; 4] {
    grey(1.0, coverage(DISC_RADIUS, x.hypot(y)))
}

fn glow(x: f32, y: f32) -> [u8; 4] {
    let distance = x.hypot(y);
    grey(1.0, (1.0 - distance * distance).max(0.0).powi(2))
}

fn ball(x: f32, y: f32) -> [u8; 4] {
    let distance = x.hypot(y);
    grey(1.05 - 0.45 * distance * distance, coverage(DISC_RADIUS, distance))
}

fn ring(x: f32, y: f32) -> [u8; 4] {
    let distance = x.hypot(y);
    grey(1.0, coverage(DISC_RADIUS, distance) - coverage(0.76, distance))
}

fn dashed_ring(x: f32, y: f32) -> [u8; 4] {
    let is_in_dash = (8.0 * y.atan2(x)).sin() > -0.4;
    if !is_in_dash {
        return TRANSPARENT;
    }
    let distance = x.hypot(y);
    grey(1.0, coverage(DISC_RADIUS, distance) - coverage(0.74, distance))
}
