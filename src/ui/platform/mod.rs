//! The real window. Only this folder touches macroquad.

#[cfg(all(unix, not(target_os = "macos")))]
mod alsa;
#[cfg(target_os = "linux")]
mod dead_keys;
mod desktop;
mod egui_input;
mod egui_painter;
mod frame_loop;
mod graphics;
mod input;
mod keyboard;
mod speaker;
#[cfg(any(windows, target_os = "macos"))]
mod system_audio;
pub mod window;
