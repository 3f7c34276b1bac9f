//! What the commands and the window have in common: the mods in use, and the scenario or save that is open.

mod opened;
mod scaffold;

pub use opened::{Opened, Started};
pub use scaffold::{copy_built_in_mod, write_new_mod};

use crate::script::{Library, LoadOptions};
use crate::watch::Watch;
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_FOLDER: &str = "mods";

#[derive(Clone, Debug, Default)]
pub struct Project {
    /// Empty means `./mods`, if there is one.
    pub folders: Vec<PathBuf>,
    pub options: LoadOptions,
}

impl Project {
    pub fn scan(&self) -> Library {
        if !self.folders.is_empty() {
            return Library::scan(&self.folders);
        }
        let default = Path::new(DEFAULT_FOLDER);
        let mut library = Library::scan(default.is_dir().then(|| default.to_owned()).as_slice());
        library.watched.push(".".into());
        library
    }

    /// Where new mods are written.
    pub fn first_folder(&self) -> &Path {
        self.folders.first().map_or(Path::new(DEFAULT_FOLDER), PathBuf::as_path)
    }
}

/// Tells when the mods, or one other file, have really changed.
pub struct Watcher {
    project: Project,
    file: Option<PathBuf>,
    watch: Watch,
    watched: Vec<PathBuf>,
    fingerprint: Option<(u64, u64)>,
}

impl Watcher {
    pub fn new(project: Project, file: Option<PathBuf>) -> Self {
        Self { project, file, watch: Watch::new(), watched: Vec::new(), fingerprint: None }
    }

    /// The mods as they now are, on the first call and whenever they differ. Waits up to `patience` for a change.
    pub fn changed(&mut self, patience: Duration) -> Option<Library> {
        if self.fingerprint.is_some() && !self.watch.stirred(patience) {
            return None;
        }
        // Folders are watched before they are read, so that no change falls between the two.
        let library = loop {
            self.watch.follow(&self.watched);
            let mut library = self.project.scan();
            library.watched.extend(self.file.iter().filter_map(|file| Some(file.parent()?.to_owned())));
            if library.watched == self.watched {
                break library;
            }
            self.watched = library.watched;
        };
        let file =
            self.file.as_ref().and_then(|file| crate::files::read_limited(file, opened::SAVE_MEGABYTES, "a save").ok());
        let fingerprint = Some((library.fingerprint(), xxhash_rust::xxh3::xxh3_64(&file.unwrap_or_default())));
        (std::mem::replace(&mut self.fingerprint, fingerprint) != fingerprint).then_some(library)
    }
}
