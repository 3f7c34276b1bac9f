//! The few instruments from which the stock sounds are made. Times are in seconds, and pitches in hertz.

use crate::script::Recording;
use std::f32::consts::{PI, TAU};

const RATE: u32 = 32_000;
/// A note has died away after this many of its decay times.
const DECAYS_HEARD: f32 = 7.0;

/// Lets through what is near one pitch.
struct Resonator {
    low: f32,
    band: f32,
    /// From about 0.1 for a narrow, ringing band to 1 for a broad one.
    width: f32,
}

impl Resonator {
    fn new(width: f32) -> Self {
        Self { low: 0.0, band: 0.0, width }
    }

    fn filter(&mut self, sample: f32, pitch: f32) -> f32 {
        let step = 2.0 * (PI * pitch / RATE as f32).sin();
        self.low += step * self.band;
        self.band += step * (sample - self.low - self.width * self.band);
        self.band * self.width
    }
}

/// Rises from 0 to 1 by the share `rise` of the way, and falls back to 0 at the end.
fn swell(progress: f32, rise: f32) -> f32 {
    if progress < rise { progress / rise } else { ((1.0 - progress) / (1.0 - rise)).powf(1.5) }
}

/// A sound that is being built up, one part after another.
pub struct Track {
    samples: Vec<f32>,
    noise: u32,
}

impl Track {
    pub fn new() -> Self {
        Self { samples: Vec::new(), noise: 0x9E37_79B9 }
    }

    /// A number between the two that looks random. The same sound is made each time.
    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        self.noise = self.noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        least + (most - least) * (self.noise >> 8) as f32 / (1 << 24) as f32
    }

    /// `wave` is given the time since the part began, and a sample of white noise.
    fn add(&mut self, start: f32, duration: f32, mut wave: impl FnMut(f32, f32) -> f32) {
        let first = (start * RATE as f32) as usize;
        let count = (duration * RATE as f32) as usize;
        self.samples.resize(self.samples.len().max(first + count), 0.0);
        for index in 0..count {
            let noise = self.between(-1.0, 1.0);
            self.samples[first + index] += wave(index as f32 / RATE as f32, noise);
        }
    }

    /// A struck note, as of metal or a string.
    pub fn ring(&mut self, start: f32, pitch: f32, decay: f32, loudness: f32) {
        self.add(start, DECAYS_HEARD * decay, |time, _| loudness * (TAU * pitch * time).sin() * (-time / decay).exp());
    }

    /// A drum's note, whose pitch falls as it dies.
    pub fn drum(&mut self, start: f32, pitch: f32, decay: f32, loudness: f32) {
        let mut phase = 0.0;
        self.add(start, DECAYS_HEARD * decay, |time, _| {
            let fading = (-time / decay).exp();
            phase += TAU * pitch * (1.0 + 0.8 * fading * fading) / RATE as f32;
            loudness * phase.sin() * fading
        });
    }

    /// A short burst of noise around a pitch, as of a foot on gravel or a blow on wood.
    pub fn knock(&mut self, start: f32, pitch: f32, decay: f32, loudness: f32) {
        let mut body = Resonator::new(0.8);
        self.add(start, DECAYS_HEARD * decay, |time, noise| {
            loudness * body.filter(noise, pitch) * (-time / decay).exp()
        });
    }

    /// Noise that swells and sweeps from one pitch to another, as of something rushing past.
    pub fn whoosh(&mut self, start: f32, duration: f32, pitches: [f32; 2], loudness: f32) {
        let [first, last] = pitches;
        let mut air = Resonator::new(0.25);
        self.add(start, duration, |time, noise| {
            let progress = time / duration;
            loudness * air.filter(noise, first + (last - first) * progress) * swell(progress, 0.3)
        });
    }

    /// A horn's note, which grows brighter as it grows louder.
    pub fn horn(&mut self, start: f32, duration: f32, pitch: f32, loudness: f32) {
        self.add(start, duration, |time, _| {
            let breath = (time / 0.05).min(1.0) * ((duration - time) / 0.12).min(1.0);
            let phase = TAU * pitch * time + 0.25 * (TAU * 5.0 * time).sin();
            let mut sample = 0.0;
            for harmonic in 1..=7 {
                sample += (phase * harmonic as f32).sin() * (0.62 * breath).powi(harmonic);
            }
            loudness * sample
        });
    }

    /// One man's "aah", which slides from one pitch to another.
    pub fn shout(&mut self, start: f32, duration: f32, pitches: [f32; 2], loudness: f32) {
        let [first, last] = pitches;
        let vowel = self.between(0.88, 1.12);
        let mut throat = Resonator::new(0.2);
        let mut mouth = Resonator::new(0.2);
        let mut phase = 0.0_f32;
        self.add(start, duration, |time, noise| {
            let progress = time / duration;
            phase = (phase + (first + (last - first) * progress) * (1.0 + 0.3 * noise) / RATE as f32).fract();
            let buzz = 2.0 * phase - 1.0 + 0.4 * noise;
            let voice = throat.filter(buzz, 700.0 * vowel) + 0.6 * mouth.filter(buzz, 1150.0 * vowel);
            loudness * voice * swell(progress, 0.2)
        });
    }

    /// Scales the whole so that its loudest sample is `peak`.
    pub fn finish(self, peak: f32) -> Recording {
        let loudest = self.samples.iter().fold(f32::MIN_POSITIVE, |most, sample| most.max(sample.abs()));
        let samples = self.samples.iter().map(|sample| sample * peak / loudest).collect();
        Recording { samples_per_second: RATE, samples }
    }
}
