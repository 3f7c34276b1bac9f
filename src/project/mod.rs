//! What the commands and the window have in common: the mods in use, and the scenario or save that is open.

mod opened;
mod scaffold;
pub mod writing;

pub use opened::{Opened, Started};
pub use scaffold::{copy_built_in_mod, write_mod, write_new_mod};

use crate::rules::content::{BASE_MOD, split_id};
use crate::script::{Library, LoadOptions, is_zip, left_out};
use crate::watch::Watch;
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_FOLDER: &str = "mods";
const DEMO: &str = "demo";

#[derive(Clone, Debug, Default)]
pub struct Project {
    /// Empty means `./mods`, if there is one.
    pub folders: Vec<PathBuf>,
    /// Zips of mods that were opened by their paths. They come after the folders.
    pub zips: Vec<PathBuf>,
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
        library
    }

    /// A file that is to be opened may be a mod's zip, which then joins the other mods.
    pub fn include_if_zip(&mut self, file: &Path) {
        if is_zip(file) && !self.zips.iter().any(|zip| zip == file) {
            self.zips.push(file.to_owned());
        }
    }

    /// The mods folder that the user is working inside of, and which is therefore not read.
    pub fn folder_overhead(&self) -> Option<PathBuf> {
        let here = std::env::current_dir()
            .ok()
            .filter(|here| self.folders.is_empty() && !here.join(DEFAULT_FOLDER).is_dir())?;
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
        let of_a_game = || library.scenarios().into_iter().map(|(id, _)| id).find(|id| is_on(split_id(id).0));
        (!is_on(BASE_MOD)).then(of_a_game).flatten().unwrap_or(DEMO.to_owned()).into()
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

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn project_mut(&mut self) -> &mut Project {
        &mut self.project
    }

    /// The mods as they now are, on the first call and whenever they differ. Waits up to `patience` for a change.
    pub fn changed(&mut self, patience: Duration) -> Option<Library> {
        if self.fingerprint.is_some() && !self.watch.stirred(patience) {
            return None;
        }
        self.rescan()
    }

    /// As `changed`, without waiting to be told of a change.
    pub fn rescan(&mut self) -> Option<Library> {
        // Folders are watched before they are read, so that no change falls between the two.
        let library = loop {
            self.watch.follow(
                &self.watched,
                &[&self.project.folders[..], &[self.project.first_folder().to_owned()]].concat(),
            );
            let mut library = self.project.scan();
            library.watched.extend(self.file.iter().filter_map(|file| Some(file.parent()?.to_owned())));
            if library.watched == self.watched {
                break library;
            }
            self.watched = library.watched;
        };
        let file = self
            .file
            .as_ref()
            .and_then(|file| crate::files::read_limited(file, crate::files::Save::MEGABYTES, "a save").ok());
        let fingerprint = Some((library.fingerprint(), xxhash_rust::xxh3::xxh3_64(&file.unwrap_or_default())));
        (std::mem::replace(&mut self.fingerprint, fingerprint) != fingerprint).then_some(library)
    }
}
