//! Places on the board.

use super::Facing;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::{Add, Sub};

/// A tile, or an offset between two. `x` grows east and `y` south.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(i32, i32)", into = "(i32, i32)")]
pub struct Tile {
    pub x: i32,
    pub y: i32,
}

impl Tile {
    /// Coordinates from outside are kept within this, so that sums of them cannot overflow.
    pub const FARTHEST: i32 = 1_000_000;

    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// Distance in king's moves.
    pub fn distance(self, other: Self) -> u32 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }

    /// The square of the straight-line distance, which breaks ties between equal king's distances.
    #[inline]
    pub fn distance_squared(self, other: Self) -> i64 {
        (self - other).dot(self - other)
    }

    pub fn dot(self, other: Self) -> i64 {
        i64::from(self.x) * i64::from(other.x) + i64::from(self.y) * i64::from(other.y)
    }

    /// Positive when `other` points to the right of `self`.
    pub fn cross(self, other: Self) -> i64 {
        i64::from(self.x) * i64::from(other.y) - i64::from(self.y) * i64::from(other.x)
    }

    #[inline]
    pub fn step(self, facing: Facing) -> Self {
        self + facing.offset()
    }

    /// The nearest of the eight facings, or None from a tile to itself.
    #[inline]
    pub fn direction_to(self, other: Self) -> Option<Facing> {
        use Facing::{E, N, NE, NW, S, SE, SW, W};
        const BY_OFFSET: [Option<Facing>; 9] =
            [Some(NW), Some(N), Some(NE), Some(W), None, Some(E), Some(SW), Some(S), Some(SE)];

        let Self { x, y } = other - self;
        let across = i64::from(x).abs();
        let down = i64::from(y).abs();
        // The direction is diagonal if the shorter leg is over tan 22.5° = √2 − 1 of the longer.
        let is_diagonal = (across + down).pow(2) > 2 * across.max(down).pow(2);
        let step_x = if is_diagonal || across > down { x.signum() } else { 0 };
        let step_y = if is_diagonal || down > across { y.signum() } else { 0 };
        BY_OFFSET[(3 * step_y + step_x + 4) as usize]
    }

    pub fn neighbours(self) -> impl Iterator<Item = Self> {
        Facing::ALL.into_iter().map(move |facing| self.step(facing))
    }

    /// The tiles exactly `radius` away, clockwise from the one that `first` points at.
    pub fn ring(self, radius: i32, first: Facing) -> impl Iterator<Item = Self> {
        (0..(8 * radius).max(1)).map(move |along| self + Self::on_ring(radius, along + first as i32 * radius))
    }

    /// Turns an offset from facing north to `facing`, by sliding it along its square ring.
    #[inline]
    pub fn turned_to(self, facing: Facing) -> Self {
        let Self { x, y } = if facing.is_diagonal() { self.turned_an_eighth() } else { self };
        match facing {
            Facing::N | Facing::NE => Self::new(x, y),
            Facing::E | Facing::SE => Self::new(-y, x),
            Facing::S | Facing::SW => Self::new(-x, -y),
            Facing::W | Facing::NW => Self::new(y, -x),
        }
    }

    fn turned_an_eighth(self) -> Self {
        let Self { x, y } = self;
        let radius = x.abs().max(y.abs());
        // This is the true rotation scaled by √2, which clamping brings back onto the ring.
        let across = x - y;
        let down = x + y;
        Self::new(across.clamp(-radius, radius), down.clamp(-radius, radius))
    }

    fn on_ring(radius: i32, clockwise_from_north: i32) -> Self {
        if radius == 0 {
            return Self::default();
        }
        let from_corner = (clockwise_from_north + radius).rem_euclid(8 * radius);
        let along = from_corner % (2 * radius) - radius;
        match from_corner / (2 * radius) {
            0 => Self::new(along, -radius),
            1 => Self::new(radius, along),
            2 => Self::new(-along, radius),
            _ => Self::new(-radius, -along),
        }
    }

    /// The straight walk to `goal`, without the start.
    pub fn line_to(self, goal: Self) -> impl Iterator<Item = Self> {
        let length = self.distance(goal) as i32;
        let offset = goal - self;
        // This is Bresenham's line. Halves round toward the start, which every rotation and mirror image does alike.
        let mut error = Self::new(length - 1, length - 1);
        let mut tile = self;
        (0..length).map(move |_| {
            error = error + Self::new(2 * offset.x.abs(), 2 * offset.y.abs());
            if error.x >= 2 * length {
                error.x -= 2 * length;
                tile.x += offset.x.signum();
            }
            if error.y >= 2 * length {
                error.y -= 2 * length;
                tile.y += offset.y.signum();
            }
            tile
        })
    }

    /// The tile nearest to the mean of `tiles`.
    pub fn centre_of(tiles: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut x = 0.0;
        let mut y = 0.0;
        let mut count = 0.0_f64;
        for tile in tiles {
            x += f64::from(tile.x);
            y += f64::from(tile.y);
            count += 1.0;
        }
        if count == 0.0 {
            return None;
        }
        Some(Self::new((x / count).round_ties_even() as i32, (y / count).round_ties_even() as i32))
    }
}

impl Add for Tile {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Tile {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl From<(i32, i32)> for Tile {
    fn from((x, y): (i32, i32)) -> Self {
        Self::new(x.clamp(-Self::FARTHEST, Self::FARTHEST), y.clamp(-Self::FARTHEST, Self::FARTHEST))
    }
}

impl From<Tile> for (i32, i32) {
    fn from(tile: Tile) -> Self {
        (tile.x, tile.y)
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A rectangle of tiles, both corners included. It is empty when `max` is before `min`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    pub min: Tile,
    pub max: Tile,
}

impl Rect {
    pub const NONE: Self = Self { min: Tile::new(0, 0), max: Tile::new(-1, -1) };

    /// A rectangle with its top left corner at (0, 0).
    pub fn of_size(width: i32, height: i32) -> Self {
        Self { min: Tile::new(0, 0), max: Tile::new(width - 1, height - 1) }
    }

    pub fn at(tile: Tile) -> Self {
        Self { min: tile, max: tile }
    }

    #[inline]
    pub fn around(centre: Tile, radius: u32) -> Self {
        Self::at(centre).grown(radius)
    }

    #[inline]
    pub fn grown(self, by: u32) -> Self {
        let by = by.min(Tile::FARTHEST as u32) as i32;
        Self { min: self.min - Tile::new(by, by), max: self.max + Tile::new(by, by) }
    }

    pub fn including(self, tile: Tile) -> Self {
        Self {
            min: Tile::new(self.min.x.min(tile.x), self.min.y.min(tile.y)),
            max: Tile::new(self.max.x.max(tile.x), self.max.y.max(tile.y)),
        }
    }

    #[inline]
    pub fn within(self, other: Self) -> Self {
        Self {
            min: Tile::new(self.min.x.max(other.min.x), self.min.y.max(other.min.y)),
            max: Tile::new(self.max.x.min(other.max.x), self.max.y.min(other.max.y)),
        }
    }

    pub fn contains(self, tile: Tile) -> bool {
        tile.x >= self.min.x && tile.x <= self.max.x && tile.y >= self.min.y && tile.y <= self.max.y
    }

    /// The tile of the rectangle that is nearest to `tile`.
    pub fn clamp(self, tile: Tile) -> Tile {
        Tile::new(tile.x.min(self.max.x).max(self.min.x), tile.y.min(self.max.y).max(self.min.y))
    }

    pub fn width(self) -> i32 {
        (self.max.x - self.min.x + 1).max(0)
    }

    pub fn height(self) -> i32 {
        (self.max.y - self.min.y + 1).max(0)
    }

    pub fn is_empty(self) -> bool {
        self.max.x < self.min.x || self.max.y < self.min.y
    }

    /// The index of one of its tiles, in the order of `tiles`.
    #[inline]
    pub fn position_of(self, tile: Tile) -> usize {
        ((tile.y - self.min.y) * self.width() + tile.x - self.min.x) as usize
    }

    /// Its tiles, row by row.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        let mut next = if self.width() > 0 { self.min } else { Tile::new(0, self.max.y + 1) };
        std::iter::from_fn(move || {
            let tile = next;
            next = if tile.x < self.max.x { Tile::new(tile.x + 1, tile.y) } else { Tile::new(self.min.x, tile.y + 1) };
            if tile.y <= self.max.y { Some(tile) } else { None }
        })
        .fuse()
    }
}
