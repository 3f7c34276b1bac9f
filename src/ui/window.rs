//! The real window: macroquad's loop, and the bridge that feeds its input to egui.

use super::app::App;
use crate::files::Output;
use crate::rules::Fault;
use egui_miniquad::EguiMq;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{self, EventHandler, KeyCode, KeyMods, MouseButton};
use macroquad::prelude as quad;
use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The panels need this much room, so a small window on a dense screen is scaled less.
const LEAST_POINTS: (f32, f32) = (1280.0, 720.0);
const FRAME: Duration = Duration::from_millis(16);
/// The event loop cannot be woken from outside, so an idle window must show a frame in order to look for input.
/// It does so less often the longer it is left alone. A changed file ends the wait at once.
const IDLE_FRAMES: [Duration; 2] = [Duration::from_millis(60), Duration::from_millis(300)];
/// egui needs a few frames after any input to settle its layout and show tooltips.
const LINGER: Duration = Duration::from_millis(700);

fn no_window(why: &str) -> Fault {
    Fault::new(format!("cannot open a window: {why}"))
        .hint("`acies run FILE` plays a battle without one, as in `acies run demo`")
}

pub fn check_display() -> Result<(), Fault> {
    let needs_x11 = cfg!(all(unix, not(target_os = "macos")));
    let has_display = std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty());
    if needs_x11 && !has_display { Err(no_window("there is no display (DISPLAY is not set)")) } else { Ok(()) }
}

struct Bridge {
    egui: EguiMq,
    last_input: Instant,
}

impl Bridge {
    fn stirred(&mut self) -> &mut EguiMq {
        self.last_input = Instant::now();
        &mut self.egui
    }
}

/// X11 reports the modifiers as they were before the key, which would leave Ctrl stuck down.
fn after_key(key: KeyCode, mut held: KeyMods, down: bool) -> KeyMods {
    match key {
        KeyCode::LeftShift | KeyCode::RightShift => held.shift = down,
        KeyCode::LeftControl | KeyCode::RightControl => held.ctrl = down,
        KeyCode::LeftAlt | KeyCode::RightAlt => held.alt = down,
        KeyCode::LeftSuper | KeyCode::RightSuper => held.logo = down,
        _ => {}
    }
    held
}

/// Gathers the keys that `egui-miniquad` does not pass on.
struct Input<'a> {
    bridge: &'a mut Bridge,
    extra_keys: Vec<egui::Key>,
}

impl EventHandler for Input<'_> {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.bridge.stirred().mouse_motion_event(x, y);
    }

    fn mouse_wheel_event(&mut self, across: f32, down: f32) {
        // Systems disagree on the size of a notch.
        self.bridge.stirred().mouse_wheel_event(across.clamp(-1.0, 1.0), down.clamp(-1.0, 1.0));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.bridge.stirred().mouse_button_down_event(button, x, y);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.bridge.stirred().mouse_button_up_event(button, x, y);
    }

    fn char_event(&mut self, character: char, _: KeyMods, _: bool) {
        self.bridge.stirred().char_event(character);
    }

    fn key_down_event(&mut self, key: KeyCode, held: KeyMods, _: bool) {
        self.extra_keys.extend(match key {
            KeyCode::F1 => Some(egui::Key::F1),
            KeyCode::F5 => Some(egui::Key::F5),
            _ => None,
        });
        self.bridge.stirred().key_down_event(key, after_key(key, held, true));
    }

    fn key_up_event(&mut self, key: KeyCode, held: KeyMods) {
        self.bridge.stirred().key_up_event(key, after_key(key, held, false));
    }
}

fn with_backend<T>(draw: impl FnOnce(&mut dyn miniquad::RenderingBackend) -> T) -> T {
    // SAFETY: this runs on the main thread inside macroquad's loop, and the reference does not outlive the call.
    let mut gl = unsafe { quad::get_internal_gl() };
    gl.flush();
    draw(gl.quad_context)
}

fn screenshot_png() -> Result<Vec<u8>, png::EncodingError> {
    let image = quad::get_screen_data();
    let rows = image.bytes.chunks(4 * usize::from(image.width)).rev();
    let pixels: Vec<u8> = rows.flat_map(|row| row.chunks(4)).flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width.into(), image.height.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(bytes)
}

async fn frames(mut app: App, screenshot: Option<PathBuf>) -> Result<(), Fault> {
    let subscriber = register_input_subscriber();
    let mut bridge = Bridge { egui: with_backend(|backend| EguiMq::new(backend)), last_input: Instant::now() };
    super::theme::apply(bridge.egui.egui_ctx());
    quad::prevent_quit();
    let (density, (width, height)) = (miniquad::window::dpi_scale(), miniquad::window::screen_size());
    // X11 counts a window's size in pixels, however small they are.
    if density > 1.0 && width < LEAST_POINTS.0 * density && screenshot.is_none() {
        miniquad::window::set_window_size((width * density) as u32, (height * density) as u32);
    }
    // The last frame, shown again while nothing changes.
    let mut still: Option<quad::Texture2D> = None;
    let mut size = miniquad::window::screen_size();
    for frame in 0_u64.. {
        let began = Instant::now();
        let mut input = Input { bridge: &mut bridge, extra_keys: Vec::new() };
        repeat_all_miniquad_input(&mut input, subscriber);
        let extra_keys = input.extra_keys;
        let resized = std::mem::replace(&mut size, miniquad::window::screen_size()) != size;
        let scale = miniquad::window::dpi_scale().min(size.0 / LEAST_POINTS.0).min(size.1 / LEAST_POINTS.1).max(1.0);
        if resized || frame == 0 {
            bridge.egui.egui_ctx().set_pixels_per_point(scale);
        }
        if quad::is_quit_requested() {
            app.request_quit();
        }
        if resized || quad::is_quit_requested() || app.is_busy() {
            bridge.stirred();
        }
        let idle = bridge.last_input.elapsed() > LINGER && screenshot.is_none();
        match still.as_ref().filter(|_| idle) {
            Some(picture) => {
                let whole = quad::vec2(quad::screen_width(), quad::screen_height());
                let placing = quad::DrawTextureParams { dest_size: Some(whole), flip_y: true, ..Default::default() };
                quad::draw_texture_ex(picture, 0.0, 0.0, quad::WHITE, placing);
            }
            None => {
                with_backend(|backend| {
                    bridge.egui.run(backend, |_, context| app.frame(context, &extra_keys));
                    bridge.egui.draw(backend);
                });
                still = idle.then(|| {
                    let mut picture = quad::get_screen_data();
                    picture.bytes.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 255);
                    quad::Texture2D::from_image(&picture)
                });
            }
        }
        if let Some(path) = screenshot.as_ref().filter(|_| frame == 5) {
            return Output::Picture.write(path, &screenshot_png().map_err(|error| Fault::new(error.to_string()))?);
        } else if app.has_quit() {
            break;
        }
        quad::next_frame().await;
        let dozing = (bridge.last_input.elapsed() / 30).clamp(IDLE_FRAMES[0], IDLE_FRAMES[1]);
        if app.watch_mods(if idle { dozing } else { FRAME.saturating_sub(began.elapsed()) }) {
            bridge.stirred();
        }
    }
    Ok(())
}

pub fn run(mut app: App, (width, height): (u32, u32), screenshot: Option<PathBuf>) -> Result<(), Fault> {
    static OPENED: AtomicBool = AtomicBool::new(false);
    if screenshot.is_some() {
        app.hold_still();
    }
    let configuration = miniquad::conf::Conf {
        window_title: "Acies".to_owned(),
        window_width: width as i32,
        window_height: height as i32,
        high_dpi: true,
        ..Default::default()
    };
    let outcome = Rc::new(RefCell::new(Ok(())));
    let reported = Rc::clone(&outcome);
    let main = async move {
        OPENED.store(true, Ordering::Relaxed);
        *reported.borrow_mut() = frames(app, screenshot).await;
    };
    // macroquad panics where it cannot reach the display or load its libraries.
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if OPENED.load(Ordering::Relaxed) {
            report_panic(panic);
        }
    }));
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| macroquad::Window::from_config(configuration, main)))
    {
        Err(panic) if OPENED.load(Ordering::Relaxed) => std::panic::resume_unwind(panic),
        Err(_) => {
            Err(no_window("the display cannot be reached, or one of libX11, libXi, libxkbcommon and libGL is missing"))
        }
        Ok(()) => outcome.replace(Ok(())),
    }
}
