//! Repeatable random numbers and smooth curves, for painting the ground.

use egui::Vec2;

/// Rises smoothly from 0 at `low` to 1 at `high`.
#[inline]
pub fn smoothstep(value: f32, low: f32, high: f32) -> f32 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Rounds down more quickly than `f32::floor`. The value must be well within the range of an `i32`.
#[inline]
pub fn fast_floor(value: f32) -> i32 {
    let truncated = value as i32;
    if (truncated as f32) > value { truncated - 1 } else { truncated }
}

/// A random number from -1 to 1 that is always the same for the same arguments.
#[inline]
pub fn random_at(x: i32, y: i32, seed: u32) -> f32 {
    let mut hash = (x as u32).wrapping_mul(0x9E37_79B1);
    hash ^= (y as u32).wrapping_mul(0x85EB_CA77);
    hash ^= seed.wrapping_mul(0xC2B2_AE3D);
    hash = (hash ^ (hash >> 15)).wrapping_mul(0x2C1B_3C6D);
    hash = (hash ^ (hash >> 13)).wrapping_mul(0x297A_2D39);
    hash as i32 as f32 / i32::MAX as f32
}

/// A number from -1 to 1 that varies smoothly between the random numbers at the whole points around it.
#[inline]
pub fn value_noise(point: Vec2, seed: u32) -> f32 {
    let x = fast_floor(point.x);
    let y = fast_floor(point.y);
    let across = smoothstep(point.x - x as f32, 0.0, 1.0);
    let down = smoothstep(point.y - y as f32, 0.0, 1.0);
    let along_row = |row| random_at(x, row, seed) * (1.0 - across) + random_at(x + 1, row, seed) * across;
    along_row(y) * (1.0 - down) + along_row(y + 1) * down
}

/// A quadratic B-spline along one axis. Each array is for the tile before a point, its own tile, and the one after.
pub struct Spline {
    pub weights: [f32; 3],
    /// The derivatives of the weights.
    pub slopes: [f32; 3],
}

impl Spline {
    /// `offset` is how far the point is into its tile, from 0 to 1.
    #[inline]
    pub fn at(offset: f32) -> Self {
        let before = 0.5 * (1.0 - offset) * (1.0 - offset);
        let after = 0.5 * offset * offset;
        Self { weights: [before, 1.0 - before - after, after], slopes: [offset - 1.0, 1.0 - 2.0 * offset, offset] }
    }
}
