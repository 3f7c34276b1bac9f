//! Which deeds a player may be told of under fog of war.

use super::{Game, LogEntry};
use crate::rules::combat::sight;
use crate::rules::state::{Actor, Life, UnitId};

/// It goes by what the player's sides know now, which is all that the game keeps.
pub struct Witness<'a>(&'a Game);

impl<'a> Witness<'a> {
    pub fn of(game: &'a Game) -> Self {
        Self(game)
    }

    fn is_own(&self, actor: Actor) -> bool {
        let state = self.0.view().state();
        state.knows(actor) && !self.0.is_hidden(state.side_of(actor))
    }

    /// His own, an enemy who is in sight, or one who lies where he can see.
    fn knows(&self, actor: Actor) -> bool {
        let view = self.0.view();
        let sees_body = |unit: UnitId| {
            let mut watchers = self.0.watchers().into_iter().flatten();
            view[unit].life == Life::Dead && watchers.any(|&side| sight::sees_tile(view, side, view[unit].at))
        };
        view.state().knows(actor)
            && (self.is_own(actor)
                || view.state().is_alive(actor)
                || matches!(actor, Actor::Unit(unit) if sees_body(unit)))
    }

    pub fn knows_of(&self, deed: &LogEntry) -> bool {
        if self.0.watchers().is_none() {
            return true;
        }
        match *deed {
            LogEntry::Turn(_) | LogEntry::Ended(_) => true,
            // An enemy who is in sight now may have walked where he was not.
            LogEntry::Moved(unit, _) | LogEntry::Pushed(unit, _) => self.is_own(unit.into()),
            LogEntry::Hit(attacker, target, _) | LogEntry::Missed(attacker, target) => {
                let both = [Actor::Unit(attacker), Actor::Unit(target)];
                both.iter().any(|&unit| self.is_own(unit)) || both.iter().all(|&unit| self.knows(unit))
            }
            LogEntry::Used(unit, _) | LogEntry::Died(unit) => self.knows(unit.into()),
            LogEntry::Formed(formation, _) | LogEntry::Disbanded(formation) => self.knows(formation.into()),
            LogEntry::About(actor, _) => self.knows(actor),
            // Nothing says whom a bare line is about, but a message was meant for the player.
            LogEntry::Note(ref text) => self.0.view().state().messages.iter().any(|message| *message.text == **text),
        }
    }
}
