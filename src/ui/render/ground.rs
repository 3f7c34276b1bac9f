//! The ground in squares, each painted when it comes into view and again only if its own tiles change.

use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Rect, Vec2, pos2, vec2};
use rustc_hash::{FxHashMap, FxHasher};

use super::Scene;
use super::art::{Art, Surface};
use super::canvas::{Image, Ink, Quad};
use super::country::{Country, SPILL};
use crate::grid::{self, Tile};
use crate::rules::state::Map;

/// A square's side in pixels, and the most pixels to a tile.
const SIDE: i32 = 128;
const FINEST: u32 = 64;
/// A coarser picture stands in until the fine one is ready.
const COARSER: u32 = 8;
const MOST_KEPT: usize = 1200;

pub struct Patch {
    pub image: Rc<Image>,
    pub quad: Quad,
}

/// Pixels to a tile, and its place counted in squares.
type Key = (u32, Tile);

struct Square {
    image: Rc<Image>,
    contents: u64,
    /// The version of the map that it was last found true for.
    checked: u64,
}

#[derive(Default)]
pub struct Ground {
    squares: FxHashMap<Key, Square>,
    drawn_for: Option<(Arc<Map>, u64)>,
    version: u64,
}

fn tiles_of((scale, place): Key) -> grid::Rect {
    let span = SIDE / scale as i32;
    let min = Tile::new(place.x * span, place.y * span);
    grid::Rect { min, max: min + Tile::new(span - 1, span - 1) }
}

fn keys_over(area: grid::Rect, scale: u32) -> impl Iterator<Item = Key> {
    let square = |tile: Tile| Tile::new(tile.x.div_euclid(SIDE / scale as i32), tile.y.div_euclid(SIDE / scale as i32));
    grid::Rect { min: square(area.min), max: square(area.max) }.tiles().map(move |place| (scale, place))
}

fn contents(map: &Map, surfaces: &[Surface], key: Key) -> u64 {
    let area = tiles_of(key).grown(SPILL);
    let bounds = map.bounds();
    let mut hasher = FxHasher::default();
    (map.width, map.height).hash(&mut hasher);
    for tile in (grid::Rect { min: bounds.clamp(area.min), max: bounds.clamp(area.max) }).tiles() {
        let Surface { colour, cover, texture } = &surfaces[usize::from(map.tiles[bounds.position_of(tile)])];
        (colour.map(f32::to_bits), cover, texture.as_ref().map(|image| image.id), map.level(tile)).hash(&mut hasher);
    }
    hasher.finish()
}

impl Ground {
    /// With whether all are as fine and as fresh as they should be.
    pub fn patches(&mut self, scene: &Scene, art: &Art, patience: Duration) -> (Vec<Patch>, bool) {
        let map = &scene.battle.state().map;
        let camera = scene.camera;
        let began = Instant::now();
        if !self.drawn_for.as_ref().is_some_and(|(drawn, rules)| Arc::ptr_eq(drawn, map) && *rules == scene.revisions.0)
        {
            (self.drawn_for, self.version) = (Some((Arc::clone(map), scene.revisions.0)), self.version + 1);
        }
        let surfaces: Vec<Surface> = map.legend.iter().map(|&id| art.surface(id)).collect();
        let scale = ((0.8 * camera.zoom * camera.density) as u32).next_power_of_two().min(FINEST);
        let mut fine: Vec<Key> = keys_over(camera.visible(), scale).collect();
        let middle = camera.tile_at(camera.viewport.center());
        fine.sort_by_key(|&key| tiles_of(key).min.spread(middle));

        let mut painted_any = false;
        let mut refresh = |squares: &mut FxHashMap<Key, Square>, key: Key, is_urgent: bool| {
            let known = squares.get_mut(&key);
            if known.as_ref().is_some_and(|square| square.checked == self.version) {
                return true;
            }
            let contents = contents(map, &surfaces, key);
            if let Some(square) = known.filter(|square| square.contents == contents) {
                square.checked = self.version;
            } else if is_urgent || !std::mem::replace(&mut painted_any, true) || began.elapsed() < patience {
                // With a rim of one pixel, so that no seam shows when it is stretched.
                let min = tiles_of(key).min;
                let scale = key.0 as f32;
                let corner = vec2(min.x as f32, min.y as f32) - Vec2::splat(1.0 / scale);
                let image = Country { map, surfaces: &surfaces, scale }.paint(corner, [SIDE as usize + 2; 2]);
                squares.insert(key, Square { image: Rc::new(image), contents, checked: self.version });
            } else {
                return false;
            }
            true
        };
        let stale = fine.iter().filter(|&&key| !refresh(&mut self.squares, key, false)).count();
        let has_gaps = fine.iter().any(|key| !self.squares.contains_key(key));
        let coarse: Vec<Key> =
            keys_over(camera.visible(), (scale / COARSER).max(1)).filter(|_| has_gaps && scale > 1).collect();
        coarse.iter().for_each(|&key| _ = refresh(&mut self.squares, key, true));
        if self.squares.len() > MOST_KEPT {
            self.squares.retain(|key, _| fine.contains(key) || coarse.contains(key));
        }
        let source = Rect::from_min_size(pos2(1.0, 1.0), Vec2::splat(SIDE as f32));
        let patch = |key: &Key| {
            let quad = Quad::upright(camera.area(tiles_of(*key)), source, Ink::WHITE);
            Some(Patch { image: Rc::clone(&self.squares.get(key)?.image), quad })
        };
        (coarse.iter().chain(&fine).filter_map(patch).collect(), stale == 0)
    }
}
