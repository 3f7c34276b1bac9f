//! Signals that files may have changed, once writing has paused. The caller rescans and compares contents.

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// Editors save in several steps, so changes are reported only after this much quiet.
const QUIET: Duration = Duration::from_millis(30);
/// A file that is written without pause cannot put the report off for longer than this.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
/// Some file systems send no notifications, so a rescan is asked for this often in any case.
const SLOW_POLL: Duration = Duration::from_secs(2);

/// Linux watches one folder at a time, and loses a folder that is replaced. Windows and macOS watch a whole tree at
/// once; there a watch for each folder is costly, and on Windows it keeps the folder's parents from being renamed.
const WATCHES_TREES: bool = cfg!(any(windows, target_os = "macos"));

/// The watches that cover `folders`, given those of them that may be watched with all that they hold.
fn watches<'a>(folders: &'a [PathBuf], trees: &[PathBuf]) -> Vec<(&'a Path, RecursiveMode)> {
    let mut watches = Vec::new();
    for folder in folders {
        if trees.contains(folder) {
            watches.push((folder.as_path(), RecursiveMode::Recursive));
        } else if !trees.iter().any(|tree| folder.starts_with(tree)) {
            let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
            watches.push((folder, RecursiveMode::NonRecursive));
        }
    }
    watches
}

/// When the first and the latest of some changes came.
#[derive(Clone, Copy)]
struct Burst {
    first: Instant,
    latest: Instant,
}

pub struct Watch {
    watcher: Option<RecommendedWatcher>,
    followed: Vec<PathBuf>,
    sender: Sender<Instant>,
    changes: Receiver<Instant>,
    unreported: Option<Burst>,
    last_report: Instant,
}

impl Watch {
    pub fn new() -> Self {
        let (sender, changes) = channel();
        Self { watcher: None, followed: Vec::new(), sender, changes, unreported: None, last_report: Instant::now() }
    }

    /// Watches these folders, most of which are within `trees`. Call it for each rescan: folders get replaced.
    pub fn follow(&mut self, folders: &[PathBuf], trees: &[PathBuf]) {
        if WATCHES_TREES && self.followed == folders {
            return;
        }
        self.followed = folders.to_vec();

        let sender = self.sender.clone();
        let notify = move |_| _ = sender.send(Instant::now());
        // Without the mask the program's own reads would count as changes.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(notify, config).ok();
        if let Some(watcher) = &mut watcher {
            for (folder, mode) in watches(folders, if WATCHES_TREES { trees } else { &[] }) {
                // A folder that cannot be watched is left to the slow poll.
                let _ = watcher.watch(folder, mode);
            }
        }

        // The old watcher goes only now, so that no change falls between the two.
        self.watcher = watcher;
    }

    /// Whether it is time to rescan. Waits up to `patience` for that.
    pub fn wait_for_change(&mut self, patience: Duration) -> bool {
        let give_up = Instant::now() + patience;
        loop {
            let due = match self.unreported {
                Some(burst) => (burst.latest + QUIET).min(burst.first + LONGEST_WAIT),
                None => self.last_report + SLOW_POLL,
            };
            let is_overdue = self.unreported.is_some_and(|burst| burst.first.elapsed() > LONGEST_WAIT);
            let timeout = due.min(give_up).saturating_duration_since(Instant::now());
            if let Ok(latest) = self.changes.recv_timeout(timeout)
                && !is_overdue
            {
                let first = self.unreported.map_or(latest, |burst| burst.first);
                self.unreported = Some(Burst { first, latest });
                continue;
            }
            if Instant::now() < due {
                return false;
            }

            // The rescan will also see the changes that are still queued.
            while self.changes.try_recv().is_ok() {}
            self.unreported = None;
            self.last_report = Instant::now();
            return true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Path, PathBuf, RecursiveMode, watches};

    #[test]
    fn a_tree_has_one_watch_and_its_parent_is_not_watched_whole() {
        let folders = ["", "mods", "mods/a", "mods/a/tests", "linked"].map(PathBuf::from);
        let expected = [
            (".", RecursiveMode::NonRecursive),
            ("mods", RecursiveMode::Recursive),
            ("linked", RecursiveMode::NonRecursive),
        ];
        assert_eq!(watches(&folders, &["mods".into()]), expected.map(|(folder, mode)| (Path::new(folder), mode)));
        assert_eq!(watches(&folders, &[]).len(), 5);
    }
}
