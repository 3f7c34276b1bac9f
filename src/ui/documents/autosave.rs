//! Copies of the documents that are kept up to date, and that only a crash leaves behind.
//!
//! The battle is a plain save. Beside it, under other endings, are the set-up, the battle before, a few notes, and
//! a copy of the shared file whose mods it uses.

use crate::files::write_atomically;
use crate::history::Game;
use crate::platform::try_lock;
use crate::project::sharing::read_shared;
use crate::project::{Opened, Project};
use crate::rules::content::TweakPath;
use crate::rules::{Battle, Fault};
use crate::script::Shared;
use crate::ui::documents::games::BattleDocument;
use crate::ui::documents::saving::{self, SaveKind};
use crate::ui::documents::setup::{SetUp, SetUpState};
use crate::ui::documents::workspace::Workspace;
use crate::ui::trace::trace;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

/// Writing more would stall the window. Later turns can be played again from the snapshots that are kept.
const MOST_SNAPSHOT_UNITS: usize = 10_000;
const SHORTEST_INTERVAL: Duration = Duration::from_secs(2);
const INTERVAL_AFTER_A_FAILURE: Duration = Duration::from_secs(60);
/// The next write waits at least this many times as long as the last one took.
const REST_PER_WRITE: u32 = 50;

const BATTLE: &str = "ron";
const SETUP: &str = "setup";
const EARLIER: &str = "earlier";
const NOTES: &str = "notes";
const SHARED: &str = "acies";
const LOCK: &str = "lock";

/// What the saves themselves do not say.
#[derive(Default, Serialize, Deserialize)]
struct Notes {
    /// The paths of the numbers that were tuned and not written.
    numbers: Vec<TweakPath>,
    setup_played_as: String,
    is_setting_up: bool,
}

/// All that tells one state of the documents from the next.
#[derive(PartialEq)]
struct Version {
    workspace_revision: u64,
    game_revision: u64,
    unsaved: Vec<SaveKind>,
    name: String,
}

pub struct Autosave {
    path: PathBuf,
    /// Held while this window lives, which tells other windows that the save is not abandoned.
    _lock: File,
    written: Option<Version>,
    /// The shared file of which it has written a copy.
    copied: Option<Arc<Shared>>,
    not_before: Instant,
}

fn lock_for(save: &Path) -> Option<File> {
    let lock = File::create(save.with_extension(LOCK)).ok()?;
    if try_lock(&lock) { Some(lock) } else { None }
}

fn remove_copies(save: &Path) {
    for ending in [BATTLE, EARLIER, SETUP, NOTES, SHARED] {
        // A file that cannot be removed is offered again, which loses nothing.
        let _ = std::fs::remove_file(save.with_extension(ending));
    }
}

fn is_autosave(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("autosave-") && name.ends_with(".ron")
}

impl Autosave {
    pub fn in_folder(folder: &Path) -> Option<Self> {
        std::fs::create_dir_all(folder).ok()?;
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let path = folder.join(format!("autosave-{:020}.{BATTLE}", now.as_nanos()));
        Some(Self { _lock: lock_for(&path)?, path, written: None, copied: None, not_before: Instant::now() })
    }

    /// The newest autosave that no running window holds.
    pub fn abandoned(&self) -> Option<PathBuf> {
        let entries = std::fs::read_dir(self.path.parent()?).ok()?;
        let paths = entries.flatten().map(|entry| entry.path());
        paths.filter(|path| is_autosave(path) && lock_for(path).is_some()).max()
    }

    pub fn discard(save: &Path) {
        remove_copies(save);
        let _ = std::fs::remove_file(save.with_extension(LOCK));
    }

    /// Writes if anything has changed, but never so often that it takes much of the window's time.
    pub fn write_if_due(&mut self, workspace: &Workspace) -> Result<(), Fault> {
        let began = Instant::now();
        let version = Version {
            workspace_revision: workspace.revision(),
            game_revision: workspace.games.shown().revision(),
            unsaved: saving::unsaved(workspace),
            name: workspace.games.scenario().name.clone(),
        };
        let is_worth_keeping =
            workspace.games.current.is_worth_keeping() || !version.unsaved.is_empty() || workspace.tuning.is_unsaved();
        // A page is never closed properly, so it would later offer a battle that the user has left.
        if !is_worth_keeping && self.written.take().is_some() {
            remove_copies(&self.path);
            self.copied = None;
        }
        if self.written.as_ref() == Some(&version) || !is_worth_keeping || began < self.not_before {
            return Ok(());
        }

        let result = self.write(workspace);
        if result.is_ok() {
            self.written = Some(version);
            self.not_before = Instant::now() + SHORTEST_INTERVAL.max(REST_PER_WRITE * began.elapsed());
        } else {
            self.written = None;
            self.not_before = Instant::now() + INTERVAL_AFTER_A_FAILURE;
        }
        result
    }

    fn copy_shared_file(&mut self, shared: Option<&Arc<Shared>>) -> Result<(), Fault> {
        if shared.map(Arc::as_ptr) == self.copied.as_ref().map(Arc::as_ptr) {
            return Ok(());
        }
        let path = self.path.with_extension(SHARED);
        match shared {
            Some(shared) => write_atomically(&path, &shared.bundle.to_zip()?)?,
            None => _ = std::fs::remove_file(path),
        }
        self.copied = shared.cloned();
        Ok(())
    }

    fn write(&mut self, workspace: &Workspace) -> Result<(), Fault> {
        self.copy_shared_file(workspace.mods.project().shared.as_ref())?;
        let games = &workspace.games;
        let notes = Notes {
            numbers: workspace.tuning.tweaks().map(|tweak| tweak.path).collect(),
            setup_played_as: games.setup.get().map(|setup| setup.played_as.clone()).unwrap_or_default(),
            is_setting_up: games.is_setting_up(),
        };
        write_atomically(&self.path.with_extension(NOTES), &serde_json::to_vec(&notes).unwrap_or_default())?;

        let unsaved = saving::unsaved(workspace);
        for (kind, ending) in [(SaveKind::SetUp, SETUP), (SaveKind::EarlierBattle, EARLIER)] {
            let path = self.path.with_extension(ending);
            if unsaved.contains(&kind) {
                write_game(workspace, kind, &path)?;
            } else {
                let _ = std::fs::remove_file(path);
            }
        }
        // The battle comes last, since its file is the sign that there is something to restore.
        write_game(workspace, SaveKind::Battle, &self.path)?;
        trace(|| format!("autosaved {unsaved:?}"));
        Ok(())
    }

    /// Opens all that a crashed window left. Its files go only once this window has written its own.
    pub fn restore(&mut self, workspace: &mut Workspace, save: &Path) -> Result<(), String> {
        let mut project = Project { shared: None, ..workspace.mods.project().clone() };
        let shared_file = save.with_extension(SHARED);
        if shared_file.exists() {
            project.shared = Some(read_shared(&shared_file).map_err(|fault| fault.to_string())?);
        }
        workspace.open_file_in(project, save)?;
        workspace.file = None;
        workspace.games.current.game.is_unsaved = true;

        let notes = std::fs::read(save.with_extension(NOTES)).unwrap_or_default();
        let notes: Notes = serde_json::from_slice(&notes).unwrap_or_default();
        workspace.restore_tuned_numbers(&notes.numbers);
        if let Some(BattleDocument { opened, game }) = reopen(workspace, &save.with_extension(SETUP))? {
            let setup = SetUp { game, script: opened.scenario.script, played_as: notes.setup_played_as };
            workspace.games.setup = SetUpState::Closed(setup);
        }
        workspace.games.earlier = reopen(workspace, &save.with_extension(EARLIER))?;
        if notes.is_setting_up {
            workspace.open_setup()?;
        }

        self.write(workspace).map_err(|fault| fault.to_string())?;
        Self::discard(save);
        Ok(())
    }

    /// The window is closing properly, so there will be nothing to restore.
    pub fn finish(self) {
        Self::discard(&self.path);
    }
}

fn write_game(workspace: &Workspace, kind: SaveKind, path: &Path) -> Result<(), Fault> {
    let Some(mut save) = saving::save_of(workspace, kind) else { return Ok(()) };
    let most_snapshots = MOST_SNAPSHOT_UNITS / save.present.units.len().max(1);
    save.record.snapshots.truncate(most_snapshots.max(1));
    write_atomically(path, save.into_ron()?.as_bytes())
}

/// Gives none if there is no such file.
fn reopen(workspace: &Workspace, path: &Path) -> Result<Option<BattleDocument>, String> {
    if !path.exists() {
        return Ok(None);
    }
    let document = Opened::find(&workspace.mods.library, path).map_err(|fault| fault.to_string())?;
    let opened = Opened::parse(&document).map_err(|fault| fault.to_string())?;
    let Some(save) = &opened.save else { return Ok(None) };
    let battle = Battle::resume(Rc::clone(&workspace.mods.in_force.rules), save.present.clone());
    let mut game = Game::resume(battle, save.record.clone());
    game.is_unsaved = true;
    Ok(Some(BattleDocument { opened, game }))
}
