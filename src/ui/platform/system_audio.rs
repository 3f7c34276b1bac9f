//! Sound on Windows and macOS.

use crate::ui::sound::mixer::{Mixer, Voice};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use std::sync::mpsc::Receiver;

/// Returns only if there is no device.
pub fn play_voices(voices: Receiver<Voice>) -> Option<()> {
    let device = cpal::default_host().default_output_device()?;
    let config: cpal::StreamConfig = device.default_output_config().ok()?.into();
    let channels = usize::from(config.channels);
    let mut mixer = Mixer::new(config.sample_rate);
    let fill = move |samples: &mut [f32], _: &cpal::OutputCallbackInfo| {
        for voice in voices.try_iter() {
            mixer.add(voice);
        }
        samples.fill(0.0);
        if mixer.is_silent() {
            return;
        }
        for frame in samples.chunks_mut(channels) {
            for (sample, mixed) in frame.iter_mut().zip(mixer.next_frame()) {
                *sample = mixed;
            }
        }
    };

    let stream = device.build_output_stream(config, fill, |_| {}, None).ok()?;
    stream.play().ok()?;
    // The sound goes on for as long as the stream is kept.
    loop {
        std::thread::park();
    }
}
