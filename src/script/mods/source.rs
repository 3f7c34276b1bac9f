//! One mod's files, read into memory.

use crate::files::{Document, Manifest, decode, read_limited};
use crate::rules::{Fault, Origin};
use crate::script::syntax::field_lines::FieldLines;
use crate::script::vm::compile::{SyntaxError, compile};
use include_dir::Dir;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use xxhash_rust::xxh3::Xxh3;

pub const MANIFEST: &str = "mod.ron";

const MOST_ENTRIES: usize = 20_000;

pub struct LuaFile {
    pub document: Document,
    /// Kept so that the many Lua states of a lab or a test run compile each file once.
    bytecode: OnceLock<Result<Vec<u8>, SyntaxError>>,
    field_lines: OnceLock<FieldLines>,
}

impl LuaFile {
    pub fn bytecode(&self) -> Result<&[u8], Fault> {
        let Document { origin, text } = &self.document;
        self.bytecode.get_or_init(|| compile(text)).as_deref().map_err(|error| error.to_fault(origin.clone(), text))
    }

    /// Only for a file that has compiled.
    pub fn field_lines(&self) -> &FieldLines {
        self.field_lines.get_or_init(|| FieldLines::of(&self.document.text))
    }
}

#[derive(Clone, Default)]
pub struct ModSource {
    pub id: String,
    /// None for a built-in mod.
    pub folder: Option<PathBuf>,
    pub manifest: Manifest,
    pub lua: BTreeMap<String, Arc<LuaFile>>,
    /// The manifest and scenarios.
    pub texts: BTreeMap<String, Document>,
    pub images: BTreeMap<String, Arc<[u8]>>,
    /// They count only if the mod is switched on.
    pub faults: Vec<Fault>,
}

/// The size limit in MB of a file that a mod may hold, and what to call it. None for files that are not read.
fn size_limit(file: &str) -> Option<(u64, &'static str)> {
    match file.rsplit_once('.')?.1 {
        "lua" => Some((4, "a Lua file")),
        "png" => Some((4, "a sprite")),
        "ron" if file == MANIFEST => Some((1, "a manifest")),
        "ron" if file.starts_with("scenarios/") => Some((32, "a scenario")),
        _ => None,
    }
}

/// Hidden files, and what editors leave behind.
fn is_ignored(name: &str) -> bool {
    name.starts_with(['.', '#', '~']) || name.ends_with('~') || name == "__MACOSX"
}

impl ModSource {
    pub(super) fn add(&mut self, file: &str, bytes: &[u8]) {
        let document = || Document::new(&self.id, file, decode(bytes));
        if file.ends_with(".png") {
            self.images.insert(file.to_owned(), bytes.into());
        } else if file.ends_with(".lua") {
            let lua = LuaFile { document: document(), bytecode: OnceLock::new(), field_lines: OnceLock::new() };
            self.lua.insert(file.to_owned(), Arc::new(lua));
        } else {
            let document = document();
            if file == MANIFEST {
                self.manifest = Manifest::parse(&document).map_err(|fault| self.faults.push(fault)).unwrap_or_default();
            }
            self.texts.insert(file.to_owned(), document);
        }
    }

    pub(super) fn add_built_in(&mut self, root: &Path, folder: &Dir) {
        for file in folder.files() {
            let parts = file.path().strip_prefix(root).unwrap_or(file.path()).iter();
            let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
            if size_limit(&parts.join("/")).is_some() && !parts.iter().any(|part| is_ignored(part)) {
                self.add(&parts.join("/"), file.contents());
            }
        }
        folder.dirs().for_each(|inner| self.add_built_in(root, inner));
    }

    /// Returns the folders to watch.
    pub(super) fn add_folder(&mut self, root: &Path) -> Vec<PathBuf> {
        let (mut open, mut watched, mut entries) = (vec![(root.to_owned(), String::new())], BTreeSet::new(), 0);
        let mut visited = BTreeSet::new();
        while let Some((folder, prefix)) = open.pop() {
            // A link may lead back to a folder that has been read.
            if !visited.insert(folder.canonicalize().unwrap_or_else(|_| folder.clone())) {
                continue;
            }
            let listed =
                list(&folder).map_err(|error| self.fault(&prefix, Fault::new(format!("cannot be read: {error}"))));
            watched.insert(folder);
            for (name, path) in listed.unwrap_or_default() {
                entries += 1;
                let file = format!("{prefix}{name}");
                if entries > MOST_ENTRIES {
                    self.fault("", Fault::new("is past the limit of 20,000 files in a mod"));
                    return watched.into_iter().collect();
                } else if path.is_dir() {
                    open.push((path, file + "/"));
                } else if let Some((megabytes, what)) = size_limit(&file).filter(|_| path.is_file()) {
                    let target = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
                    watched.extend(target.and_then(|target| Some(target.parent()?.to_owned())));
                    match read_limited(&path, megabytes, what) {
                        Ok(bytes) => self.add(&file, &bytes),
                        Err(fault) => self.fault(&file, fault),
                    }
                }
            }
        }
        watched.into_iter().collect()
    }

    pub(super) fn fault(&mut self, file: &str, mut fault: Fault) {
        fault.message = format!("{}/{file} {}", self.id, fault.message);
        self.faults.push(fault.at(self.origin(file)));
    }

    pub fn origin(&self, file: &str) -> Origin {
        Origin { mod_id: self.id.clone(), file: file.to_owned(), line: None }
    }

    /// The line of the manifest that holds a field.
    pub fn manifest_origin(&self, field: &str) -> Origin {
        self.texts.get(MANIFEST).map_or_else(|| self.origin(MANIFEST), |manifest| manifest.origin_of(&[field]))
    }

    pub fn test_files(&self) -> impl Iterator<Item = &str> {
        self.lua.keys().map(String::as_str).filter(|file| is_test(file))
    }

    /// A hash of all that decides its rules: its Lua files, tests aside, and its manifest.
    pub fn rules_hash(&self) -> String {
        let lua = self.lua.iter().filter(|(file, _)| !is_test(file)).map(|(_, lua)| &lua.document);
        let mut hasher = Xxh3::new();
        for document in lua.chain(self.texts.get(MANIFEST)) {
            [&document.origin.file, "\0", &document.text, "\0"].iter().for_each(|part| hasher.update(part.as_bytes()));
        }
        format!("{:016x}", hasher.digest())
    }

    pub(super) fn file_hashes(&self) -> impl Iterator<Item = (String, u64)> {
        let documents = self.lua.values().map(|lua| &lua.document).chain(self.texts.values());
        let texts = documents.map(|document| (&document.origin.file, document.text.as_bytes()));
        let files = texts.chain(self.images.iter().map(|(file, bytes)| (file, &**bytes)));
        files.map(|(file, bytes)| (format!("{}/{file}", self.id), xxhash_rust::xxh3::xxh3_64(bytes)))
    }
}

pub fn is_test(file: &str) -> bool {
    file.starts_with("tests/")
}

/// A folder's entries that are not litter, by name.
pub fn list(folder: &Path) -> std::io::Result<BTreeMap<String, PathBuf>> {
    let entries = std::fs::read_dir(folder)?
        .flatten()
        .map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    Ok(entries.filter(|(name, _)| !is_ignored(name)).collect())
}
