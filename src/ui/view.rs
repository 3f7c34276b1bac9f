//! What a panel may read. It can change none of it, and asks for changes with an `Intent`.

use crate::history::Game;
use crate::lab::challenge::Terms;
use crate::rules::Battle;
use crate::rules::content::Ruleset;
use crate::ui::background::judge::Judge;
use crate::ui::background::odds::Odds;
use crate::ui::documents::games::Games;
use crate::ui::documents::preferences::Preferences;
use crate::ui::documents::workspace::Workspace;
use crate::ui::field::Field;
use crate::ui::intent::Mode;
use crate::ui::playback::control::Playback;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub workspace: &'a Workspace,
    pub playback: &'a Playback,
    pub field: &'a Field,
    pub odds: &'a Odds,
    pub judge: &'a Judge,
    pub preferences: Preferences,
    pub mode: Mode,
    /// Whether gestures are edits, as they are in Set up and on Design's Edit tab.
    pub is_editing: bool,
}

impl<'a> View<'a> {
    pub fn games(self) -> &'a Games {
        &self.workspace.games
    }

    /// The set-up or the battle, whichever is on show, with its history.
    pub fn game(self) -> &'a Game {
        self.games().shown()
    }

    /// The battle on show, as far as the fog lets the player know it.
    pub fn battle(self) -> &'a Battle {
        self.games().visible_battle()
    }

    pub fn rules(self) -> &'a Rc<Ruleset> {
        self.battle().rules()
    }

    /// The terms of the challenge that the set-up on show is bound by, if there is one.
    pub fn terms(self) -> Option<Terms> {
        self.games().attempt.as_ref().filter(|_| self.mode == Mode::SetUp)?.terms(self.rules())
    }

    /// Whether the battle is playing on by itself.
    pub fn is_running(self) -> bool {
        !self.is_editing && self.playback.is_running(self.workspace)
    }

    /// Changes whenever what was worked out from the battle should be worked out again. While the battle runs, that
    /// would be stale at once, so it then changes only once a turn.
    pub fn moment(self) -> u64 {
        if self.is_running() { u64::MAX - u64::from(self.battle().turn()) } else { self.game().revision() }
    }
}
