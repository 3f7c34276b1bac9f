//! Writing out a mod to start from.

use crate::embedded;
use crate::rules::Fault;
use crate::rules::content::BASE_MOD;
use include_dir::Dir;
use std::path::{Path, PathBuf};

/// Stands for the new mod's name, in the template's text and file names.
const PLACEHOLDER: &str = "my_mod";

/// The file of the template that a new modder is shown first.
pub const TEMPLATE_FORMATION: &str = "arrowhead.lua";

/// The files that set an editor up, each with its path in the assets and its path in the mod.
const EDITOR_FILES: [(&str, &str); 3] = [
    ("api/luarc.json", ".luarc.json"),
    ("api/acies.lua", ".acies/acies.lua"),
    ("api/sandbox.lua", ".acies/sandbox.lua"),
];

/// Every file under a folder, with its path from `root` and its contents.
fn files_in(folder: &Dir<'static>, root: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = Vec::new();
    for file in folder.files() {
        let path = file.path().strip_prefix(root).unwrap_or(file.path());
        files.push((path.to_owned(), file.contents().to_vec()));
    }
    for inner in folder.dirs() {
        files.extend(files_in(inner, root));
    }
    files
}

/// The mod appears whole or not at all, so a running window never loads half of it.
pub fn write_mod(folder: &Path, mut files: Vec<(PathBuf, Vec<u8>)>) -> Result<PathBuf, Fault> {
    // Only an empty folder can be removed, and that holds nothing to lose.
    let _ = std::fs::remove_dir(folder);
    if folder.symlink_metadata().is_ok() {
        return Err(Fault::new(format!("{} already exists, and was left as it is", folder.display())));
    }

    for (asset, path) in EDITOR_FILES {
        if let Some(file) = embedded::assets().get_file(asset) {
            files.push((path.into(), file.contents().to_vec()));
        }
    }
    write_folder(folder, &files).map_err(|error| Fault::new(format!("cannot write {}: {error}", folder.display())))?;
    Ok(folder.to_owned())
}

/// Writes the files into a hidden folder beside `folder`, and then moves them into place at once.
fn write_folder(folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> std::io::Result<()> {
    let parent = Path::new(".").join(folder.parent().unwrap_or(Path::new("")));
    std::fs::create_dir_all(&parent)?;
    let hidden = tempfile::Builder::new().prefix(".acies").tempdir_in(&parent)?;
    let staged = hidden.path().join("mod");

    for (file, bytes) in files {
        let path = staged.join(file);
        if let Some(parent) = path.parent() {
            std::fs::create_dir_all(parent)?;
        }
        std::fs::write(path, bytes)?;
    }
    std::fs::rename(staged, folder)
}

pub fn write_new_mod(mods: &Path, name: &str) -> Result<PathBuf, Fault> {
    if name == BASE_MOD {
        return Err(Fault::new("a mod named `base` would take the place of the game's own")
            .hint("to edit that one, run `acies copy base`"));
    }

    let mut files = Vec::new();
    if let Some(template) = embedded::assets().get_dir("template") {
        for (file, bytes) in files_in(template, template.path()) {
            let file = file.to_string_lossy().replace(PLACEHOLDER, name);
            let text = String::from_utf8_lossy(&bytes).replace(PLACEHOLDER, name);
            files.push((file.into(), text.into_bytes()));
        }
    }
    write_mod(&mods.join(name), files)
}

pub fn copy_built_in_mod(mods: &Path, name: &str) -> Result<PathBuf, Fault> {
    let unknown =
        || Fault::unknown("built-in mod", name, embedded::mods().dirs().filter_map(|folder| folder.path().to_str()));
    let folder = embedded::mods().dirs().find(|folder| folder.path() == Path::new(name)).ok_or_else(unknown)?;
    write_mod(&mods.join(name), files_in(folder, folder.path()))
}
