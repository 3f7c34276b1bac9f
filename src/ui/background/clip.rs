//! A battle as a GIF, drawn without a display.

use crate::grid::Rect;
use crate::history::{Game, Replay, Step};
use crate::lab::Variant;
use crate::platform::Work;
use crate::rules::content::Ruleset;
use crate::rules::state::Entry;
use crate::rules::{Fault, stats};
use crate::script::{Library, without_printing};
use crate::ui::documents::workspace::Workspace;
use crate::ui::render::animation::Animation;
use crate::ui::render::camera::Camera;
use crate::ui::render::canvas::Image;
use crate::ui::render::gif_writer::GifWriter;
use crate::ui::render::picture::Picture;
use crate::ui::render::renderer::Renderer;
use crate::ui::render::scene::Scene;
use crate::ui::render::{labels, raster, raster_shapes, timing};
use crate::ui::{right_to_left, theme};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// How long a frame is shown, in hundredths of a second.
const FRAME_DELAY: u16 = 7;
const LAST_FRAME_DELAY: u16 = 250;
/// A battle that would last more seconds than this is played faster.
const LONGEST_SECONDS: f64 = 20.0;
/// The armies stand still for this many seconds at first.
const OPENING_PAUSE: f64 = 0.6;
/// The room at the top for the line that says how the battle stands, in pixels.
const CAPTION_HEIGHT: f32 = 34.0;

#[derive(Serialize, Deserialize)]
pub struct Clip {
    pub battle: Variant,
    /// The player's commands.
    pub steps: Vec<Step>,
    /// The turn and entry to stop at.
    pub stop: Option<(u32, Option<Entry>)>,
    pub size: (u32, u32),
}

impl Clip {
    pub const SIZE: (u32, u32) = (800, 450);

    /// The battle on show as far as it has come, or all of it if it has not begun.
    pub(in crate::ui) fn of(workspace: &Workspace) -> Self {
        let game = workspace.games.shown();
        let turn = game.battle().turn();
        let stop = match game.battle().active() {
            Some(entry) if turn > 1 => Some((turn, Some(entry))),
            _ => None,
        };
        let in_force = &workspace.mods.in_force;
        let battle = Variant::new("", &in_force.library, &in_force.options, workspace.games.scenario().clone());
        Self { battle, steps: game.record().steps.clone(), stop, size: Self::SIZE }
    }

    fn replay(&self, rules: &Rc<Ruleset>) -> Result<Replay, Vec<Fault>> {
        let battle = self.battle.begin(rules, self.battle.scenario.settings().seed)?;
        Ok(Replay::new(battle, &self.steps, self.stop))
    }

    pub fn to_gif(&self) -> Result<Vec<u8>, Vec<Fault>> {
        let rules = self.battle.rules()?;
        let (seconds, area) = measure(self.replay(&rules)?)?;
        let seconds_a_frame = f64::from(FRAME_DELAY) / 100.0 * (seconds / LONGEST_SECONDS).max(1.0);

        let mut replay = self.replay(&rules)?;
        let mut animation = Animation::default();
        let mut drawer = FrameDrawer::new(self.size, area, &self.battle.library);
        let first = drawer.frame(replay.game(), &animation);
        let mut gif = GifWriter::new(&first, &drawer.bare_ground(replay.game()))?;
        let mut wait = OPENING_PAUSE;
        let mut goes_on = true;
        loop {
            while goes_on && wait <= 0.0 {
                goes_on = replay.advance()?;
                if goes_on {
                    wait += timing::animate_latest(replay.game(), &mut animation);
                }
            }
            let frame = drawer.frame(replay.game(), &animation);
            if !goes_on && !animation.is_running() {
                gif.add(&frame, LAST_FRAME_DELAY)?;
                return Ok(gif.finish()?);
            }
            gif.add(&frame, FRAME_DELAY)?;
            animation.advance(seconds_a_frame);
            wait -= seconds_a_frame;
        }
    }
}

impl Work for Clip {
    type Output = Vec<u8>;

    fn pieces(&self) -> u64 {
        1
    }

    fn work_on(&self, _piece: u64, _stop: &AtomicBool) -> Result<Vec<u8>, Vec<Fault>> {
        without_printing(|| self.to_gif())
    }
}

struct FrameDrawer<'a> {
    size: [usize; 2],
    library: &'a Library,
    camera: Camera,
    renderer: Renderer,
    context: egui::Context,
}

impl<'a> FrameDrawer<'a> {
    fn new(size: (u32, u32), area: Rect, library: &'a Library) -> Self {
        let (width, height) = size;
        let whole = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(width as f32, height as f32));
        let camera = Camera::showing(whole, whole.with_min_y(CAPTION_HEIGHT), area);
        let context = egui::Context::default();
        theme::apply(&context);
        Self { size: [width as usize, height as usize], library, camera, renderer: Renderer::default(), context }
    }

    fn picture(&mut self, game: &Game, animation: &Animation) -> Picture {
        let scene = Scene {
            battle: game.battle(),
            revisions: (0, game.revision()),
            camera: self.camera,
            animation,
            selection: &BTreeSet::new(),
            watchers: None,
            marks: &[],
            covered: &[],
        };
        self.renderer.picture(&scene, self.library, Duration::MAX)
    }

    fn bare_ground(&mut self, game: &Game) -> Image {
        let mut picture = self.picture(game, &Animation::default());
        picture.canvas.quads.clear();
        raster::rasterise(&picture, self.size)
    }

    fn frame(&mut self, game: &Game, animation: &Animation) -> Image {
        let picture = self.picture(game, animation);
        let mut frame = raster::rasterise(&picture, self.size);

        let input = egui::RawInput { screen_rect: Some(self.camera.viewport), ..Default::default() };
        let mut output = self.context.run_pass(input, |context| {
            labels::draw_banners(context, &picture);
            labels::draw_score(context, game.battle());
            right_to_left::reorder_painted_text(context);
        });
        // The letters are read from egui's own image of them, so there is no texture to keep up to date.
        output.textures_delta.clear();
        let meshes = self.context.tessellate(output.shapes, 1.0);
        raster_shapes::draw(&mut frame, &meshes, &self.context.fonts(|fonts| fonts.image()));
        frame
    }
}

/// Plays the battle through. Gives the seconds that it takes to show, and the ground that it is fought on.
fn measure(mut replay: Replay) -> Result<(f64, Rect), Fault> {
    let mut seconds = 0.0;
    let mut turn = 0;
    let mut area: Option<Rect> = None;
    loop {
        let battle = replay.game().battle();
        if turn != battle.turn() {
            turn = battle.turn();
            // Those who run would draw the picture out to the map's edge.
            for unit in battle.units().filter(|&unit| !stats::flees(battle, unit)) {
                let at = battle[unit].at;
                area = Some(area.map_or(Rect::at(at), |area| area.including(at)));
            }
        }
        if !replay.advance()? {
            return Ok((seconds, area.map_or(replay.game().battle().bounds(), |area| area.grown(1))));
        }
        seconds += timing::animate_latest(replay.game(), &mut Animation::default());
    }
}
