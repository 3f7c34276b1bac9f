//! Adds up the sounds that are playing.

use crate::script::Recording;
use std::sync::Arc;

/// With this many playing, the oldest gives way to a new one.
const MOST_VOICES: usize = 48;

/// A sound, as it is to be played.
pub struct Voice {
    pub recording: Arc<Recording>,
    /// Its loudness on the left and on the right.
    pub gains: [f32; 2],
    /// Above 1 it is played faster and higher.
    pub speed: f64,
}

pub struct Mixer {
    frames_per_second: u32,
    /// Each with how many of its samples have been played.
    playing: Vec<(Voice, f64)>,
}

impl Mixer {
    pub fn new(frames_per_second: u32) -> Self {
        Self { frames_per_second, playing: Vec::new() }
    }

    pub fn add(&mut self, voice: Voice) {
        if self.playing.len() >= MOST_VOICES {
            self.playing.remove(0);
        }
        self.playing.push((voice, 0.0));
    }

    pub fn is_silent(&self) -> bool {
        self.playing.is_empty()
    }

    /// The next sample for the left and for the right. However many sounds there are, each stays between -1 and 1.
    pub fn next_frame(&mut self) -> [f32; 2] {
        let mut left = 0.0;
        let mut right = 0.0;
        self.playing.retain_mut(|(Voice { recording, gains, speed }, played)| {
            let index = *played as usize;
            let Some(&[before, after]) = recording.samples.get(index..index + 2) else { return false };
            let sample = before + (after - before) * played.fract() as f32;
            left += sample * gains[0];
            right += sample * gains[1];
            *played += *speed * f64::from(recording.samples_per_second) / f64::from(self.frames_per_second);
            true
        });
        [left.tanh(), right.tanh()]
    }
}

#[cfg(test)]
mod tests {
    use super::{Arc, Mixer, Recording, Voice};

    #[test]
    fn a_sound_keeps_its_length_at_any_rate_and_a_din_does_not_overflow() {
        let recording = Arc::new(Recording { samples_per_second: 100, samples: vec![0.9; 101] });
        let mut mixer = Mixer::new(400);
        for _ in 0..30 {
            mixer.add(Voice { recording: Arc::clone(&recording), gains: [1.0, 0.0], speed: 1.0 });
        }
        for _ in 0..400 {
            let [left, right] = mixer.next_frame();
            assert!(left > 0.9 && left <= 1.0 && right == 0.0);
        }
        assert_eq!(mixer.next_frame(), [0.0, 0.0]);
        assert!(mixer.is_silent());
    }
}
