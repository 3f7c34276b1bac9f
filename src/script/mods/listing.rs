//! The files in a folder.

use crate::rules::Fault;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub const MOST_ENTRIES: usize = 20_000;

pub fn too_many_files() -> Fault {
    Fault::new("is past the limit of 20,000 files in a mod")
}

/// Hidden files, and what editors leave behind.
pub fn is_ignored(name: &str) -> bool {
    name.starts_with(['.', '#', '~']) || name.ends_with('~') || name == "__MACOSX"
}

/// A folder's entries that are not litter, by name.
pub fn list(folder: &Path) -> std::io::Result<BTreeMap<String, PathBuf>> {
    let entries = std::fs::read_dir(folder)?
        .flatten()
        .map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    Ok(entries.filter(|(name, _)| !is_ignored(name)).collect())
}

/// All that is under a folder.
#[derive(Default)]
pub struct Listing {
    /// By their paths within it, with `/` between folders.
    pub files: BTreeMap<String, PathBuf>,
    /// Those in which a change could matter.
    pub folders: BTreeSet<PathBuf>,
    /// Each with the path that it is about.
    pub faults: Vec<(String, Fault)>,
}

impl Listing {
    pub fn of(root: &Path) -> Self {
        let mut listing = Self::default();
        let mut open = vec![(root.to_owned(), String::new())];
        let mut visited = BTreeSet::new();
        let mut entries = 0;
        while let Some((folder, prefix)) = open.pop() {
            // A link may lead back to a folder that has been read.
            if !visited.insert(folder.canonicalize().unwrap_or_else(|_| folder.clone())) {
                continue;
            }
            let unreadable = |error| (prefix.clone(), Fault::new(format!("cannot be read: {error}")));
            let listed = list(&folder).map_err(|error| listing.faults.push(unreadable(error)));
            listing.folders.insert(folder);
            for (name, path) in listed.unwrap_or_default() {
                entries += 1;
                if entries > MOST_ENTRIES {
                    return Self { files: BTreeMap::new(), faults: vec![(String::new(), too_many_files())], ..listing };
                } else if path.is_dir() {
                    open.push((path, format!("{prefix}{name}/")));
                } else if path.is_file() {
                    let target = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
                    listing.folders.extend(target.and_then(|target| Some(target.parent()?.to_owned())));
                    listing.files.insert(format!("{prefix}{name}"), path);
                }
            }
        }
        listing
    }
}
