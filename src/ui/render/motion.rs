//! How single units move on the screen: walking, striking and being thrown back. Times are in seconds.

use std::f64::consts::PI;

use egui::Vec2;
use rustc_hash::FxHashMap;

use crate::grid::Tile;
use crate::rules::state::UnitId;
use crate::ui::render::camera::middle_of;
use crate::ui::render::soldiers::Figure;

pub const STEP_TIME: f64 = 0.13;
pub const STRIKE_TIME: f64 = 0.36;
/// A man who is pushed gives way more slowly than he walks.
const PUSHED_STEP_TIME: f64 = 0.4;
const RECOIL_TIME: f64 = 0.55;
/// He is thrown back in this share of that time, and recovers in the rest.
const SHARE_THROWN: f32 = 0.18;

struct Walk {
    /// The first is the tile where the walk began.
    tiles: Vec<Tile>,
    starts: f64,
    is_pushed: bool,
}

impl Walk {
    fn step_time(&self) -> f64 {
        if self.is_pushed { PUSHED_STEP_TIME } else { STEP_TIME }
    }

    fn ends(&self) -> f64 {
        self.starts + self.step_time() * (self.tiles.len() - 1) as f64
    }

    fn position(&self, now: f64, at: Tile) -> Vec2 {
        let steps_taken = ((now - self.starts) / self.step_time()) as f32;
        let point_after = |steps: usize| middle_of(self.tiles.get(steps).copied().unwrap_or(at));
        let previous = point_after(steps_taken as usize);
        let next = point_after(steps_taken as usize + 1);
        // A push is sudden at first, and then he digs his heels in.
        let share = if self.is_pushed { 1.0 - (1.0 - steps_taken.fract()).powi(3) } else { steps_taken.fract() };
        previous + (next - previous) * share
    }
}

struct Strike {
    /// A unit vector from the attacker toward the target.
    direction: Vec2,
    starts: f64,
}

struct Recoil {
    /// How far he is thrown, in tiles.
    throw: Vec2,
    starts: f64,
}

impl Recoil {
    fn offset(&self, now: f64) -> Vec2 {
        let progress = (((now - self.starts) / RECOIL_TIME) as f32).clamp(0.0, 1.0);
        if progress < SHARE_THROWN {
            self.throw * (progress / SHARE_THROWN)
        } else {
            // He hangs back for a moment, and eases into his place.
            let left = (1.0 - progress) / (1.0 - SHARE_THROWN);
            self.throw * (left * left * (3.0 - 2.0 * left))
        }
    }
}

#[derive(Default)]
pub struct Motions {
    walks: FxHashMap<UnitId, Walk>,
    strikes: FxHashMap<UnitId, Strike>,
    recoils: FxHashMap<UnitId, Vec<Recoil>>,
}

impl Motions {
    pub fn drop_finished(&mut self, now: f64) {
        self.walks.retain(|_, walk| now < walk.ends());
        self.strikes.retain(|_, strike| now < strike.starts + STRIKE_TIME);
        self.recoils.retain(|_, recoils| {
            recoils.retain(|recoil| now < recoil.starts + RECOIL_TIME);
            !recoils.is_empty()
        });
    }

    pub fn is_empty(&self) -> bool {
        self.walks.is_empty() && self.strikes.is_empty() && self.recoils.is_empty()
    }

    /// Adds a step to the unit's walk, and returns when that will end. A flier's step may pass over several tiles.
    pub fn step(&mut self, unit: UnitId, from: Tile, to: Tile, is_pushed: bool, now: f64) -> f64 {
        let walk = self.walks.entry(unit).or_insert_with(|| Walk { tiles: vec![from], starts: now, is_pushed });
        walk.tiles.extend(from.line_to(to));
        walk.ends()
    }

    /// When the unit will have finished its walk, if it is walking.
    pub fn arrival(&self, unit: UnitId) -> Option<f64> {
        self.walks.get(&unit).map(Walk::ends)
    }

    pub fn strike(&mut self, unit: UnitId, direction: Vec2, starts: f64) {
        self.strikes.insert(unit, Strike { direction, starts });
    }

    pub fn throw_back(&mut self, unit: UnitId, throw: Vec2, starts: f64) {
        self.recoils.entry(unit).or_default().push(Recoil { throw, starts });
    }

    /// Of the blows that a unit is reeling from, the one that now throws it farthest counts.
    #[inline]
    fn recoil(&self, unit: UnitId, now: f64) -> Option<Vec2> {
        let offsets = self.recoils.get(&unit)?.iter().map(|recoil| recoil.offset(now));
        offsets.max_by(|one, other| one.length_sq().total_cmp(&other.length_sq()))
    }

    /// The point of the map, in tiles, at which to draw a unit that the battle has on the tile `at`.
    #[inline]
    pub fn position(&self, unit: UnitId, at: Tile, now: f64) -> Vec2 {
        let position = self.walks.get(&unit).map_or(middle_of(at), |walk| walk.position(now, at));
        position + self.recoil(unit, now).unwrap_or_default()
    }

    /// Puts a unit's figure into the pose of its walk and its strike.
    pub fn pose(&self, unit: UnitId, mut figure: Figure, now: f64) -> Figure {
        if let Some(walk) = self.walks.get(&unit) {
            // Each unit has its own phase, so that they do not all walk in step.
            let UnitId(phase) = unit;
            let steps_taken = (now - walk.starts) / STEP_TIME;
            figure.stride = (steps_taken * 4.0 + f64::from(phase)).sin() as f32;
        }

        if let Some(strike) = self.strikes.get(&unit) {
            let progress = ((now - strike.starts) / STRIKE_TIME).max(0.0);
            figure.thrust = (progress * PI).sin() as f32;
            // He turns toward the target as he strikes, and back again afterwards.
            let turn = (1.6 * figure.thrust).min(1.0);
            figure.forward = (figure.forward + (strike.direction - figure.forward) * turn).normalized();
        }

        if let Some(recoil) = self.recoil(unit, now) {
            // He reels to one side as he is thrown.
            let side = if unit.0.is_multiple_of(2) { 1.0 } else { -1.0 };
            let reel = figure.forward.rot90() * (side * recoil.length());
            figure.forward = (figure.forward + reel).normalized();
        }
        figure
    }
}
