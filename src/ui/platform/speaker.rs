//! The sound device, which has a thread of its own. If there is none, the voices go nowhere.

use crate::platform::IS_PAGE;
use crate::ui::page::link::play_in_page;
#[cfg(all(unix, not(target_os = "macos")))]
use crate::ui::platform::alsa::play_voices;
#[cfg(any(windows, target_os = "macos"))]
use crate::ui::platform::system_audio::play_voices;
use crate::ui::sound::mixer::Voice;
use std::sync::mpsc::{Sender, channel};

#[derive(Default)]
pub struct Speaker {
    /// The device is opened when the first sound is played.
    voices: Option<Sender<Voice>>,
}

impl Speaker {
    pub fn play(&mut self, voice: Voice) {
        if IS_PAGE {
            return play_in_page(voice);
        }
        let voices = self.voices.get_or_insert_with(|| {
            let (sender, receiver) = channel();
            std::thread::spawn(move || play_voices(receiver));
            sender
        });
        // This fails if the thread has found no device, and silence is then all that is wanted.
        let _ = voices.send(voice);
    }
}
