//! Painting a map as country: soft edges, banks, hills and trees. Each pixel depends only on where it is.

use egui::{Vec2, vec2};

use super::art::{Cover, Surface};
use super::canvas::Image;
use crate::grid::{Rect, Tile};
use crate::rules::state::Map;

/// How far a tile bears on the pixels around it.
pub const SPILL: u32 = 3;

type Rgb = [f32; 3];

const SAND: Rgb = [200.0, 188.0, 140.0];
const SUNLIT: Rgb = [214.0, 210.0, 140.0];
const DUSK: Rgb = [44.0, 54.0, 46.0];

fn mix(one: Rgb, other: Rgb, share: f32) -> Rgb {
    std::array::from_fn(|at| one[at] + (other[at] - one[at]) * share)
}

fn scaled(colour: Rgb, by: f32) -> Rgb {
    colour.map(|part| part * by)
}

fn ramp(value: f32, low: f32, high: f32) -> f32 {
    let along = ((value - low) / (high - low)).clamp(0.0, 1.0);
    along * along * (3.0 - 2.0 * along)
}

/// From -1 to 1.
#[inline]
fn lot(x: i32, y: i32, salt: u32) -> f32 {
    let mixed =
        (x as u32).wrapping_mul(0x9E37_79B1) ^ (y as u32).wrapping_mul(0x85EB_CA77) ^ salt.wrapping_mul(0xC2B2_AE3D);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x2C1B_3C6D);
    (mixed ^ mixed >> 13).wrapping_mul(0x297A_2D39) as i32 as f32 / i32::MAX as f32
}

/// Quicker than `floor`, for anything within some thousands of the map.
#[inline]
fn below(value: f32) -> i32 {
    let whole = value as i32;
    whole - i32::from((whole as f32) > value)
}

#[inline]
fn noise(point: Vec2, salt: u32) -> f32 {
    let x = below(point.x);
    let y = below(point.y);
    let across = ramp(point.x - x as f32, 0.0, 1.0);
    let down = ramp(point.y - y as f32, 0.0, 1.0);
    let row = |y| lot(x, y, salt) * (1.0 - across) + lot(x + 1, y, salt) * across;
    row(y) * (1.0 - down) + row(y + 1) * down
}

/// The weights of a tile and its two neighbours along one axis, and how they change. They make a smooth curve.
#[inline]
fn spline(within: f32) -> ([f32; 3], [f32; 3]) {
    let before = 0.5 * (1.0 - within) * (1.0 - within);
    let after = 0.5 * within * within;
    ([before, 1.0 - before - after, after], [within - 1.0, 1.0 - 2.0 * within, within])
}

pub struct Country<'a> {
    pub map: &'a Map,
    /// As in the map's legend.
    pub surfaces: &'a [Surface],
    /// Pixels to a tile.
    pub scale: f32,
}

impl Country<'_> {
    /// Beyond the edge, the map goes on as it ends.
    #[inline]
    fn index(&self, x: i32, y: i32) -> usize {
        (y.clamp(0, self.map.height - 1) * self.map.width + x.clamp(0, self.map.width - 1)) as usize
    }

    fn surface(&self, x: i32, y: i32) -> &Surface {
        &self.surfaces[usize::from(self.map.tiles[self.index(x, y)])]
    }

    pub fn paint(&self, corner: Vec2, size: [usize; 2]) -> Image {
        let point = |at: usize| corner + vec2((at % size[0]) as f32 + 0.5, (at / size[0]) as f32 + 0.5) / self.scale;
        let mut pixels: Vec<Rgb> = (0..size[0] * size[1]).map(|at| self.ground_at(point(at))).collect();
        if self.scale >= 4.0 {
            self.plant(&mut pixels, corner, size);
        }
        let finished = |(at, &colour): (usize, &Rgb)| {
            let point = point(at);
            let outside = (-point).max(point - vec2(self.map.width as f32, self.map.height as f32)).max_elem();
            let dimmed = 0.14 * ramp(outside, 0.0, 1.5 / self.scale) + 0.16 * ramp(outside, 0.0, 12.0);
            let [red, green, blue] = mix(colour, DUSK, dimmed).map(|part| part as u8);
            [red, green, blue, 255]
        };
        Image::new(size, pixels.iter().enumerate().map(finished).collect())
    }

    fn ground_at(&self, point: Vec2) -> Rgb {
        let drift = noise(point * 0.45, 1);
        let mottle = noise(point * 2.3, 2);
        let wavy = point + vec2(drift, noise(point * 0.45, 3)) * 0.2 + Vec2::splat(mottle * 0.05);
        let x = below(wavy.x);
        let y = below(wavy.y);
        let (across, rising_across) = spline(wavy.x - x as f32);
        let (down, rising_down) = spline(wavy.y - y as f32);
        let mut kinds = [(0, 0.0_f32); 9];
        let mut count = 0;
        let mut height = 0.0;
        let mut slope = Vec2::ZERO;
        for (row, column) in (0..9).map(|at| (at / 3, at % 3)) {
            let index = self.index(x + column as i32 - 1, y + row as i32 - 1);
            let weight = across[column] * down[row];
            let kind = usize::from(self.map.tiles[index]);
            let place = kinds[..count].iter().position(|known| known.0 == kind).unwrap_or(count);
            (kinds[place], count) = ((kind, kinds[place].1 + weight), count.max(place + 1));
            if let Some(level) = self.map.elevation.get(index).map(|&level| f32::from(level)) {
                height += level * weight;
                slope += vec2(rising_across[column] * down[row], across[column] * rising_down[row]) * level;
            }
        }
        let mut land = [0.0; 3];
        let mut land_weight = 1e-9;
        let mut water = [0.0; 3];
        let mut wet = 0.0;
        for &(kind, weight) in &kinds[..count] {
            let Surface { colour, cover, .. } = self.surfaces[kind];
            if cover == Cover::Water {
                (water, wet) = (colour, wet + weight);
            } else {
                let is_floor = cover == Cover::Trees && self.scale >= 4.0;
                let pull = (weight * weight).powi(2) + 1e-9;
                land_weight += pull;
                land = mix(land, if is_floor { mix(colour, SUNLIT, 0.2) } else { colour }, pull / land_weight);
            }
        }
        let grain = lot(below(point.x * self.scale), below(point.y * self.scale), 4);
        land = mix(land, SUNLIT, 0.06 + 0.06 * noise(point * 0.17, 5) + 0.75 * (1.0 - 1.0 / (1.0 + 0.3 * height)));
        land = scaled(
            land,
            1.0 + 0.025 * drift + 0.018 * mottle + 0.014 * grain + (0.11 * (slope.x + slope.y)).clamp(-0.2, 0.14),
        );
        if slope != Vec2::ZERO && self.scale >= 4.0 {
            let to_contour = (height.fract() - 0.5).abs() / slope.length().max(1e-3) * self.scale;
            land = scaled(land, 1.0 - 0.2 * (1.0 - ramp(to_contour, 0.2, 1.2)));
        }
        if wet > 0.0 {
            let deep =
                scaled(mix(mix(water, [190.0, 220.0, 220.0], 0.3), water, ramp(wet, 0.42, 0.85)), 1.0 + 0.025 * mottle);
            land = mix(mix(land, SAND, 0.85 * ramp(wet, 0.16, 0.28)), deep, ramp(wet, 0.4, 0.41 + 1.0 / self.scale));
        }
        self.textured(land, point)
    }

    fn textured(&self, ground: Rgb, point: Vec2) -> Rgb {
        let x = below(point.x);
        let y = below(point.y);
        let Some(texture) = &self.surface(x, y).texture else { return ground };
        let [column, row] = [(point.x - x as f32, 0), (point.y - y as f32, 1)]
            .map(|(within, axis)| ((within * texture.size[axis] as f32) as usize).min(texture.size[axis] - 1));
        let [red, green, blue, alpha] = texture.pixels[row * texture.size[0] + column].map(f32::from);
        mix(ground, [red, green, blue], alpha / 255.0)
    }

    /// Trees and boulders: all their shadows, and then themselves.
    fn plant(&self, pixels: &mut [Rgb], corner: Vec2, size: [usize; 2]) {
        let far = corner + vec2(size[0] as f32, size[1] as f32) / self.scale;
        let area =
            Rect { min: Tile::new(below(corner.x), below(corner.y)), max: Tile::new(below(far.x), below(far.y)) }
                .grown(2);
        for is_shadow in [true, false] {
            for (Tile { x, y }, salt) in area.tiles().flat_map(|tile| [(tile, 10), (tile, 20)]) {
                let Surface { colour, cover, .. } = *self.surface(x, y);
                let thins_out = !self.map.bounds().contains(Tile::new(x, y)) && lot(x, y, salt + 4) < 0.0;
                if !matches!(cover, Cover::Trees | Cover::Boulders) || thins_out || (salt == 20 && lot(x, y, 7) < -0.2)
                {
                    continue;
                }
                let is_tree = cover == Cover::Trees;
                let scatter = vec2(lot(x, y, salt), lot(x, y, salt + 1));
                let centre = (vec2(x as f32 + 0.5, y as f32 + 0.5) + scatter * if is_tree { 0.38 } else { 0.2 }
                    - corner)
                    * self.scale;
                let radius = (0.42 + 0.1 * lot(x, y, salt + 2)) * self.scale;
                let tint = scaled(colour, 1.0 + 0.13 * lot(x, y, salt + 3));
                let (centre, reach) =
                    if is_shadow { (centre + Vec2::splat(0.35 * radius), 1.3 * radius) } else { (centre, radius) };
                let span = |middle: f32, most: usize| {
                    (middle - reach - 1.0).max(0.0) as usize..((middle + reach + 2.0).max(0.0) as usize).min(most)
                };
                for (row, column) in
                    span(centre.y, size[1]).flat_map(|row| span(centre.x, size[0]).map(move |column| (row, column)))
                {
                    let from = (vec2(column as f32 + 0.5, row as f32 + 0.5) - centre) / reach;
                    let pixel = &mut pixels[row * size[0] + column];
                    if is_shadow {
                        *pixel = scaled(*pixel, 1.0 - 0.28 * (1.0 - ramp(from.length(), 0.45, 1.0)));
                        continue;
                    }
                    let lumps = noise(from * if is_tree { 2.6 } else { 1.3 } + scatter * 9.0, salt);
                    let edge = (0.9 + 0.1 * lumps - from.length()) * reach + 0.5;
                    let light = 1.22 - 0.36 * (from + Vec2::splat(0.35)).length() + 0.06 * lumps;
                    *pixel = mix(*pixel, scaled(tint, light), edge.clamp(0.0, 1.0));
                }
            }
        }
    }
}
