//! The small panels that float over the field.

pub mod briefing;
mod command_bar;
mod console;
mod files;
mod formation_bar;
mod inspector;
mod lab;
mod labels;
mod log;
mod messages;
mod mods;
mod odds;
mod painter;
mod palette;
mod result;
mod rules;
mod scenario_form;
mod start;
mod summary;
mod timeline;
mod top_bar;
mod tunables;
mod turn_strip;
mod what_if;
mod widgets;
mod workshop;

use std::path::PathBuf;

use egui::{Align2, Pos2, Rect, RichText, Ui, vec2};

pub use files::Intent;
pub use labels::caption_a_clip;
#[cfg(test)]
pub(super) use result::{against_the_record, story};

use super::app::{App, Mode};
use super::render::Picture;
use super::theme;
use crate::rules::state::FormationId;
use widgets::{MARGIN, card, traced};

/// The room that the bars and cards take, with their margins.
const TOP: f32 = 52.0;
const BOTTOM: f32 = 80.0;
const PALETTE: f32 = 252.0;
const DESK: f32 = 296.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tab {
    #[default]
    Rules,
    Inspect,
    Log,
    Edit,
    Mods,
    Console,
}

#[derive(Default)]
pub struct Panels {
    pub tab: Tab,
    pub help_open: bool,
    pub workshop: workshop::Workshop,
    pub what_if: what_if::WhatIf,
    rules: rules::RulesTab,
    painter: Option<painter::Painter>,
    sketches: workshop::Sketches,
    start: start::StartScreen,
    dialog: Option<files::Dialog>,
    console: console::Console,
    lab: lab::Lab,
    formation_bar: formation_bar::FormationBar,
    drafts: scenario_form::Drafts,
    banners: Vec<(Rect, FormationId)>,
    log_shows_moves: bool,
    /// The player has chosen a side from the briefing of this battle, or chosen to watch.
    is_briefed: bool,
    /// The revision of the finished battle whose result the player has closed.
    result_dismissed: Option<u64>,
    story: Option<(u64, result::Story)>,
}

impl Panels {
    pub fn new(abandoned_autosave: Option<PathBuf>) -> Self {
        Self { dialog: abandoned_autosave.map(files::Dialog::Recover), ..Self::default() }
    }

    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some() || self.start.is_open()
    }

    pub fn is_busy(&self) -> bool {
        self.what_if.is_running() || self.start.is_painting()
    }

    pub fn lab_is_running(&self) -> bool {
        self.lab.is_running()
    }

    pub fn focus_console(&mut self) {
        self.console.wants_focus = true;
    }

    pub fn banner_at(&self, position: Option<Pos2>) -> Option<FormationId> {
        self.banners.iter().find(|(rect, _)| position.is_some_and(|at| rect.contains(at))).map(|banner| banner.1)
    }

    /// Says whether any was open.
    pub fn close_windows(&mut self) -> bool {
        std::mem::take(&mut self.help_open)
            | std::mem::take(&mut self.workshop.open)
            | self.what_if.close()
            | self.painter.take().is_some()
    }

    pub fn forget_battle(&mut self) {
        self.what_if.close();
        self.is_briefed = false;
        (self.result_dismissed, self.story, self.drafts) = Default::default();
    }
}

/// The part of the window that no panel is always over.
pub fn free_part(app: &App, context: &egui::Context) -> Rect {
    let (before, after) = match app.mode {
        Mode::SetUp => (vec2(PALETTE, TOP), vec2(0.0, MARGIN)),
        Mode::Play => (vec2(0.0, TOP), vec2(0.0, BOTTOM)),
        Mode::Design | Mode::Lab => (vec2(0.0, TOP), vec2(DESK, BOTTOM)),
    };
    let corner = context.screen_rect().min + before;
    Rect::from_min_max(corner, (context.screen_rect().max - after).max(corner + vec2(1.0, 1.0)))
}

/// The cards that lay over the field in the last frame.
pub fn covered(context: &egui::Context) -> Vec<Rect> {
    let ids = ["orders", "summary", "briefing", "sides", "result"].map(egui::Id::new);
    context.memory(|memory| {
        let shown = memory.areas().visible_layer_ids();
        ids.into_iter()
            .filter(|&id| shown.iter().any(|layer| layer.id == id))
            .filter_map(|id| memory.area_rect(id))
            .collect()
    })
}

pub fn show(app: &mut App, context: &egui::Context, picture: &Picture) {
    app.panels.console.collect_printed();
    app.panels.lab.keep_up(&app.session);
    if app.panels.start.is_open() {
        start::show(app, context);
        return files::show(app, context);
    }
    let screen = context.screen_rect().shrink(MARGIN);
    let free = free_part(app, context);
    labels::show(app, context, picture);
    top_bar::show(app, context, free);
    match app.mode {
        Mode::SetUp => card(context, "palette", Align2::LEFT_TOP, screen.min + vec2(0.0, TOP - MARGIN), |ui| {
            ui.set_width(PALETTE - 30.0);
            widgets::scrolled(ui, "palette", screen.height() - TOP - MARGIN, |ui| palette::show(app, ui));
        }),
        Mode::Play => summary::show(app, context, free),
        Mode::Design | Mode::Lab => card(context, "desk", Align2::RIGHT_TOP, screen.right_top(), |ui| {
            ui.set_width(DESK - 30.0);
            desk(app, ui, (0.7 * screen.height()).max(screen.height() - 200.0));
        }),
    }
    if app.mode != Mode::SetUp {
        command_bar::show(app, context, free);
    }
    messages::show(app, context);
    workshop::show(app, context);
    if app.mode == Mode::Design {
        painter::show(app, context);
    }
    what_if::show(app, context);
    briefing::show(app, context);
    result::show(app, context);
    files::show(app, context);
    if let Some(place) = widgets::clicked_link(context) {
        match super::editor::open(&app.session.library, &place) {
            Ok(note) => note.into_iter().for_each(|note| app.tell(note, false)),
            Err(error) => app.tell(format!("Cannot open {place}: {error}. Set VISUAL to your editor"), true),
        }
    }
}

fn desk(app: &mut App, ui: &mut Ui, height: f32) {
    if app.mode == Mode::Lab {
        return widgets::scrolled(ui, "lab", height, |ui| lab::show(app, ui));
    }
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (0.0, 4.5);
        let status = &app.session.status;
        let alarm = [
            (!status.errors.is_empty() || status.failure.is_some(), theme::BAD),
            (!status.warnings.is_empty(), theme::GOLD),
        ];
        for tab in [Tab::Rules, Tab::Inspect, Tab::Log, Tab::Edit, Tab::Mods, Tab::Console] {
            let ink = alarm.iter().find(|(raised, _)| *raised && tab == Tab::Mods && app.panels.tab != tab);
            let label = ink.into_iter().fold(RichText::new(format!("{tab:?}")), |label, (_, ink)| label.color(*ink));
            traced(&format!("{tab:?}"), ui.selectable_value(&mut app.panels.tab, tab, label));
        }
    });
    ui.separator();
    let tab = app.panels.tab;
    let height = height - 36.0;
    match tab {
        Tab::Rules => rules::show(app, ui, height + 60.0),
        Tab::Inspect => widgets::scrolled(ui, "inspect", height, |ui| inspector::show(app, ui)),
        Tab::Edit => widgets::scrolled(ui, "edit", height, |ui| palette::show(app, ui)),
        Tab::Mods => widgets::scrolled(ui, "mods", height, |ui| mods::show(app, ui)),
        Tab::Log | Tab::Console => {
            ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
                ui.set_height(height);
                if tab == Tab::Log { log::show(app, ui) } else { console::show(app, ui) }
            });
        }
    }
}
