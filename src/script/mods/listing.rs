//! The files in a folder.

use crate::rules::Fault;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub const MOST_ENTRIES: usize = 20_000;

pub fn too_many_files() -> Fault {
    Fault::new("is past the limit of 20,000 files in a mod")
}

/// Whether this is a hidden file, or one that an editor or an archiver leaves behind.
pub fn is_ignored(name: &str) -> bool {
    name.starts_with(['.', '#', '~']) || name.ends_with('~') || name == "__MACOSX"
}

/// A folder's entries by name, without those that are ignored.
pub fn list(folder: &Path) -> std::io::Result<BTreeMap<String, PathBuf>> {
    let mut entries = BTreeMap::new();
    for entry in std::fs::read_dir(folder)?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if !is_ignored(&name) {
            entries.insert(name, entry.path());
        }
    }
    Ok(entries)
}

/// All that is under a folder.
#[derive(Default)]
pub struct Listing {
    /// The files by their paths within the folder, with `/` between folders.
    pub files: BTreeMap<String, PathBuf>,
    /// The folders in which a change could matter.
    pub folders: BTreeSet<PathBuf>,
    /// Each fault comes with the path that it is about.
    pub faults: Vec<(String, Fault)>,
}

impl Listing {
    pub fn of(root: &Path) -> Self {
        let mut listing = Self::default();
        let mut pending = vec![(root.to_owned(), String::new())];
        let mut visited = BTreeSet::new();
        let mut entry_count = 0;
        while let Some((folder, prefix)) = pending.pop() {
            // A link may lead back to a folder that has been read.
            if !visited.insert(folder.canonicalize().unwrap_or_else(|_| folder.clone())) {
                continue;
            }

            for (name, path) in listing.add_folder(folder, &prefix) {
                entry_count += 1;
                if entry_count > MOST_ENTRIES {
                    return Self { files: BTreeMap::new(), faults: vec![(String::new(), too_many_files())], ..listing };
                }
                if path.is_dir() {
                    pending.push((path, format!("{prefix}{name}/")));
                } else if path.is_file() {
                    listing.add_file(format!("{prefix}{name}"), path);
                }
            }
        }
        listing
    }

    /// Returns the folder's entries. If it cannot be read, that is recorded as a fault and there are none.
    fn add_folder(&mut self, folder: PathBuf, prefix: &str) -> BTreeMap<String, PathBuf> {
        let entries = list(&folder);
        self.folders.insert(folder);
        match entries {
            Ok(entries) => entries,
            Err(error) => {
                self.faults.push((prefix.to_owned(), Fault::new(format!("cannot be read: {error}"))));
                BTreeMap::new()
            }
        }
    }

    fn add_file(&mut self, name: String, path: PathBuf) {
        // A linked file changes in the folder where it really is.
        if path.is_symlink()
            && let Ok(target) = path.canonicalize()
            && let Some(folder) = target.parent()
        {
            self.folders.insert(folder.to_owned());
        }
        self.files.insert(name, path);
    }
}
