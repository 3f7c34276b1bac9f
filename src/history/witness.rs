//! Which log entries a player may see under fog of war.

use super::{Game, LogEntry};
use crate::rules::combat::sight;
use crate::rules::state::{Actor, Life, UnitId};

/// Judges log entries by what the player's sides know now, since the game does not keep what they knew earlier.
pub struct Witness<'a> {
    game: &'a Game,
}

impl<'a> Witness<'a> {
    pub fn of(game: &'a Game) -> Self {
        Self { game }
    }

    fn is_own(&self, actor: Actor) -> bool {
        let state = self.game.view().state();
        state.knows(actor) && !self.game.is_hidden(state.side_of(actor))
    }

    /// Whether an actor is the player's own, an enemy in sight, or a dead enemy on a tile that the player sees.
    fn knows(&self, actor: Actor) -> bool {
        let state = self.game.view().state();
        if !state.knows(actor) {
            return false;
        }
        // In the player's view, only the enemies that are in sight are alive.
        if self.is_own(actor) || state.is_alive(actor) {
            return true;
        }
        match actor {
            Actor::Unit(unit) => self.sees_corpse(unit),
            Actor::Formation(_) => false,
        }
    }

    fn sees_corpse(&self, unit: UnitId) -> bool {
        let view = self.game.view();
        let watchers = self.game.watchers().unwrap_or_default();
        view[unit].life == Life::Dead && watchers.iter().any(|&side| sight::sees_tile(view, side, view[unit].at))
    }

    pub fn knows_of(&self, entry: &LogEntry) -> bool {
        if self.game.watchers().is_none() {
            return true;
        }
        match *entry {
            LogEntry::Turn(_) | LogEntry::Ended(_) => true,
            // An enemy that is in sight now may have been out of sight when it moved.
            LogEntry::Moved(unit, _) | LogEntry::Pushed(unit, _) => self.is_own(unit.into()),
            LogEntry::Hit(attacker, target, _) | LogEntry::Missed(attacker, target) => {
                let both = [Actor::Unit(attacker), Actor::Unit(target)];
                both.iter().any(|&unit| self.is_own(unit)) || both.iter().all(|&unit| self.knows(unit))
            }
            LogEntry::Hurt(unit, ..) | LogEntry::Used(unit, _) | LogEntry::Died(unit) => self.knows(unit.into()),
            LogEntry::Formed(formation, _) | LogEntry::Disbanded(formation) => self.knows(formation.into()),
            LogEntry::About(actor, _) => self.knows(actor),
            // A plain note might be about a hidden unit, so it is shown only if it was a message to the player.
            LogEntry::Note(ref text) => self.game.view().state().messages.iter().any(|message| *message.text == **text),
        }
    }
}
