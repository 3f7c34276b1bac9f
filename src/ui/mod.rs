//! The window. Only `platform` touches macroquad, so all the rest runs, and is tested, without a display.
//!
//! In each frame the mode's panels are given a read-only `View` and their own small state, and answer with `Intent`s.
//! `app::apply` carries those out, and nothing else changes the documents.

mod app;
mod background;
mod documents;
mod editor;
mod field;
mod fonts;
mod input;
mod intent;
mod launch;
mod modes;
mod page;
mod panels;
mod platform;
mod playback;
mod render;
mod right_to_left;
mod shortcuts;
mod sound;
mod theme;
mod trace;
mod view;

#[cfg(test)]
mod tests;

pub use background::clip::Clip;
#[cfg(feature = "benchmarks")]
pub use launch::headless_frames;
pub use launch::{Launch, open};
