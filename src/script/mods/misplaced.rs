//! Mods as people really unpack them and name their files.

use crate::files::read_version;
use crate::rules::Fault;
use crate::script::mods::source::{MANIFEST, ModSource, size_limit};
use std::collections::BTreeMap;

/// Takes off the folders that wrap a whole mod. Gives them, and the mod's id: `legion-1.2/legion` is `legion`.
pub fn unwrap_mod<T>(name: &str, files: &mut BTreeMap<String, T>, is_zip: bool) -> (String, String) {
    let mut id = name.to_owned();
    let mut wrapping = String::new();
    loop {
        let mut read = files.keys().filter(|file| size_limit(file).is_some() || file.ends_with(".ron"));
        let Some((inner, _)) = read.next().and_then(|file| file.split_once('/')) else { break };
        let (inner, prefix) = (inner.to_owned(), format!("{inner}/"));
        let holds = |start: &str| files.keys().any(|file| file.starts_with(&format!("{prefix}{start}")));
        let is_namesake = id.strip_prefix(&inner).is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
        let has_manifest =
            files.keys().any(|file| file.ends_with(&format!("/{MANIFEST}")) && file.matches('/').count() == 1);
        let is_root =
            has_manifest || is_namesake && (is_zip || ["tests/", "scenarios/", &prefix].into_iter().any(holds));
        if !is_root || !read.all(|file| file.starts_with(&prefix)) {
            break;
        }
        let within = |(file, entry): (String, T)| Some((file.strip_prefix(&prefix)?.to_owned(), entry));
        *files = std::mem::take(files).into_iter().filter_map(within).collect();
        (id, wrapping) = (if is_namesake { inner } else { id }, wrapping + &prefix);
    }
    (id, wrapping)
}

/// The repository's name in that of its download, such as `kit-main` or `kit-1.2.0`.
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

/// The name under which a file that is passed over would be read.
fn meant_name(file: &str) -> Option<String> {
    let bare = file.trim_end_matches([' ', '.']);
    let bare =
        bare.rsplit_once('.').filter(|(_, ending)| ending.eq_ignore_ascii_case("txt")).map_or(bare, |(bare, _)| bare);
    let (stem, ending) = bare.rsplit_once('.')?;
    let meant = match (ending.to_lowercase().as_str(), stem.split_once('/')) {
        ("lua" | "luau", _) => format!("{stem}.lua"),
        ("ron", None) if stem.split('.').next()?.eq_ignore_ascii_case("mod") => MANIFEST.to_owned(),
        ("ron", Some((folder, name))) if folder.trim_end_matches(['s', 'S']).eq_ignore_ascii_case("scenario") => {
            format!("scenarios/{name}.ron")
        }
        _ => return None,
    };
    (meant != file).then_some(meant)
}

fn is_other_manifest(file: &str) -> bool {
    matches!(file.split_once('.'), Some(("mod" | "manifest" | "info", "json" | "toml" | "ron"))) && file != MANIFEST
}

/// A warning for each file that looks meant to be read, and is not.
pub fn passed_over(source: &ModSource, files: &[String]) -> Vec<Fault> {
    let warning = |file: &String| {
        let hint = match meant_name(file) {
            Some(meant) if !files.contains(&meant) => format!("if it should be, name it {meant}"),
            None if is_other_manifest(file) && !files.iter().any(|own| own == MANIFEST) => {
                format!("a manifest is {MANIFEST}, in RON")
            }
            None if file.starts_with("scenarios/") && file.ends_with(".json") => "a scenario is a .ron file".to_owned(),
            None if file.ends_with(&format!("/{MANIFEST}")) => {
                "a mod is not looked for inside another: move its folder up into the mods folder".to_owned()
            }
            _ => return None,
        };
        Some(Fault::new(format!("{}/{file} is not read", source.id)).at(source.origin(file)).hint(hint))
    };
    files.iter().filter(|file| !source.is_in_library(file)).filter_map(warning).take(20).collect()
}
