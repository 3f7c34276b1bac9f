//! A save that is kept up to date, and that only a crash leaves behind.

use super::session::Session;
use crate::files::write_atomically;
use crate::rules::Fault;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// Writing more would stall the window. Later turns can be played again from the snapshots that are kept.
const MOST_SNAPSHOT_UNITS: usize = 10_000;
const SHORTEST_INTERVAL: Duration = Duration::from_secs(2);

pub struct Autosave {
    path: PathBuf,
    /// Held while this window lives, which tells other windows that the save is not abandoned.
    _lock: File,
    written: Option<(u64, u64)>,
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
        for path in [save.to_owned(), save.with_extension("lock")] {
            // One that cannot be removed is offered again, which loses nothing.
            let _ = std::fs::remove_file(path);
        }
    }

    /// Writes if the battle has changed, and never so often that it takes much of the window's time.
    pub fn keep_up(&mut self, session: &Session) -> Result<(), Fault> {
        let (revision, began) = ((session.rules_revision, session.game.revision()), Instant::now());
        let worth_keeping = session.unsaved || (session.game.revision() > 0 && session.battle().turn() > 1);
        if self.written == Some(revision) || !worth_keeping || began < self.not_before {
            return Ok(());
        }
        self.written = Some(revision);
        let mut save = session.to_save();
        save.record.snapshots.truncate((MOST_SNAPSHOT_UNITS / save.present.units.len().max(1)).max(1));
        let result = write_atomically(&self.path, save.to_ron().as_bytes());
        self.not_before = Instant::now()
            + if result.is_ok() { SHORTEST_INTERVAL.max(50 * began.elapsed()) } else { 30 * SHORTEST_INTERVAL };
        result
    }

    pub fn finish(self) {
        Self::discard(&self.path);
    }
}
