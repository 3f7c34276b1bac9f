//! Shades the tiles that the player's sides do not see.

use crate::grid::{Rect, Tile};
use crate::rules::state::SideId;
use crate::ui::render::canvas::{Canvas, Cell, Ink};
use crate::ui::render::scene::Scene;

/// With more tiles than this in view, nothing is shaded. Enemies are still hidden, at any zoom.
const MAX_TILES: i32 = 30_000;
const SHADE: Ink = Ink::of([16, 22, 30]);

/// Everything that decides which tiles are shaded.
#[derive(PartialEq)]
struct CacheKey {
    revisions: (u64, u64),
    view: Rect,
    sides: Vec<SideId>,
}

#[derive(Default)]
pub struct Fog {
    cached_for: Option<CacheKey>,
    fogged_tiles: Vec<Tile>,
}

impl Fog {
    pub fn draw(&mut self, scene: &Scene, canvas: &mut Canvas) {
        let Some(sides) = scene.watchers else { return };
        let view = scene.camera.visible().within(scene.battle.bounds());
        if view.width() * view.height() > MAX_TILES {
            return;
        }

        let key = CacheKey { revisions: scene.revisions, view, sides: sides.to_vec() };
        if self.cached_for.as_ref() != Some(&key) {
            self.fogged_tiles = view.tiles().filter(|&tile| scene.is_fogged(tile)).collect();
            self.cached_for = Some(key);
        }

        let radius = 1.5 * scene.camera.zoom;
        let ink = SHADE.faded(0.24);
        for &tile in &self.fogged_tiles {
            canvas.spot(Cell::GLOW, scene.camera.centre_of(tile), radius, ink);
        }
    }
}
