//! The window's state, and one frame of it.

use super::animation::Animation;
use super::atlas::Atlas;
use super::autosave::Autosave;
use super::board::Backdrop;
use super::camera::Camera;
use super::controls::{Controls, Gesture};
use super::drawings::Drawings;
use super::editor::Editor;
use super::pace::{Handover, Pace};
use super::panels::{self, Intent, Panels, Tab};
use super::pointer::Pointer;
use super::session::Session;
use super::{theme, trace};
use crate::history::Action;
use crate::rules::capitalised;
use crate::rules::state::{Entry, SideId};
use std::rc::Rc;
use std::time::{Duration, Instant};

const NOTICE_TIME: Duration = Duration::from_secs(5);

pub struct Notice {
    pub text: String,
    pub is_refusal: bool,
    shown: Instant,
}

pub struct App {
    pub session: Session,
    pub controls: Controls,
    pub editor: Editor,
    pub pace: Pace,
    pub camera: Camera,
    pub pointer: Pointer,
    pub animation: Animation,
    pub backdrop: Backdrop,
    pub drawings: Drawings,
    pub panels: Panels,
    pub notice: Option<Notice>,
    pub was_typing: bool,
    pub quit: bool,
    /// With the revision of the rules that it was made for.
    atlas: Option<(u64, Rc<Atlas>)>,
    autosave: Option<Autosave>,
    /// The turn and entry that the player was last prompted for.
    prompted: Option<(u32, Entry)>,
}

impl App {
    pub fn new(session: Session, autosave: Option<Autosave>) -> Self {
        crate::script::capture_printed();
        Self {
            panels: Panels::new(autosave.as_ref().and_then(Autosave::abandoned)),
            session,
            controls: Controls::default(),
            editor: Editor::default(),
            pace: Pace::default(),
            camera: Camera::default(),
            pointer: Pointer::default(),
            animation: Animation::default(),
            backdrop: Backdrop::default(),
            drawings: Drawings::default(),
            notice: None,
            was_typing: false,
            quit: false,
            atlas: None,
            autosave,
            prompted: None,
        }
    }

    pub fn hold_still(&mut self) {
        self.pace.paused = true;
    }

    pub fn is_editing(&self) -> bool {
        self.panels.tab == Tab::Editor
    }

    fn is_playing(&self) -> bool {
        !self.is_editing() && !self.panels.has_dialog() && self.pace.is_running(&self.session)
    }

    /// Whether the picture will change without any input.
    pub fn is_busy(&self) -> bool {
        let notice_is_due = self.notice.as_ref().is_some_and(|notice| notice.shown.elapsed() > NOTICE_TIME);
        self.is_playing() || self.animation.is_running() || self.panels.is_busy() || notice_is_due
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

    pub fn gesture(&mut self, gesture: Gesture) {
        let actions = match self.is_editing() {
            true => self.editor.interpret(&self.session, &mut self.controls, gesture),
            false => self.controls.interpret(&self.session, gesture),
        };
        self.perform(actions);
    }

    pub fn step(&mut self, then_pause: bool) {
        self.pace.paused |= then_pause;
        self.session.status.failure = None;
        self.session.game.mark_for_undo();
        self.pace.step(&mut self.session, &mut self.animation);
        self.controls.tidy(self.session.battle());
    }

    pub fn hand_over(&mut self, handover: Handover) {
        self.session.game.mark_for_undo();
        self.pace.handover = Some(handover);
    }

    /// Going on from a turn in the past is what gives up the turns after it.
    pub fn toggle_pause(&mut self) {
        let in_the_past = self.session.game.is_in_the_past();
        self.pace.paused = !self.pace.paused && !in_the_past;
        if in_the_past && self.pace.awaited(&self.session).is_none() {
            self.step(false);
        }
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
        (self.pace.handover, self.prompted, self.session.status.failure) = (None, None, None);
        self.pace.paused |= self.pace.is_running(&self.session);
        self.animation.skip();
        self.controls.tidy(self.session.battle());
    }

    /// Another battle is on the table.
    pub fn after_opening(&mut self) {
        let fog = self.controls.fog;
        (self.controls, self.camera, self.prompted) = Default::default();
        (self.controls.fog, self.editor.side, self.pace.handover) = (fog, SideId(0), None);
        self.animation.skip();
        self.panels.forget_battle();
    }

    /// Selects whoever the battle is waiting for, unless the player has them selected already.
    fn prompt(&mut self) {
        let battle = self.session.battle();
        let awaited =
            self.pace.awaited(&self.session).map(|entry| (battle.turn(), entry)).filter(|_| !self.is_editing());
        if let Some((turn, Entry { actor, phase })) = awaited.filter(|_| awaited != self.prompted) {
            trace(|| format!("waiting turn {turn} {phase} {} {}", battle.label(actor), battle.digest()));
            self.controls.select(battle, actor);
            self.camera.reveal(battle.state().place_of(actor));
        }
        self.prompted = awaited;
    }

    pub fn atlas(&mut self, context: &egui::Context) -> Rc<Atlas> {
        let Session { rules_revision, library_in_force, game, .. } = &self.session;
        self.atlas.take_if(|(revision, _)| revision != rules_revision);
        Rc::clone(
            &self
                .atlas
                .get_or_insert_with(|| {
                    (*rules_revision, Rc::new(Atlas::new(context, game.battle().rules(), library_in_force)))
                })
                .1,
        )
    }

    pub fn frame(&mut self, context: &egui::Context, extra_keys: &[egui::Key]) {
        self.controls.tidy(self.session.battle());
        self.read_keys(context, extra_keys);
        let seconds = f64::from(context.input(|input| input.unstable_dt).min(0.1)).max(1e-4);
        if self.is_editing() || self.panels.has_dialog() {
            self.animation.advance(seconds);
        } else {
            self.pace.advance(&mut self.session, &mut self.animation, seconds);
        }
        self.controls.tidy(self.session.battle());
        self.prompt();
        self.notice.take_if(|notice| notice.shown.elapsed() > NOTICE_TIME);
        if !self.session.news.is_empty() {
            let news = std::mem::take(&mut self.session.news).join("\n");
            self.tell(news, false);
        }

        panels::around_board(self, context);
        egui::CentralPanel::default().frame(egui::Frame::NONE.fill(theme::BACKDROP)).show(context, |ui| {
            let before = self.camera;
            self.camera.frame(ui.max_rect(), self.session.battle().bounds());
            for gesture in self.pointer.read(ui, &mut self.camera) {
                self.gesture(gesture);
            }
            if self.camera != before {
                trace(|| format!("board {0:?} {1}", self.camera.centre_of(Default::default()), self.camera.zoom));
            }
            self.draw_board(ui);
        });
        panels::over_board(self, context);
    }
}
