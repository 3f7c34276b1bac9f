//! Writing out a mod to start from.

use crate::embedded;
use crate::rules::Fault;
use crate::rules::content::BASE_MOD;
use include_dir::Dir;
use std::path::{Path, PathBuf};

/// Stands for the new mod's name, in the template's text and file names.
const PLACEHOLDER: &str = "my_mod";

const EDITOR_SETTINGS: &str = "{\n  \"runtime.version\": \"Lua 5.1\",\n  \"workspace.library\": [\".acies\"]\n}\n";

fn files_in(folder: &Dir<'static>, root: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let own = folder
        .files()
        .map(|file| (file.path().strip_prefix(root).unwrap_or(file.path()).to_owned(), file.contents().to_vec()));
    own.chain(folder.dirs().flat_map(|inner| files_in(inner, root))).collect()
}

/// The mod appears whole or not at all, so a running window never loads half of it.
pub fn write_mod(folder: &Path, mut files: Vec<(PathBuf, Vec<u8>)>) -> Result<PathBuf, Fault> {
    let mods = Path::new(".").join(folder.parent().unwrap_or(Path::new("")));
    let name = "mod";
    // Only an empty folder can be removed, and that holds nothing to lose.
    let _ = std::fs::remove_dir(folder);
    if folder.symlink_metadata().is_ok() {
        return Err(Fault::new(format!("{} already exists, and was left as it is", folder.display())));
    }
    files.push((".luarc.json".into(), EDITOR_SETTINGS.into()));
    files.extend(
        embedded::assets()
            .get_file("api/acies.lua")
            .map(|annotations| (".acies/acies.lua".into(), annotations.contents().to_vec())),
    );
    let write = || -> std::io::Result<()> {
        std::fs::create_dir_all(&mods)?;
        let staging = tempfile::Builder::new().prefix(".acies").tempdir_in(&mods)?;
        for (file, bytes) in &files {
            let path = staging.path().join(name).join(file);
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            std::fs::write(path, bytes)?;
        }
        std::fs::rename(staging.path().join(name), folder)
    };
    write().map_err(|error| Fault::new(format!("cannot write {}: {error}", folder.display())))?;
    Ok(folder.to_owned())
}

pub fn write_new_mod(mods: &Path, name: &str) -> Result<PathBuf, Fault> {
    if name == BASE_MOD {
        return Err(Fault::new("a mod named `base` would take the place of the game's own")
            .hint("to edit that one, run `acies copy base`"));
    }
    let template =
        embedded::assets().get_dir("template").into_iter().flat_map(|folder| files_in(folder, folder.path()));
    let named = |text: &str| text.replace(PLACEHOLDER, name);
    let files = template.map(|(file, bytes)| {
        (named(&file.to_string_lossy()).into(), named(&String::from_utf8_lossy(&bytes)).into_bytes())
    });
    write_mod(&mods.join(name), files.collect())
}

pub fn copy_built_in_mod(mods: &Path, name: &str) -> Result<PathBuf, Fault> {
    let unknown =
        || Fault::unknown("built-in mod", name, embedded::mods().dirs().filter_map(|folder| folder.path().to_str()));
    let folder = embedded::mods().dirs().find(|folder| folder.path() == Path::new(name)).ok_or_else(unknown)?;
    write_mod(&mods.join(name), files_in(folder, folder.path()))
}
