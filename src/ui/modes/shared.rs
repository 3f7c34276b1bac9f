//! The bars, floating windows and dialogs that belong to no one mode.

use crate::ui::intent::{Intents, Mode};
use crate::ui::panels::command_bar::CommandBar;
use crate::ui::panels::dialog::Dialog;
use crate::ui::panels::notice::Notice;
use crate::ui::panels::start::StartScreen;
use crate::ui::panels::unit_editor::UnitEditor;
use crate::ui::panels::what_if::WhatIf;
use crate::ui::panels::workshop::Workshop;
use crate::ui::panels::{help, news_feed, objective, top_bar, trouble};
use crate::ui::view::View;

#[derive(Default)]
pub struct SharedPanels {
    command_bar: CommandBar,
    pub notice: Option<Notice>,
    pub is_help_open: bool,
    pub is_settings_open: bool,
    pub workshop: Workshop,
    pub what_if: WhatIf,
    pub unit_editor: Option<UnitEditor>,
    /// While it is open, it is shown in place of the mode.
    pub start_screen: Option<StartScreen>,
    /// The group that the start screen showed when it was last closed.
    pub last_group: Option<String>,
    pub dialog: Option<Dialog>,
}

impl SharedPanels {
    /// Whether something is open that takes all input.
    pub fn has_modal(&self) -> bool {
        self.dialog.is_some() || self.start_screen.is_some()
    }

    /// Whether any will change without input.
    pub fn is_busy(&self) -> bool {
        self.what_if.is_running()
            || self.dialog.as_ref().is_some_and(Dialog::is_drawing)
            || self.start_screen.as_ref().is_some_and(StartScreen::is_drawing)
            || (self.start_screen.is_none() && self.notice.as_ref().is_some_and(Notice::has_expired))
    }

    pub fn close_start_screen(&mut self) {
        if let Some(screen) = self.start_screen.take() {
            self.last_group = Some(screen.group().to_owned());
            self.is_settings_open = false;
        }
    }

    /// Says whether any was open.
    pub fn close_windows(&mut self) -> bool {
        let any_open = self.is_help_open || self.is_settings_open || self.workshop.is_open || self.what_if.is_open();
        self.is_help_open = false;
        self.is_settings_open = false;
        self.workshop.is_open = false;
        self.what_if = WhatIf::Closed;
        any_open
    }

    pub fn show_bars(&mut self, context: &egui::Context, view: View, intents: &mut Intents) {
        top_bar::show(context, view, intents);
        if view.mode != Mode::SetUp {
            self.command_bar.show(context, view, intents);
        }
    }

    pub fn show_windows(&mut self, context: &egui::Context, view: View, intents: &mut Intents) {
        trouble::show(context, view, intents);
        objective::show(context, view);
        news_feed::show(context, view, intents);
        self.notice.take_if(|notice| notice.has_expired());
        if let Some(notice) = &self.notice {
            notice.show(context, view);
        }
        help::show(context, &mut self.is_help_open);
        self.workshop.show(context, view, intents);
        self.what_if.show(context, view, intents);
        if let Some(editor) = &mut self.unit_editor
            && !editor.show(context, view, intents)
        {
            self.unit_editor = None;
        }
    }
}
