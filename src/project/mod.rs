//! What the commands and the window have in common: the mods in use, and the scenario or save that is open.

pub mod file_edit;
mod opened;
mod scaffold;
pub mod sharing;
pub mod writing;

pub use opened::{Opened, Started};
pub use scaffold::{TEMPLATE_FORMATION, copy_built_in_mod, write_mod, write_new_mod};

use crate::files::{Save, read_limited};
use crate::platform::Watch;
use crate::rules::Fault;
use crate::rules::content::{BASE_MOD, split_id};
use crate::script::{Library, LoadOptions, Shared, is_shared_file, is_zip, left_out};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use xxhash_rust::xxh3::xxh3_64;

const DEFAULT_FOLDER: &str = "mods";
const DEMO: &str = "demo";

#[derive(Clone, Default)]
pub struct Project {
    /// If this is empty, `./mods` is used when it exists.
    pub folders: Vec<PathBuf>,
    /// Zips of mods that were opened by their paths. They come after the folders.
    pub zips: Vec<PathBuf>,
    /// The shared file that the window has open.
    pub shared: Option<Arc<Shared>>,
    pub options: LoadOptions,
}

impl Project {
    pub fn scan(&self) -> Library {
        let mut folders = self.folders.clone();
        if folders.is_empty() && Path::new(DEFAULT_FOLDER).is_dir() {
            folders.push(DEFAULT_FOLDER.into());
        }
        let mut library = Library::scan(&[folders, self.zips.clone()].concat());
        if self.folders.is_empty() {
            library.watched.push(".".into());
        }
        if let Some(shared) = &self.shared {
            sharing::use_shared(&mut library, shared);
        }
        library
    }

    /// A file that is to be opened may be a mod's zip, which then joins the other mods.
    pub fn include_if_zip(&mut self, file: &Path) {
        if is_zip(file) && !self.zips.iter().any(|zip| zip == file) {
            self.zips.push(file.to_owned());
        }
    }

    /// The project in which a file is to be opened: with the file's own mods, and without those of any other shared file.
    pub fn for_opening(&self, file: &Path) -> Result<Self, Fault> {
        let mut project = Self { shared: None, ..self.clone() };
        project.include_if_zip(file);
        if is_shared_file(file) {
            project.shared = Some(sharing::read_shared(file)?);
        }
        Ok(project)
    }

    /// Finds a `mods` folder that the current directory is inside of. It is not read, which the user may not expect.
    pub fn enclosing_mods_folder(&self) -> Option<PathBuf> {
        let here = std::env::current_dir().ok()?;
        if !self.folders.is_empty() || here.join(DEFAULT_FOLDER).is_dir() {
            return None;
        }
        here.ancestors().take(3).find(|folder| folder.ends_with(DEFAULT_FOLDER)).map(Path::to_owned)
    }

    /// What the window opens when nothing is named: the demo, or the first scenario of a game that replaces its mod.
    pub fn first_scenario(&self, library: &Library) -> PathBuf {
        let out = left_out(library, &self.options.enabled, &self.options.disabled);
        let is_on = |id: &str| {
            library.mods.get(id).is_some_and(|source| {
                !out.contains_key(id) && (!source.manifest.optional || self.options.enabled.contains(&source.id))
            })
        };

        if !is_on(BASE_MOD) {
            for (id, _) in library.scenarios() {
                let (owner, _) = split_id(&id);
                if is_on(owner) {
                    return id.into();
                }
            }
        }
        DEMO.into()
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
    fingerprint: Option<Fingerprint>,
}

/// Hashes of the contents that a `Watcher` last saw.
#[derive(Clone, Copy, PartialEq)]
struct Fingerprint {
    mods: u64,
    file: u64,
}

impl Watcher {
    pub fn new(project: Project, file: Option<PathBuf>) -> Self {
        Self { project, file, watch: Watch::new(), watched: Vec::new(), fingerprint: None }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn project_mut(&mut self) -> &mut Project {
        &mut self.project
    }

    /// The mods as they now are, on the first call and whenever they differ. Waits up to `patience` for a change.
    pub fn changed(&mut self, patience: Duration) -> Option<Library> {
        if self.fingerprint.is_some() && !self.watch.wait_for_change(patience) {
            return None;
        }
        self.rescan()
    }

    /// Like `changed`, but it does not wait to be told of a change.
    pub fn rescan(&mut self) -> Option<Library> {
        let library = self.watch_and_scan();
        let file = self.file.as_ref().and_then(|file| read_limited(file, Save::MEGABYTES, "a save").ok());
        let fingerprint = Fingerprint { mods: library.fingerprint(), file: xxh3_64(&file.unwrap_or_default()) };
        if self.fingerprint == Some(fingerprint) {
            return None;
        }
        self.fingerprint = Some(fingerprint);
        Some(library)
    }

    /// Scans until every folder that was read was already being watched, so that no change falls between the two.
    fn watch_and_scan(&mut self) -> Library {
        let mut trees = self.project.folders.clone();
        trees.push(self.project.first_folder().to_owned());
        loop {
            self.watch.follow(&self.watched, &trees);
            let mut library = self.project.scan();
            if let Some(folder) = self.file.as_deref().and_then(Path::parent) {
                library.watched.push(folder.to_owned());
            }
            if library.watched == self.watched {
                return library;
            }
            self.watched = library.watched;
        }
    }
}
