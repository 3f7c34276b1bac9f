//! The real window. Only this folder touches macroquad.

#[cfg(target_os = "linux")]
mod dead_keys;
mod egui_input;
mod egui_painter;
mod frame_loop;
mod graphics;
mod input;
mod keyboard;
pub mod window;
