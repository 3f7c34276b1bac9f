//! Choosing the file to save to.

use crate::ui::documents::saving::SaveKind;
use crate::ui::documents::workspace::Workspace;
use crate::ui::intent::{FileIntent, Intents};
use crate::ui::panels::widgets::{self, PathAnswer};
use crate::ui::theme::{BAD, GOLD};
use egui::Ui;
use std::path::PathBuf;

pub struct SaveDialog {
    kind: SaveKind,
    path: String,
    /// The path at which the user has been warned that a file will be replaced.
    warned_of: Option<String>,
    pub problem: Option<String>,
}

impl SaveDialog {
    /// It suggests the file that the battle came from, if that is of the right kind.
    pub fn new(workspace: &Workspace, kind: SaveKind) -> Self {
        let own_path = match &workspace.file {
            Some(file) if file.is_a_save == kind.is_a_save() && kind != SaveKind::EarlierBattle => {
                Some(file.path.display().to_string())
            }
            _ => None,
        };
        let usual_name = if kind.is_a_save() { "battle.ron" } else { "scenario.ron" };
        let path = own_path.clone().unwrap_or(usual_name.to_owned());
        Self { kind, path, warned_of: own_path, problem: None }
    }

    fn target(&self) -> PathBuf {
        self.path.trim().into()
    }

    fn is_warning(&self) -> bool {
        self.warned_of.as_ref() == Some(&self.path) && self.target().exists()
    }

    pub fn show(&mut self, ui: &mut Ui, intents: &mut Intents) {
        if self.kind.is_a_save() {
            ui.heading("Save the battle");
            ui.label("With its whole history, to go on from or replay.");
        } else {
            ui.heading("Save as a scenario");
            ui.label("The map and the units where they stand, without wounds or orders.");
        }
        let verb = if self.is_warning() { "Replace" } else { "Save" };
        match widgets::path_field(ui, &mut self.path, verb) {
            PathAnswer::Confirmed => self.confirm(intents),
            PathAnswer::Cancelled => intents.push(FileIntent::CloseDialog),
            PathAnswer::StillTyping => {}
        }
        if self.is_warning() {
            ui.colored_label(GOLD, "That file exists. Saving replaces it.");
        }
        if let Some(problem) = &self.problem {
            ui.colored_label(BAD, problem);
        }
    }

    /// A file that exists is replaced only when the user confirms again after the warning.
    fn confirm(&mut self, intents: &mut Intents) {
        if let Err(fault) = self.kind.output().check_target(&self.target()) {
            self.problem = Some(fault.to_string());
        } else if self.target().exists() && !self.is_warning() {
            self.warned_of = Some(self.path.clone());
            self.problem = None;
        } else {
            intents.push(FileIntent::Save(self.target(), self.kind));
        }
    }
}
