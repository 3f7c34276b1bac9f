//! The set-up: a battle that never starts. Playing, restarting and reloading all leave it as it is.

use crate::files::{Document, Scenario};
use crate::history::Game;
use crate::rules::Fault;
use crate::rules::content::Ruleset;
use crate::script::build_scenario;
use std::rc::Rc;

pub struct SetUp {
    pub game: Game,
    /// The scenario's script. It is kept out of the game, or its reinforcements would become part of the set-up.
    pub script: Option<String>,
    /// The digest that the set-up had when a battle was last made from it.
    pub played_as: String,
}

impl SetUp {
    pub fn of(scenario: &Scenario, rules: &Rc<Ruleset>) -> Result<Self, Vec<Fault>> {
        let mut scenario = build_scenario(scenario, rules)?.into_owned();
        let script = scenario.script.take();
        let battle = scenario.battle(rules, &Document::default())?;
        Ok(Self { played_as: battle.digest(), game: Game::new(battle), script })
    }

    /// Whether it has been edited since a battle was last made from it.
    pub fn has_changed(&self) -> bool {
        self.game.battle().digest() != self.played_as
    }
}

/// Whether there is a set-up, and whether it is on show. Nothing else in the window records either.
#[derive(Default)]
pub enum SetUpState {
    /// It is made when the user first asks for it.
    #[default]
    NotMade,
    Closed(SetUp),
    Open(SetUp),
}

impl SetUpState {
    pub fn get(&self) -> Option<&SetUp> {
        match self {
            Self::NotMade => None,
            Self::Closed(setup) | Self::Open(setup) => Some(setup),
        }
    }

    pub fn get_mut(&mut self) -> Option<&mut SetUp> {
        match self {
            Self::NotMade => None,
            Self::Closed(setup) | Self::Open(setup) => Some(setup),
        }
    }

    /// Does nothing if there is no set-up.
    pub fn open(&mut self) {
        *self = match std::mem::take(self) {
            Self::Closed(setup) => Self::Open(setup),
            other => other,
        };
    }

    pub fn close(&mut self) {
        *self = match std::mem::take(self) {
            Self::Open(setup) => Self::Closed(setup),
            other => other,
        };
    }
}
