//! The pieces of work on the table, whether each is saved, and writing them to files.

use super::session::Session;
use crate::files::{Document, Output, Save, Scenario};
use crate::history::Game;
use crate::project::Opened;
use crate::ui::trace;
use std::path::Path;

/// What can be written to a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece {
    Battle,
    /// The one that the latest battle replaced.
    EarlierBattle,
    SetUp,
    /// The battle's troops where they now stand, as a scenario.
    Position,
}

impl Piece {
    pub fn is_a_save(self) -> bool {
        matches!(self, Self::Battle | Self::EarlierBattle)
    }

    pub fn output(self) -> Output {
        if self.is_a_save() { Output::Save } else { Output::Scenario }
    }
}

impl Session {
    /// The dragged numbers are a piece of work too: see `Desk::is_unsaved`.
    pub fn unsaved_pieces(&self) -> Vec<Piece> {
        let is_unsaved = |&piece: &Piece| self.game_of(piece).is_some_and(|game| game.is_unsaved);
        [Piece::Battle, Piece::SetUp, Piece::EarlierBattle].into_iter().filter(is_unsaved).collect()
    }

    /// A piece with its whole history. The set-up has one too, and is kept in this form after a crash.
    pub fn save_of(&self, piece: Piece) -> Option<Save> {
        let game = self.game_of(piece)?;
        let save = |opened: &Opened| {
            // A frozen battle still needs the mods that it was saved with.
            let kept = opened.save.as_ref().filter(|_| self.frozen.is_some());
            let mods = kept.map_or(&self.mods, |save| &save.mods).clone();
            opened.to_save(game, mods, &self.players, &self.options_in_force)
        };
        Some(match piece {
            Piece::EarlierBattle => save(&self.setup.previous.as_ref()?.0),
            Piece::SetUp => {
                save(&Opened::unwritten(Scenario { script: self.setup.script.clone(), ..self.opened.scenario.clone() }))
            }
            Piece::Battle | Piece::Position => save(&self.opened),
        })
    }

    /// The troops of a piece where they stand, as a scenario, if that would open again.
    pub fn scenario_of(&self, piece: Piece) -> Result<Scenario, String> {
        let battle = self.game_of(piece).map_or(self.battle(), Game::battle);
        let mut scenario = self.opened.scenario.with_position(battle, &self.players);
        if piece == Piece::SetUp {
            scenario.script = self.setup.script.clone();
        }
        match scenario.battle(battle.rules(), &Document::default()) {
            Ok(_) => Ok(scenario),
            Err(faults) => {
                Err(format!("A scenario stands members in their slots, and here it could not: {}", faults[0]))
            }
        }
    }

    pub fn write(&mut self, path: &Path, piece: Piece) -> Result<(), String> {
        let text = if piece.is_a_save() {
            let save = self.save_of(piece).ok_or("There is no such battle to save")?;
            save.into_ron().map_err(|fault| fault.to_string())?
        } else {
            self.scenario_of(piece)?.to_ron()
        };
        piece.output().write(path, text.as_bytes()).map_err(|fault| fault.to_string())?;
        trace(|| format!("wrote {}", path.display()));
        self.note_written(piece);
        if piece != Piece::EarlierBattle {
            self.file = Some((path.to_owned(), piece.is_a_save()));
        }
        self.news.push(format!("Saved {}", path.display()));
        Ok(())
    }

    /// A file may hold more than the piece that was asked for.
    fn note_written(&mut self, piece: Piece) {
        // A scenario has no wounds or history, so it stands for the battle only before any fighting.
        let holds_battle = piece == Piece::Battle || piece == Piece::Position && self.battle().turn() == 1;
        let mut saved = vec![];
        if piece != Piece::Position {
            saved.push(piece);
        }
        if holds_battle {
            saved.push(Piece::Battle);
        }
        if holds_battle && self.battle_began_from_setup() {
            saved.push(Piece::SetUp);
        }
        for piece in saved {
            if let Some(game) = self.game_of_mut(piece) {
                game.is_unsaved = false;
            }
        }
        if piece.is_a_save() {
            self.desk.note_saved();
        }
    }
}
