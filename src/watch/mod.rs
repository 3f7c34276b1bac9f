//! Signals that files may have changed, once writing has paused. The caller rescans and compares contents.

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// Editors save in several steps, so changes are reported only after this much quiet.
const QUIET: Duration = Duration::from_millis(30);
/// A file that is written without pause cannot put the report off for longer than this.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
/// Behind the notifications, for file systems that send none.
const SLOW_POLL: Duration = Duration::from_secs(2);

/// Linux watches one folder at a time, and loses a folder that is replaced. Windows and macOS watch a whole tree at
/// once; there a watch for each folder is costly, and on Windows it keeps the folder's parents from being renamed.
const WATCHES_TREES: bool = cfg!(any(windows, target_os = "macos"));

/// The watches that cover `folders`, given those of them that may be watched with all that they hold.
fn watches<'a>(folders: &'a [PathBuf], trees: &[PathBuf]) -> Vec<(&'a Path, RecursiveMode)> {
    let watch = |folder: &'a PathBuf| match trees.iter().any(|tree| folder.starts_with(tree)) {
        true => trees.contains(folder).then_some((&**folder, RecursiveMode::Recursive)),
        false if folder.as_os_str().is_empty() => Some((Path::new("."), RecursiveMode::NonRecursive)),
        false => Some((&**folder, RecursiveMode::NonRecursive)),
    };
    folders.iter().filter_map(watch).collect()
}

pub struct Watch {
    watcher: Option<RecommendedWatcher>,
    followed: Vec<PathBuf>,
    sender: Sender<Instant>,
    changes: Receiver<Instant>,
    /// The first and the latest change not yet reported.
    unreported: Option<(Instant, Instant)>,
    last_report: Instant,
}

impl Watch {
    pub fn new() -> Self {
        let (sender, changes) = channel();
        Self { watcher: None, followed: Vec::new(), sender, changes, unreported: None, last_report: Instant::now() }
    }

    /// Watches these folders, most of which are within `trees`. Call it for each rescan: folders get replaced.
    pub fn follow(&mut self, folders: &[PathBuf], trees: &[PathBuf]) {
        if std::mem::replace(&mut self.followed, folders.to_vec()) == folders && WATCHES_TREES {
            return;
        }
        let sender = self.sender.clone();
        let notify = move |_| _ = sender.send(Instant::now());
        // Without the mask the program's own reads would count as changes.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(notify, config).ok();
        for (folder, mode) in watches(folders, if WATCHES_TREES { trees } else { &[] }) {
            // A folder that cannot be watched is left to the slow poll.
            let _ = watcher.as_mut().map(|watcher| watcher.watch(folder, mode));
        }
        // The old watcher goes only now, so that no change falls between the two.
        self.watcher = watcher;
    }

    /// Whether it is time to rescan. Waits up to `patience` for that.
    pub fn stirred(&mut self, patience: Duration) -> bool {
        let give_up = Instant::now() + patience;
        loop {
            let due = match self.unreported {
                Some((first, latest)) => (latest + QUIET).min(first + LONGEST_WAIT),
                None => self.last_report + SLOW_POLL,
            };
            let overdue = self.unreported.is_some_and(|(first, _)| first.elapsed() > LONGEST_WAIT);
            match self.changes.recv_timeout(due.min(give_up).saturating_duration_since(Instant::now())) {
                Ok(changed) if !overdue => {
                    self.unreported = Some((self.unreported.map_or(changed, |(first, _)| first), changed))
                }
                _ if Instant::now() < due => return false,
                _ => {
                    self.changes.try_iter().for_each(drop);
                    (self.unreported, self.last_report) = (None, Instant::now());
                    return true;
                }
            }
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
