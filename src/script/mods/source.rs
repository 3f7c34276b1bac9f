//! One mod's files, read into memory.

use crate::files::{Document, Manifest, decode};
use crate::rules::{Fault, Origin};
use crate::script::mods::listing::is_ignored;
use crate::script::mods::sprite::SpriteFile;
use crate::script::syntax::field_lines::FieldLines;
use crate::script::syntax::tokens::may_change_library;
use crate::script::vm::compile::{SyntaxError, compile};
use crate::script::vm::seal::Role;
use include_dir::Dir;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use xxhash_rust::xxh3::Xxh3;

pub const MANIFEST: &str = "mod.ron";

pub(super) const MOST_MEGABYTES: u64 = 256;

pub struct LuaFile {
    pub document: Document,
    /// Kept so that the many Lua states of a lab or a test run compile each file once.
    bytecode: OnceLock<Result<Vec<u8>, SyntaxError>>,
    field_lines: OnceLock<FieldLines>,
    may_change_library: OnceLock<bool>,
}

impl LuaFile {
    pub fn bytecode(&self, role: Role) -> Result<&[u8], Fault> {
        let Document { origin, text } = &self.document;
        self.bytecode
            .get_or_init(|| compile(text, role))
            .as_deref()
            .map_err(|error| error.to_fault(origin.clone(), text))
    }

    pub fn may_change_library(&self) -> bool {
        *self.may_change_library.get_or_init(|| may_change_library(&self.document.text))
    }

    /// Only for a file that has compiled.
    pub fn field_lines(&self) -> &FieldLines {
        self.field_lines.get_or_init(|| FieldLines::of(&self.document.text))
    }
}

#[derive(Clone, Default)]
pub struct ModSource {
    pub id: String,
    /// Or its zip. None for a built-in mod.
    pub folder: Option<PathBuf>,
    /// False too for a mod that is only in memory.
    pub is_built_in: bool,
    pub manifest: Manifest,
    pub lua: BTreeMap<String, Arc<LuaFile>>,
    /// The manifest and scenarios.
    pub texts: BTreeMap<String, Document>,
    pub images: BTreeMap<String, Arc<SpriteFile>>,
    /// They count only if the mod is switched on.
    pub faults: Vec<Fault>,
}

/// The size limit in MB of a file that a mod may hold, and what to call it. None for files that are not read.
pub(super) fn size_limit(file: &str) -> Option<(u64, &'static str)> {
    match file.rsplit_once('.')?.1 {
        "lua" => Some((4, "a Lua file")),
        "png" => Some((4, "a sprite")),
        "ron" if file == MANIFEST => Some((1, "a manifest")),
        "ron" if file.starts_with("scenarios/") => Some((32, "a scenario")),
        _ => None,
    }
}

impl ModSource {
    pub(super) fn add(&mut self, file: &str, bytes: &[u8]) {
        if file.ends_with(".png") {
            self.images.insert(file.to_owned(), Arc::new(SpriteFile::new(bytes)));
        } else if file.ends_with(".lua") {
            // Lua skips a first line such as `#!/usr/bin/env lua`.
            let text = decode(bytes);
            let text = text.strip_prefix("#!").map(|rest| format!("--{rest}")).unwrap_or(text);
            let lua = LuaFile {
                document: Document::new(&self.id, file, text),
                bytecode: OnceLock::new(),
                field_lines: OnceLock::new(),
                may_change_library: OnceLock::new(),
            };
            self.lua.insert(file.to_owned(), Arc::new(lua));
        } else {
            let document = Document::new(&self.id, file, decode(bytes));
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

    /// Reads those of a folder's or a zip's files that a mod may hold. `files` are their paths within the mod.
    pub(super) fn add_files<T>(
        &mut self,
        files: BTreeMap<String, T>,
        mut read: impl FnMut(T, u64, &str) -> Result<Vec<u8>, Fault>,
    ) {
        let mut total = 0;
        for (file, entry) in files {
            let Some((megabytes, what)) = size_limit(&file) else { continue };
            let bytes = read(entry, megabytes, what);
            total += bytes.as_ref().map_or(megabytes << 20, |bytes| bytes.len() as u64);
            match bytes {
                _ if total > MOST_MEGABYTES << 20 => {
                    return self.fault("", Fault::new("is past the limit of 256 MB in a mod"));
                }
                Ok(bytes) => self.add(&file, &bytes),
                Err(fault) => self.fault(&file, fault),
            }
        }
        for folder in self.manifest.libraries.clone() {
            if !self.lua.keys().any(|file| is_within(file, &folder)) {
                let fault =
                    Fault::new(format!("`libraries` names {folder:?}, and the mod has no such folder of Lua files"));
                self.faults.push(fault.about(&folder).at(self.manifest_origin("libraries")));
            }
        }
    }

    pub fn role_of(&self, file: &str) -> Role {
        if is_test(file) {
            Role::Test
        } else if self.is_in_library(file) {
            Role::Library
        } else {
            Role::Mod
        }
    }

    pub fn is_in_library(&self, file: &str) -> bool {
        self.manifest.libraries.iter().any(|folder| is_within(file, folder))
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
        let files = texts.chain(self.images.iter().map(|(file, image)| (file, image.bytes())));
        files.map(|(file, bytes)| (format!("{}/{file}", self.id), xxhash_rust::xxh3::xxh3_64(bytes)))
    }
}

pub fn is_test(file: &str) -> bool {
    file.starts_with("tests/")
}

fn is_within(file: &str, folder: &str) -> bool {
    file.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}
