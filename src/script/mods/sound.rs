//! A mod's WAV file.

use hound::{SampleFormat, WavReader};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A sound in one channel. Its samples run from -1 to 1.
#[derive(Default)]
pub struct Recording {
    pub samples_per_second: u32,
    pub samples: Vec<f32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SoundFile {
    pub hash: u64,
    /// Background work plays no sounds, so it is not sent this.
    #[serde(skip)]
    pub recording: Arc<Recording>,
}

/// The name of the sound that a mod's file holds, if it holds one.
pub fn sound_name(file: &str) -> Option<&str> {
    let (name, ending) = file.strip_prefix("sounds/")?.rsplit_once('.')?;
    if ending.eq_ignore_ascii_case("wav") { Some(name) } else { None }
}

impl SoundFile {
    /// The channels are mixed into one, since the window places each sound itself.
    pub fn decode(bytes: &[u8]) -> Result<Self, hound::Error> {
        let reader = WavReader::new(bytes)?;
        let spec = reader.spec();
        if spec.sample_rate == 0 {
            return Err(hound::Error::FormatError("its sample rate is 0"));
        }
        let interleaved: Vec<f32> = match spec.sample_format {
            SampleFormat::Float => reader.into_samples::<f32>().collect::<Result<_, _>>()?,
            SampleFormat::Int => {
                let whole: Vec<i32> = reader.into_samples().collect::<Result<_, _>>()?;
                let loudest = (1_u64 << (spec.bits_per_sample - 1).min(31)) as f32;
                whole.into_iter().map(|sample| sample as f32 / loudest).collect()
            }
        };

        let mut samples = Vec::new();
        for frame in interleaved.chunks(spec.channels.into()) {
            let mean = frame.iter().sum::<f32>() / frame.len() as f32;
            samples.push(if mean.is_nan() { 0.0 } else { mean.clamp(-1.0, 1.0) });
        }
        let recording = Arc::new(Recording { samples_per_second: spec.sample_rate, samples });
        Ok(Self { hash: xxhash_rust::xxh3::xxh3_64(bytes), recording })
    }
}
