//! The real window: macroquad's loop, and the bridge that feeds its input to egui.

#[cfg(target_os = "linux")]
use super::dead_keys::DeadKeys;
use super::graphics::{Graphics, MOST_QUADS, with_backend};
use super::input::{Input, InputQueue};
use crate::files::Output;
use crate::rules::Fault;
use crate::ui::app::App;
use crate::ui::trace;
use egui_miniquad::EguiMq;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{self, KeyCode};
use macroquad::prelude as quad;
use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The panels need this much room, so they are scaled down in a small window, and up in a large one.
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

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

const HAS_DISPLAY_SERVERS: bool = cfg!(all(unix, not(target_os = "macos")));

pub fn check_display() -> Result<(), Fault> {
    match HAS_DISPLAY_SERVERS && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        true => Err(no_window("there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)")),
        false => Ok(()),
    }
}

struct Bridge {
    egui: EguiMq,
    queue: InputQueue,
    #[cfg(target_os = "linux")]
    dead_keys: DeadKeys,
    last_input: Instant,
}

impl Bridge {
    fn stirred(&mut self) {
        self.last_input = Instant::now();
    }

    /// Gives egui this frame's input. Returns the keys that `egui-miniquad` does not pass on.
    fn pass_on_input(&mut self, is_typing: bool) -> Vec<egui::Key> {
        let mut extra_keys = Vec::new();
        let inputs = self.queue.take(is_typing);
        if !inputs.is_empty() || !self.queue.is_empty() {
            self.stirred();
        }
        for input in inputs {
            match input {
                Input::Motion(x, y) => self.egui.mouse_motion_event(x, y),
                Input::Wheel(across, down) => self.egui.mouse_wheel_event(across, down),
                Input::Button { button, is_down: true, x, y } => self.egui.mouse_button_down_event(button, x, y),
                Input::Button { button, x, y, .. } => self.egui.mouse_button_up_event(button, x, y),
                Input::Release(key, held) => self.egui.key_up_event(key, held),
                Input::Press { key, typed, .. } => {
                    if let Some((key, held)) = key {
                        trace(|| format!("pressed {key:?}"));
                        self.egui.key_down_event(key, held);
                        match key {
                            KeyCode::F1 => extra_keys.push(egui::Key::F1),
                            KeyCode::F5 => extra_keys.push(egui::Key::F5),
                            _ => {}
                        }
                    }
                    #[cfg(target_os = "linux")]
                    let typed = self.dead_keys.text_of(key.map(|(key, _)| key), typed);
                    for character in typed {
                        self.egui.char_event(character);
                    }
                }
            }
        }
        extra_keys
    }
}

fn screenshot_png() -> Result<Vec<u8>, png::EncodingError> {
    let image = super::graphics::read_screen();
    let rows = image.bytes.chunks(4 * usize::from(image.width)).rev();
    let pixels: Vec<u8> = rows.flat_map(|row| row.chunks(4)).flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width.into(), image.height.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(bytes)
}

async fn frames(mut app: App, mut bridge: Bridge, screenshot: Option<PathBuf>) -> Result<(), Fault> {
    let subscriber = register_input_subscriber();
    crate::ui::theme::apply(bridge.egui.egui_ctx());
    quad::prevent_quit();
    let density = miniquad::window::dpi_scale();
    let (width, height) = miniquad::window::screen_size();
    // X11 counts a window's size in pixels, however small they are.
    if density > 1.0 && width < LEAST_POINTS.0 * density && screenshot.is_none() {
        miniquad::window::set_window_size((width * density) as u32, (height * density) as u32);
    }
    // The last frame, shown again while nothing changes.
    let mut still: Option<quad::Texture2D> = None;
    let mut graphics = Graphics::default();
    let mut size = miniquad::window::screen_size();
    for frame in 0_u64.. {
        let began = Instant::now();
        repeat_all_miniquad_input(&mut bridge.queue, subscriber);
        let extra_keys = bridge.pass_on_input(app.is_typing());
        let resized = std::mem::replace(&mut size, miniquad::window::screen_size()) != size;
        let room = (size.0 / LEAST_POINTS.0).min(size.1 / LEAST_POINTS.1);
        let scale = miniquad::window::dpi_scale().max(0.7 * room).min(room).max(0.8);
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
        still.take_if(|_| app.is_calculating());
        let may_keep = idle && !app.is_calculating();
        match still.as_ref().filter(|_| idle) {
            Some(picture) => {
                let whole = quad::vec2(quad::screen_width(), quad::screen_height());
                let placing = quad::DrawTextureParams { dest_size: Some(whole), flip_y: true, ..Default::default() };
                quad::draw_texture_ex(picture, 0.0, 0.0, quad::WHITE, placing);
            }
            None => {
                let mut field = None;
                with_backend(|backend| {
                    bridge.egui.run(backend, |_, context| field = Some(app.frame(context, &extra_keys)))
                });
                quad::clear_background(quad::BLACK);
                field.iter().for_each(|field| graphics.draw(field, quad::screen_width() / app.camera.viewport.width()));
                with_backend(|backend| bridge.egui.draw(backend));
                still = may_keep.then(|| quad::Texture2D::from_image(&super::graphics::read_screen()));
            }
        }
        if let Some(path) = screenshot.as_ref().filter(|_| frame >= 5 && !app.is_busy()) {
            return Output::Picture.write(path, &screenshot_png().map_err(|error| Fault::new(error.to_string()))?);
        } else if app.has_quit() {
            break;
        }
        quad::next_frame().await;
        let dozing = if app.is_calculating() {
            IDLE_FRAMES[1] / 2
        } else {
            (bridge.last_input.elapsed() / 30).clamp(IDLE_FRAMES[0], IDLE_FRAMES[1])
        };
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
    let mut miniquad_conf = miniquad::conf::Conf {
        window_title: "Acies".to_owned(),
        window_width: width as i32,
        window_height: height as i32,
        high_dpi: true,
        ..Default::default()
    };
    if HAS_DISPLAY_SERVERS && !is_set("DISPLAY") {
        miniquad_conf.platform.linux_backend = miniquad::conf::LinuxBackend::WaylandOnly;
        // The default of 1 asks EGL for multisampling, which not every driver has.
        miniquad_conf.sample_count = 0;
    }
    let configuration = macroquad::conf::Conf {
        miniquad_conf,
        draw_call_vertex_capacity: 4 * MOST_QUADS + 4,
        draw_call_index_capacity: 6 * MOST_QUADS + 6,
        ..Default::default()
    };
    let outcome = Rc::new(RefCell::new(Ok(())));
    let reported = Rc::clone(&outcome);
    #[cfg(target_os = "linux")]
    let dead_keys = DeadKeys::before_the_window_opens();
    let main = async move {
        OPENED.store(true, Ordering::Relaxed);
        let bridge = Bridge {
            egui: with_backend(|backend| EguiMq::new(backend)),
            queue: InputQueue::default(),
            #[cfg(target_os = "linux")]
            dead_keys: dead_keys.listening_to_window_of_size(width, height),
            last_input: Instant::now(),
        };
        *reported.borrow_mut() = frames(app, bridge, screenshot).await;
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
