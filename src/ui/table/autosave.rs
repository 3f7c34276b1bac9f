//! Copies of the work on the table that are kept up to date, and that only a crash leaves behind.
//!
//! The battle is a plain save. Beside it, under other endings, are the set-up, the battle before, and a few notes.

use super::session::Session;
use super::work::Piece;
use crate::files::write_atomically;
use crate::history::Game;
use crate::project::Opened;
use crate::rules::{Battle, Fault};
use crate::ui::trace;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant, SystemTime};

/// Writing more would stall the window. Later turns can be played again from the snapshots that are kept.
const MOST_SNAPSHOT_UNITS: usize = 10_000;
const SHORTEST_INTERVAL: Duration = Duration::from_secs(2);

/// The battle comes last, since its file is the sign that there is something to restore.
const PIECES: [(Piece, &str); 3] = [(Piece::SetUp, "setup"), (Piece::EarlierBattle, "earlier"), (Piece::Battle, "ron")];
const NOTES: &str = "notes";

/// What no save says.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Notes {
    /// The paths of the numbers that were dragged and not written.
    numbers: Vec<String>,
    setup_played_as: String,
    is_setting_up: bool,
}

/// All that tells one state of the table from the next.
#[derive(PartialEq)]
struct Version {
    revisions: (u64, u64),
    unsaved: Vec<Piece>,
    name: String,
}

pub struct Autosave {
    path: PathBuf,
    /// Held while this window lives, which tells other windows that the save is not abandoned.
    _lock: File,
    written: Option<Version>,
    not_before: Instant,
}

fn lock_for(save: &Path) -> Option<File> {
    File::create(save.with_extension("lock")).ok().filter(|lock| lock.try_lock().is_ok())
}

impl Autosave {
    pub fn in_data_folder() -> Option<Self> {
        Self::in_folder(&dirs::data_local_dir()?.join("acies"))
    }

    pub fn in_folder(folder: &Path) -> Option<Self> {
        std::fs::create_dir_all(folder).ok()?;
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let path = folder.join(format!("autosave-{:020}.ron", now.as_nanos()));
        Some(Self { _lock: lock_for(&path)?, path, written: None, not_before: Instant::now() })
    }

    /// The newest autosave that no running window holds.
    pub fn abandoned(&self) -> Option<PathBuf> {
        let paths = std::fs::read_dir(self.path.parent()?).ok()?.flatten().map(|entry| entry.path());
        let is_autosave = |name: &str| name.starts_with("autosave-") && name.ends_with(".ron");
        paths
            .filter(|path| {
                path.file_name().is_some_and(|name| is_autosave(&name.to_string_lossy())) && lock_for(path).is_some()
            })
            .max()
    }

    pub fn discard(save: &Path) {
        for ending in PIECES.map(|piece| piece.1).into_iter().rev().chain([NOTES, "lock"]) {
            // One that cannot be removed is offered again, which loses nothing.
            let _ = std::fs::remove_file(save.with_extension(ending));
        }
    }

    /// Writes if anything has changed, and never so often that it takes much of the window's time.
    pub fn keep_up(&mut self, session: &Session) -> Result<(), Fault> {
        let began = Instant::now();
        let version = Version {
            revisions: (session.rules_revision, session.game.revision()),
            unsaved: session.unsaved_pieces(),
            name: session.opened.scenario.name.clone(),
        };
        let has_played = session.game.revision() > 0 && session.battle().turn() > 1;
        let is_worth_keeping = has_played || !version.unsaved.is_empty() || session.desk.is_unsaved();
        if self.written.as_ref() == Some(&version) || !is_worth_keeping || began < self.not_before {
            return Ok(());
        }
        let result = self.write(session, &version.unsaved);
        self.not_before = Instant::now()
            + if result.is_ok() { SHORTEST_INTERVAL.max(50 * began.elapsed()) } else { 30 * SHORTEST_INTERVAL };
        self.written = if result.is_ok() { Some(version) } else { None };
        result
    }

    fn write(&self, session: &Session, unsaved: &[Piece]) -> Result<(), Fault> {
        let notes = Notes {
            numbers: session.desk.tweaks().map(|tweak| tweak.path).collect(),
            setup_played_as: session.setup.played_as.clone(),
            is_setting_up: session.is_setting_up(),
        };
        write_atomically(&self.path.with_extension(NOTES), &serde_json::to_vec(&notes).unwrap_or_default())?;
        for (piece, ending) in PIECES {
            let path = self.path.with_extension(ending);
            let is_wanted = piece == Piece::Battle || unsaved.contains(&piece);
            let Some(mut save) = is_wanted.then(|| session.save_of(piece)).flatten() else {
                let _ = std::fs::remove_file(path);
                continue;
            };
            save.record.snapshots.truncate((MOST_SNAPSHOT_UNITS / save.present.units.len().max(1)).max(1));
            write_atomically(&path, save.into_ron()?.as_bytes())?;
        }
        trace(|| format!("autosaved {unsaved:?}"));
        Ok(())
    }

    /// Puts all that a crashed window left back on the table. The old files go only once this window has written its
    /// own.
    pub fn restore(&mut self, session: &mut Session, save: &Path) -> Result<(), String> {
        session.open_file(save)?;
        session.file = None;
        session.game.is_unsaved = true;
        let notes = std::fs::read(save.with_extension(NOTES)).unwrap_or_default();
        let notes: Notes = serde_json::from_slice(&notes).unwrap_or_default();
        session.restore_numbers(&notes.numbers);
        if let Some((opened, game)) = reopen(session, &save.with_extension("setup"))? {
            session.restore_setup(game, opened.scenario.script, notes.setup_played_as);
        }
        session.setup.previous = reopen(session, &save.with_extension("earlier"))?;
        if notes.is_setting_up {
            session.open_setup()?;
        }
        self.write(session, &session.unsaved_pieces()).map_err(|fault| fault.to_string())?;
        Self::discard(save);
        Ok(())
    }

    pub fn finish(self) {
        Self::discard(&self.path);
    }
}

/// None if there is no such file.
fn reopen(session: &Session, path: &Path) -> Result<Option<(Opened, Game)>, String> {
    if !path.exists() {
        return Ok(None);
    }
    let opened = Opened::find(&session.library, path).and_then(|document| Opened::parse(&document));
    let opened = opened.map_err(|fault| fault.to_string())?;
    let Some(save) = &opened.save else { return Ok(None) };
    let battle = Battle::resume(Rc::clone(session.battle().rules()), save.present.clone());
    let mut game = Game::resume(battle, save.record.clone());
    game.is_unsaved = true;
    Ok(Some((opened, game)))
}
