//! What is moving on the screen and is about to be heard. The battle has already changed, so this only decides where
//! and how things are drawn. `staging` fills it from the battle's events.
//!
//! All times are in seconds at normal speed.

use egui::{Vec2, vec2};
use rustc_hash::FxHashMap;

use crate::grid::Tile;
use crate::rules::content::{Id, Sprite};
use crate::rules::state::{SideId, UnitId};
use crate::ui::render::motion::Motions;
use crate::ui::render::soldiers::Figure;

const FALL_TIME: f64 = 0.3;
const SHAKE_TIME: f64 = 0.35;
/// How long the beaten run and the winners cheer, before the result is shown.
const FINALE_TIME: f64 = 2.4;
/// No more effects than this are shown at once, and no more dying units or sounds.
const MAX_EFFECTS: usize = 900;

pub enum EffectKind {
    /// `scatter` is how far from the middle of its tile it comes down.
    Shot {
        from: Tile,
        scatter: Vec2,
    },
    /// A shot that has missed, and stands in the ground.
    SpentShot {
        from: Tile,
        scatter: Vec2,
    },
    Spark {
        from: Tile,
    },
    /// `radius` is in tiles.
    Dust {
        radius: f32,
    },
    /// Rings that draw the eye to where something has happened.
    Alarm(SideId),
    Text {
        text: String,
        is_harmful: bool,
    },
    /// A mod's own missile.
    Missile {
        from: Tile,
        picture: Sprite,
    },
    /// A mod's own effect, which covers the tiles within `radius`.
    Burst {
        radius: u32,
        picture: Sprite,
    },
}

pub struct Effect {
    pub kind: EffectKind,
    pub at: Tile,
    starts: f64,
    duration: f64,
}

/// A sound that is to be played. One with no place is heard wherever the camera is.
#[derive(Clone, Copy)]
pub struct Cue {
    pub sound: Id,
    pub at: Option<Tile>,
}

#[derive(Default)]
pub struct Animation {
    /// The present time. It runs faster when the game's speed is higher.
    clock: f64,
    pub(super) motions: Motions,
    /// When each unit that the battle no longer has will fall, or fade away. It is drawn standing until then.
    falls: FxHashMap<UnitId, f64>,
    effects: Vec<Effect>,
    cues: Vec<(f64, Cue)>,
    /// The cues that fell due in the last `advance`.
    due_cues: Vec<Cue>,
    /// When the ground is shaken, and where.
    shakes: Vec<(f64, Tile)>,
    /// When all who are walking will have arrived, and all blows and shots have landed.
    settles: f64,
    finale_starts: Option<f64>,
}

impl Animation {
    /// Moves the clock on, and drops whatever has finished.
    pub fn advance(&mut self, seconds: f64) {
        self.clock += seconds;
        let now = self.clock;
        self.motions.drop_finished(now);
        self.falls.retain(|_, falls_at| now < *falls_at + FALL_TIME);
        self.effects.retain(|effect| now < effect.starts + effect.duration);
        self.shakes.retain(|(starts, _)| now < starts + SHAKE_TIME);
        self.due_cues = self.cues.extract_if(.., |(due, _)| *due <= now).map(|(_, cue)| cue).collect();
    }

    pub fn skip(&mut self) {
        *self = Self::default();
    }

    pub fn is_running(&self) -> bool {
        let has_more = !self.effects.is_empty() || !self.falls.is_empty() || !self.cues.is_empty();
        has_more || !self.motions.is_empty() || self.is_in_finale()
    }

    pub(super) fn now(&self) -> f64 {
        self.clock
    }

    pub fn time_to_settle(&self) -> f64 {
        (self.settles - self.clock).max(0.0)
    }

    pub(super) fn settle_no_sooner_than(&mut self, time: f64) {
        self.settles = self.settles.max(time);
    }

    pub fn add_effect(&mut self, kind: EffectKind, at: Tile, delay: f64, duration: f64) {
        if self.effects.len() < MAX_EFFECTS {
            self.effects.push(Effect { kind, at, starts: self.clock + delay, duration });
        }
    }

    pub fn add_cue(&mut self, sound: Id, at: Option<Tile>, delay: f64) {
        if self.cues.len() < MAX_EFFECTS {
            self.cues.push((self.clock + delay, Cue { sound, at }));
        }
    }

    pub(super) fn add_fall(&mut self, unit: UnitId, delay: f64) {
        if self.falls.len() < MAX_EFFECTS {
            self.falls.insert(unit, self.clock + delay);
        }
    }

    pub(super) fn add_shake(&mut self, at: Tile, delay: f64) {
        self.shakes.push((self.clock + delay, at));
    }

    pub(super) fn start_finale(&mut self) {
        self.finale_starts = Some(self.clock.max(self.settles));
    }

    pub(super) fn drop_finale(&mut self) {
        self.finale_starts = None;
    }

    /// How far the battle's last scene has come, from 0 to 1. It stays at 1 once it is over.
    pub fn finale(&self) -> Option<f32> {
        Some(((self.clock - self.finale_starts?) / FINALE_TIME).clamp(0.0, 1.0) as f32)
    }

    pub fn is_in_finale(&self) -> bool {
        self.finale().is_some_and(|progress| progress < 1.0)
    }

    pub fn due_cues(&self) -> &[Cue] {
        &self.due_cues
    }

    /// How far the picture is jolted by a charge on a tile that `is_seen`. Its length is at most about 1.
    pub fn shake(&self, is_seen: impl Fn(Tile) -> bool) -> Vec2 {
        let felt = self.shakes.iter().find(|&&(starts, at)| starts <= self.clock && is_seen(at));
        let Some((starts, _)) = felt else { return Vec2::ZERO };
        let progress = ((self.clock - starts) / SHAKE_TIME) as f32;
        vec2((progress * 23.0).sin(), (progress * 17.0).sin()) * (1.0 - progress)
    }

    /// The point of the map, in tiles, at which to draw a unit that the battle has on the tile `at`.
    #[inline]
    pub fn position(&self, unit: UnitId, at: Tile) -> Vec2 {
        self.motions.position(unit, at, self.clock)
    }

    pub fn pose(&self, unit: UnitId, figure: Figure) -> Figure {
        self.motions.pose(unit, figure, self.clock)
    }

    /// The units that are gone from the battle but are still drawn, in order.
    pub fn falling_units(&self) -> Vec<UnitId> {
        let mut units: Vec<UnitId> = self.falls.keys().copied().collect();
        units.sort_unstable();
        units
    }

    /// How far a unit that is gone has fallen: 0 while it still stands, and 1 once it lies still.
    pub fn fallen(&self, unit: UnitId) -> f32 {
        self.falls.get(&unit).map_or(1.0, |falls_at| ((self.clock - falls_at) / FALL_TIME).max(0.0) as f32)
    }

    /// The effects that have started, each with its progress from 0 to 1.
    pub fn effects(&self) -> impl Iterator<Item = (&Effect, f32)> {
        let started = self.effects.iter().filter(|effect| effect.starts <= self.clock);
        started.map(|effect| (effect, ((self.clock - effect.starts) / effect.duration) as f32))
    }
}
