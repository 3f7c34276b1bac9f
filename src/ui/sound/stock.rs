//! The stock sounds. They are made in code, as the figures are.

use crate::rules::content::StockSound;
use crate::script::Recording;
use crate::ui::sound::synthesis::Track;

/// The notes of a natural horn, and two that make it sound mournful.
const LOW_G: f32 = 196.0;
const C: f32 = 261.6;
const D: f32 = 293.7;
const E_FLAT: f32 = 311.1;
const E: f32 = 329.6;
const G: f32 = 392.0;

pub fn make(sound: StockSound) -> Recording {
    let (compose, peak): (fn(&mut Track), f32) = match sound {
        StockSound::March => (march, 0.3),
        StockSound::Hooves => (hooves, 0.35),
        StockSound::Clash => (clash, 0.35),
        StockSound::Volley => (volley, 0.3),
        StockSound::Thud => (thud, 0.25),
        StockSound::Charge => (charge, 0.8),
        StockSound::Waver => (waver, 0.5),
        StockSound::Rout => (rout, 0.6),
        StockSound::Rally => (rally, 0.45),
        StockSound::Victory => (victory, 0.6),
        StockSound::Defeat => (defeat, 0.55),
        StockSound::Click => (click, 0.12),
        StockSound::Order => (order, 0.3),
        StockSound::Refusal => (refusal, 0.2),
    };
    let mut track = Track::new();
    compose(&mut track);
    track.finish(peak)
}

/// Two steps of a dozen men, who are not quite in time, and whose gear jingles.
fn march(track: &mut Track) {
    for step in [0.0, 0.21] {
        for _ in 0..12 {
            let start = step + track.between(0.0, 0.06);
            let gravel = track.between(500.0, 1400.0);
            let jingle = track.between(3500.0, 6000.0);
            track.knock(start, gravel, 0.018, 0.5);
            track.ring(start + 0.02, jingle, 0.015, 0.012);
        }
        track.drum(step + 0.02, 70.0, 0.035, 0.45);
    }
}

/// One stride of a gallop, which has three beats, for each of several horses.
fn hooves(track: &mut Track) {
    for _ in 0..5 {
        let stride = track.between(0.0, 0.2);
        for beat in [0.0, 0.07, 0.16] {
            let pitch = track.between(85.0, 130.0);
            track.drum(stride + beat, pitch, 0.022, 0.5);
            track.knock(stride + beat, 6.0 * pitch, 0.012, 0.8);
        }
    }
}

/// A blade's overtones are not in tune with each other.
fn strike_metal(track: &mut Track, start: f32, pitch: f32, loudness: f32) {
    for (overtone, decay) in [(1.0, 0.06), (1.59, 0.05), (2.32, 0.04), (3.41, 0.025)] {
        track.ring(start, pitch * overtone, decay, 0.2 * loudness);
    }
    track.knock(start, 3500.0, 0.008, loudness);
}

/// A blade on a blade, and then one on a shield.
fn clash(track: &mut Track) {
    strike_metal(track, 0.0, 1750.0, 1.0);
    track.knock(0.06, 600.0, 0.025, 2.0);
    track.drum(0.06, 170.0, 0.025, 0.5);
}

fn volley(track: &mut Track) {
    for _ in 0..5 {
        let start = track.between(0.0, 0.08);
        let string = track.between(130.0, 210.0);
        let air = track.between(2600.0, 4200.0);
        track.drum(start, string, 0.025, 0.12);
        track.whoosh(start, 0.55, [air, 0.45 * air], 0.5);
    }
}

fn thud(track: &mut Track) {
    track.drum(0.0, 120.0, 0.025, 1.0);
    track.knock(0.0, 900.0, 0.012, 1.5);
}

/// Many men cry out together. Their pitch ends at `slide` times what it began at.
fn crowd(track: &mut Track, duration: f32, slide: f32, loudness: f32) {
    for _ in 0..14 {
        let start = track.between(0.0, 0.25 * duration);
        let pitch = track.between(130.0, 250.0);
        track.shout(start, 0.75 * duration, [pitch, slide * pitch], loudness);
    }
}

/// A boom, a splintering of shields, and a roar.
fn charge(track: &mut Track) {
    track.drum(0.0, 52.0, 0.16, 1.6);
    for _ in 0..10 {
        let start = track.between(0.0, 0.25);
        let wood = track.between(300.0, 1100.0);
        let blade = track.between(1200.0, 2300.0);
        track.knock(start, wood, 0.04, 1.8);
        strike_metal(track, start + 0.03, blade, 0.3);
    }
    crowd(track, 1.1, 1.1, 0.3);
}

/// Two beats of a deep drum, under a murmur.
fn waver(track: &mut Track) {
    track.drum(0.0, 82.0, 0.11, 1.0);
    track.drum(0.22, 68.0, 0.16, 1.0);
    crowd(track, 1.0, 0.85, 0.12);
}

fn rout(track: &mut Track) {
    track.drum(0.0, 55.0, 0.2, 1.0);
    crowd(track, 2.0, 0.6, 0.5);
    play(track, &[(E_FLAT, 0.3), (LOW_G, 0.8)], 0.5);
}

/// Plays notes on the horn, each with its length.
fn play(track: &mut Track, notes: &[(f32, f32)], loudness: f32) {
    let mut start = 0.0;
    for &(pitch, length) in notes {
        track.horn(start, length + 0.04, pitch, loudness);
        start += length;
    }
}

fn rally(track: &mut Track) {
    play(track, &[(LOW_G, 0.2), (C, 0.6)], 1.0);
}

fn victory(track: &mut Track) {
    play(track, &[(LOW_G, 0.18), (C, 0.18), (E, 0.18), (G, 0.4), (E, 0.18), (G, 1.1)], 0.8);
    track.horn(1.12, 1.14, C, 0.5);
    for start in [0.0, 0.54, 1.12] {
        track.drum(start, 65.0, 0.14, 0.9);
    }
    crowd(track, 2.4, 1.25, 0.16);
}

fn defeat(track: &mut Track) {
    play(track, &[(E_FLAT, 0.5), (D, 0.5), (C, 0.5), (LOW_G, 1.1)], 0.8);
    for start in [0.0, 1.5] {
        track.drum(start, 50.0, 0.25, 1.0);
    }
}

fn click(track: &mut Track) {
    track.knock(0.0, 2200.0, 0.004, 1.0);
    track.ring(0.0, 900.0, 0.008, 0.3);
}

fn order(track: &mut Track) {
    for (start, pitch) in [(0.0, 150.0), (0.09, 190.0)] {
        track.drum(start, pitch, 0.03, 1.0);
        track.knock(start, 1800.0, 0.015, 0.8);
    }
}

fn refusal(track: &mut Track) {
    track.ring(0.0, 220.0, 0.03, 1.0);
    track.ring(0.1, 165.0, 0.04, 1.0);
}

#[cfg(test)]
mod tests {
    use super::{StockSound, make};
    use crate::rules::StringEnum;

    #[test]
    fn every_stock_sound_can_be_heard_and_ends_without_a_click() {
        for &sound in StockSound::ALL {
            let samples = make(sound).samples;
            let loudest = samples.iter().fold(0.0_f32, |most, sample| most.max(sample.abs()));
            assert!(samples.iter().all(|sample| sample.is_finite()), "{sound}");
            assert!((0.1..0.9).contains(&loudest), "{sound} peaks at {loudest}");
            assert!(samples.last().unwrap().abs() < 0.01, "{sound} is cut off");
        }
    }
}
