//! Decides which sounds are played, and how loud each is in either ear.

use crate::grid::Tile;
use crate::rules::StringEnum;
use crate::rules::content::{Id, StockSound};
use crate::script::Recording;
use crate::ui::documents::mods::LoadedRules;
use crate::ui::render::animation::Cue;
use crate::ui::render::camera::Camera;
use crate::ui::sound::mixer::Voice;
use crate::ui::sound::stock;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A sound is not begun again until this share of it has played, or else a hundred blows would be one blare.
const SHARE_BEFORE_A_REPEAT: f64 = 0.25;
const LONGEST_WAIT_TO_REPEAT: f64 = 0.4;
/// The field is at its loudest from this zoom on.
const LOUDEST_ZOOM: f32 = 36.0;
const QUIETEST_HEARD: f32 = 0.02;

/// A sound that is due, with its loudness on the left and on the right.
struct Heard {
    sound: Id,
    gains: [f32; 2],
    is_on_the_field: bool,
}

#[derive(Default)]
pub struct Soundscape {
    /// Each stock sound is made when it is first needed.
    stock: FxHashMap<Id, Arc<Recording>>,
    /// In real seconds.
    clock: f64,
    not_before: FxHashMap<Id, f64>,
    heard: Vec<Heard>,
    times_played: u32,
}

/// A place is heard on its own side of the screen, and more faintly the further it is outside it.
fn gains_at(camera: &Camera, tile: Tile) -> [f32; 2] {
    let place = camera.centre_of(tile);
    let screen = camera.viewport;
    let screens_away = screen.distance_to_pos(place) / screen.height();
    let closeness = 0.5 + 0.5 * (camera.zoom / LOUDEST_ZOOM).min(1.0);
    let loudness = closeness / (1.0 + 4.0 * screens_away).powi(2);
    let rightward = ((place.x - screen.left()) / screen.width()).clamp(0.05, 0.95);
    [loudness * (1.0 - rightward).sqrt(), loudness * rightward.sqrt()]
}

impl Soundscape {
    /// Plays a sound of the interface.
    pub fn play(&mut self, sound: StockSound) {
        self.hear(Cue { sound: sound.as_str().into(), at: None }, &Camera::default());
    }

    pub fn hear(&mut self, cue: Cue, camera: &Camera) {
        let gains = cue.at.map_or([std::f32::consts::FRAC_1_SQRT_2; 2], |tile| gains_at(camera, tile));
        if gains[0] + gains[1] > QUIETEST_HEARD {
            self.heard.push(Heard { sound: cue.sound, gains, is_on_the_field: cue.at.is_some() });
        }
    }

    /// The voices to begin, now that another frame's `seconds` have passed. Of several of one sound, the loudest wins.
    pub fn take_voices(&mut self, seconds: f64, volume: f32, rules: &LoadedRules) -> Vec<Voice> {
        self.clock += seconds;
        let mut heard = std::mem::take(&mut self.heard);
        heard.sort_by(|one, other| (other.gains[0] + other.gains[1]).total_cmp(&(one.gains[0] + one.gains[1])));

        let mut voices = Vec::new();
        for Heard { sound, gains, is_on_the_field } in heard {
            if volume == 0.0 || (is_on_the_field && self.not_before.get(&sound).is_some_and(|&time| self.clock < time))
            {
                continue;
            }
            let Some(recording) = self.recording(sound, rules) else { continue };
            if voices.iter().any(|other: &Voice| Arc::ptr_eq(&other.recording, &recording)) {
                continue;
            }
            let length = recording.samples.len() as f64 / f64::from(recording.samples_per_second);
            self.not_before.insert(sound, self.clock + (SHARE_BEFORE_A_REPEAT * length).min(LONGEST_WAIT_TO_REPEAT));

            // No two blows sound quite alike.
            self.times_played += 1;
            let speed =
                if is_on_the_field { 0.88 + 0.24 * (f64::from(self.times_played) * 0.618).fract() } else { 1.0 };
            voices.push(Voice { recording, gains: gains.map(|gain| gain * volume), speed });
        }
        voices
    }

    /// The file of the last mod that has one by this name, or else the stock sound.
    fn recording(&mut self, sound: Id, rules: &LoadedRules) -> Option<Arc<Recording>> {
        for loaded in rules.mods.iter().rev() {
            if let Some(file) = rules.library.mods.get(&loaded.id).and_then(|source| source.sounds.get(sound.as_str()))
            {
                return Some(Arc::clone(&file.recording));
            }
        }
        let stock_sound = StockSound::from_name(&sound)?;
        Some(Arc::clone(self.stock.entry(sound).or_insert_with(|| Arc::new(stock::make(stock_sound)))))
    }
}
