//! Where the board is on the screen.

use crate::grid::{self, Tile};
use egui::{Pos2, Rect, Vec2, vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub viewport: Rect,
    /// The part of the viewport that panels leave free.
    pub focus: Rect,
    /// Pixels to a point.
    pub density: f32,
    /// The point of the map at the middle of the focus, in tiles.
    centre: Vec2,
    /// The side of a tile, in points.
    pub zoom: f32,
    /// The whole map stays in view until the player pans or zooms.
    pub fits: bool,
}

impl Default for Camera {
    fn default() -> Self {
        let viewport = Rect::from_min_size(Pos2::ZERO, Vec2::splat(1.0));
        Self { viewport, focus: viewport, density: 1.0, centre: Vec2::ZERO, zoom: 24.0, fits: true }
    }
}

pub fn middle_of(tile: Tile) -> Vec2 {
    vec2(tile.x as f32 + 0.5, tile.y as f32 + 0.5)
}

impl Camera {
    pub fn showing(viewport: Rect, focus: Rect, area: grid::Rect) -> Self {
        let mut camera = Self::default();
        camera.frame(viewport, focus, area);
        Self { centre: camera.centre + vec2(area.min.x as f32, area.min.y as f32), fits: false, ..camera }
    }

    pub fn frame(&mut self, viewport: Rect, focus: Rect, map: grid::Rect) {
        let size = vec2(map.width() as f32, map.height() as f32);
        (self.viewport, self.focus) = (viewport, focus);
        if self.fits {
            self.centre = size / 2.0;
            self.zoom = ((focus.size() - Vec2::splat(8.0)) / size).min_elem().clamp(0.3, 64.0);
        }
        self.centre = self.centre.clamp(Vec2::ZERO, size);
    }

    pub fn pan(&mut self, by: Vec2) {
        (self.centre, self.fits) = (self.centre - by / self.zoom, false);
    }

    /// Keeps what is under `around` where it is.
    pub fn zoom_by(&mut self, factor: f32, around: Pos2) {
        let before = self.to_map(around);
        (self.zoom, self.fits) = ((self.zoom * factor).clamp(0.3, 128.0), false);
        self.centre += before - self.to_map(around);
    }

    /// Pans only if the tile is out of view.
    pub fn reveal(&mut self, tile: Tile) {
        if !self.fits && !self.focus.shrink(self.zoom).contains(self.centre_of(tile)) {
            self.centre = middle_of(tile);
        }
    }

    pub fn to_screen(self, point: Vec2) -> Pos2 {
        self.focus.center() + (point - self.centre) * self.zoom
    }

    fn to_map(self, position: Pos2) -> Vec2 {
        self.centre + (position - self.focus.center()) / self.zoom
    }

    pub fn tile_at(&self, position: Pos2) -> Tile {
        let point = self.to_map(position).floor();
        Tile::from((point.x as i32, point.y as i32))
    }

    pub fn centre_of(&self, tile: Tile) -> Pos2 {
        self.to_screen(middle_of(tile))
    }

    pub fn square(&self, tile: Tile) -> Rect {
        Rect::from_center_size(self.centre_of(tile), Vec2::splat(self.zoom))
    }

    pub fn area(&self, area: grid::Rect) -> Rect {
        self.square(area.min).union(self.square(area.max))
    }

    pub fn visible(&self) -> grid::Rect {
        grid::Rect { min: self.tile_at(self.viewport.min), max: self.tile_at(self.viewport.max) }
    }
}
