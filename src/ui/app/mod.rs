//! The window's state.

mod acts;
mod frame;

use super::fonts;
use super::input::brush::Brush;
use super::input::controls::Controls;
use super::input::keys::Keyboard;
use super::input::pointer::Pointer;
use super::panels::{Intent, Panels, Tab, briefing};
use super::render::Renderer;
use super::render::animation::Animation;
use super::render::art::Art;
use super::render::camera::Camera;
use super::table::autosave::Autosave;
use super::table::odds::Odds;
use super::table::pace::Pace;
use super::table::session::Session;
use crate::rules::state::Entry;
use crate::rules::{Fault, capitalised};
use frame::Hints;
use std::rc::Rc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const NOTICE_TIME: Duration = Duration::from_secs(5);

/// Why a tool that would give the enemy away does nothing.
pub const SHOWS_ALL: &str = "That shows the whole field, so press F to lift the fog first";

pub struct Notice {
    pub text: String,
    pub is_refusal: bool,
    shown: Instant,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    SetUp,
    #[default]
    Play,
    Design,
    Lab,
}

pub struct App {
    pub session: Session,
    pub mode: Mode,
    pub controls: Controls,
    pub brush: Brush,
    pub pace: Pace,
    pub camera: Camera,
    pub pointer: Pointer,
    pub animation: Animation,
    pub renderer: Renderer,
    pub panels: Panels,
    pub notice: Option<Notice>,
    pub quit: bool,
    pub odds: Odds,
    /// Whether Play shows the odds too.
    pub always_shows_odds: bool,
    clip: Option<JoinHandle<Result<String, Fault>>>,
    keyboard: Keyboard,
    fonts: fonts::Fonts,
    hints: Hints,
    is_painting: bool,
    traced_camera: Camera,
    pub autosave: Option<Autosave>,
    /// The turn and entry that the player was last prompted for. With no entry, it was for his orders.
    prompted: Option<(u32, Option<Entry>)>,
}

impl App {
    pub fn new(session: Session, autosave: Option<Autosave>) -> Self {
        crate::script::capture_printed();
        let (mode, controls, brush, pace, camera, pointer, animation, renderer, keyboard, fonts, hints) =
            Default::default();
        let panels = Panels::new(autosave.as_ref().and_then(Autosave::abandoned));
        let notice = None;
        let quit = false;
        let is_painting = true;
        let prompted = None;
        Self {
            session,
            mode,
            controls,
            brush,
            pace,
            camera,
            pointer,
            animation,
            renderer,
            panels,
            notice,
            quit,
            odds: Odds::default(),
            always_shows_odds: false,
            clip: None,
            keyboard,
            fonts,
            hints,
            is_painting,
            traced_camera: camera,
            autosave,
            prompted,
        }
    }

    pub fn hold_still(&mut self) {
        self.pace.paused = true;
    }

    /// Whether gestures are edits: in the set-up, or in the editor of a battle under way.
    pub fn is_editing(&self) -> bool {
        self.mode == Mode::SetUp || (self.mode == Mode::Design && self.panels.tab == Tab::Edit)
    }

    fn is_held(&self) -> bool {
        self.is_editing() || self.panels.has_dialog() || briefing::is_open(self)
    }

    /// Whether the picture will change without any input.
    pub fn is_busy(&self) -> bool {
        let notice_is_due = self.notice.as_ref().is_some_and(|notice| notice.shown.elapsed() > NOTICE_TIME);
        let is_playing = !self.is_held() && self.pace.is_running(&self.session);
        is_playing || self.is_painting || self.animation.is_running() || self.panels.is_busy() || notice_is_due
    }

    /// Whether work in the background will have something new to show, for which a few frames a second are enough.
    pub fn is_calculating(&self) -> bool {
        self.odds.is_counting() || self.panels.lab_is_running() || self.clip.is_some()
    }

    /// While the battle runs, what is worked out from it would be stale at once, and so is made once a turn.
    pub fn moment(&self) -> u64 {
        let is_running = !self.is_editing() && self.pace.is_running(&self.session);
        if is_running { u64::MAX - u64::from(self.session.battle().turn()) } else { self.session.game.revision() }
    }

    /// Whether a text field has the keys.
    pub fn is_typing(&self) -> bool {
        self.keyboard.is_typing
    }

    pub fn request_quit(&mut self) {
        self.intend(Intent::Quit);
    }

    pub fn has_quit(&mut self) -> bool {
        self.autosave.take_if(|_| self.quit).into_iter().for_each(Autosave::finish);
        self.quit
    }

    /// The work between frames. Waits up to `patience`, and says whether there is anything new to show.
    pub fn watch_mods(&mut self, patience: Duration) -> bool {
        if let Some(Err(fault)) = self.autosave.as_mut().map(|autosave| autosave.keep_up(&self.session)) {
            self.tell(format!("Autosave failed: {fault}"), true);
            return true;
        }
        self.session.watch_mods(patience)
    }

    pub fn tell(&mut self, text: impl Into<String>, is_refusal: bool) {
        self.notice = Some(Notice { text: capitalised(&text.into()), is_refusal, shown: Instant::now() });
    }

    pub fn art(&mut self) -> Rc<Art> {
        self.renderer.art(self.session.battle(), &self.session.library_in_force, self.session.rules_revision)
    }

    /// Under fog of war the player knows what his sides do. With no side of his own, or in the editor, he sees all.
    fn apply_fog(&mut self) {
        let is_foggy = self.controls.fog && !self.is_editing();
        let sides = self.session.battle().sides().filter(|&side| is_foggy && self.session.is_human(side)).collect();
        self.session.game.set_watchers(sides);
        self.controls.tidy(self.session.view());
    }
}
