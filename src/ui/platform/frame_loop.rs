//! The loop of the open window: take input, draw a frame, and rest for as long as nothing needs drawing.

use crate::files::Output;
use crate::platform::IS_PAGE;
use crate::rules::Fault;
use crate::ui::app::apply::apply;
use crate::ui::app::frame;
use crate::ui::app::state::App;
use crate::ui::intent::Departure;
use crate::ui::page::link::{self, PageLink};
use crate::ui::platform::egui_input::{EguiInput, apply_output};
use crate::ui::platform::egui_painter::EguiPainter;
use crate::ui::platform::graphics::{FieldPainter, read_screen, screenshot_png};
use crate::ui::platform::input::InputQueue;
use crate::ui::platform::speaker::Speaker;
use crate::ui::theme;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::window;
use macroquad::prelude as quad;
use std::path::Path;
use std::time::{Duration, Instant};

/// The panels need this many points, so they are scaled down in a small window, and up in a large one.
pub const LEAST_SIZE: egui::Vec2 = egui::vec2(1280.0, 720.0);
const MOST_CRAMPED_SIZE: egui::Vec2 = egui::vec2(1024.0, 576.0);
const FRAME_TIME: Duration = Duration::from_millis(16);
/// The event loop cannot be woken from outside, so an idle window must show a frame in order to look for input.
/// It does so less often the longer it is left alone. A changed file ends the wait at once.
const SHORTEST_IDLE_WAIT: Duration = Duration::from_millis(60);
const LONGEST_IDLE_WAIT: Duration = Duration::from_millis(300);
/// egui needs a few frames after any input to settle its layout and show tooltips.
const TIME_TO_SETTLE: Duration = Duration::from_millis(700);
const FRAMES_BEFORE_A_SCREENSHOT: u32 = 5;

pub struct FrameLoop {
    app: App,
    context: egui::Context,
    subscriber: usize,
    queue: InputQueue,
    input: EguiInput,
    field_painter: FieldPainter,
    egui_painter: EguiPainter,
    /// The window's size in pixels, as of the last frame.
    size: egui::Vec2,
    last_activity: Instant,
    /// The last frame, which is shown again while nothing changes.
    still: Option<quad::Texture2D>,
    speaker: Speaker,
    page: PageLink,
    is_full_screen: bool,
    /// The size to go back to from the full screen.
    windowed_size: Option<egui::Vec2>,
}

impl FrameLoop {
    pub fn new(app: App, input: EguiInput) -> Result<Self, Fault> {
        let context = egui::Context::default();
        theme::apply(&context);
        Ok(Self {
            app,
            context,
            subscriber: register_input_subscriber(),
            queue: InputQueue::default(),
            input,
            field_painter: FieldPainter::default(),
            egui_painter: EguiPainter::new()?,
            size: window::screen_size().into(),
            last_activity: Instant::now(),
            still: None,
            speaker: Speaker::default(),
            page: PageLink::default(),
            is_full_screen: false,
            windowed_size: None,
        })
    }

    /// The size is in pixels.
    pub fn resize(&mut self, size: egui::Vec2) {
        if size != self.size {
            window::set_window_size(size.x as u32, size.y as u32);
        }
        self.size = size;
    }

    fn follow_full_screen_setting(&mut self) {
        if IS_PAGE || self.is_full_screen == self.app.preferences.is_full_screen {
            return;
        }
        self.is_full_screen = !self.is_full_screen;
        window::set_fullscreen(self.is_full_screen);
        if self.is_full_screen {
            self.windowed_size = Some(self.size);
        } else if cfg!(windows)
            && let Some(size) = self.windowed_size
        {
            // There, miniquad leaves the window as large as the screen.
            self.resize(size);
        }
    }

    pub async fn run_until_quit(mut self) {
        quad::prevent_quit();
        loop {
            let began = Instant::now();
            self.take_input();
            let is_idle = self.last_activity.elapsed() > TIME_TO_SETTLE;
            // A page keeps its picture by itself, and only asks for fewer frames.
            if is_idle && !self.app.is_calculating() && !IS_PAGE {
                self.draw_still();
            } else {
                self.still = None;
                self.draw_frame();
            }
            for voice in self.app.voices.drain(..) {
                self.speaker.play(voice);
            }
            self.follow_full_screen_setting();
            if IS_PAGE {
                self.page.tell_changes(&self.app.workspace.mods, is_idle);
            }
            if self.app.has_quit {
                return;
            }
            quad::next_frame().await;

            let wait = if is_idle { self.idle_wait() } else { FRAME_TIME.saturating_sub(began.elapsed()) };
            if self.app.between_frames(wait) {
                self.last_activity = Instant::now();
            }
        }
    }

    /// Draws until the picture has settled, and writes it to a file.
    pub async fn take_screenshot(mut self, path: &Path) -> Result<(), Fault> {
        for frame in 0.. {
            self.take_input();
            self.draw_frame();
            if frame >= FRAMES_BEFORE_A_SCREENSHOT && !self.app.is_busy() {
                break;
            }
            quad::next_frame().await;
        }
        let png = screenshot_png().map_err(|error| Fault::new(error.to_string()))?;
        Output::Picture.write(path, &png)
    }

    fn idle_wait(&self) -> Duration {
        if self.app.is_calculating() {
            LONGEST_IDLE_WAIT / 2
        } else {
            (self.last_activity.elapsed() / 30).clamp(SHORTEST_IDLE_WAIT, LONGEST_IDLE_WAIT)
        }
    }

    /// The player's own choice of size counts only as far as the bars still fit side by side.
    fn pixels_per_point(&self) -> f32 {
        let room = (self.size / LEAST_SIZE).min_elem();
        let usual = window::dpi_scale().max(0.7 * room).min(room).max(0.8);
        let most = (self.size / MOST_CRAMPED_SIZE).min_elem().max(usual);
        (usual * self.app.preferences.interface_size).min(most)
    }

    fn take_input(&mut self) {
        let size = window::screen_size().into();
        let is_resized = size != self.size;
        self.size = size;

        repeat_all_miniquad_input(&mut self.queue, self.subscriber);
        let inputs = self.queue.take(self.app.keyboard.is_typing);
        let has_input = !inputs.is_empty() || !self.queue.is_empty() || quad::is_quit_requested();
        for input in inputs {
            self.input.push(input, self.pixels_per_point());
        }
        if quad::is_quit_requested() {
            apply(&mut self.app, Departure::Quit);
        }

        let dropped = quad::get_dropped_files().into_iter().find_map(|file| file.path);
        if let Some(path) = &dropped {
            apply(&mut self.app, Departure::OpenFile(path.clone()));
        }
        let had_requests = link::take_requests(&mut self.app);

        if has_input || dropped.is_some() || had_requests || is_resized || self.app.is_busy() {
            self.last_activity = Instant::now();
        }
    }

    fn draw_frame(&mut self) {
        let mut input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, self.size / self.pixels_per_point())),
            time: Some(quad::get_time()),
            events: self.input.take_events(),
            ..Default::default()
        };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point =
            Some(self.pixels_per_point());

        let mut field = None;
        let output = self.context.run_pass(input, |context| field = Some(frame::run(&mut self.app, context)));
        let pixels_per_point = output.pixels_per_point;
        let panels = self.context.tessellate(output.shapes, pixels_per_point);

        quad::clear_background(quad::BLACK);
        if let Some(field) = field {
            self.field_painter.paint(&field, pixels_per_point / window::dpi_scale());
        }
        self.egui_painter.paint(&panels, output.textures_delta, pixels_per_point);
        apply_output(output.platform_output);
    }

    fn draw_still(&mut self) {
        let Some(still) = &self.still else {
            self.draw_frame();
            self.still = Some(quad::Texture2D::from_image(&read_screen()));
            return;
        };
        let dest_size = Some(quad::vec2(quad::screen_width(), quad::screen_height()));
        let placing = quad::DrawTextureParams { dest_size, flip_y: true, ..Default::default() };
        quad::draw_texture_ex(still, 0.0, 0.0, quad::WHITE, placing);
    }
}
