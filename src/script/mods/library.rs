//! The mods and scenarios that can be found.

use crate::embedded;
use crate::files::{Document, decode, read_limited, read_up_to, read_version};
use crate::rules::StringEnum;
use crate::rules::content::{Id, Sprite, StockSound};
use crate::rules::{Fault, Origin};
use crate::script::mods::archive::{Archive, zip_stem};
use crate::script::mods::bundle::{BATTLE, Bundle};
use crate::script::mods::listing::{Listing, list};
use crate::script::mods::misplaced::{misnamed_file_warnings, unwrap_mod, without_branch};
use crate::script::mods::source::{MANIFEST, ModSource, SizeLimit};
use include_dir::Dir;
use semver::Version;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;
use xxhash_rust::xxh3::Xxh3;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Library {
    #[serde(serialize_with = "write_users_mods", deserialize_with = "read_users_mods")]
    pub mods: BTreeMap<String, Arc<ModSource>>,
    /// Faults and warnings that belong to no one mod.
    pub faults: Vec<Fault>,
    pub warnings: Vec<Fault>,
    /// Every folder in which a change could matter.
    pub watched: Vec<PathBuf>,
    /// The shared file whose mods are among these. Background work is given its options, and needs no more of it.
    #[serde(skip)]
    pub shared: Option<Arc<Shared>>,
}

/// A shared file that has been read. Its mods are only in memory, so opening it installs nothing.
pub struct Shared {
    pub path: PathBuf,
    pub bundle: Bundle,
    pub is_a_challenge: bool,
    mods: Vec<ModSource>,
}

impl Shared {
    pub fn new(path: &Path, bundle: Bundle) -> Self {
        let mut mods = Vec::new();
        for (id, files) in &bundle.mods {
            let mut source = ModSource { id: id.clone(), ..ModSource::default() };
            let files = files.iter().map(|(file, bytes)| (file.clone(), bytes.as_slice())).collect();
            source.add_files(files, |bytes, limit| read_up_to(bytes, limit.megabytes, limit.what));
            mods.push(source);
        }
        let is_a_challenge = Document::new("", "", bundle.battle.as_str()).has("challenge");
        Self { path: path.to_owned(), bundle, is_a_challenge, mods }
    }

    /// Its scenario or save.
    pub fn document(&self) -> Document {
        let text = self.bundle.battle.as_str();
        match &self.bundle.note.scenario_of {
            Some(owner) => Document::new(owner, BATTLE, text),
            None => Document::new("", &self.path.to_string_lossy(), text),
        }
    }
}

impl Library {
    /// The built-in mods, then those in each folder. A later mod takes the place of an earlier one of its name.
    pub fn scan(folders: &[PathBuf]) -> Self {
        static BUILT_IN: OnceLock<Vec<Arc<ModSource>>> = OnceLock::new();
        let built_in = BUILT_IN.get_or_init(|| embedded::mods().dirs().map(read_built_in).collect());

        let mods = built_in.iter().map(|source| (source.id.clone(), Arc::clone(source))).collect();
        let mut library = Self { mods, ..Self::default() };
        for folder in folders {
            library.add_path(folder);
        }
        library
    }

    /// The path is usually a folder of mods, but it may also be a single mod's folder or zip.
    fn add_path(&mut self, path: &Path) {
        if let Some(parent) = path.parent() {
            self.watched.push(parent.to_owned());
        }
        self.watched.push(path.to_owned());

        let entries = match list(path) {
            Ok(entries) => entries,
            Err(error) => {
                if let Some(name) = zip_stem(&file_name_of(path))
                    && path.is_file()
                {
                    let source = self.read_zip(name, path);
                    self.add_mod(source);
                } else {
                    self.faults.push(Fault::new(format!("cannot read the mods folder {}: {error}", path.display())));
                }
                return;
            }
        };

        if entries.contains_key(MANIFEST) {
            let name = path.canonicalize().map(|absolute| file_name_of(&absolute)).unwrap_or_default();
            let source = self.read_folder(&name, path);
            self.add_mod(source);
        } else {
            self.add_mods(entries);
        }
    }

    /// `entries` are the contents of a folder of mods.
    fn add_mods(&mut self, entries: BTreeMap<String, PathBuf>) {
        let mut by_id: BTreeMap<String, Vec<(PathBuf, ModSource)>> = BTreeMap::new();
        for (name, path) in entries {
            if let Some(source) = self.read_entry(&name, &path) {
                by_id.entry(source.id.clone()).or_default().push((path, source));
            } else if let Some(warning) = stray_file_warning(&path) {
                self.warnings.push(warning);
            }
        }

        for mut copies in by_id.into_values() {
            copies.sort_by_cached_key(|(path, source)| Precedence::of(path, source));
            let Some((chosen, source)) = copies.pop() else { continue };
            for (path, _) in copies {
                let message =
                    format!("{} is not read, since {} is the mod `{}`", path.display(), chosen.display(), source.id);
                self.warnings.push(Fault::new(message));
            }
            self.add_mod(source);
        }
    }

    /// Returns `None` for anything but a folder or a zip.
    fn read_entry(&mut self, name: &str, path: &Path) -> Option<ModSource> {
        if path.is_dir() {
            return Some(self.read_folder(name, path));
        }
        let stem = zip_stem(name)?;
        if path.is_file() { Some(self.read_zip(stem, path)) } else { None }
    }

    fn read_folder(&mut self, name: &str, folder: &Path) -> ModSource {
        let Listing { mut files, folders, faults } = Listing::of(folder);
        let (id, wrapping) = unwrap_mod(name, &mut files, false);
        let mut root = folder.to_owned();
        root.extend(wrapping.split_terminator('/'));
        if !wrapping.is_empty() {
            let message = format!("the mod `{id}` is a folder too deep, in {name}/{wrapping}, and is read from there");
            self.warnings.push(Fault::new(message).hint("move it up into the mods folder"));
        }

        let mut source = ModSource { id, folder: Some(root), ..ModSource::default() };
        for (file, fault) in faults {
            source.add_fault(&file, fault);
        }
        self.watched.extend(folders);
        self.read_files(source, files, |path, limit| read_limited(&path, limit.megabytes, limit.what))
    }

    fn read_zip(&mut self, name: &str, zip: &Path) -> ModSource {
        let mut source = ModSource { id: name.to_owned(), folder: Some(zip.to_owned()), ..ModSource::default() };
        let (mut archive, mut files) = match Archive::open(zip, "a mod") {
            Ok(opened) => opened,
            Err(fault) => {
                source.faults.push(Fault::new(format!("{} {}", zip.display(), fault.message)));
                return source;
            }
        };

        // A mod that `pack` wrote keeps its id, whatever the zip has been renamed to.
        if archive.is_packed()
            && let Some(first_file) = files.keys().next()
            && let Some((folder, _)) = first_file.split_once('/')
        {
            source.id = folder.to_owned();
        }
        let (unwrapped_name, wrapping) = unwrap_mod(&source.id, &mut files, true);
        source.folder_in_zip = wrapping;
        source.id = id_of_zipped_mod(&unwrapped_name, &archive).to_owned();
        self.read_files(source, files, |position, limit| archive.read(position, limit))
    }

    fn read_files<T>(
        &mut self,
        mut source: ModSource,
        files: BTreeMap<String, T>,
        read: impl FnMut(T, SizeLimit) -> Result<Vec<u8>, Fault>,
    ) -> ModSource {
        let names: Vec<String> = files.keys().cloned().collect();
        source.add_files(files, read);
        self.warnings.extend(misnamed_file_warnings(&source, &names));
        source
    }

    fn add_mod(&mut self, mut source: ModSource) {
        if source.id.contains(':') {
            source.add_fault("", Fault::new("has a `:` in its name, which a mod's id may not"));
        }
        self.mods.insert(source.id.clone(), Arc::new(source));
    }

    /// Makes the rules those that the file was shared with. Its mods and the built-in ones take the place of the user's
    /// of the same names. His others become optional, so that they count only if he switches them on.
    pub fn use_shared(&mut self, shared: &Arc<Shared>, stays_on: impl Fn(&str) -> bool) {
        for (id, source) in &mut self.mods {
            if !source.is_built_in && !stays_on(id) {
                Arc::make_mut(source).manifest.optional = true;
            }
        }
        self.mods.extend(Self::scan(&[]).mods);
        for source in &shared.mods {
            self.add_mod(source.clone());
        }
        self.shared = Some(Arc::clone(shared));
    }

    /// Whether a mod came with the shared file that is open.
    pub fn is_shared(&self, mod_id: &str) -> bool {
        self.shared.as_ref().is_some_and(|shared| shared.bundle.mods.contains_key(mod_id))
    }

    /// Adds or replaces a file in memory alone, and makes its mod if need be.
    pub fn put_file(&mut self, mod_id: &str, file: &str, text: &str) {
        let new_mod = || Arc::new(ModSource { id: mod_id.to_owned(), ..ModSource::default() });
        let source = self.mods.entry(mod_id.to_owned()).or_insert_with(new_mod);
        let source = Arc::make_mut(source);
        source.is_built_in = false;
        source.add(file, text.as_bytes());
    }

    /// A hash of each file, by `mod/file`.
    pub fn file_hashes(&self) -> BTreeMap<String, u64> {
        self.mods.values().flat_map(|source| source.file_hashes()).collect()
    }

    /// A hash that changes whenever the result of a load could change.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = Xxh3::new();
        self.file_hashes().hash(&mut hasher);
        let faults_of_mods = self.mods.values().flat_map(|source| &source.faults);
        for fault in faults_of_mods.chain(&self.faults).chain(&self.warnings) {
            fault.message.hash(&mut hasher);
        }
        for (id, source) in &self.mods {
            (id, source.manifest.optional).hash(&mut hasher);
        }
        hasher.finish()
    }

    pub fn document(&self, origin: &Origin) -> Option<&Document> {
        let source = self.mods.get(&origin.mod_id)?;
        source.lua.get(&origin.file).map(|lua| &lua.document).or_else(|| source.texts.get(&origin.file))
    }

    /// The path of an origin's file, as an editor would open it.
    pub fn path_of(&self, origin: &Origin) -> String {
        match self.mods.get(&origin.mod_id).and_then(|source| source.folder.as_ref()) {
            Some(folder) => folder.join(&origin.file).display().to_string(),
            None => Origin { line: None, ..origin.clone() }.to_string(),
        }
    }

    /// The PNG file of a sprite. A stock sprite has none.
    pub fn sprite(&self, sprite: &Sprite) -> Option<&[u8]> {
        self.mods.get(&sprite.mod_id)?.images.get(&sprite.file).map(|image| image.bytes())
    }

    /// The names of the stock sounds, and of those that these mods bring.
    pub fn sound_names<'a>(&self, mod_ids: impl Iterator<Item = &'a String>) -> Vec<Id> {
        let mut names: Vec<Id> = StockSound::names().map(Id::from).collect();
        for source in mod_ids.filter_map(|id| self.mods.get(id)) {
            names.extend(source.sounds.keys().map(|name| Id::from(name.as_str())));
        }
        names
    }

    /// The built-in scenarios by name, and mods' as `mod:name`.
    pub fn scenario_files(&self) -> Vec<(String, Document)> {
        let mut scenarios = Vec::new();
        for (file, bytes) in built_in_files("scenarios") {
            if let Some(name) = file.strip_suffix(".ron") {
                scenarios.push((name.to_owned(), Document::new("", file, decode(bytes))));
            }
        }
        for (file, document) in self.mods.values().flat_map(|source| &source.texts) {
            if let Some(name) = file.strip_prefix("scenarios/").and_then(|file| file.strip_suffix(".ron")) {
                scenarios.push((format!("{}:{name}", document.origin.mod_id), document.clone()));
            }
        }
        scenarios
    }

    /// The mod's scenario that a path leads to, so that it plays the same by path as by name.
    pub fn scenario_at(&self, path: &Path) -> Option<&Document> {
        let path = path.canonicalize().ok()?;
        self.mods.values().find_map(|source| {
            let root = source.folder.as_ref()?.canonicalize().ok()?;
            let within = path.strip_prefix(root).ok()?;
            if !within.starts_with("scenarios") {
                return None;
            }
            source.texts.get(&within.to_str()?.replace('\\', "/"))
        })
    }
}

type Mods = BTreeMap<String, Arc<ModSource>>;

/// Where a library is copied as bytes, a built-in mod is left out, since whoever reads the copy has it already.
fn write_users_mods<S: Serializer>(mods: &Mods, serializer: S) -> Result<S::Ok, S::Error> {
    let users: BTreeMap<_, _> = mods.iter().filter(|(_, source)| !source.is_built_in).collect();
    users.serialize(serializer)
}

fn read_users_mods<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Mods, D::Error> {
    let mut mods = Library::scan(&[]).mods;
    mods.extend(Mods::deserialize(deserializer)?);
    Ok(mods)
}

fn file_name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn read_built_in(folder: &Dir) -> Arc<ModSource> {
    let id = folder.path().to_string_lossy().into_owned();
    let mut source = ModSource { id, is_built_in: true, ..ModSource::default() };
    source.add_built_in(folder.path(), folder);
    Arc::new(source)
}

/// Takes off the branch, commit or version that the name of a repository's download ends with.
fn id_of_zipped_mod<'a>(name: &'a str, archive: &Archive) -> &'a str {
    if archive.is_packed() {
        return name;
    }
    if archive.is_git_archive()
        && let Some((repository, ending)) = name.rsplit_once('-')
    {
        let is_commit = ending.len() == 40;
        if is_commit || matches!(ending, "dev" | "develop" | "trunk") {
            return repository;
        }
    }
    without_branch(name)
}

/// Of several copies of a mod, the greatest is read. The fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Precedence {
    /// A folder wins over a zip, which may have been made from it.
    is_folder: bool,
    is_named_by_id: bool,
    version_in_manifest: Option<Version>,
    version_in_name: Option<Version>,
    modified: Option<SystemTime>,
}

impl Precedence {
    fn of(path: &Path, source: &ModSource) -> Self {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let after_id = stem.strip_prefix(&source.id);
        Self {
            is_folder: path.is_dir(),
            is_named_by_id: path.file_name() == Some(source.id.as_ref()),
            version_in_manifest: source.manifest.version_number(),
            version_in_name: after_id.and_then(|rest| read_version(rest.trim_start_matches(['-', '_', ' ']))),
            modified: path.metadata().and_then(|file| file.modified()).ok(),
        }
    }
}

/// A warning about a file that lies directly in the mods folder and looks as if it were meant to be a mod.
fn stray_file_warning(path: &Path) -> Option<Fault> {
    let shown = path.display();
    match path.extension()?.to_str()?.to_lowercase().as_str() {
        "lua" => {
            let warning = Fault::new(format!("{shown} is in no mod, so it is not run"));
            Some(warning.hint("a mod is a folder: put the file in one"))
        }
        "7z" | "rar" | "tar" | "gz" | "tgz" => {
            Some(Fault::new(format!("{shown} is not read")).hint("a mod is a folder or a zip: unpack it"))
        }
        _ => None,
    }
}

/// The name and contents of each file in a folder of the built-in assets.
fn built_in_files(folder: &str) -> Vec<(&'static str, &'static [u8])> {
    let Some(folder) = embedded::assets().get_dir(folder) else { return Vec::new() };
    folder.files().filter_map(|file| Some((file.path().file_name()?.to_str()?, file.contents()))).collect()
}
