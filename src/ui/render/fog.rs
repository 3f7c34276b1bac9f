//! Shading the tiles that the player's sides do not see.

use super::Scene;
use super::canvas::{Canvas, Cell, Ink};
use crate::grid::{Rect, Tile};
use crate::rules::state::SideId;

/// With more tiles than this in view, nothing is shaded. Enemies are hidden at any zoom.
const MOST_TILES: i32 = 30_000;

type Key = ((u64, u64), Rect, Vec<SideId>);

#[derive(Default)]
pub struct Fog(Option<(Key, Vec<Tile>)>);

impl Fog {
    pub fn draw(&mut self, scene: &Scene, canvas: &mut Canvas) {
        let visible = scene.camera.visible().within(scene.battle.bounds());
        let Some(sides) = scene.watchers.filter(|_| visible.width() * visible.height() <= MOST_TILES) else { return };
        let key = (scene.revisions, visible, sides.to_vec());
        self.0.take_if(|(drawn_for, _)| *drawn_for != key);
        let unseen = || (key, visible.tiles().filter(|&tile| !scene.shows_tile(tile)).collect());
        for &tile in &self.0.get_or_insert_with(unseen).1 {
            canvas.spot(
                Cell::GLOW,
                scene.camera.centre_of(tile),
                1.5 * scene.camera.zoom,
                Ink::of([16, 22, 30]).faded(0.24),
            );
        }
    }
}
