//! What the player does to the table: changing mode, giving orders, and moving through time.

use super::{App, Mode, SHOWS_ALL};
use crate::history::Action;
use crate::ui::input::controls::{Controls, Gesture};
use crate::ui::table::pace::{Handover, Pace};
use crate::ui::{Clip, trace};
use std::time::Duration;

impl App {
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
        self.controls.tidy(self.session.view());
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
        self.controls.tidy(self.session.view());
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

    /// Going on from a turn in the past gives up the turns after it, until that is undone.
    pub fn toggle_pause(&mut self) {
        self.pace.paused = !self.pace.paused && !self.session.game.is_in_the_past();
        self.pace.stop_running_on();
        self.session.game.branch();
    }

    pub fn undo(&mut self) {
        if let Err(fault) = self.session.game.undo() {
            self.tell(fault.to_string(), true);
        }
        trace(|| format!("undone {}", self.session.battle().digest()));
        self.after_jump();
    }

    pub fn redo(&mut self) {
        self.session.game.redo();
        self.after_jump();
    }

    /// The battle is now at another moment. It waits there, or stances would at once play over it.
    pub fn after_jump(&mut self) {
        (self.prompted, self.session.status.failure) = (None, None);
        self.pace.jump(&self.session);
        self.pace.paused |= self.pace.is_running(&self.session);
        self.animation.skip();
        self.controls.tidy(self.session.view());
    }

    /// Another game is on show, on the same field.
    pub fn after_exchange(&mut self) {
        (self.controls, self.prompted) = (Controls::with_fog(self.controls.fog), None);
        self.apply_fog();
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

    pub fn write_clip(&mut self) {
        if self.session.game.watchers().is_some() {
            self.tell(SHOWS_ALL, true);
        } else if self.clip.is_none() {
            self.clip = Clip::of(&self.session).write_in_background().ok();
            self.tell("Drawing the clip…", false);
        }
    }
}
