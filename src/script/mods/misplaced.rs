//! Coping with mods that were unpacked a folder too deep, and with files that were given the wrong name.

use crate::files::read_version;
use crate::rules::Fault;
use crate::script::mods::source::{MANIFEST, ModSource, size_limit};
use std::collections::BTreeMap;

const MOST_WARNINGS: usize = 20;

/// Takes the folders that wrap a whole mod off the paths of its files. Returns the mod's id, and the path that was
/// taken off. For example, the mod in `legion-1.2/legion` is `legion`.
pub fn unwrap_mod<T>(name: &str, files: &mut BTreeMap<String, T>, is_zip: bool) -> (String, String) {
    let mut id = name.to_owned();
    let mut wrapping = String::new();
    while let Some(inner) = only_folder(files) {
        let prefix = format!("{inner}/");
        let has_same_name = id.strip_prefix(&inner).is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
        let is_named_as_root = has_same_name && (is_zip || has_folders_of_a_mod(files, &prefix));
        if !is_named_as_root && !has_manifest_one_level_down(files) {
            break;
        }

        for (file, entry) in std::mem::take(files) {
            if let Some(within) = file.strip_prefix(&prefix) {
                files.insert(within.to_owned(), entry);
            }
        }
        if has_same_name {
            id = inner;
        }
        wrapping += &prefix;
    }
    (id, wrapping)
}

/// The top-level folder that holds every file that could belong to a mod, if there is such a folder.
fn only_folder<T>(files: &BTreeMap<String, T>) -> Option<String> {
    let mut mod_files = files.keys().filter(|file| size_limit(file).is_some() || file.ends_with(".ron"));
    let (folder, _) = mod_files.next()?.split_once('/')?;
    let prefix = format!("{folder}/");
    if mod_files.all(|file| file.starts_with(&prefix)) { Some(folder.to_owned()) } else { None }
}

fn has_manifest_one_level_down<T>(files: &BTreeMap<String, T>) -> bool {
    files.keys().any(|file| file.split_once('/').is_some_and(|(_, rest)| rest == MANIFEST))
}

/// Whether the folder `prefix` holds tests, scenarios, or another folder of its own name.
fn has_folders_of_a_mod<T>(files: &BTreeMap<String, T>, prefix: &str) -> bool {
    let mut within = files.keys().filter_map(|file| file.strip_prefix(prefix));
    within.any(|file| file.starts_with("tests/") || file.starts_with("scenarios/") || file.starts_with(prefix))
}

/// Finds a repository's name in the name of its download, such as `kit-main` or `kit-1.2.0`.
pub fn without_branch(name: &str) -> &str {
    let is_version = |text: &str| text.contains('.') && read_version(text).is_some();
    for (dash, _) in name.match_indices('-') {
        let rest = &name[dash + 1..];
        if dash > 0 && (["main", "master"].contains(&rest) || is_version(rest)) {
            return &name[..dash];
        }
    }
    name
}

/// The name that a file needs in order to be read, if it has one that is nearly right.
fn intended_name(file: &str) -> Option<String> {
    let mut bare = file.trim_end_matches([' ', '.']);
    if let Some((without_txt, ending)) = bare.rsplit_once('.')
        && ending.eq_ignore_ascii_case("txt")
    {
        bare = without_txt;
    }

    let (stem, ending) = bare.rsplit_once('.')?;
    let intended = match ending.to_lowercase().as_str() {
        "lua" | "luau" => format!("{stem}.lua"),
        "ron" => intended_ron_name(stem)?,
        _ => return None,
    };
    if intended == file { None } else { Some(intended) }
}

fn intended_ron_name(stem: &str) -> Option<String> {
    if let Some((folder, name)) = stem.split_once('/') {
        let is_scenario = folder.trim_end_matches(['s', 'S']).eq_ignore_ascii_case("scenario");
        return if is_scenario { Some(format!("scenarios/{name}.ron")) } else { None };
    }
    let is_manifest = stem.split('.').next()?.eq_ignore_ascii_case("mod");
    if is_manifest { Some(MANIFEST.to_owned()) } else { None }
}

fn is_other_manifest(file: &str) -> bool {
    matches!(file.split_once('.'), Some(("mod" | "manifest" | "info", "json" | "toml" | "ron"))) && file != MANIFEST
}

/// Says how to get a file read, if it looks meant to be read and is not. `files` are all the files of its mod.
fn hint_for(file: &str, files: &[String]) -> Option<String> {
    if let Some(intended) = intended_name(file) {
        return if files.contains(&intended) { None } else { Some(format!("if it should be, name it {intended}")) };
    }

    if is_other_manifest(file) && !files.iter().any(|other| other == MANIFEST) {
        Some(format!("a manifest is {MANIFEST}, in RON"))
    } else if file.starts_with("scenarios/") && file.ends_with(".json") {
        Some("a scenario is a .ron file".to_owned())
    } else if file.ends_with(&format!("/{MANIFEST}")) {
        Some("a mod is not looked for inside another: move its folder up into the mods folder".to_owned())
    } else {
        None
    }
}

/// A warning for each file that looks meant to be read, and is not.
pub fn misnamed_file_warnings(source: &ModSource, files: &[String]) -> Vec<Fault> {
    let mut warnings = Vec::new();
    for file in files.iter().filter(|file| !source.is_in_library(file)) {
        if let Some(hint) = hint_for(file, files) {
            warnings.push(Fault::new(format!("{}/{file} is not read", source.id)).at(source.origin(file)).hint(hint));
        }
        if warnings.len() == MOST_WARNINGS {
            break;
        }
    }
    warnings
}
