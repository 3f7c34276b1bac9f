//! One frame: input, time, the field's picture, and the panels over it.

use super::{App, Mode, NOTICE_TIME};
use crate::rules::state::Entry;
use crate::ui::input::controls::{Controls, Gesture};
use crate::ui::input::guides;
use crate::ui::input::previews::Preview;
use crate::ui::render::marks::Mark;
use crate::ui::render::{Picture, Scene};
use crate::ui::{panels, right_to_left, trace};
use std::time::Duration;

/// Of each frame, for painting ground that has come into view.
const PAINTING_TIME: Duration = Duration::from_millis(10);

/// Worked out again only when what they were made for changes.
#[derive(Default)]
pub(super) struct Hints {
    made_for: Option<((u64, u64), Controls)>,
    guides: Vec<Mark>,
    gesture: Option<Gesture>,
    preview: Preview,
}

impl App {
    pub fn preview(&self) -> &Preview {
        &self.hints.preview
    }

    fn keep_up_background_work(&mut self) {
        let battle = self.session.view();
        let is_wanted = matches!(self.mode, Mode::Design) || (self.always_shows_odds && self.mode == Mode::Play);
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

    /// Selects whoever the battle is waiting for.
    fn prompt(&mut self) {
        let battle = self.session.battle();
        let for_orders = self.pace.awaits_orders(&self.session);
        let entry = self.pace.awaited(&self.session);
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

    fn refresh_hints(&mut self) {
        let is_editing = self.is_editing();
        let battle = self.session.view();
        let is_running = !is_editing && self.pace.is_running(&self.session);
        let moment = self.moment();
        let revisions = (self.session.rules_revision, moment);
        let hints = &mut self.hints;
        let is_stale = is_editing
            || !hints
                .made_for
                .as_ref()
                .is_some_and(|(then, controls)| *then == revisions && *controls == self.controls);
        if is_stale {
            hints.guides = if is_editing { Vec::new() } else { guides::marks(&self.session, &self.controls) };
            hints.made_for = Some((revisions, self.controls.clone())).filter(|_| !is_editing);
        }
        let takes_gestures = is_editing || (!is_running && battle.outcome().is_none());
        let gesture = self
            .pointer
            .pending(&self.camera)
            .filter(|gesture| takes_gestures && battle.bounds().contains(gesture.from));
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
                Some(formation) => self.controls.select(self.session.view(), formation.into()),
                None => self.gesture(&gesture),
            }
        }
    }

    fn picture(&mut self, covered: &[egui::Rect], painting_time: Duration) -> Picture {
        self.refresh_hints();
        let deaths = self.odds.shows_deaths.then(|| self.odds.now()).flatten().unwrap_or_default().deaths;
        let most = deaths.values().copied().max().unwrap_or(1) as f32;
        let heat: Vec<Mark> = deaths.into_iter().map(|(tile, count)| Mark::Heat(tile, count as f32 / most)).collect();
        let marks = [&heat[..], &self.hints.guides, &self.hints.preview.marks].concat();
        let scene = Scene {
            battle: self.session.view(),
            revisions: (self.session.rules_revision, self.session.game.revision()),
            camera: self.camera,
            animation: &self.animation,
            selection: &self.controls.selection,
            watchers: self.session.game.watchers(),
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
        self.apply_fog();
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
        self.apply_fog();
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
        right_to_left::set_again(context);
        self.keyboard.end_frame(context);
        picture
    }
}
