//! What miniquad leaves undone, and that each system does in its own way.

#![allow(unsafe_code)]

use crate::platform::IS_PAGE;
use egui::Vec2;

#[cfg(windows)]
#[link(name = "user32")]
unsafe extern "system" {
    safe fn GetSystemMetrics(index: i32) -> i32;
    safe fn GetActiveWindow() -> isize;
    safe fn SetCapture(window: isize) -> isize;
    safe fn ReleaseCapture() -> i32;
}

pub const HAS_DISPLAY_SERVERS: bool = cfg!(all(unix, not(target_os = "macos"))) && !IS_PAGE;

pub fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

pub fn uses_wayland() -> bool {
    HAS_DISPLAY_SERVERS && !is_set("DISPLAY")
}

/// What miniquad reports for one notch of a mouse's wheel. A trackpad gives many smaller amounts.
pub fn wheel_notch() -> f32 {
    if IS_PAGE {
        100.0
    } else if cfg!(windows) {
        120.0
    } else if cfg!(target_os = "macos") {
        30.0
    } else if uses_wayland() {
        15.0
    } else {
        1.0
    }
}

/// The room that the screen has for a window, in pixels. It is none on macOS and under Wayland, which count a window's
/// size in points, and keep it on the screen themselves.
#[cfg(target_os = "linux")]
pub fn room_for_a_window() -> Option<Vec2> {
    let xlib = x11_dl::xlib::Xlib::open().ok()?;
    // SAFETY: a null name stands for the display that `DISPLAY` names. It is used only while it is open.
    unsafe {
        let display = (xlib.XOpenDisplay)(std::ptr::null());
        if display.is_null() {
            return None;
        }
        let screen = (xlib.XDefaultScreen)(display);
        let width = (xlib.XDisplayWidth)(display, screen);
        let height = (xlib.XDisplayHeight)(display, screen);
        (xlib.XCloseDisplay)(display);
        Some(Vec2::new(width as f32, height as f32))
    }
}

#[cfg(windows)]
pub fn room_for_a_window() -> Option<Vec2> {
    const MAXIMISED_WIDTH: i32 = 16;
    const MAXIMISED_HEIGHT: i32 = 17;
    Some(Vec2::new(GetSystemMetrics(MAXIMISED_WIDTH) as f32, GetSystemMetrics(MAXIMISED_HEIGHT) as f32))
}

#[cfg(not(any(target_os = "linux", windows)))]
pub fn room_for_a_window() -> Option<Vec2> {
    None
}

/// Windows tells a window nothing of a drag that has left it, unless it asks. Other systems do so unasked.
#[cfg(windows)]
pub fn follow_pointer_outside(is_dragging: bool) {
    if is_dragging {
        SetCapture(GetActiveWindow());
    } else {
        ReleaseCapture();
    }
}

#[cfg(not(windows))]
pub fn follow_pointer_outside(_is_dragging: bool) {}

/// The size in pixels for a window that should be `points` large, on a screen with `density` pixels to a point.
pub fn fitting_size(points: Vec2, density: f32, room: Vec2) -> Vec2 {
    /// A window that has grown leaves this much of the screen to its frame and the desktop's bars.
    const SPARE: f32 = 0.1;

    let most = (room / points).min_elem();
    let scale = density.min(most * (1.0 - SPARE)).max(most.min(1.0));
    (points * scale).round()
}

#[cfg(test)]
mod tests {
    use super::fitting_size;
    use egui::vec2;

    #[test]
    fn the_first_window_grows_with_the_density_and_never_past_the_screen() {
        let cases = [
            (1.0, vec2(1920.0, 1080.0), vec2(1280.0, 720.0)),
            (2.0, vec2(3840.0, 2160.0), vec2(2560.0, 1440.0)),
            (2.0, vec2(1920.0, 1080.0), vec2(1728.0, 972.0)),
            (1.0, vec2(1280.0, 720.0), vec2(1280.0, 720.0)),
            (1.5, vec2(1024.0, 768.0), vec2(1024.0, 576.0)),
        ];
        for (density, screen, expected) in cases {
            assert_eq!(fitting_size(vec2(1280.0, 720.0), density, screen), expected);
        }
    }
}
