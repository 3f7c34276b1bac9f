//! Opens the real window, or says why that cannot be done.

use crate::rules::Fault;
use crate::ui::app::state::App;
use crate::ui::platform::desktop::{self, HAS_DISPLAY_SERVERS, is_set};
use crate::ui::platform::egui_input::EguiInput;
use crate::ui::platform::frame_loop::{FrameLoop, LEAST_SIZE};
use crate::ui::platform::graphics::MOST_QUADS;
use macroquad::miniquad::{conf, window};
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

static IS_OPEN: AtomicBool = AtomicBool::new(false);

fn no_window(why: &str) -> Fault {
    Fault::new(format!("cannot open a window: {why}"))
        .hint("`acies run FILE` plays a battle without one, as in `acies run demo`")
}

pub fn check_display() -> Result<(), Fault> {
    if HAS_DISPLAY_SERVERS && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Err(no_window("there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)"));
    }
    Ok(())
}

fn configuration(width: u32, height: u32) -> macroquad::conf::Conf {
    let mut miniquad_conf = conf::Conf {
        window_title: "Acies".to_owned(),
        window_width: width as i32,
        window_height: height as i32,
        high_dpi: true,
        ..Default::default()
    };
    // WebGL 1 has mipmaps only for textures whose sides are powers of two.
    miniquad_conf.platform.webgl_version = conf::WebGLVersion::WebGL2;
    if desktop::uses_wayland() {
        miniquad_conf.platform.linux_backend = conf::LinuxBackend::WaylandOnly;
        // The default of 1 asks EGL for multisampling, which not every driver has.
        miniquad_conf.sample_count = 0;
    }
    macroquad::conf::Conf {
        miniquad_conf,
        draw_call_vertex_capacity: 4 * MOST_QUADS + 4,
        draw_call_index_capacity: 6 * MOST_QUADS + 6,
        ..Default::default()
    }
}

/// X11 and Windows count a window's size in pixels, however small they are, and whether or not the screen has so many.
fn fitted_size() -> Option<egui::Vec2> {
    Some(desktop::fitting_size(LEAST_SIZE, window::dpi_scale(), desktop::room_for_a_window()?))
}

async fn show(app: App, input: EguiInput, fits_screen: bool, screenshot: Option<PathBuf>) -> Result<(), Fault> {
    let mut frame_loop = FrameLoop::new(app, input)?;
    if let Some(path) = screenshot {
        return frame_loop.take_screenshot(&path).await;
    }
    if fits_screen && let Some(size) = fitted_size() {
        frame_loop.resize(size);
    }
    frame_loop.run_until_quit().await;
    Ok(())
}

/// With no `size`, the window is fitted to the screen.
pub fn run(app: App, size: Option<(u32, u32)>, screenshot: Option<PathBuf>) -> Result<(), Fault> {
    let (width, height) = size.unwrap_or((LEAST_SIZE.x as u32, LEAST_SIZE.y as u32));
    let outcome = Rc::new(RefCell::new(Ok(())));
    let shared_outcome = Rc::clone(&outcome);
    let input = EguiInput::new();
    let main = async move {
        IS_OPEN.store(true, Ordering::Relaxed);
        let result = show(app, input.attach_to_window(width, height), size.is_none(), screenshot).await;
        *shared_outcome.borrow_mut() = result;
    };

    // macroquad panics where it cannot reach the display or load its libraries. That is no bug of ours to report.
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if IS_OPEN.load(Ordering::Relaxed) {
            report_panic(panic);
        }
    }));
    match panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(configuration(width, height), main))) {
        Ok(()) => outcome.replace(Ok(())),
        Err(panic) if IS_OPEN.load(Ordering::Relaxed) => panic::resume_unwind(panic),
        Err(_) => {
            Err(no_window("the display cannot be reached, or one of libX11, libXi, libxkbcommon and libGL is missing"))
        }
    }
}
