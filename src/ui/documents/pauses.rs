//! The calls of `battle:pause` that the window has yet to go on from.

use crate::history::Game;
use crate::rules::breakpoint::{Caller, Pause, locals_of};
use crate::rules::{Battle, Fault, Origin};
use crate::ui::trace::trace;
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

pub struct PausedAt {
    pub note: String,
    pub callers: Vec<Caller>,
    /// A copy of the battle as it was at that line, as far as the fog lets the player know it.
    pub battle: Battle,
}

#[derive(Default)]
pub struct Pauses {
    /// The first is the one on show.
    waiting: VecDeque<PausedAt>,
    /// The revision of the game that they led up to.
    game_revision: u64,
    ignored_lines: BTreeSet<Origin>,
    /// Goes up whenever another pause, or none, comes on show.
    pub revision: u64,
}

impl Pauses {
    pub fn current(&self) -> Option<&PausedAt> {
        self.waiting.front()
    }

    /// `game` is as the command that made these pauses has left it.
    pub fn add(&mut self, pauses: Vec<Pause>, game: &Game) {
        for Pause { note, callers, mut state } in pauses {
            if callers.first().is_some_and(|caller| self.ignored_lines.contains(&caller.line)) {
                continue;
            }
            let rules = game.battle().rules();
            if let Some(sides) = game.watchers() {
                state = Battle::resume(Rc::clone(rules), state).copy_for_player(sides).state().clone();
            }
            let battle = Battle::frozen(Rc::clone(rules), state);
            trace(|| format!("paused {note}"));
            self.waiting.push_back(PausedAt { note, callers, battle });
            self.game_revision = game.revision();
            self.revision += 1;
        }
    }

    pub fn go_on(&mut self) {
        if self.waiting.pop_front().is_some() {
            self.revision += 1;
        }
    }

    /// Goes on, and never again stops at the line that it is paused at.
    pub fn ignore_line(&mut self) {
        let line_of = |pause: &PausedAt| pause.callers.first().map(|caller| caller.line.clone());
        let Some(line) = self.current().and_then(line_of) else { return self.go_on() };
        self.waiting.retain(|pause| line_of(pause).as_ref() != Some(&line));
        self.ignored_lines.insert(line);
        self.revision += 1;
    }

    pub fn clear(&mut self) {
        while self.current().is_some() {
            self.go_on();
        }
    }

    /// Pauses are of no more use once the game has gone on or back, or has other rules.
    pub fn drop_if_stale(&mut self, game: &Game) {
        let has_other_rules = |pause: &PausedAt| !Rc::ptr_eq(pause.battle.rules(), game.battle().rules());
        if self.game_revision != game.revision() || self.current().is_some_and(has_other_rules) {
            self.clear();
        }
    }

    /// Runs a line of the console on the copy of the battle, if the window is paused.
    pub fn run_lua(&mut self, code: &str) -> Option<Result<String, Fault>> {
        let pause = self.waiting.front_mut()?;
        self.revision += 1;
        let rules = Rc::clone(pause.battle.rules());
        Some(rules.scripts.console(&mut pause.battle, code, &locals_of(&pause.callers)))
    }
}
