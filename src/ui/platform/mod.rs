//! The real window. Only this folder touches macroquad.

mod graphics;
mod keyboard;
mod window;

pub use window::{check_display, run};
