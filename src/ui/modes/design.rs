//! Design: the battle with a side panel of tabs, for changing the rules and seeing why things happen.

use crate::ui::intent::{Intents, Tab};
use crate::ui::panels::console::Console;
use crate::ui::panels::log::Log;
use crate::ui::panels::painter::Painter;
use crate::ui::panels::palette::Palette;
use crate::ui::panels::rules::RulesTab;
use crate::ui::panels::widgets::{self, traced};
use crate::ui::panels::{inspector, mods};
use crate::ui::theme::{BAD, GOLD};
use crate::ui::view::View;
use egui::{RichText, Ui, vec2};

const TABS: [Tab; 6] = [Tab::Rules, Tab::Inspect, Tab::Log, Tab::Edit, Tab::Mods, Tab::Console];
const TAB_ROW_HEIGHT: f32 = 36.0;

#[derive(Default)]
pub struct DesignMode {
    pub tab: Tab,
    rules: RulesTab,
    log: Log,
    pub palette: Palette,
    pub console: Console,
    pub painter: Option<Painter>,
}

impl DesignMode {
    pub fn open_tab(&mut self, tab: Tab) {
        self.tab = tab;
        if tab == Tab::Console {
            self.console.focus();
        }
    }

    pub fn show(&mut self, context: &egui::Context, view: View, intents: &mut Intents) {
        widgets::side_panel(context, |ui, height| {
            self.show_tab_row(ui, view);
            ui.separator();
            self.show_tab(ui, view, height - TAB_ROW_HEIGHT, intents);
        });

        // The painter would cover the message of a mod that has failed.
        if view.workspace.mods.status.failure.is_none()
            && let Some(painter) = &mut self.painter
        {
            let is_open = painter.show(context, view, intents);
            if !is_open {
                self.painter = None;
            }
        }
    }

    fn show_tab_row(&mut self, ui: &mut Ui, view: View) {
        let status = &view.workspace.mods.status;
        let alarm = if !status.errors.is_empty() || status.failure.is_some() {
            Some(BAD)
        } else if !status.warnings.is_empty() {
            Some(GOLD)
        } else {
            None
        };

        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().button_padding.x = 4.5;
            for tab in TABS {
                let name = format!("{tab:?}");
                let mut label = RichText::new(&name);
                if tab == Tab::Mods
                    && self.tab != tab
                    && let Some(colour) = alarm
                {
                    label = label.color(colour);
                }
                if traced(&name, ui.selectable_label(self.tab == tab, label)).clicked() {
                    self.open_tab(tab);
                }
            }
        });
    }

    fn show_tab(&mut self, ui: &mut Ui, view: View, height: f32, intents: &mut Intents) {
        match self.tab {
            Tab::Rules => {
                if let Some(formation) = self.rules.show(ui, view, height, intents) {
                    self.painter = Some(Painter::new(view.battle(), formation));
                }
            }
            Tab::Inspect => widgets::scrolled(ui, "inspect", height, |ui| inspector::show(ui, view, intents)),
            Tab::Log => with_height(ui, height, |ui| self.log.show(ui, view)),
            Tab::Edit => widgets::scrolled(ui, "edit", height, |ui| self.palette.show(ui, view, intents)),
            Tab::Mods => widgets::scrolled(ui, "mods", height, |ui| mods::show(ui, view, intents)),
            Tab::Console => with_height(ui, height, |ui| self.console.show(ui, intents)),
        }
    }
}

fn with_height(ui: &mut Ui, height: f32, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
        ui.set_height(height);
        contents(ui);
    });
}
