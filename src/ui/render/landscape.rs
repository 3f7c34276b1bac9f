//! Paints a map as a landscape, with soft edges, shores, hills and trees.
//!
//! A pixel's colour depends only on where it is on the map, so images that are painted separately fit together.

use std::ops::Range;

use egui::{Vec2, vec2};

use crate::grid::{Rect, Tile};
use crate::rules::state::Map;
use crate::ui::render::art::{Cover, Surface};
use crate::ui::render::camera::middle_of;
use crate::ui::render::canvas::Image;
use crate::ui::render::noise::{Spline, fast_floor, random_at, smoothstep, value_noise};

/// A tile affects no pixel that is more than this many tiles away.
pub const TILE_INFLUENCE: u32 = 3;
/// With fewer pixels to a tile than this, trees, boulders and contour lines are left out.
const MIN_SCALE_FOR_DETAIL: f32 = 4.0;

/// A tile has up to two props. Each takes its random numbers from its own seed and the few that follow it.
const FIRST_PROP_SEED: u32 = 10;
const SECOND_PROP_SEED: u32 = 20;

/// Each channel runs from 0 to 255.
type Rgb = [f32; 3];

const SAND: Rgb = [200.0, 188.0, 140.0];
const SHALLOWS: Rgb = [190.0, 220.0, 220.0];
const SUNLIT: Rgb = [214.0, 210.0, 140.0];
const OFF_MAP: Rgb = [44.0, 54.0, 46.0];

fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * share)
}

fn scaled(colour: Rgb, brightness: f32) -> Rgb {
    colour.map(|channel| channel * brightness)
}

fn tile_of(point: Vec2) -> Tile {
    Tile::new(fast_floor(point.x), fast_floor(point.y))
}

pub struct Landscape<'a> {
    pub map: &'a Map,
    /// The surface of each terrain, in the order of the map's legend.
    pub surfaces: &'a [Surface],
    /// The number of pixels along the side of a tile.
    pub scale: f32,
}

#[derive(Clone, Copy, Default)]
struct TerrainWeight {
    /// The terrain's index in the map's legend.
    terrain: usize,
    weight: f32,
}

/// The weighted average of the nine tiles around a point.
#[derive(Default)]
struct Neighbourhood {
    /// Only the first `terrain_count` are in use. It is an array so that a pixel needs no allocation.
    terrains: [TerrainWeight; 9],
    terrain_count: usize,
    height: f32,
    slope: Vec2,
}

impl Neighbourhood {
    #[inline]
    fn terrains(&self) -> &[TerrainWeight] {
        &self.terrains[..self.terrain_count]
    }

    #[inline]
    fn add_terrain(&mut self, terrain: usize, weight: f32) {
        if let Some(index) = self.terrains().iter().position(|known| known.terrain == terrain) {
            self.terrains[index].weight += weight;
        } else {
            self.terrains[self.terrain_count] = TerrainWeight { terrain, weight };
            self.terrain_count += 1;
        }
    }
}

/// The colours of the terrains around a point, before any lighting.
struct BaseColours {
    land: Rgb,
    water: Rgb,
    /// How much of the neighbourhood is water, from 0 to 1.
    wetness: f32,
}

impl Landscape<'_> {
    /// Paints an image of `size` pixels. `corner` is the point of the map at its top left, in tiles.
    pub fn paint(&self, corner: Vec2, size: [usize; 2]) -> Image {
        let [width, height] = size;
        let point_of = |index: usize| corner + pixel_centre(index % width, index / width) / self.scale;

        let mut colours: Vec<Rgb> = (0..width * height).map(|index| self.ground_colour(point_of(index))).collect();

        if self.shows_detail() {
            let props = self.props_near(corner, size);
            // All the shadows come first, so that none falls on top of a neighbouring prop.
            for prop in &props {
                prop.paint_shadow(&mut colours, size);
            }
            for prop in &props {
                prop.paint(&mut colours, size);
            }
        }

        let mut pixels = Vec::with_capacity(colours.len());
        for (index, &colour) in colours.iter().enumerate() {
            let [red, green, blue] = self.dim_if_off_map(colour, point_of(index));
            pixels.push([red as u8, green as u8, blue as u8, 255]);
        }
        Image::new(size, pixels)
    }

    fn shows_detail(&self) -> bool {
        self.scale >= MIN_SCALE_FOR_DETAIL
    }

    /// A tile beyond the edge is given the index of the nearest one, so the landscape goes on outside the map.
    #[inline]
    fn tile_index(&self, x: i32, y: i32) -> usize {
        let column = x.clamp(0, self.map.width - 1);
        let row = y.clamp(0, self.map.height - 1);
        (row * self.map.width + column) as usize
    }

    fn surface_at(&self, tile: Tile) -> &Surface {
        let terrain = self.map.tiles[self.tile_index(tile.x, tile.y)];
        &self.surfaces[usize::from(terrain)]
    }

    fn ground_colour(&self, point: Vec2) -> Rgb {
        // Looking at the map a little to one side of the point makes the borders between terrains wavy.
        let coarse_noise = value_noise(point * 0.45, 1);
        let fine_noise = value_noise(point * 2.3, 2);
        let drift = vec2(coarse_noise, value_noise(point * 0.45, 3));
        let around = self.neighbourhood(point + drift * 0.2 + Vec2::splat(fine_noise * 0.05));
        let base = self.base_colours(&around);

        // Higher ground is paler.
        let height_paleness = 0.75 * (1.0 - 1.0 / (1.0 + 0.3 * around.height));
        let paleness = 0.06 + 0.06 * value_noise(point * 0.17, 5) + height_paleness;
        let mut colour = mix(base.land, SUNLIT, paleness);

        // The light comes from the top left.
        let slope_light = (0.11 * (around.slope.x + around.slope.y)).clamp(-0.2, 0.14);
        let grain = random_at(fast_floor(point.x * self.scale), fast_floor(point.y * self.scale), 4);
        colour = scaled(colour, 1.0 + 0.025 * coarse_noise + 0.018 * fine_noise + 0.014 * grain + slope_light);

        if around.slope != Vec2::ZERO && self.shows_detail() {
            colour = self.with_contour_line(colour, &around);
        }
        if base.wetness > 0.0 {
            colour = self.with_water(colour, &base, fine_noise);
        }
        self.with_texture(colour, point)
    }

    #[inline]
    fn neighbourhood(&self, point: Vec2) -> Neighbourhood {
        let Tile { x, y } = tile_of(point);
        let across = Spline::at(point.x - x as f32);
        let down = Spline::at(point.y - y as f32);

        let mut around = Neighbourhood::default();
        for row in 0..3 {
            for column in 0..3 {
                let index = self.tile_index(x + column as i32 - 1, y + row as i32 - 1);
                let weight = across.weights[column] * down.weights[row];
                around.add_terrain(usize::from(self.map.tiles[index]), weight);

                if let Some(&level) = self.map.elevation.get(index) {
                    let slope_x = across.slopes[column] * down.weights[row];
                    let slope_y = across.weights[column] * down.slopes[row];
                    around.height += f32::from(level) * weight;
                    around.slope += vec2(slope_x, slope_y) * f32::from(level);
                }
            }
        }
        around
    }

    #[inline]
    fn base_colours(&self, around: &Neighbourhood) -> BaseColours {
        let mut base = BaseColours { land: [0.0; 3], water: [0.0; 3], wetness: 0.0 };
        let mut land_weight = 1e-9;
        for &TerrainWeight { terrain, weight } in around.terrains() {
            let Surface { mut colour, cover, .. } = self.surfaces[terrain];
            if cover == Cover::Water {
                base.water = colour;
                base.wetness += weight;
                continue;
            }

            // A forest's floor is lighter than the trees that are painted on it.
            if cover == Cover::Trees && self.shows_detail() {
                colour = mix(colour, SUNLIT, 0.2);
            }
            // The fourth power favours the nearest terrain, which keeps the blend between two of them narrow.
            let sharpened = (weight * weight).powi(2) + 1e-9;
            land_weight += sharpened;
            base.land = mix(base.land, colour, sharpened / land_weight);
        }
        base
    }

    /// Darkens a thin line halfway between one level and the next.
    #[inline]
    fn with_contour_line(&self, colour: Rgb, around: &Neighbourhood) -> Rgb {
        let pixels_to_line = (around.height.fract() - 0.5).abs() / around.slope.length().max(1e-3) * self.scale;
        scaled(colour, 1.0 - 0.2 * (1.0 - smoothstep(pixels_to_line, 0.2, 1.2)))
    }

    /// As the wetness grows, land turns into sand, then shallows, and then deep water.
    #[inline]
    fn with_water(&self, land: Rgb, base: &BaseColours, ripple: f32) -> Rgb {
        let shore = mix(land, SAND, 0.85 * smoothstep(base.wetness, 0.16, 0.28));
        let shallows = mix(base.water, SHALLOWS, 0.3);
        let water = mix(shallows, base.water, smoothstep(base.wetness, 0.42, 0.85));
        let rippled_water = scaled(water, 1.0 + 0.025 * ripple);
        mix(shore, rippled_water, smoothstep(base.wetness, 0.4, 0.41 + 1.0 / self.scale))
    }

    /// Lays a mod's own picture over the ground, if the terrain has one.
    fn with_texture(&self, ground: Rgb, point: Vec2) -> Rgb {
        let tile = tile_of(point);
        let Some(texture) = &self.surface_at(tile).texture else { return ground };
        let [red, green, blue, alpha] = texture.sample(point.x - tile.x as f32, point.y - tile.y as f32).map(f32::from);
        mix(ground, [red, green, blue], alpha / 255.0)
    }

    /// The ground darkens sharply at the map's edge, and then gradually further out.
    fn dim_if_off_map(&self, colour: Rgb, point: Vec2) -> Rgb {
        let map_size = vec2(self.map.width as f32, self.map.height as f32);
        let tiles_outside = (-point).max(point - map_size).max_elem();
        let sharp = 0.14 * smoothstep(tiles_outside, 0.0, 1.5 / self.scale);
        let gradual = 0.16 * smoothstep(tiles_outside, 0.0, 12.0);
        mix(colour, OFF_MAP, sharp + gradual)
    }

    /// The props that may reach into an image, in the order in which they are painted.
    fn props_near(&self, corner: Vec2, [width, height]: [usize; 2]) -> Vec<Prop> {
        let far_corner = corner + vec2(width as f32, height as f32) / self.scale;
        let area = Rect { min: tile_of(corner), max: tile_of(far_corner) }.grown(2);

        let mut props = Vec::new();
        for tile in area.tiles() {
            for seed in [FIRST_PROP_SEED, SECOND_PROP_SEED] {
                if self.has_prop(tile, seed) {
                    props.push(self.prop(tile, seed, corner));
                }
            }
        }
        props
    }

    fn has_prop(&self, tile: Tile, seed: u32) -> bool {
        if !matches!(self.surface_at(tile).cover, Cover::Trees | Cover::Boulders) {
            return false;
        }
        // Four tiles in ten have no second prop, and half of all props are left out beyond the map's edge.
        let is_missing_second = seed == SECOND_PROP_SEED && random_at(tile.x, tile.y, 7) < -0.2;
        let is_thinned_out = !self.map.bounds().contains(tile) && random_at(tile.x, tile.y, seed + 4) < 0.0;
        !is_missing_second && !is_thinned_out
    }

    fn prop(&self, tile: Tile, seed: u32, corner: Vec2) -> Prop {
        let surface = self.surface_at(tile);
        let is_tree = surface.cover == Cover::Trees;
        let random = |index: u32| random_at(tile.x, tile.y, seed + index);
        let jitter = vec2(random(0), random(1));
        let max_offset = if is_tree { 0.38 } else { 0.2 };
        Prop {
            centre: (middle_of(tile) + jitter * max_offset - corner) * self.scale,
            radius: (0.42 + 0.1 * random(2)) * self.scale,
            colour: scaled(surface.colour, 1.0 + 0.13 * random(3)),
            lump_frequency: if is_tree { 2.6 } else { 1.3 },
            lump_offset: jitter * 9.0,
            seed,
        }
    }
}

/// A tree or a boulder, which is painted as a lumpy ball. Its centre and radius are in pixels of the image.
struct Prop {
    centre: Vec2,
    radius: f32,
    colour: Rgb,
    /// These three choose the noise that makes its lumps.
    lump_frequency: f32,
    lump_offset: Vec2,
    seed: u32,
}

impl Prop {
    fn paint_shadow(&self, colours: &mut [Rgb], [width, height]: [usize; 2]) {
        let centre = self.centre + Vec2::splat(0.35 * self.radius);
        let radius = 1.3 * self.radius;
        for row in pixels_around(centre.y, radius, height) {
            for column in pixels_around(centre.x, radius, width) {
                let offset = (pixel_centre(column, row) - centre) / radius;
                let darkness = 0.28 * (1.0 - smoothstep(offset.length(), 0.45, 1.0));
                let pixel = &mut colours[row * width + column];
                *pixel = scaled(*pixel, 1.0 - darkness);
            }
        }
    }

    fn paint(&self, colours: &mut [Rgb], [width, height]: [usize; 2]) {
        for row in pixels_around(self.centre.y, self.radius, height) {
            for column in pixels_around(self.centre.x, self.radius, width) {
                let offset = (pixel_centre(column, row) - self.centre) / self.radius;
                let lumps = value_noise(offset * self.lump_frequency + self.lump_offset, self.seed);
                let coverage = (0.9 + 0.1 * lumps - offset.length()) * self.radius + 0.5;
                let light = 1.22 - 0.36 * (offset + Vec2::splat(0.35)).length() + 0.06 * lumps;
                let pixel = &mut colours[row * width + column];
                *pixel = mix(*pixel, scaled(self.colour, light), coverage.clamp(0.0, 1.0));
            }
        }
    }
}

fn pixel_centre(column: usize, row: usize) -> Vec2 {
    vec2(column as f32 + 0.5, row as f32 + 0.5)
}

/// The rows or columns that a circle may touch, clipped to an image that has `count` of them.
fn pixels_around(centre: f32, radius: f32, count: usize) -> Range<usize> {
    let start = (centre - radius - 1.0).max(0.0) as usize;
    let end = (centre + radius + 2.0).max(0.0) as usize;
    start..end.min(count)
}
