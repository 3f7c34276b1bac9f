//! The window. Only `platform` touches macroquad, so all the rest runs, and is tested, without a display.

mod app;
mod clip;
mod editor;
mod fonts;
mod input;
mod panels;
mod platform;
mod render;
mod right_to_left;
mod shortcuts;
mod table;
mod theme;

#[cfg(test)]
mod tests;

use crate::project::Project;
use crate::rules::Fault;
use std::path::PathBuf;
use table::{autosave, session};

pub use clip::Clip;

pub struct Launch {
    pub project: Project,
    pub file: Option<PathBuf>,
    pub seed: Option<u64>,
    /// Stances play so many turns before the window opens.
    pub turns: u32,
    pub screenshot: Option<PathBuf>,
    pub size: (u32, u32),
}

pub fn open(launch: Launch) -> Result<(), Vec<Fault>> {
    platform::check_display()?;
    let mut session = session::Session::start(launch.project, launch.file.as_deref(), launch.seed)?;
    session.game.run(launch.turns)?;
    let autosave = launch.screenshot.is_none().then(autosave::Autosave::in_data_folder).flatten();
    let mut app = app::App::new(session, autosave);
    app.after_opening();
    if launch.file.is_none() && launch.screenshot.is_none() && launch.seed.is_none() && launch.turns == 0 {
        app.open_start_screen();
    }
    Ok(platform::run(app, launch.size, launch.screenshot)?)
}

/// Gives a function that does the window's own work for one frame, with nothing drawn.
#[cfg(feature = "benchmarks")]
pub fn headless_frames(file: &std::path::Path) -> Result<impl FnMut() -> usize + use<>, Vec<Fault>> {
    let mut app = app::App::new(session::Session::start(Project::default(), Some(file), None)?, None);
    let context = egui::Context::default();
    theme::apply(&context);
    app.hold_still();
    Ok(move || {
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1920.0, 1080.0)));
        let mut quads = 0;
        let output = context.run(egui::RawInput { screen_rect, ..Default::default() }, |context| {
            quads = app.frame(context, &[]).canvas.quads.len()
        });
        quads + context.tessellate(output.shapes, 1.0).len()
    })
}

/// With `ACIES_TRACE` set, says on stderr what the window does, for the tests that drive it. Not a stable interface.
fn trace(line: impl FnOnce() -> String) {
    static WANTED: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| std::env::var_os("ACIES_TRACE").is_some());
    if *WANTED {
        let _ = std::io::Write::write_all(&mut std::io::stderr(), format!("trace {}\n", line()).as_bytes());
    }
}
