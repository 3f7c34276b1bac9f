//! Everything around and over the board.

mod command_bar;
mod console;
mod dials;
mod editor;
mod files;
mod inspector;
mod lab;
mod messages;
mod mods;
mod results;
mod timeline;
mod top_bar;
mod turn_strip;
mod widgets;
mod workshop;

pub use files::Intent;

use super::app::App;
use super::theme;
use egui::{RichText, ScrollArea, SidePanel, TopBottomPanel};
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tab {
    #[default]
    Inspect,
    Log,
    Editor,
    Mods,
    Console,
    Lab,
}

#[derive(Default)]
pub struct Panels {
    pub tab: Tab,
    pub help_open: bool,
    pub workshop: workshop::Workshop,
    pub sketches: workshop::Sketches,
    pub what_if: results::WhatIf,
    dialog: Option<files::Dialog>,
    console: console::Console,
    lab: lab::Lab,
    formation_bar: command_bar::FormationBar,
    drafts: editor::Drafts,
    log_shows_moves: bool,
    /// The revision of the finished battle whose result the player has closed.
    result_dismissed: Option<u64>,
}

impl Panels {
    pub fn new(abandoned_autosave: Option<PathBuf>) -> Self {
        Self { dialog: abandoned_autosave.map(files::Dialog::Recover), ..Self::default() }
    }

    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.lab.is_running() || self.what_if.is_running()
    }

    pub fn open_console(&mut self) {
        (self.tab, self.console.wants_focus) = (Tab::Console, true);
    }

    /// Says whether any was open.
    pub fn close_windows(&mut self) -> bool {
        std::mem::take(&mut self.help_open) | std::mem::take(&mut self.workshop.open) | self.what_if.close()
    }

    pub fn forget_battle(&mut self) {
        self.what_if.close();
        (self.result_dismissed, self.drafts) = Default::default();
    }
}

pub fn around_board(app: &mut App, context: &egui::Context) {
    app.panels.console.collect_printed();
    app.panels.lab.keep_up(&app.session);
    TopBottomPanel::top("top bar").show(context, |ui| top_bar::show(app, ui));
    SidePanel::right("side").default_width(318.0).width_range(300.0..=640.0).show(context, |ui| side_panel(app, ui));
    TopBottomPanel::top("turn strip").exact_height(42.0).show(context, |ui| turn_strip::show(app, ui));
    TopBottomPanel::bottom("timeline").exact_height(26.0).show(context, |ui| timeline::show(app, ui));
    TopBottomPanel::bottom("command bar").exact_height(100.0).show(context, |ui| command_bar::show(app, ui));
}

fn side_panel(app: &mut App, ui: &mut egui::Ui) {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        let status = &app.session.status;
        let alarm = [
            (!status.errors.is_empty() || status.failure.is_some(), theme::BAD),
            (!status.warnings.is_empty(), theme::GOLD),
        ];
        for tab in [Tab::Inspect, Tab::Log, Tab::Editor, Tab::Mods, Tab::Console, Tab::Lab] {
            let ink = alarm.iter().find(|(raised, _)| *raised && tab == Tab::Mods);
            let label = ink.into_iter().fold(RichText::new(format!("{tab:?}")), |label, (_, ink)| label.color(*ink));
            ui.selectable_value(&mut app.panels.tab, tab, label);
        }
    });
    ui.separator();
    let scrolled: fn(&mut App, &mut egui::Ui) = match app.panels.tab {
        Tab::Log => return timeline::log(app, ui),
        Tab::Console => return console::show(app, ui),
        Tab::Inspect => inspector::show,
        Tab::Editor => editor::show,
        Tab::Mods => mods::show,
        Tab::Lab => lab::show,
    };
    ScrollArea::vertical().id_salt(app.panels.tab as u8).auto_shrink(false).show(ui, |ui| scrolled(app, ui));
}

pub fn over_board(app: &mut App, context: &egui::Context) {
    messages::show(app, context);
    workshop::show(app, context);
    results::show(app, context);
    files::show(app, context);
}
