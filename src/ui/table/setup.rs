//! The set-up: a battle that never starts, with an undo of its own. Playing, restarting and reloading all leave it be.

use std::rc::Rc;

use super::session::Session;
use super::work::Piece;
use crate::files::{Document, Scenario};
use crate::history::Game;
use crate::project::Opened;
use crate::script::built;

#[derive(Default)]
pub(super) struct SetUp {
    is_open: bool,
    /// The set-up while the battle is on show, and the battle while the set-up is.
    parked: Option<Game>,
    /// The set-up's digest when the battle was last made from it.
    pub played_as: String,
    /// It has none itself, or the script's reinforcements would become part of it.
    pub script: Option<String>,
    /// The battle that the latest one replaced.
    pub previous: Option<(Opened, Game)>,
}

impl Session {
    pub fn is_setting_up(&self) -> bool {
        self.setup.is_open
    }

    pub(super) fn game_of(&self, piece: Piece) -> Option<&Game> {
        match piece {
            Piece::EarlierBattle => self.setup.previous.as_ref().map(|(_, game)| game),
            _ if (piece == Piece::SetUp) == self.setup.is_open => Some(&self.game),
            _ => self.setup.parked.as_ref(),
        }
    }

    pub(super) fn game_of_mut(&mut self, piece: Piece) -> Option<&mut Game> {
        match piece {
            Piece::EarlierBattle => self.setup.previous.as_mut().map(|(_, game)| game),
            _ if (piece == Piece::SetUp) == self.setup.is_open => Some(&mut self.game),
            _ => self.setup.parked.as_mut(),
        }
    }

    /// Whether the battle's scenario is the set-up as it now is.
    pub(super) fn battle_began_from_setup(&self) -> bool {
        self.game_of(Piece::SetUp).is_some_and(|setup| setup.battle().digest() == self.setup.played_as)
    }

    /// Takes a set-up that was kept after a crash.
    pub(super) fn restore_setup(&mut self, game: Game, script: Option<String>, played_as: String) {
        self.setup.parked = Some(game);
        self.setup.script = script;
        self.setup.played_as = played_as;
    }

    /// Puts another game on show, under the rules in force, and gives back the one that was.
    fn exchange(&mut self, mut game: Game) -> Game {
        let rules = Rc::clone(self.battle().rules());
        if !Rc::ptr_eq(&rules, game.battle().rules()) {
            self.news.extend(game.reload(rules, true).err().map(|fault| fault.to_string()));
        }
        self.rules_revision += 1;
        self.status.failure = None;
        std::mem::replace(&mut self.game, game)
    }

    fn new_setup(&mut self) -> Result<Game, String> {
        let rules = self.battle().rules();
        let scenario = self.starting_scenario()?;
        let scenario = built(&scenario, rules).map_err(|fault| self.explained(&[fault]))?.into_owned();
        let script = scenario.script.clone();
        let battle = Scenario { script: None, ..scenario }.battle(rules, &Document::default());
        let battle = battle.map_err(|faults| self.explained(&faults))?;
        self.setup.played_as = battle.digest();
        self.setup.script = script;
        Ok(Game::new(battle))
    }

    pub fn open_setup(&mut self) -> Result<(), String> {
        if self.setup.is_open {
            return Ok(());
        }
        self.frozen.clone().map_or(Ok(()), Err)?;
        let setup = match self.setup.parked.take() {
            Some(kept) => kept,
            None => self.new_setup()?,
        };
        (self.setup.parked, self.setup.is_open) = (Some(self.exchange(setup)), true);
        Ok(())
    }

    fn has_nothing_to_watch(&self) -> bool {
        let present: Vec<_> =
            self.battle().sides().filter(|&side| self.battle().occupancy().living(side) > 0).collect();
        matches!(present[..], [only] if !self.is_human(only)) && self.setup.script.is_none()
    }

    /// Goes back to the battle, or begins one if the set-up has changed or `afresh`. Says whether one began.
    pub fn close_setup(&mut self, afresh: bool) -> Result<bool, String> {
        let digest = self.battle().digest();
        if !self.setup.is_open {
            return Ok(false);
        } else if self.battle().units().next().is_none() {
            return Err("Place some troops first".to_owned());
        } else if self.has_nothing_to_watch() {
            return Err("Place an enemy too, or click a side's name to play it yourself".to_owned());
        }
        let changed = (digest != self.setup.played_as).then(|| self.scenario_of(Piece::SetUp)).transpose()?;
        if let Some(battle) = self.setup.parked.take() {
            (self.setup.parked, self.setup.is_open) = (Some(self.exchange(battle)), false);
        }
        let Some(scenario) = changed.or_else(|| afresh.then(|| self.opened.scenario.clone())) else { return Ok(false) };
        self.begin_again(scenario)?;
        self.setup.played_as = digest;
        Ok(true)
    }

    /// From the same set-up. A generated one that the player has not touched follows the seed.
    pub fn restart(&mut self, seed: Option<u64>) -> Result<(), String> {
        self.close_setup(false)?;
        let scenario = self.starting_scenario()?;
        let was_edited = scenario.sides != self.opened.scenario.sides;
        let is_generated = scenario.sides.is_empty();
        self.begin_again(Scenario { seed: seed.or(scenario.seed), ..scenario })?;
        if was_edited {
            // What was changed before the first move is the set-up from now on.
            let mut setup = self.new_setup()?;
            setup.is_unsaved = true;
            self.setup.parked = Some(setup);
        } else if is_generated {
            self.setup.parked.take_if(|setup| !setup.is_unsaved);
        }
        Ok(())
    }

    fn begin_again(&mut self, scenario: Scenario) -> Result<(), String> {
        let opened = Opened::unwritten(scenario);
        let battle = opened.fresh_battle(self.battle().rules()).map_err(|faults| self.explained(&faults))?;
        let previous = (std::mem::replace(&mut self.opened, opened), self.exchange(Game::new(battle)));
        if previous.1.is_unsaved || previous.1.revision() > 0 && previous.1.last_turn() > 1 {
            self.setup.previous = Some(previous);
        }
        Ok(())
    }

    pub fn has_previous(&self) -> bool {
        self.setup.previous.is_some() && !self.setup.is_open
    }

    /// Changes places with the battle that the latest one replaced.
    pub fn back_to_previous(&mut self) {
        if let Some((opened, game)) = self.setup.previous.take() {
            self.setup.previous = Some((std::mem::replace(&mut self.opened, opened), self.exchange(game)));
        }
    }
}
