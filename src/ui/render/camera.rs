//! Converts between places on the map and places on the screen.

use egui::{Pos2, Rect, Vec2, vec2};

use crate::grid::{self, Tile};

/// Below this zoom a soldier is drawn as a dot, and captions are left out.
pub const MIN_ZOOM_FOR_FIGURES: f32 = 10.0;
/// Below this zoom a formation is drawn as a plain block, without its soldiers.
pub const MIN_ZOOM_FOR_DOTS: f32 = 5.0;

const CLOSE_ZOOM: f32 = 24.0;
const MIN_ZOOM: f32 = 0.3;
const MAX_ZOOM: f32 = 128.0;
/// Fitting a small map to the screen zooms in no further than this.
const MAX_FITTED_ZOOM: f32 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub viewport: Rect,
    /// The part of the viewport that panels leave free.
    pub focus: Rect,
    /// The number of the screen's pixels in one of egui's points.
    pub density: f32,
    /// The point of the map that is in the middle of the free part of the viewport, in tiles.
    centre: Vec2,
    /// The side of a tile, in points.
    pub zoom: f32,
    /// Whether the whole map is kept in view, as it is until the player pans or zooms.
    pub fits: bool,
}

impl Default for Camera {
    fn default() -> Self {
        let viewport = Rect::from_min_size(Pos2::ZERO, Vec2::splat(1.0));
        Self { viewport, focus: viewport, density: 1.0, centre: Vec2::ZERO, zoom: 24.0, fits: true }
    }
}

/// The middle of a tile as a point of the map.
pub fn middle_of(tile: Tile) -> Vec2 {
    vec2(tile.x as f32 + 0.5, tile.y as f32 + 0.5)
}

impl Camera {
    /// A camera that is fitted to one area of the map.
    pub fn showing(viewport: Rect, focus: Rect, area: grid::Rect) -> Self {
        let mut camera = Self::default();
        camera.frame(viewport, focus, area);
        camera.centre += vec2(area.min.x as f32, area.min.y as f32);
        camera.fits = false;
        camera
    }

    /// Adapts the camera to the present sizes of the screen and the map.
    pub fn frame(&mut self, viewport: Rect, focus: Rect, map: grid::Rect) {
        self.viewport = viewport;
        self.focus = focus;

        let map_size = vec2(map.width() as f32, map.height() as f32);
        if self.fits {
            let room = focus.size() - Vec2::splat(8.0);
            self.centre = map_size / 2.0;
            self.zoom = (room / map_size).min_elem().clamp(MIN_ZOOM, MAX_FITTED_ZOOM);
        }
        self.centre = self.centre.clamp(Vec2::ZERO, map_size);
    }

    /// Drags the map across the screen by a number of points.
    pub fn pan(&mut self, by: Vec2) {
        self.centre -= by / self.zoom;
        self.fits = false;
    }

    /// Zooms so that the point of the map under `around` stays where it is on the screen.
    pub fn zoom_by(&mut self, factor: f32, around: Pos2) {
        let before = self.to_map(around);
        self.zoom = (self.zoom * factor).clamp(MIN_ZOOM, MAX_ZOOM);
        self.fits = false;
        self.centre += before - self.to_map(around);
    }

    /// Centres the view on a tile, unless the tile is already in view.
    pub fn reveal(&mut self, tile: Tile) {
        let is_in_view = self.fits || self.focus.shrink(self.zoom).contains(self.centre_of(tile));
        if !is_in_view {
            self.centre = middle_of(tile);
        }
    }

    /// Centres the view on a tile, and zooms in if the men there would be too small to make out.
    pub fn look_at(&mut self, tile: Tile) {
        self.centre = middle_of(tile);
        self.zoom = self.zoom.max(CLOSE_ZOOM);
        self.fits = false;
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

    /// The part of the screen that a tile covers.
    pub fn square(&self, tile: Tile) -> Rect {
        Rect::from_center_size(self.centre_of(tile), Vec2::splat(self.zoom))
    }

    /// The part of the screen that a block of tiles covers.
    pub fn area_rect(&self, area: grid::Rect) -> Rect {
        self.square(area.min).union(self.square(area.max))
    }

    /// The tiles under a part of the screen, including any that lie beyond the map's edge.
    pub fn tiles_under(&self, rect: Rect) -> grid::Rect {
        grid::Rect { min: self.tile_at(rect.min), max: self.tile_at(rect.max) }
    }

    pub fn visible(&self) -> grid::Rect {
        self.tiles_under(self.viewport)
    }
}
