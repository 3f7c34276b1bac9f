//! Choosing the file to save to.

use crate::platform::IS_PAGE;
use crate::script::is_shared_file;
use crate::ui::documents::games::UNTITLED;
use crate::ui::documents::saving::SaveKind;
use crate::ui::documents::workspace::Workspace;
use crate::ui::intent::{FileIntent, Intents};
use crate::ui::panels::widgets::{self, PathAnswer};
use crate::ui::theme::{BAD, GOLD};
use egui::Ui;
use std::path::{Path, PathBuf};

/// These cannot be in a file's name on some system.
const FORBIDDEN_IN_A_NAME: [char; 9] = ['/', '\\', ':', '*', '?', '"', '<', '>', '|'];

pub struct SaveDialog {
    kind: SaveKind,
    /// A bare name, or a path.
    path: String,
    own_folder: Option<PathBuf>,
    /// The ending that a name gets if it has none.
    ending: &'static str,
    /// Whether the user has asked to share the battle, and not only to keep it.
    pub is_sharing: bool,
    /// The path at which the user has been warned that a file will be replaced.
    warned_of: Option<String>,
    pub problem: Option<String>,
}

/// The file that a typed text stands for. A bare name is one in My battles, and a name with no ending gets `ending`.
pub fn file_for(typed: &str, ending: &str, own_folder: Option<&Path>) -> PathBuf {
    let mut name = typed.trim().to_owned();
    // A page keeps nothing that is outside its own folder.
    if IS_PAGE {
        name = name.replace(FORBIDDEN_IN_A_NAME, " ");
    }
    if !name.to_lowercase().ends_with(ending) && !is_shared_file(Path::new(&name)) {
        name += ending;
    }
    let path = Path::new(&name);
    let is_bare = path.parent() == Some(Path::new(""));
    match (path.strip_prefix("~"), dirs::home_dir(), own_folder) {
        (Ok(rest), Some(home), _) => home.join(rest),
        (_, _, Some(folder)) if is_bare => folder.join(path),
        _ => path.to_owned(),
    }
}

/// What the user would type for a file.
fn typed_for(path: &Path, own_folder: Option<&Path>) -> String {
    if path.parent() == own_folder {
        return path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    }
    // Without its folder, a file in the working folder would be taken for one in My battles.
    Path::new(".").join(path.strip_prefix(".").unwrap_or(path)).display().to_string()
}

/// A name, after the scenario's, that no file has yet.
fn fresh_name(workspace: &Workspace, kind: SaveKind, ending: &str) -> String {
    let mut name = workspace.games.scenario().name.replace(FORBIDDEN_IN_A_NAME, " ").trim().to_owned();
    if name.is_empty() {
        name = UNTITLED.to_owned();
    }
    if kind == SaveKind::Challenge {
        name += " challenge";
    } else if kind.is_a_save() {
        name += &format!(", turn {}", workspace.games.current.game.battle().turn());
    }
    let mut names = (1..).map(|number| if number == 1 { name.clone() } else { format!("{name} ({number})") });
    names.find(|name| !file_for(name, ending, workspace.own_folder.as_deref()).exists()).unwrap_or_default()
}

impl SaveDialog {
    /// It suggests the file that the battle came from, if that is of the right kind.
    pub fn new(workspace: &Workspace, kind: SaveKind, is_sharing: bool) -> Self {
        // The mods of a shared file are not installed, so a battle that uses them must keep them with it.
        let needs_shared_mods =
            workspace.mods.project().shared.as_ref().is_some_and(|shared| !shared.bundle.mods.is_empty());
        let ending = if is_sharing || needs_shared_mods { ".acies" } else { ".ron" };
        let own_folder = workspace.own_folder.clone();
        let own_path = match &workspace.file {
            Some(file)
                if file.is_a_save == kind.is_a_save()
                    && !is_sharing
                    && !matches!(kind, SaveKind::EarlierBattle | SaveKind::Challenge) =>
            {
                Some(typed_for(&file.path, own_folder.as_deref()))
            }
            _ => None,
        };
        let path = own_path.clone().unwrap_or_else(|| fresh_name(workspace, kind, ending));
        Self { kind, path, own_folder, ending, is_sharing, warned_of: own_path, problem: None }
    }

    fn target(&self) -> PathBuf {
        file_for(&self.path, self.ending, self.own_folder.as_deref())
    }

    fn is_warning(&self) -> bool {
        self.warned_of.as_ref() == Some(&self.path) && self.target().exists()
    }

    pub fn show(&mut self, ui: &mut Ui, intents: &mut Intents) {
        let (title, what) = match self.kind {
            SaveKind::TriedChallenge => {
                ("Share the challenge", "The file has the challenge and its mods, but not your army.")
            }
            SaveKind::SetUp if self.is_sharing => {
                ("Share the set-up", "The file has the ground, the armies and the mods that they need.")
            }
            SaveKind::Battle if self.is_sharing => {
                ("Share the battle", "The file has every turn so far, and the mods that the battle needs.")
            }
            SaveKind::Battle | SaveKind::EarlierBattle => {
                ("Save the battle", "Every turn so far is kept, so you can play on from here or go back.")
            }
            SaveKind::SetUp => ("Save the set-up", "This keeps the ground and the armies as the battle begins."),
            SaveKind::Challenge => {
                ("Save the challenge", "This keeps the ground and the enemy. A player buys the first side.")
            }
            SaveKind::Position => (
                "Save the position",
                "This keeps the ground and the troops where they now stand, without wounds or orders.",
            ),
        };
        ui.heading(title);
        ui.label(what);
        let verb = if self.is_warning() { "Replace" } else { "Save" };
        match widgets::path_field(ui, &mut self.path, verb) {
            PathAnswer::Confirmed => self.confirm(intents),
            PathAnswer::Cancelled => intents.push(FileIntent::CloseDialog),
            PathAnswer::StillTyping => {}
        }
        if IS_PAGE {
            ui.weak(if self.is_sharing {
                "It will be downloaded, and kept in My battles."
            } else {
                "It will be in My battles."
            });
        } else if self.target().parent() == self.own_folder.as_deref() && !self.is_sharing {
            ui.weak("It will be in My battles. To put it somewhere else, type a path.");
        } else {
            ui.weak(format!("It will be written to {}.", self.target().display()));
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
        if let Err(fault) = self.kind.output(&self.target()).check_target(&self.target()) {
            self.problem = Some(fault.to_string());
        } else if self.target().exists() && !self.is_warning() {
            self.warned_of = Some(self.path.clone());
            self.problem = None;
        } else {
            intents.push(FileIntent::Save(self.target(), self.kind));
        }
    }
}
