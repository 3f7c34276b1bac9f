//! Opening the window.

use crate::platform::data_folder;
use crate::project::Project;
use crate::rules::Fault;
use crate::ui::app::apply::apply;
use crate::ui::app::state::App;
use crate::ui::app::switching;
use crate::ui::documents::workspace::Workspace;
use crate::ui::intent::FileIntent;
use crate::ui::platform::window;
use std::path::PathBuf;

pub struct Launch {
    pub project: Project,
    pub file: Option<PathBuf>,
    pub seed: Option<u64>,
    /// Stances play this many turns before the window opens.
    pub turns: u32,
    pub screenshot: Option<PathBuf>,
    pub size: Option<(u32, u32)>,
}

pub fn open(launch: Launch) -> Result<(), Vec<Fault>> {
    window::check_display()?;
    let mut workspace = Workspace::start(launch.project, launch.file.as_deref(), launch.seed)?;
    workspace.games.current.game.run(launch.turns)?;

    let is_for_a_screenshot = launch.screenshot.is_some();
    let mut app = App::new(workspace);
    if !is_for_a_screenshot && let Some(folder) = data_folder() {
        app.use_data_folder(&folder);
    }
    switching::after_opening(&mut app);
    if is_for_a_screenshot {
        app.playback.paused = true;
        app.modes.play.briefing.close();
    } else if launch.file.is_none() && launch.seed.is_none() && launch.turns == 0 {
        apply(&mut app, FileIntent::ShowStartScreen);
    }
    Ok(window::run(app, launch.size, launch.screenshot)?)
}

/// Gives a function that does the window's own work for one frame, with nothing drawn.
#[cfg(feature = "benchmarks")]
pub fn headless_frames(file: &std::path::Path) -> Result<impl FnMut() -> usize + use<>, Vec<Fault>> {
    let mut app = App::new(Workspace::start(Project::default(), Some(file), None)?);
    app.playback.paused = true;
    let context = egui::Context::default();
    crate::ui::theme::apply(&context);
    Ok(move || {
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1920.0, 1080.0)));
        let mut quads = 0;
        let mut output = context.run_pass(egui::RawInput { screen_rect, ..Default::default() }, |context| {
            quads = crate::ui::app::frame::run(&mut app, context).canvas.quads.len();
        });
        output.textures_delta.clear();
        quads + context.tessellate(output.shapes, 1.0).len()
    })
}
