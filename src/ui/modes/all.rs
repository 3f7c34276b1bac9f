//! Which mode is on show. The others keep their state, so the user finds each as he left it.

use crate::ui::documents::games::Games;
use crate::ui::input::brush::Brush;
use crate::ui::intent::{Intents, Mode, Tab};
use crate::ui::modes::design::DesignMode;
use crate::ui::modes::lab::LabMode;
use crate::ui::modes::play::PlayMode;
use crate::ui::modes::set_up::SetUpMode;
use crate::ui::panels::palette::Palette;
use crate::ui::view::View;

/// The modes that show the battle. Set up is not one: it is on show exactly while the set-up is open, so the mode and
/// the document cannot disagree.
#[derive(Clone, Copy, Default)]
pub enum BattleMode {
    #[default]
    Play,
    Design,
    Lab,
}

#[derive(Default)]
pub struct Modes {
    pub over_battle: BattleMode,
    pub set_up: SetUpMode,
    pub play: PlayMode,
    pub design: DesignMode,
    pub lab: LabMode,
}

impl Modes {
    pub fn current(&self, games: &Games) -> Mode {
        if games.is_setting_up() {
            return Mode::SetUp;
        }
        match self.over_battle {
            BattleMode::Play => Mode::Play,
            BattleMode::Design => Mode::Design,
            BattleMode::Lab => Mode::Lab,
        }
    }

    /// The brush with which gestures edit the field in a mode. With none, they give orders.
    pub fn brush(&self, mode: Mode) -> Option<&Brush> {
        match mode {
            Mode::SetUp => Some(&self.set_up.palette.brush),
            Mode::Design if self.design.tab == Tab::Edit => Some(&self.design.palette.brush),
            _ => None,
        }
    }

    pub fn brush_mut(&mut self, mode: Mode) -> Option<&mut Brush> {
        match mode {
            Mode::SetUp => Some(&mut self.set_up.palette.brush),
            Mode::Design if self.design.tab == Tab::Edit => Some(&mut self.design.palette.brush),
            _ => None,
        }
    }

    /// Another game is on show.
    pub fn forget_battle(&mut self) {
        self.play = PlayMode::default();
        self.set_up.palette.forget_draft();
        self.design.palette.forget_draft();
    }

    /// Another scenario has been opened, whose troops and ground may be others.
    pub fn forget_scenario(&mut self) {
        self.set_up = SetUpMode::default();
        self.design.palette = Palette::default();
    }

    pub fn show(&mut self, context: &egui::Context, view: View, is_what_if_open: bool, intents: &mut Intents) {
        match view.mode {
            Mode::SetUp => self.set_up.show(context, view, intents),
            Mode::Play => self.play.show(context, view, is_what_if_open, intents),
            Mode::Design => self.design.show(context, view, intents),
            Mode::Lab => self.lab.show(context, view, intents),
        }
    }
}
