//! Which documents are not saved, and writing them to files.

use crate::files::{Output, Player, Save, Scenario, SideEntry};
use crate::history::Game;
use crate::platform::IS_PAGE;
use crate::project::Opened;
use crate::project::sharing::{Sharing, share_text};
use crate::script::is_shared_file;
use crate::ui::documents::games::{Games, UNTITLED};
use crate::ui::documents::workspace::{OwnFile, Workspace};
use crate::ui::trace::trace;
use std::path::Path;

/// What can be written to a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SaveKind {
    Battle,
    /// The battle that the current one replaced.
    EarlierBattle,
    SetUp,
    /// The battle's troops where they now stand, as a scenario.
    Position,
    /// The set-up without its first side's troops, which a player is to buy.
    Challenge,
    /// The challenge that the player is trying, without his army.
    TriedChallenge,
}

impl SaveKind {
    /// What a friend is to be sent of all that is open.
    pub fn to_share(games: &Games) -> Self {
        if games.attempt.is_some() {
            Self::TriedChallenge
        } else if games.is_setting_up() || games.current.game.record().steps.is_empty() && games.battle().turn() == 1 {
            Self::SetUp
        } else {
            Self::Battle
        }
    }

    /// The others are written as scenarios.
    pub fn is_a_save(self) -> bool {
        matches!(self, Self::Battle | Self::EarlierBattle)
    }

    /// A file that ends in `.acies` gets the mods too.
    pub fn output(self, path: &Path) -> Output {
        if is_shared_file(path) {
            Output::Shared
        } else if self.is_a_save() {
            Output::Save
        } else {
            Output::Scenario
        }
    }
}

/// The games that have changed since they were saved. The tuned numbers have `Tuning::is_unsaved`.
///
/// Nothing is asked about an army that has been tried at a challenge, since the best army is kept anyway.
pub fn unsaved(workspace: &Workspace) -> Vec<SaveKind> {
    let games = &workspace.games;
    let mut kinds = Vec::new();
    let has_been_fought = games.setup.get().is_none_or(|setup| !setup.has_changed() || !setup.game.is_unsaved);
    if games.attempt.is_some() && has_been_fought {
        return kinds;
    }
    if games.current.game.is_unsaved {
        kinds.push(SaveKind::Battle);
    }
    if games.setup.get().is_some_and(|setup| setup.game.is_unsaved) {
        kinds.push(SaveKind::SetUp);
    }
    if games.earlier.as_ref().is_some_and(|earlier| earlier.game.is_unsaved) {
        kinds.push(SaveKind::EarlierBattle);
    }
    kinds
}

/// A game with its whole history, if there is such a game. The autosave keeps the set-up in this form too.
pub fn save_of(workspace: &Workspace, kind: SaveKind) -> Option<Save> {
    let games = &workspace.games;
    match kind {
        SaveKind::Battle | SaveKind::Position => Some(to_save(workspace, &games.current.opened, &games.current.game)),
        SaveKind::EarlierBattle => {
            let earlier = games.earlier.as_ref()?;
            Some(to_save(workspace, &earlier.opened, &earlier.game))
        }
        SaveKind::SetUp | SaveKind::Challenge | SaveKind::TriedChallenge => {
            let setup = games.setup.get()?;
            let scenario = Scenario { script: setup.script.clone(), ..games.scenario().clone() };
            Some(to_save(workspace, &Opened::unwritten(scenario), &setup.game))
        }
    }
}

fn to_save(workspace: &Workspace, opened: &Opened, game: &Game) -> Save {
    let in_force = &workspace.mods.in_force;
    let mods = match &opened.save {
        // The battle still needs the mods that it was saved with, though they are missing here.
        Some(save) if workspace.missing_mods.is_some() => &save.mods,
        _ => &in_force.mods,
    };
    opened.to_save(game, mods.clone(), &workspace.games.players, &in_force.options)
}

fn text_of(workspace: &Workspace, kind: SaveKind) -> Result<String, String> {
    let games = &workspace.games;
    match kind {
        SaveKind::Battle | SaveKind::EarlierBattle => {
            let save = save_of(workspace, kind).ok_or("There is no such battle to save")?;
            save.into_ron().map_err(|fault| fault.to_string())
        }
        SaveKind::SetUp => match games.setup.get() {
            Some(setup) => Ok(games.setup_as_scenario(setup)?.to_ron()),
            None => Ok(games.starting_scenario()?.to_ron()),
        },
        SaveKind::Position => Ok(games.position_as_scenario()?.to_ron()),
        SaveKind::TriedChallenge => {
            Ok(games.attempt.as_ref().ok_or("No challenge is open")?.original.scenario.to_ron())
        }
        SaveKind::Challenge => {
            let mut scenario = games.starting_scenario()?.with_army(&SideEntry::default());
            scenario.challenge.clone_from(&workspace.new_challenge);
            for side in &mut scenario.sides {
                side.player = Player::Ai;
            }
            scenario.sides[0].commander = None;
            Ok(scenario.to_ron())
        }
    }
}

fn share(workspace: &Workspace, kind: SaveKind, text: String) -> Result<Sharing, String> {
    let in_force = &workspace.mods.in_force;
    let mut options = in_force.options.clone();
    // A save switches on every mod that it was made with, but only the optional ones were ever chosen.
    options.enabled.retain(|id| in_force.library.mods.get(id).is_some_and(|source| source.manifest.optional));
    // A save has its numbers in it, and a challenge with changed numbers would give no medal.
    if !matches!(kind, SaveKind::SetUp | SaveKind::Position) {
        options.tweaks.clear();
    }
    let owner = workspace.games.scenario().owner.as_deref();
    share_text(&in_force.library, &options, owner, text)
        .map_err(|faults| format!("It would not open for anybody else: {}", faults[0]))
}

pub fn write(workspace: &mut Workspace, path: &Path, kind: SaveKind) -> Result<(), String> {
    if workspace.games.scenario().name == UNTITLED {
        workspace.games.current.opened.scenario.name = path.file_stem().unwrap_or_default().to_string_lossy().into();
    }
    let text = text_of(workspace, kind)?;
    let is_in_own_folder = path.parent() == workspace.own_folder.as_deref();
    if is_in_own_folder && let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)
            .map_err(|error| format!("Cannot make the folder {}: {error}", folder.display()))?;
    }
    let mut notice = format!("Saved as {}", path.display());
    if is_in_own_folder && (IS_PAGE || !is_shared_file(path)) {
        notice = "Saved in My battles".to_owned();
    }
    let bytes = if is_shared_file(path) {
        let sharing = share(workspace, kind, text)?;
        notice += &format!(". {}", sharing.describe_mods());
        sharing.zip
    } else {
        text.into_bytes()
    };
    kind.output(path).write(path, &bytes).map_err(|fault| fault.to_string())?;
    trace(|| format!("wrote {}", path.display()));
    note_written(workspace, kind);
    if !matches!(kind, SaveKind::EarlierBattle | SaveKind::Challenge) && !is_shared_file(path) {
        workspace.file = Some(OwnFile { path: path.to_owned(), is_a_save: kind.is_a_save() });
    }
    workspace.notices.push(notice);
    Ok(())
}

/// Marks as saved all that the file holds, which may be more than was asked for.
fn note_written(workspace: &mut Workspace, kind: SaveKind) {
    let games = &mut workspace.games;
    // A scenario has no wounds or history, so it stands for the battle only before any fighting.
    let is_unfought = games.current.game.battle().turn() == 1;
    let holds_battle = kind == SaveKind::Battle || (kind == SaveKind::Position && is_unfought);
    if holds_battle {
        games.current.game.is_unsaved = false;
    }
    if let Some(setup) = games.setup.get_mut()
        && (kind == SaveKind::SetUp || (holds_battle && !setup.has_changed()))
    {
        setup.game.is_unsaved = false;
    }
    if let Some(earlier) = &mut games.earlier
        && kind == SaveKind::EarlierBattle
    {
        earlier.game.is_unsaved = false;
    }
    if kind.is_a_save() {
        workspace.tuning.note_saved();
    }
}
