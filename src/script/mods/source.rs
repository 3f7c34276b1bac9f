//! One mod's files, read into memory.

use crate::files::{Document, Manifest, decode};
use crate::rules::{Fault, Origin};
use crate::script::mods::listing::is_ignored;
use crate::script::mods::sound::{SoundFile, sound_name};
use crate::script::mods::sprite::SpriteFile;
use crate::script::syntax::field_lines::FieldLines;
use crate::script::syntax::tokens::may_change_library;
use crate::script::vm::compile::{SyntaxError, compile};
use crate::script::vm::seal::Role;
use include_dir::Dir;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use xxhash_rust::xxh3::Xxh3;

pub const MANIFEST: &str = "mod.ron";

pub(super) const MOST_MEGABYTES: u64 = 256;

#[derive(Serialize, Deserialize)]
pub struct LuaFile {
    pub document: Document,
    /// This is kept so that the many Lua states of a lab or a test run compile each file once.
    #[serde(skip)]
    bytecode: OnceLock<Result<Vec<u8>, SyntaxError>>,
    #[serde(skip)]
    field_lines: OnceLock<FieldLines>,
    #[serde(skip)]
    may_change_library: OnceLock<bool>,
}

impl LuaFile {
    fn new(mod_id: &str, file: &str, bytes: &[u8]) -> Self {
        let mut text = decode(bytes);
        // Standard Lua skips a first line such as `#!/usr/bin/env lua`, so it is made a comment.
        if text.starts_with("#!") {
            text.replace_range(..2, "--");
        }
        Self {
            document: Document::new(mod_id, file, text),
            bytecode: OnceLock::new(),
            field_lines: OnceLock::new(),
            may_change_library: OnceLock::new(),
        }
    }

    pub fn bytecode(&self, role: Role) -> Result<&[u8], Fault> {
        let Document { origin, text } = &self.document;
        let compiled = self.bytecode.get_or_init(|| compile(text, role));
        compiled.as_deref().map_err(|error| error.to_fault(origin.clone(), text))
    }

    pub fn may_change_library(&self) -> bool {
        *self.may_change_library.get_or_init(|| may_change_library(&self.document.text))
    }

    /// Call this only for a file that has compiled, since the parser may be shown no other.
    pub fn field_lines(&self) -> &FieldLines {
        self.field_lines.get_or_init(|| FieldLines::of(&self.document.text))
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ModSource {
    pub id: String,
    /// The mod's folder or zip. A mod that is built in or only in memory has none.
    pub folder: Option<PathBuf>,
    /// The folder within its zip that holds it, with a `/` after it.
    pub(super) folder_in_zip: String,
    pub is_built_in: bool,
    pub manifest: Manifest,
    pub lua: BTreeMap<String, Arc<LuaFile>>,
    /// The manifest and scenarios.
    pub texts: BTreeMap<String, Document>,
    pub images: BTreeMap<String, Arc<SpriteFile>>,
    /// By their names.
    pub sounds: BTreeMap<String, SoundFile>,
    /// These are reported only if the mod is switched on.
    pub faults: Vec<Fault>,
}

#[derive(Clone, Copy)]
pub struct SizeLimit {
    pub megabytes: u64,
    /// What messages call the kind of file, as in "a sprite".
    pub what: &'static str,
}

/// The size limit of a file that a mod may hold, or `None` for a file that is not read.
pub(super) fn size_limit(file: &str) -> Option<SizeLimit> {
    let (_, ending) = file.rsplit_once('.')?;
    match ending {
        "lua" => Some(SizeLimit { megabytes: 4, what: "a Lua file" }),
        "png" => Some(SizeLimit { megabytes: 4, what: "a sprite" }),
        "ron" if file == MANIFEST => Some(SizeLimit { megabytes: 1, what: "a manifest" }),
        "ron" if file.starts_with("scenarios/") => Some(SizeLimit { megabytes: 32, what: "a scenario" }),
        _ if sound_name(file).is_some() => Some(SizeLimit { megabytes: 4, what: "a sound" }),
        _ => None,
    }
}

impl ModSource {
    pub(super) fn add(&mut self, file: &str, bytes: &[u8]) {
        if file.ends_with(".png") {
            self.images.insert(file.to_owned(), Arc::new(SpriteFile::new(bytes)));
        } else if let Some(name) = sound_name(file) {
            self.add_sound(file, name, bytes);
        } else if file.ends_with(".lua") {
            self.lua.insert(file.to_owned(), Arc::new(LuaFile::new(&self.id, file, bytes)));
        } else {
            let document = Document::new(&self.id, file, decode(bytes));
            if file == MANIFEST {
                self.read_manifest(&document);
            }
            self.texts.insert(file.to_owned(), document);
        }
    }

    fn add_sound(&mut self, file: &str, name: &str, bytes: &[u8]) {
        match SoundFile::decode(bytes) {
            Ok(sound) => {
                self.sounds.insert(name.to_owned(), sound);
            }
            Err(error) => {
                let fault = Fault::new(format!("cannot be played: {error}"));
                self.add_fault(file, fault.hint("save it as an uncompressed WAV file"));
            }
        }
    }

    fn read_manifest(&mut self, document: &Document) {
        match Manifest::parse(document) {
            Ok(manifest) => self.manifest = manifest,
            Err(fault) => {
                self.manifest = Manifest::default();
                self.faults.push(fault);
            }
        }
    }

    pub(super) fn add_built_in(&mut self, root: &Path, folder: &Dir) {
        for file in folder.files() {
            let path = file.path().strip_prefix(root).unwrap_or(file.path());
            let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
            let name = parts.join("/");
            if size_limit(&name).is_some() && !parts.iter().any(|part| is_ignored(part)) {
                self.add(&name, file.contents());
            }
        }
        for inner in folder.dirs() {
            self.add_built_in(root, inner);
        }
    }

    /// Reads those of a folder's or a zip's files that a mod may hold. `files` are their paths within the mod.
    pub(super) fn add_files<T>(
        &mut self,
        files: BTreeMap<String, T>,
        mut read: impl FnMut(T, SizeLimit) -> Result<Vec<u8>, Fault>,
    ) {
        let mut total = 0;
        for (file, entry) in files {
            let Some(limit) = size_limit(&file) else { continue };
            let bytes = read(entry, limit);

            // A read that failed may have gone as far as the file's limit, so it counts for that much.
            total += bytes.as_ref().map_or(limit.megabytes << 20, |bytes| bytes.len() as u64);
            if total > MOST_MEGABYTES << 20 {
                self.add_fault("", Fault::new("is past the limit of 256 MB in a mod"));
                return;
            }

            match bytes {
                Ok(bytes) => self.add(&file, &bytes),
                Err(fault) => self.add_fault(&file, fault),
            }
        }
        self.check_libraries_exist();
    }

    fn check_libraries_exist(&mut self) {
        for folder in &self.manifest.libraries {
            if !self.lua.keys().any(|file| is_within(file, folder)) {
                let fault =
                    Fault::new(format!("`libraries` names {folder:?}, and the mod has no such folder of Lua files"));
                self.faults.push(fault.about(folder).at(self.manifest_origin("libraries")));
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

    /// The fault's message must read on from the file's name, as in "cannot be read".
    pub(super) fn add_fault(&mut self, file: &str, mut fault: Fault) {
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
            hasher.update(document.origin.file.as_bytes());
            hasher.update(b"\0");
            hasher.update(document.text.as_bytes());
            hasher.update(b"\0");
        }
        format!("{:016x}", hasher.digest())
    }

    /// Its Lua files, its manifest and its scenarios.
    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.lua.values().map(|lua| &lua.document).chain(self.texts.values())
    }

    pub(super) fn file_hashes(&self) -> impl Iterator<Item = (String, u64)> {
        let texts = self.documents().map(|document| (&document.origin.file, document.text.as_bytes()));
        let files = texts.chain(self.images.iter().map(|(file, image)| (file, image.bytes())));
        let hashes = files.map(|(file, bytes)| (format!("{}/{file}", self.id), xxhash_rust::xxh3::xxh3_64(bytes)));
        hashes.chain(self.sounds.iter().map(|(name, sound)| (format!("{}/sounds/{name}.wav", self.id), sound.hash)))
    }
}

pub fn is_test(file: &str) -> bool {
    file.starts_with("tests/")
}

fn is_within(file: &str, folder: &str) -> bool {
    file.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}
