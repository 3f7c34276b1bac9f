//! The window's state, and one frame of it: input, time, the field's picture, and the panels over it.

use super::table::odds::Odds;
use crate::rules::Fault;
use std::rc::Rc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::input::brush::Brush;
use super::input::controls::{Controls, Gesture};
use super::input::guides;
use super::input::keys::Keyboard;
use super::input::pointer::Pointer;
use super::input::previews::Preview;
use super::panels::{self, Intent, Panels, Tab};
use super::render::animation::Animation;
use super::render::art::Art;
use super::render::camera::Camera;
use super::render::marks::Mark;
use super::render::{Picture, Renderer, Scene};
use super::table::autosave::Autosave;
use super::table::pace::{Handover, Pace};
use super::table::session::Session;
use super::{fonts, trace};
use crate::history::Action;
use crate::rules::capitalised;
use crate::rules::state::{Entry, SideId};

const NOTICE_TIME: Duration = Duration::from_secs(5);
/// Of each frame, for painting ground that has come into view.
const PAINTING_TIME: Duration = Duration::from_millis(10);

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

/// Worked out again only when what they were made for changes.
#[derive(Default)]
struct Hints {
    made_for: Option<((u64, u64), Controls)>,
    guides: Vec<Mark>,
    gesture: Option<Gesture>,
    preview: Preview,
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
    autosave: Option<Autosave>,
    /// The turn and entry that the player was last prompted for. With no entry, it was for his orders.
    prompted: Option<(u32, Option<Entry>)>,
}

impl App {
    pub fn new(session: Session, autosave: Option<Autosave>) -> Self {
        crate::script::capture_printed();
        let (mode, controls, brush, pace, camera, pointer, animation, renderer, keyboard, fonts, hints) =
            Default::default();
        let panels = Panels::new(autosave.as_ref().and_then(Autosave::abandoned));
        let (notice, quit, is_painting, prompted) = (None, false, true, None);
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
        self.is_editing() || self.panels.has_dialog()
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

    pub fn write_clip(&mut self) {
        if self.clip.is_none() {
            self.clip = super::Clip::of(&self.session).write_in_background().ok();
            self.tell("Drawing the clip…", false);
        }
    }

    /// While the battle runs, what is worked out from it would be stale at once, and so is made once a turn.
    pub fn moment(&self) -> u64 {
        let is_running = !self.is_editing() && self.pace.is_running(&self.session);
        if is_running { u64::MAX - u64::from(self.session.battle().turn()) } else { self.session.game.revision() }
    }

    fn keep_up_background_work(&mut self) {
        let (battle, is_wanted) = (
            self.session.battle(),
            matches!(self.mode, Mode::Design) || (self.always_shows_odds && self.mode == Mode::Play),
        );
        if is_wanted && battle.outcome().is_none() && battle.state().progress.contested && self.session.frozen.is_none()
        {
            self.odds.keep_up(&self.session, self.moment());
        } else {
            self.odds.rest();
        }
        match self.clip.take_if(|clip| clip.is_finished()).and_then(|clip| clip.join().ok()) {
            Some(Ok(done)) => self.tell(done, false),
            Some(Err(fault)) => self.tell(fault.to_string(), true),
            None => {}
        }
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

    pub fn switch_to(&mut self, mode: Mode) {
        let was_setting_up = self.session.is_setting_up();
        match if mode == Mode::SetUp {
            self.session.open_setup().map(|()| false)
        } else {
            self.session.close_setup(false)
        } {
            Ok(began) => {
                (self.mode, self.pace.paused) = (mode, self.pace.paused && !began);
                if was_setting_up != self.session.is_setting_up() {
                    self.after_exchange();
                }
                trace(|| format!("mode {mode:?}"));
            }
            Err(why) => self.tell(why, true),
        }
    }

    /// From the set-up, to a battle that begins now.
    pub fn fight(&mut self) {
        let result = self.session.close_setup(true);
        self.after_beginning(result.map(drop));
    }

    pub fn restart(&mut self, seed: Option<u64>) {
        let result = self.session.restart(seed);
        self.after_beginning(result);
    }

    pub fn play_again(&mut self) {
        self.restart(Some(self.session.battle().state().settings.seed.wrapping_add(1)));
    }

    fn after_beginning(&mut self, result: Result<(), String>) {
        match result {
            Ok(()) => self.pace.paused = false,
            Err(why) => self.tell(why, true),
        }
        if !self.session.is_setting_up() {
            self.mode = if self.mode == Mode::SetUp { Mode::Play } else { self.mode };
            self.after_exchange();
            trace(|| "battle begun".to_owned());
        }
    }

    /// Does these as one step for undo, and says why if any is refused.
    pub fn perform(&mut self, actions: Result<Vec<Action>, &str>) {
        let mut any_done = false;
        for action in actions.map_err(|why| self.tell(why, true)).unwrap_or_default() {
            match self.session.act(action, any_done) {
                Ok(_) => {
                    any_done = true;
                    self.pace.show(&self.session, &mut self.animation);
                }
                Err(why) => self.tell(why, true),
            }
        }
        self.controls.tidy(self.session.battle());
    }

    pub fn gesture(&mut self, gesture: &Gesture) {
        let actions = match self.is_editing().then(|| self.brush.edits(self.session.battle(), &self.controls, gesture))
        {
            Some(Some(edits)) => Ok(edits.into_iter().map(Action::Edit).collect()),
            Some(None) => return self.controls.change_selection(&self.session, gesture, true),
            None => self.controls.interpret(&self.session, gesture),
        };
        self.perform(actions);
    }

    pub fn step(&mut self, then_pause: bool) {
        self.pace.paused |= then_pause;
        self.session.status.failure = None;
        self.session.game.mark_for_undo();
        // A paused window does not come back for plans that are being made elsewhere.
        while !self.pace.step(&mut self.session, &mut self.animation) && self.session.is_thinking() {
            std::thread::sleep(Duration::from_millis(2));
        }
        self.controls.tidy(self.session.battle());
    }

    pub fn hand_over(&mut self, handover: Handover) {
        self.session.game.mark_for_undo();
        self.pace.handover = Some(handover);
    }

    pub fn end_turn(&mut self, runs_on: bool) {
        self.session.game.mark_for_undo();
        self.session.game.branch();
        if runs_on { self.pace.run_on(&self.session) } else { self.pace.end_turn(&self.session) }
    }

    /// Going on from a turn in the past is what gives up the turns after it.
    pub fn toggle_pause(&mut self) {
        self.pace.paused = !self.pace.paused && !self.session.game.is_in_the_past();
        self.pace.stop_running_on();
        self.session.game.branch();
    }

    pub fn undo(&mut self) {
        self.session.unsaved |= self.session.game.can_undo();
        self.session.game.undo();
        trace(|| format!("undone {}", self.session.battle().digest()));
        self.after_jump();
    }

    pub fn redo(&mut self) {
        self.session.unsaved |= self.session.game.can_redo();
        self.session.game.redo();
        self.after_jump();
    }

    /// The battle is now at another moment. It waits there, or stances would at once play over it.
    pub fn after_jump(&mut self) {
        (self.prompted, self.session.status.failure) = (None, None);
        self.pace.jump(&self.session);
        self.pace.paused |= self.pace.is_running(&self.session);
        self.animation.skip();
        self.controls.tidy(self.session.battle());
    }

    /// Another game is on show, on the same field.
    pub fn after_exchange(&mut self) {
        (self.controls, self.prompted) = (Controls::with_fog(self.controls.fog), None);
        self.pace.jump(&self.session);
        self.animation.skip();
        self.panels.forget_battle();
    }

    /// Another scenario is on the table. One with nobody in it is yet to be set up.
    pub fn after_opening(&mut self) {
        (self.camera, self.brush, self.renderer, self.pace.paused) = Default::default();
        self.pace.speed = Pace::default().speed;
        self.mode = if self.mode == Mode::SetUp { Mode::Play } else { self.mode };
        self.after_exchange();
        if self.session.battle().state().units.is_empty() {
            self.switch_to(Mode::SetUp);
        }
    }

    /// Selects whoever the battle is waiting for.
    fn prompt(&mut self) {
        let battle = self.session.battle();
        let (for_orders, entry) = (self.pace.awaits_orders(&self.session), self.pace.awaited(&self.session));
        let awaited = ((for_orders || entry.is_some()) && !self.is_editing()).then_some((battle.turn(), entry));
        match awaited.filter(|_| awaited != self.prompted) {
            Some((turn, Some(Entry { actor, phase }))) => {
                trace(|| format!("waiting turn {turn} {phase} {} {}", battle.label(actor), battle.digest()));
                self.controls.select(battle, actor);
                self.camera.reveal(battle.state().place_of(actor));
            }
            Some((turn, None)) => trace(|| format!("waiting turn {turn} orders {}", battle.digest())),
            None => {}
        }
        self.prompted = awaited;
    }

    pub fn art(&mut self) -> Rc<Art> {
        self.renderer.art(self.session.battle(), &self.session.library_in_force, self.session.rules_revision)
    }

    /// The sides whose sight limits the picture. The editor sees everything.
    pub fn watchers(&self) -> Option<Vec<SideId>> {
        self.controls.watchers(&self.session).filter(|_| !self.is_editing())
    }

    pub fn preview(&self) -> &Preview {
        &self.hints.preview
    }

    fn refresh_hints(&mut self) {
        let (is_editing, battle) = (self.is_editing(), self.session.battle());
        let is_running = !is_editing && self.pace.is_running(&self.session);
        let moment = self.moment();
        let (revisions, hints) = ((self.session.rules_revision, moment), &mut self.hints);
        let is_stale = is_editing
            || !hints
                .made_for
                .as_ref()
                .is_some_and(|(then, controls)| *then == revisions && *controls == self.controls);
        if is_stale {
            hints.guides = if is_editing { Vec::new() } else { guides::marks(&self.session, &self.controls) };
            hints.made_for = Some((revisions, self.controls.clone())).filter(|_| !is_editing);
        }
        let gesture =
            self.pointer.pending(&self.camera).filter(|gesture| !is_running && battle.bounds().contains(gesture.from));
        if is_stale || gesture != hints.gesture {
            hints.preview = match &gesture {
                Some(gesture) if is_editing => Preview::of_edit(battle, &self.brush, &self.controls, gesture),
                Some(gesture) => Preview::of_order(&self.session, &self.controls, gesture),
                None => Preview::default(),
            };
            hints.gesture = gesture;
        }
    }

    fn frame_camera(&mut self, context: &egui::Context) {
        self.camera.frame(context.screen_rect(), panels::free_part(self, context), self.session.battle().bounds());
        self.camera.density = context.pixels_per_point();
    }

    fn read_pointer(&mut self, context: &egui::Context) {
        self.frame_camera(context);
        for gesture in self.pointer.read(context, &mut self.camera) {
            let is_selecting = gesture.dragged.is_none() && !gesture.secondary && !self.is_editing();
            match self.panels.banner_at(self.pointer.position).filter(|_| is_selecting) {
                Some(formation) => self.controls.select(self.session.battle(), formation.into()),
                None => self.gesture(&gesture),
            }
        }
    }

    fn picture(&mut self, covered: &[egui::Rect], painting_time: Duration) -> Picture {
        self.refresh_hints();
        let deaths = self.odds.shows_deaths.then(|| self.odds.now()).flatten().unwrap_or_default().deaths;
        let most = deaths.values().copied().max().unwrap_or(1) as f32;
        let heat: Vec<Mark> = deaths.into_iter().map(|(tile, count)| Mark::Heat(tile, count as f32 / most)).collect();
        let (watchers, marks) = (self.watchers(), [&heat[..], &self.hints.guides, &self.hints.preview.marks].concat());
        let scene = Scene {
            battle: self.session.battle(),
            revisions: (self.session.rules_revision, self.session.game.revision()),
            camera: self.camera,
            animation: &self.animation,
            selection: &self.controls.selection,
            watchers: watchers.as_deref(),
            marks: &marks,
            covered,
        };
        let picture = self.renderer.picture(&scene, &self.session.library_in_force, painting_time);
        self.is_painting = !picture.is_finished;
        picture
    }

    /// Gives the field, to be drawn under the panels.
    pub fn frame(&mut self, context: &egui::Context, extra_keys: &[egui::Key]) -> Picture {
        self.fonts.keep_up(context, &self.session);
        self.controls.tidy(self.session.battle());
        // Gestures first: a key in the same frame as a release came after it.
        self.read_pointer(context);
        for shortcut in self.keyboard.read(context, extra_keys) {
            if !self.panels.has_dialog() {
                self.obey(shortcut);
            }
        }
        let seconds = f64::from(context.input(|input| input.unstable_dt).min(0.1)).max(1e-4);
        if self.is_held() {
            self.animation.advance(seconds)
        } else {
            self.pace.advance(&mut self.session, &mut self.animation, seconds)
        }
        self.controls.tidy(self.session.battle());
        self.prompt();
        self.keep_up_background_work();
        self.notice.take_if(|notice| notice.shown.elapsed() > NOTICE_TIME);
        if !self.session.news.is_empty() {
            let news = std::mem::take(&mut self.session.news).join("\n");
            self.tell(news, false);
        }
        self.frame_camera(context);
        if std::mem::replace(&mut self.traced_camera, self.camera) != self.camera {
            trace(|| format!("board {0:?} {1}", self.camera.centre_of(Default::default()), self.camera.zoom));
        }
        // Where frames are slow anyway, more of each goes to the ground, or it would stay coarse for seconds.
        let painting_time = PAINTING_TIME.max(Duration::from_secs_f64(seconds / 2.0));
        let picture = self.picture(&panels::covered(context), painting_time);
        panels::show(self, context, &picture);
        super::right_to_left::set_again(context);
        self.keyboard.end_frame(context);
        picture
    }
}
