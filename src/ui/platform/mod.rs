//! The real window. Only this folder touches macroquad.

#[cfg(target_os = "linux")]
mod dead_keys;
mod graphics;
mod input;
mod keyboard;
mod window;

pub use window::{check_display, run};
