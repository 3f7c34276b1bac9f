//! The mods and scenarios that can be found, read into memory.

use crate::files::{Document, Manifest, decode, read_limited};
use crate::rules::{Fault, Origin, Sprite, split};
use include_dir::{Dir, include_dir};
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use xxhash_rust::xxh3::Xxh3;

pub static BUILT_IN_MODS: Dir = include_dir!("$CARGO_MANIFEST_DIR/mods");
pub static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

const MANIFEST: &str = "mod.ron";
const MOST_ENTRIES: usize = 20_000;

pub struct LuaFile {
    pub document: Document,
    /// Kept so that the many Lua states of a lab or a test run compile each file once.
    pub(super) bytecode: OnceLock<Result<Vec<u8>, String>>,
    line_starts: OnceLock<Vec<usize>>,
}

impl LuaFile {
    /// The text from a line on.
    pub fn text_from(&self, line: u32) -> &str {
        let text = &self.document.text;
        let starts = self
            .line_starts
            .get_or_init(|| [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect());
        starts.get(line.saturating_sub(1) as usize).map_or("", |&start| &text[start..])
    }
}

#[derive(Default)]
pub struct ModSource {
    pub id: String,
    /// None for a built-in mod.
    pub folder: Option<PathBuf>,
    pub manifest: Manifest,
    pub lua: BTreeMap<String, LuaFile>,
    /// The manifest and scenarios.
    pub texts: BTreeMap<String, Document>,
    pub images: BTreeMap<String, Arc<[u8]>>,
    /// They count only if the mod is switched on.
    pub faults: Vec<Fault>,
}

/// The size limit in MB of a file that a mod may hold, and what to call it. None for files that are not read.
fn allowance(file: &str) -> Option<(u64, &'static str)> {
    match file.rsplit_once('.')?.1 {
        "lua" => Some((4, "a Lua file")),
        "png" => Some((4, "a sprite")),
        "ron" if file == MANIFEST => Some((1, "a manifest")),
        "ron" if file.starts_with("scenarios/") => Some((32, "a scenario")),
        _ => None,
    }
}

/// Hidden files, and what editors leave behind.
fn is_litter(name: &str) -> bool {
    name.starts_with(['.', '#', '~']) || name.ends_with('~') || name == "__MACOSX"
}

impl ModSource {
    fn add(&mut self, file: &str, bytes: &[u8]) {
        let document = || Document::new(&self.id, file, decode(bytes));
        if file.ends_with(".png") {
            self.images.insert(file.to_owned(), bytes.into());
        } else if file.ends_with(".lua") {
            let lua = LuaFile { document: document(), bytecode: OnceLock::new(), line_starts: OnceLock::new() };
            self.lua.insert(file.to_owned(), lua);
        } else {
            let document = document();
            if file == MANIFEST {
                self.manifest = Manifest::parse(&document).map_err(|fault| self.faults.push(fault)).unwrap_or_default();
            }
            self.texts.insert(file.to_owned(), document);
        }
    }

    fn add_built_in(&mut self, root: &Path, folder: &Dir) {
        for file in folder.files() {
            let parts = file.path().strip_prefix(root).unwrap_or(file.path()).iter();
            let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
            if allowance(&parts.join("/")).is_some() && !parts.iter().any(|part| is_litter(part)) {
                self.add(&parts.join("/"), file.contents());
            }
        }
        folder.dirs().for_each(|inner| self.add_built_in(root, inner));
    }

    /// Gives the folders to watch.
    fn add_folder(&mut self, root: &Path) -> Vec<PathBuf> {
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
                } else if let Some((megabytes, what)) = allowance(&file).filter(|_| path.is_file()) {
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

    fn fault(&mut self, file: &str, mut fault: Fault) {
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

    fn file_hashes(&self) -> impl Iterator<Item = (String, u64)> {
        let documents = self.lua.values().map(|lua| &lua.document).chain(self.texts.values());
        let texts = documents.map(|document| (&document.origin.file, document.text.as_bytes()));
        let files = texts.chain(self.images.iter().map(|(file, bytes)| (file, &**bytes)));
        files.map(|(file, bytes)| (format!("{}/{file}", self.id), xxhash_rust::xxh3::xxh3_64(bytes)))
    }
}

pub(super) fn is_test(file: &str) -> bool {
    file.starts_with("tests/")
}

/// A folder's entries that are not litter, by name.
fn list(folder: &Path) -> std::io::Result<BTreeMap<String, PathBuf>> {
    let entries = std::fs::read_dir(folder)?
        .flatten()
        .map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    Ok(entries.filter(|(name, _)| !is_litter(name)).collect())
}

#[derive(Clone, Default)]
pub struct Library {
    pub mods: BTreeMap<String, Arc<ModSource>>,
    /// Faults and warnings that belong to no one mod.
    pub faults: Vec<Fault>,
    pub warnings: Vec<Fault>,
    /// Every folder in which a change could matter.
    pub watched: Vec<PathBuf>,
}

impl Library {
    /// The built-in mods, then those in each folder. A later mod takes the place of an earlier one of its name.
    pub fn scan(folders: &[PathBuf]) -> Self {
        static BUILT_IN: OnceLock<Vec<Arc<ModSource>>> = OnceLock::new();
        let built_in = BUILT_IN.get_or_init(|| {
            let read = |folder: &Dir| {
                let mut source = ModSource { id: folder.path().to_string_lossy().into_owned(), ..ModSource::default() };
                source.add_built_in(folder.path(), folder);
                Arc::new(source)
            };
            BUILT_IN_MODS.dirs().map(read).collect()
        });
        let mods = built_in.iter().map(|source| (source.id.clone(), Arc::clone(source))).collect();
        let mut library = Self { mods, ..Self::default() };
        folders.iter().for_each(|folder| library.add_folder_of_mods(folder));
        library
    }

    fn add_folder_of_mods(&mut self, folder: &Path) {
        self.watched.extend(folder.parent().into_iter().chain([folder]).map(Path::to_owned));
        let entries = match list(folder) {
            Ok(entries) => entries,
            Err(error) => {
                return self
                    .faults
                    .push(Fault::new(format!("cannot read the mods folder {}: {error}", folder.display())));
            }
        };
        if entries.contains_key(MANIFEST) {
            let name =
                folder.canonicalize().ok().and_then(|whole| Some(whole.file_name()?.to_string_lossy().into_owned()));
            return self.add_mod(name.unwrap_or_default(), folder);
        }
        for (name, path) in entries {
            if path.is_dir() {
                self.add_mod(name, &path);
            } else if name.ends_with(".lua") {
                let warning = Fault::new(format!("{} is in no mod, so it is not run", path.display()));
                self.warnings.push(warning.hint("a mod is a folder: put the file in one"));
            }
        }
    }

    fn add_mod(&mut self, id: String, folder: &Path) {
        let mut source = ModSource { id: id.clone(), folder: Some(folder.to_owned()), ..ModSource::default() };
        if id.contains(':') {
            source.fault("", Fault::new("has a `:` in its name, which a mod's id may not"));
        }
        self.watched.extend(source.add_folder(folder));
        self.mods.insert(id, Arc::new(source));
    }

    /// A hash of each file, by `mod/file`.
    pub fn file_hashes(&self) -> BTreeMap<String, u64> {
        self.mods.values().flat_map(|source| source.file_hashes()).collect()
    }

    /// Differs whenever a load could.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = Xxh3::new();
        self.file_hashes().hash(&mut hasher);
        let faults = self.mods.values().flat_map(|source| &source.faults).chain(&self.faults).chain(&self.warnings);
        faults.for_each(|fault| fault.message.hash(&mut hasher));
        self.mods.keys().for_each(|id| id.hash(&mut hasher));
        hasher.finish()
    }

    pub fn document(&self, origin: &Origin) -> Option<&Document> {
        let source = self.mods.get(&origin.mod_id)?;
        source.lua.get(&origin.file).map(|lua| &lua.document).or_else(|| source.texts.get(&origin.file))
    }

    /// A place as an editor would open it.
    pub fn path_of(&self, origin: &Origin) -> String {
        match self.mods.get(&origin.mod_id).and_then(|source| source.folder.as_ref()) {
            Some(folder) => folder.join(&origin.file).display().to_string(),
            None => Origin { line: None, ..origin.clone() }.to_string(),
        }
    }

    /// A mod's own PNG file, or the stock art of that name.
    pub fn sprite(&self, sprite: &Sprite) -> Option<&[u8]> {
        match sprite.file.ends_with(".png") {
            true => self.mods.get(&sprite.mod_id)?.images.get(&sprite.file).map(|bytes| &**bytes),
            false => ASSETS.get_file(format!("sprites/{}.png", sprite.file)).map(|file| file.contents()),
        }
    }

    /// The built-in scenarios by name, and mods' as `mod:name`.
    pub fn scenarios(&self) -> Vec<(String, Document)> {
        let files = ASSETS.get_dir("scenarios").into_iter().flat_map(Dir::files);
        let built_in = files.filter_map(|file| {
            let name = file.path().file_name()?.to_str()?;
            Some((name.strip_suffix(".ron")?.to_owned(), Document::new("", name, decode(file.contents()))))
        });
        let of_mods = self.mods.values().flat_map(|source| &source.texts).filter_map(|(file, document)| {
            let name = file.strip_prefix("scenarios/")?.strip_suffix(".ron")?;
            Some((format!("{}:{name}", document.origin.mod_id), document.clone()))
        });
        built_in.chain(of_mods).collect()
    }

    /// A built-in scenario, else the only one of that name in any mod.
    pub fn scenario(&self, name: &str) -> Result<Document, Fault> {
        let scenarios = self.scenarios();
        let exact = scenarios.iter().find(|entry| entry.0 == name);
        let namesakes: Vec<_> = scenarios.iter().filter(|entry| split(&entry.0).1 == name).collect();
        match (exact, &namesakes[..]) {
            (Some((_, document)), _) | (None, &[(_, document)]) => Ok(document.clone()),
            (None, []) => {
                let mut fault = Fault::unknown("scenario", name, scenarios.iter().map(|entry| split(&entry.0).1));
                fault.message = format!("`{name}` is neither a file nor a built-in scenario");
                fault.hint.get_or_insert_with(|| "`acies list` names the scenarios".to_owned());
                Err(fault)
            }
            (None, many) => {
                let names: Vec<&str> = many.iter().map(|entry| entry.0.as_str()).collect();
                Err(Fault::new(format!("the scenario `{name}` is ambiguous"))
                    .hint(format!("write {}", names.join(" or "))))
            }
        }
    }
}
