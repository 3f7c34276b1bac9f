//! What the mods have lately announced, as far as the player may know of it.

use crate::history::Game;
use crate::rules::state::{Announcement, Event};

const MOST_ITEMS: usize = 4;
/// An item stays on show for this many turns after its own.
const TURNS_SHOWN: u32 = 2;

#[derive(Default)]
pub struct News {
    /// The oldest is first. Each has the turn that the battle had come to.
    items: Vec<(u32, Announcement)>,
}

impl News {
    /// Takes in what the game's latest action announced, and returns that.
    pub fn collect(&mut self, game: &Game) -> Vec<Announcement> {
        let turn = game.battle().turn();
        let mut fresh = Vec::new();
        for event in game.events() {
            if let Event::Announced(announcement) = event
                && (!game.is_hidden(announcement.side) || game.is_in_sight(announcement.at))
            {
                fresh.push(Announcement::clone(announcement));
                self.items.push((turn, Announcement::clone(announcement)));
            }
        }
        self.items.drain(..self.items.len().saturating_sub(MOST_ITEMS));
        self.items.retain(|(then, _)| turn <= then + TURNS_SHOWN);
        fresh
    }

    pub fn items(&self) -> impl DoubleEndedIterator<Item = &Announcement> {
        self.items.iter().map(|(_, announcement)| announcement)
    }
}
