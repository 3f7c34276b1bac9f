//! Sound on Linux, through ALSA, which PulseAudio and PipeWire both answer for.
//!
//! Its library is loaded when the program runs, so building needs none of its headers.

#![allow(unsafe_code)]

use crate::ui::sound::mixer::{Mixer, Voice};
use libloading::Library;
use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::mpsc::Receiver;

const RATE: u32 = 48_000;
const FRAMES_IN_A_WRITE: usize = 512;
const LATENCY_IN_MICROSECONDS: c_uint = 70_000;

/// These are ALSA's own numbers.
const PLAYBACK: c_int = 0;
const SIGNED_16_BITS: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const INTERLEAVED: c_int = 3;

type Pcm = *mut c_void;
type Open = unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int;
type SetParams = unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
type Write = unsafe extern "C" fn(Pcm, *const c_void, c_ulong) -> c_long;
type Recover = unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int;
type Command = unsafe extern "C" fn(Pcm) -> c_int;
type SetErrorHandler = unsafe extern "C" fn(extern "C" fn()) -> c_int;

/// ALSA would otherwise write a screenful to the terminal where there is no sound card.
extern "C" fn ignore_error() {}

struct Device {
    pcm: Pcm,
    write: Write,
    recover: Recover,
    drain: Command,
    prepare: Command,
}

impl Device {
    fn open() -> Option<Self> {
        // SAFETY: each function has the type that ALSA's header gives it, and the library is never unloaded. The error
        // handler reads none of its arguments, which the caller clears. `pcm` is used only if it was opened.
        unsafe {
            let library: &Library = Box::leak(Box::new(Library::new("libasound.so.2").ok()?));
            library.get::<SetErrorHandler>("snd_lib_error_set_handler").ok()?(ignore_error);
            let open = library.get::<Open>("snd_pcm_open").ok()?;
            let set_params = library.get::<SetParams>("snd_pcm_set_params").ok()?;

            let mut pcm = std::ptr::null_mut();
            if open(&mut pcm, c"default".as_ptr(), PLAYBACK, 0) < 0
                || set_params(pcm, SIGNED_16_BITS, INTERLEAVED, 2, RATE, 1, LATENCY_IN_MICROSECONDS) < 0
            {
                return None;
            }
            Some(Self {
                pcm,
                write: *library.get("snd_pcm_writei").ok()?,
                recover: *library.get("snd_pcm_recover").ok()?,
                drain: *library.get("snd_pcm_drain").ok()?,
                prepare: *library.get("snd_pcm_prepare").ok()?,
            })
        }
    }

    /// Waits until there is room for the frames. Gives none if the device has gone.
    fn write(&self, frames: &[[i16; 2]]) -> Option<()> {
        // SAFETY: `pcm` is open for frames of this form, and only this thread uses it.
        let is_working = unsafe {
            let written = (self.write)(self.pcm, frames.as_ptr().cast(), frames.len() as c_ulong);
            written >= 0 || (self.recover)(self.pcm, written as c_int, 1) >= 0
        };
        if is_working { Some(()) } else { None }
    }

    /// Plays what has been written to its end, and stops until more is.
    fn rest(&self) {
        // SAFETY: `pcm` is open, and only this thread uses it.
        unsafe {
            (self.drain)(self.pcm);
            (self.prepare)(self.pcm);
        }
    }
}

/// Sleeps while there is nothing to play. Returns if there is no device, or the window has closed.
pub fn play_voices(voices: Receiver<Voice>) -> Option<()> {
    let device = Device::open()?;
    let mut mixer = Mixer::new(RATE);
    loop {
        mixer.add(voices.recv().ok()?);
        while !mixer.is_silent() {
            let to_whole = |sample: f32| (sample * f32::from(i16::MAX)) as i16;
            let frames: [[i16; 2]; FRAMES_IN_A_WRITE] = std::array::from_fn(|_| mixer.next_frame().map(to_whole));
            device.write(&frames)?;
            for voice in voices.try_iter() {
                mixer.add(voice);
            }
        }
        device.rest();
    }
}
