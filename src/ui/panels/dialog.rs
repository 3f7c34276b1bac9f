//! The dialog that is open, which takes all input until it is answered.

use crate::platform::IS_PAGE;
use crate::ui::documents::saving::{self, SaveKind};
use crate::ui::documents::workspace::Workspace;
use crate::ui::intent::{Departure, FileIntent, Intents};
use crate::ui::panels::custom_battle::CustomBattleDialog;
use crate::ui::panels::open_dialog::OpenDialog;
use crate::ui::panels::save_dialog::SaveDialog;
use crate::ui::panels::widgets::button;
use crate::ui::view::View;
use egui::{Id, Key, Modal, Ui};
use std::path::{Path, PathBuf};

pub enum Dialog {
    Open(OpenDialog),
    CustomBattle(Box<CustomBattleDialog>),
    /// With what the user was about to do, if he is saving before he leaves.
    Save(SaveDialog, Option<Departure>),
    /// Asks what to do with the work that leaving would lose.
    Unsaved(Departure),
    /// Offers the autosave that a crash left at this path.
    Recover(PathBuf),
}

/// The unsaved work that a departure would lose.
pub struct WorkAtRisk {
    games: Vec<SaveKind>,
    tuned_numbers: bool,
}

impl WorkAtRisk {
    pub fn of(departure: &Departure, workspace: &Workspace) -> Self {
        let mut games = saving::unsaved(workspace);
        if matches!(departure, Departure::Adopt(_)) {
            games.retain(|&kind| kind == SaveKind::Battle);
        }
        // Tuned numbers stay in force when another file is opened.
        let tuned_numbers = matches!(departure, Departure::Quit) && workspace.tuning.is_unsaved();
        Self { games, tuned_numbers }
    }

    pub fn is_empty(&self) -> bool {
        self.games.is_empty() && !self.tuned_numbers
    }
}

impl Dialog {
    pub fn into_departure(self) -> Option<Departure> {
        match self {
            Self::Save(_, then) => then,
            Self::Unsaved(departure) => Some(departure),
            Self::Open(_) | Self::CustomBattle(_) | Self::Recover(_) => None,
        }
    }

    /// Whether it waits for a picture.
    pub fn is_drawing(&self) -> bool {
        matches!(self, Self::CustomBattle(dialog) if dialog.is_drawing())
    }

    pub fn show(&mut self, context: &egui::Context, view: View, intents: &mut Intents) {
        if context.input(|input| input.key_pressed(Key::Escape)) {
            intents.push(FileIntent::CloseDialog);
        }
        Modal::new(Id::unique("dialog")).show(context, |ui| {
            ui.set_width(if matches!(self, Self::Open(_) | Self::CustomBattle(_)) { 680.0 } else { 440.0 });
            match self {
                Self::Open(dialog) => dialog.show(ui, intents),
                Self::CustomBattle(dialog) => dialog.show(ui, view, intents),
                Self::Save(dialog, _) => dialog.show(ui, intents),
                Self::Unsaved(departure) => ask_about_unsaved(ui, WorkAtRisk::of(departure, view.workspace), intents),
                Self::Recover(path) => offer_recovery(ui, path, intents),
            }
        });
    }
}

fn ask_about_unsaved(ui: &mut Ui, at_risk: WorkAtRisk, intents: &mut Intents) {
    ui.heading("Save before you leave?");
    let mut offer = |label: &str, what: &str, intent: FileIntent| {
        ui.horizontal(|ui| {
            if button(ui, label).clicked() {
                intents.push(intent);
            }
            ui.label(what);
        });
    };
    for kind in at_risk.games {
        let (label, what) = match kind {
            SaveKind::SetUp | SaveKind::Challenge | SaveKind::TriedChallenge => {
                ("Save set-up…", "The set-up has changed.")
            }
            SaveKind::EarlierBattle => ("Save earlier battle…", "The battle before this one has not been saved."),
            SaveKind::Battle | SaveKind::Position => ("Save battle…", "The battle has turns that are not saved."),
        };
        offer(label, what, FileIntent::ChooseFileToSave(kind));
    }
    if at_risk.tuned_numbers {
        offer(
            "Write numbers",
            "The numbers that you dragged are not yet written to your mod.",
            FileIntent::WriteNumbersAndLeave,
        );
    }

    ui.separator();
    ui.horizontal(|ui| {
        if button(ui, "Discard").clicked() {
            intents.push(FileIntent::DiscardAndLeave);
        }
        if button(ui, "Cancel").clicked() {
            intents.push(FileIntent::CloseDialog);
        }
    });
}

fn offer_recovery(ui: &mut Ui, path: &Path, intents: &mut Intents) {
    ui.heading(if IS_PAGE { "Go on from your last visit?" } else { "Acies did not close properly" });
    ui.label("Your battle, your set-up and any numbers that you dragged were recovered. Restore them?");
    ui.horizontal(|ui| {
        if button(ui, "Restore").clicked() {
            intents.push(FileIntent::RestoreAutosave(path.to_owned()));
        }
        if button(ui, "Delete it").clicked() {
            intents.push(FileIntent::DeleteAutosave(path.to_owned()));
        }
        if button(ui, "Ask next time").clicked() {
            intents.push(FileIntent::CloseDialog);
        }
    });
}
