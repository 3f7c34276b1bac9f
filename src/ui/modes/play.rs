//! Play: the battle with as little over it as can be.

use crate::ui::intent::Intents;
use crate::ui::panels::briefing::Briefing;
use crate::ui::panels::result::ResultCard;
use crate::ui::panels::{army_cards, challenge_card, finale, summary};
use crate::ui::view::View;

/// All of this belongs to one battle, and is forgotten when another comes on show.
#[derive(Default)]
pub struct PlayMode {
    pub briefing: Briefing,
    result: ResultCard,
}

impl PlayMode {
    pub fn show(&mut self, context: &egui::Context, view: View, is_what_if_open: bool, intents: &mut Intents) {
        army_cards::show(context, view, intents);
        summary::show(context, view);
        finale::show(context, view);
        challenge_card::show_in_play(context, view, intents);
        self.briefing.show(context, view, intents);
        if !is_what_if_open {
            self.result.show(context, view, intents);
        }
    }
}
