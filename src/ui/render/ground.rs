//! Caches the ground as square chunks. Each is painted when it comes into view, and again only if its tiles change.

use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Rect, Vec2, pos2, vec2};
use rustc_hash::{FxHashMap, FxHasher};

use crate::grid::{self, Tile};
use crate::rules::state::Map;
use crate::ui::render::art::{Art, Surface};
use crate::ui::render::camera::Camera;
use crate::ui::render::canvas::{Image, Ink, Quad};
use crate::ui::render::landscape::{Landscape, TILE_INFLUENCE};
use crate::ui::render::scene::Scene;

/// The side of a chunk, in pixels.
const CHUNK_SIZE: i32 = 128;
/// The most pixels that are painted along the side of a tile.
const MAX_SCALE: u32 = 64;
/// Until a chunk has been painted, one that is this many times coarser stands in for it.
const PLACEHOLDER_COARSENESS: u32 = 8;
/// When more chunks than this are cached, those that are not in use are dropped.
const MAX_CHUNKS: usize = 1200;

/// An image of some ground, and where to draw it.
pub struct Patch {
    pub image: Rc<Image>,
    pub quad: Quad,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ChunkKey {
    /// The number of pixels along the side of a tile.
    scale: u32,
    /// The chunk's column and row among the chunks of that scale.
    position: Tile,
}

impl ChunkKey {
    fn tiles(self) -> grid::Rect {
        let side = tiles_per_chunk(self.scale);
        let min = Tile::new(self.position.x * side, self.position.y * side);
        grid::Rect { min, max: min + Tile::new(side - 1, side - 1) }
    }
}

fn tiles_per_chunk(scale: u32) -> i32 {
    CHUNK_SIZE / scale as i32
}

fn chunks_in_view(camera: &Camera, scale: u32) -> Vec<ChunkKey> {
    let side = tiles_per_chunk(scale);
    let chunk_of = |tile: Tile| Tile::new(tile.x.div_euclid(side), tile.y.div_euclid(side));
    let view = camera.visible();
    let positions = grid::Rect { min: chunk_of(view.min), max: chunk_of(view.max) };
    positions.tiles().map(|position| ChunkKey { scale, position }).collect()
}

struct Chunk {
    image: Rc<Image>,
    /// A hash of everything that the image was painted from.
    content_hash: u64,
    /// The last `Ground::version` at which the hash was found to be right.
    checked_version: u64,
}

#[derive(Default)]
pub struct Ground {
    chunks: FxHashMap<ChunkKey, Chunk>,
    /// The map and the revision of the rules in the last scene.
    map: Option<Arc<Map>>,
    rules_revision: u64,
    /// This goes up whenever either of those changes, and then each chunk must be checked again.
    version: u64,
}

impl Ground {
    /// Returns the patches that cover the view, and whether all of them are up to date and at full detail.
    pub fn patches(&mut self, scene: &Scene, art: &Art, time_limit: Duration) -> (Vec<Patch>, bool) {
        let started = Instant::now();
        let camera = &scene.camera;
        let map = &scene.battle.state().map;
        self.update_version(map, scene.rules_revision());
        let surfaces: Vec<Surface> = map.legend.iter().map(|&terrain| art.surface(terrain)).collect();

        // The middle of the screen is painted first.
        let scale = ((0.8 * camera.zoom * camera.density) as u32).next_power_of_two().min(MAX_SCALE);
        let mut detailed = chunks_in_view(camera, scale);
        let middle = camera.tile_at(camera.viewport.center());
        detailed.sort_by_key(|key| key.tiles().min.distance_squared(middle));

        // At least one chunk is painted however short the time is, so that the ground is finished in the end.
        let mut has_painted = false;
        let mut is_finished = true;
        for &key in &detailed {
            let Some(content_hash) = self.hash_if_stale(key, map, &surfaces) else { continue };
            if !has_painted || started.elapsed() < time_limit {
                self.paint_chunk(key, map, &surfaces, content_hash);
                has_painted = true;
            } else {
                is_finished = false;
            }
        }

        // Placeholders are painted even when the time is up, since the view would have holes without them.
        let mut placeholders = Vec::new();
        let has_holes = detailed.iter().any(|key| !self.chunks.contains_key(key));
        if has_holes && scale > 1 {
            placeholders = chunks_in_view(camera, (scale / PLACEHOLDER_COARSENESS).max(1));
        }
        for &key in &placeholders {
            if let Some(content_hash) = self.hash_if_stale(key, map, &surfaces) {
                self.paint_chunk(key, map, &surfaces, content_hash);
            }
        }

        if self.chunks.len() > MAX_CHUNKS {
            self.chunks.retain(|key, _| detailed.contains(key) || placeholders.contains(key));
        }
        let patches = placeholders.iter().chain(&detailed).filter_map(|&key| self.patch(key, camera)).collect();
        (patches, is_finished)
    }

    fn update_version(&mut self, map: &Arc<Map>, rules_revision: u64) {
        let is_same_map = self.map.as_ref().is_some_and(|last| Arc::ptr_eq(last, map));
        if !is_same_map || self.rules_revision != rules_revision {
            self.map = Some(Arc::clone(map));
            self.rules_revision = rules_revision;
            self.version += 1;
        }
    }

    /// Returns a chunk's new content hash if it needs painting. Otherwise it notes that the chunk has been checked.
    fn hash_if_stale(&mut self, key: ChunkKey, map: &Map, surfaces: &[Surface]) -> Option<u64> {
        let Some(chunk) = self.chunks.get_mut(&key) else { return Some(hash_content(key, map, surfaces)) };
        if chunk.checked_version == self.version {
            return None;
        }

        let content_hash = hash_content(key, map, surfaces);
        if chunk.content_hash != content_hash {
            return Some(content_hash);
        }
        chunk.checked_version = self.version;
        None
    }

    /// The image gets a border of one pixel, so that no seam shows between chunks when they are stretched.
    fn paint_chunk(&mut self, key: ChunkKey, map: &Map, surfaces: &[Surface], content_hash: u64) {
        let scale = key.scale as f32;
        let first_tile = key.tiles().min;
        let corner = vec2(first_tile.x as f32, first_tile.y as f32) - Vec2::splat(1.0 / scale);
        let side = CHUNK_SIZE as usize + 2;
        let image = Landscape { map, surfaces, scale }.paint(corner, [side, side]);
        self.chunks.insert(key, Chunk { image: Rc::new(image), content_hash, checked_version: self.version });
    }

    fn patch(&self, key: ChunkKey, camera: &Camera) -> Option<Patch> {
        let chunk = self.chunks.get(&key)?;
        let inside_border = Rect::from_min_size(pos2(1.0, 1.0), Vec2::splat(CHUNK_SIZE as f32));
        let quad = Quad::axis_aligned(camera.area_rect(key.tiles()), inside_border, Ink::WHITE);
        Some(Patch { image: Rc::clone(&chunk.image), quad })
    }
}

/// Hashes everything about the map that affects how a chunk looks.
fn hash_content(key: ChunkKey, map: &Map, surfaces: &[Surface]) -> u64 {
    let bounds = map.bounds();
    let nearby = key.tiles().grown(TILE_INFLUENCE);
    let nearby_on_map = grid::Rect { min: bounds.clamp(nearby.min), max: bounds.clamp(nearby.max) };

    let mut hasher = FxHasher::default();
    map.width.hash(&mut hasher);
    map.height.hash(&mut hasher);
    for tile in nearby_on_map.tiles() {
        let surface = &surfaces[usize::from(map.tiles[bounds.position_of(tile)])];
        surface.colour.map(f32::to_bits).hash(&mut hasher);
        surface.cover.hash(&mut hasher);
        surface.texture.as_ref().map(|image| image.id).hash(&mut hasher);
        map.level(tile).hash(&mut hasher);
    }
    hasher.finish()
}
