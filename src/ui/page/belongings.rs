//! Getting the user's battles, mods, medals and settings into the page and out of it. No upload replaces a file of his.

use crate::files::{read_limited, write_atomically};
use crate::project::sharing::read_shared;
use crate::project::{Opened, write_mod};
use crate::rules::Fault;
use crate::script::{Files, Library, Listing, is_shared_file, is_zip, pack, read_zip, write_zip};
use crate::ui::app::state::App;
use crate::ui::documents::preferences::Preferences;
use crate::ui::documents::workspace::Workspace;
use crate::ui::panels::catalogue::is_a_battle;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// This file tells a backup from the zip of a mod.
const BACKUP_NOTE: &str = "acies-backup.txt";
const MEDALS: &str = "medals.json";
const SETTINGS: &str = "settings.json";
const MOST_MEGABYTES: u64 = 256;

/// What became of an upload.
pub enum Received {
    /// It is in My battles under this path, and is to be opened.
    Battle(PathBuf),
    /// It is among the user's mods, with this id.
    Mod(String),
    /// This says what was restored.
    Restored(String),
}

fn battles_folder(workspace: &Workspace) -> Result<&Path, Fault> {
    workspace.own_folder.as_deref().ok_or_else(|| Fault::new("there is no folder to keep battles in"))
}

fn read(path: &Path) -> Result<Vec<u8>, Fault> {
    read_limited(path, MOST_MEGABYTES, "an upload").map_err(|fault| about_file(path, &fault))
}

fn about_file(path: &Path, fault: &Fault) -> Fault {
    Fault::new(format!("{} {}", path.display(), fault.message))
}

/// A zip of all that the page keeps, which an upload restores.
pub fn backup(workspace: &Workspace) -> Result<Vec<u8>, Fault> {
    let battles = battles_folder(workspace)?;
    let note = "Upload this zip to Acies in a browser, to restore the battles, mods, medals and settings in it.\n";
    let mut files = Files::from([(BACKUP_NOTE.to_owned(), note.into())]);
    for (name, folder) in [("battles", battles), ("mods", workspace.mods.project().first_folder())] {
        for (file, path) in Listing::of(folder).files {
            files.insert(format!("{name}/{file}"), read(&path)?);
        }
    }
    for name in [MEDALS, SETTINGS] {
        let path = battles.with_file_name(name);
        if path.exists() {
            files.insert(name.to_owned(), read(&path)?);
        }
    }
    if files.values().map(|bytes| bytes.len() as u64).sum::<u64>() > MOST_MEGABYTES << 20 {
        let fault = Fault::new(format!("your files are past the limit of {MOST_MEGABYTES} MB in a backup"));
        return Err(fault.hint("download the largest by themselves, and delete them"));
    }
    write_zip("", files.iter().map(|(name, bytes)| (name.clone(), bytes.as_slice())))
        .map_err(|error| Fault::new(format!("cannot make the zip: {error}")))
}

pub fn receive(app: &mut App, upload: &Path) -> Result<Received, Fault> {
    if is_zip(upload) {
        let files = read_zip(upload, "an upload").map_err(|fault| about_file(upload, &fault))?;
        if files.contains_key(BACKUP_NOTE) {
            return Ok(Received::Restored(restore(app, files)?));
        }
        return Ok(Received::Mod(install_mod(&app.workspace, upload)?));
    }

    if is_shared_file(upload) {
        Opened::parse(&read_shared(upload)?.document())?;
    } else if is_a_battle(upload) {
        Opened::parse(&Opened::find(&app.workspace.mods.library, upload)?)?;
    } else {
        let fault = Fault::new(format!("{} is not a kind of file that Acies opens", upload.display()));
        return Err(fault.hint("upload a battle (.acies or .ron), or the zip of a mod or of a backup"));
    }
    let name = upload.file_name().unwrap_or_default().to_string_lossy();
    Ok(Received::Battle(keep_battle(&app.workspace, &name, &read(upload)?)?))
}

/// If another battle has the name, this one gets a number in front.
fn keep_battle(workspace: &Workspace, name: &str, bytes: &[u8]) -> Result<PathBuf, Fault> {
    let folder = battles_folder(workspace)?;
    std::fs::create_dir_all(folder)
        .map_err(|error| Fault::new(format!("cannot make {}: {error}", folder.display())))?;
    let mut path = folder.join(name);
    let mut number = 1;
    while path.exists() && read(&path)? != bytes {
        number += 1;
        path = folder.join(format!("({number}) {name}"));
    }
    write_atomically(&path, bytes)?;
    Ok(path)
}

/// Unpacks the zip of a mod, so that it can be edited.
fn install_mod(workspace: &Workspace, zip: &Path) -> Result<String, Fault> {
    let library = Library::scan(&[zip.to_owned()]);
    let source = library.mods.values().find(|source| !source.is_built_in && source.documents().next().is_some());
    let id = &source.ok_or_else(|| Fault::new(format!("{} holds no mod", zip.display())))?.id;
    write_files_as_mod(workspace, id, pack(&library, id)?.files)?;
    Ok(id.clone())
}

pub fn write_files_as_mod(workspace: &Workspace, id: &str, files: Files) -> Result<(), Fault> {
    let folder = workspace.mods.project().first_folder().join(id);
    if folder.exists() {
        let fault = Fault::new(format!("you already have a mod named `{id}`, which was left as it is"));
        return Err(fault.hint("to replace it, delete it under Files first"));
    }
    write_mod(&folder, files.into_iter().map(|(file, bytes)| (file.into(), bytes)).collect())?;
    Ok(())
}

fn restore(app: &mut App, files: Files) -> Result<String, Fault> {
    let mut mods: BTreeMap<String, Files> = BTreeMap::new();
    for (name, bytes) in files {
        if let Some((id, file)) = name.strip_prefix("mods/").and_then(|rest| rest.split_once('/')) {
            mods.entry(id.to_owned()).or_default().insert(file.to_owned(), bytes);
        } else if let Some(battle) = name.strip_prefix("battles/") {
            keep_battle(&app.workspace, &battle.replace('/', " "), &bytes)?;
        } else if name == MEDALS {
            app.workspace.medals.merge(&bytes)?;
        } else if name == SETTINGS {
            let settings = Preferences::parse(&bytes);
            app.preferences = settings.map_err(|error| Fault::new(format!("the settings cannot be read: {error}")))?;
        }
    }

    let mut notice = "The backup is restored.".to_owned();
    for (id, files) in mods {
        if app.workspace.mods.project().first_folder().join(&id).exists() {
            notice += &format!(" You already have a mod named `{id}`, which was left as it is.");
        } else {
            write_files_as_mod(&app.workspace, &id, files)?;
        }
    }
    Ok(notice)
}
