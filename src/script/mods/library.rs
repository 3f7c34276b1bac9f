//! The mods and scenarios that can be found.

use crate::embedded;
use crate::files::{Document, decode, read_limited, read_version};
use crate::rules::content::Sprite;
use crate::rules::{Fault, Origin};
use crate::script::mods::archive::{Archive, zip_stem};
use crate::script::mods::listing::{Listing, list};
use crate::script::mods::misplaced::{passed_over, unwrap_mod, without_branch};
use crate::script::mods::source::{MANIFEST, ModSource};
use include_dir::Dir;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use xxhash_rust::xxh3::Xxh3;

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
                let mut source = ModSource {
                    id: folder.path().to_string_lossy().into_owned(),
                    is_built_in: true,
                    ..ModSource::default()
                };
                source.add_built_in(folder.path(), folder);
                Arc::new(source)
            };
            embedded::mods().dirs().map(read).collect()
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
            Err(_)
                if let Some(name) = zip_stem(&folder.file_name().unwrap_or_default().to_string_lossy())
                    && folder.is_file() =>
            {
                let source = self.read_zip(name, folder);
                return self.add_mod(source);
            }
            Err(error) => {
                return self
                    .faults
                    .push(Fault::new(format!("cannot read the mods folder {}: {error}", folder.display())));
            }
        };
        if entries.contains_key(MANIFEST) {
            let name =
                folder.canonicalize().ok().and_then(|whole| Some(whole.file_name()?.to_string_lossy().into_owned()));
            let source = self.read_folder(&name.unwrap_or_default(), folder);
            return self.add_mod(source);
        }
        let mut by_id: BTreeMap<String, Vec<(PathBuf, ModSource)>> = BTreeMap::new();
        for (name, path) in entries {
            let source = match zip_stem(&name) {
                _ if path.is_dir() => self.read_folder(&name, &path),
                Some(stem) if path.is_file() => self.read_zip(stem, &path),
                _ => {
                    self.warnings.extend(stray(&path));
                    continue;
                }
            };
            by_id.entry(source.id.clone()).or_default().push((path, source));
        }
        for mut copies in by_id.into_values() {
            copies.sort_by_cached_key(|(path, source)| precedence(path, source));
            let Some((first, source)) = copies.pop() else { continue };
            for (path, _) in copies {
                let path = path.display();
                let first = first.display();
                self.warnings.push(Fault::new(format!("{path} is not read, since {first} is the mod `{}`", source.id)));
            }
            self.add_mod(source);
        }
    }

    fn read_folder(&mut self, name: &str, folder: &Path) -> ModSource {
        let Listing { mut files, folders, faults } = Listing::of(folder);
        let (id, wrapping) = unwrap_mod(name, &mut files, false);
        let root = wrapping.split_terminator('/').fold(folder.to_owned(), |root, inner| root.join(inner));
        if !wrapping.is_empty() {
            let warning = Fault::new(format!(
                "the mod `{id}` is a folder too deep, in {name}/{wrapping}, and is read from there"
            ));
            self.warnings.push(warning.hint("move it up into the mods folder"));
        }
        let mut source = ModSource { id, folder: Some(root), ..ModSource::default() };
        faults.into_iter().for_each(|(file, fault)| source.fault(&file, fault));
        self.watched.extend(folders);
        self.fill(source, files, |path, megabytes, what| read_limited(&path, megabytes, what))
    }

    fn read_zip(&mut self, name: &str, zip: &Path) -> ModSource {
        let source = |id| ModSource { id, folder: Some(zip.to_owned()), ..ModSource::default() };
        match Archive::open(zip) {
            Ok((mut archive, mut files)) => {
                // What `pack` wrote keeps its id, whatever the zip has been renamed to.
                let packed_as =
                    files.keys().next().and_then(|file| file.split_once('/')).filter(|_| archive.is_packed());
                let name = packed_as.map_or(name, |(folder, _)| folder).to_owned();
                let (name, _) = unwrap_mod(&name, &mut files, true);
                let id = match name.rsplit_once('-') {
                    _ if archive.is_packed() => &name,
                    Some((repository, "dev" | "develop" | "trunk")) if archive.is_of_a_commit() => repository,
                    Some((repository, commit)) if archive.is_of_a_commit() && commit.len() == 40 => repository,
                    _ => without_branch(&name),
                };
                let source = source(id.to_owned());
                self.fill(source, files, |position, megabytes, what| archive.read(position, megabytes, what))
            }
            Err(fault) => ModSource {
                faults: vec![Fault::new(format!("{} {}", zip.display(), fault.message))],
                ..source(name.to_owned())
            },
        }
    }

    fn fill<T>(
        &mut self,
        mut source: ModSource,
        files: BTreeMap<String, T>,
        read: impl FnMut(T, u64, &str) -> Result<Vec<u8>, Fault>,
    ) -> ModSource {
        let names: Vec<String> = files.keys().cloned().collect();
        source.add_files(files, read);
        self.warnings.extend(passed_over(&source, &names));
        source
    }

    fn add_mod(&mut self, mut source: ModSource) {
        if source.id.contains(':') {
            source.fault("", Fault::new("has a `:` in its name, which a mod's id may not"));
        }
        self.mods.insert(source.id.clone(), Arc::new(source));
    }

    /// Adds or replaces a file in memory alone, and makes its mod if need be.
    pub fn put_file(&mut self, mod_id: &str, file: &str, text: &str) {
        let new = || Arc::new(ModSource { id: mod_id.to_owned(), ..ModSource::default() });
        Arc::make_mut(self.mods.entry(mod_id.to_owned()).or_insert_with(new)).add(file, text.as_bytes());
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
            true => self.mods.get(&sprite.mod_id)?.images.get(&sprite.file).map(|image| image.bytes()),
            false => stock_sprites().find(|&(name, _)| name == sprite.file).map(|(_, bytes)| bytes),
        }
    }

    /// The built-in scenarios by name, and mods' as `mod:name`.
    pub fn scenario_files(&self) -> Vec<(String, Document)> {
        let files = embedded::assets().get_dir("scenarios").into_iter().flat_map(Dir::files);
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

    /// The mod's scenario that a path leads to, so that it plays the same by path as by name.
    pub fn scenario_at(&self, path: &Path) -> Option<&Document> {
        let path = path.canonicalize().ok()?;
        self.mods.values().find_map(|source| {
            let within = path.strip_prefix(source.folder.as_ref()?.canonicalize().ok()?).ok()?;
            source.texts.get(&within.to_str()?.replace('\\', "/")).filter(|_| within.starts_with("scenarios"))
        })
    }
}

/// Of several copies of a mod, the greatest is read. That is a folder, since a zip may have been made from it, or else
/// the latest version. Where the manifests agree, the version in the file's name decides, and then the file's age.
fn precedence(path: &Path, source: &ModSource) -> impl Ord + use<> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let in_name = stem.strip_prefix(&source.id).and_then(|rest| read_version(rest.trim_start_matches(['-', '_', ' '])));
    let has_its_name = path.file_name() == Some(source.id.as_ref());
    let modified = path.metadata().and_then(|file| file.modified()).ok();
    (path.is_dir(), has_its_name, source.manifest.version_number(), in_name, modified)
}

/// A warning about a file in the mods folder itself.
fn stray(path: &Path) -> Option<Fault> {
    let (why, hint) = match path.extension()?.to_str()?.to_lowercase().as_str() {
        "lua" => ("is in no mod, so it is not run", "a mod is a folder: put the file in one"),
        "7z" | "rar" | "tar" | "gz" | "tgz" => ("is not read", "a mod is a folder or a zip: unpack it"),
        _ => return None,
    };
    Some(Fault::new(format!("{} {why}", path.display())).hint(hint))
}

/// The built-in pictures, by name.
pub fn stock_sprites() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    static SPRITES: LazyLock<Vec<(&str, &[u8])>> = LazyLock::new(|| {
        let files = embedded::assets().get_dir("sprites").into_iter().flat_map(Dir::files);
        files
            .filter_map(|file| Some((file.path().file_name()?.to_str()?.strip_suffix(".png")?, file.contents())))
            .collect()
    });
    SPRITES.iter().copied()
}
