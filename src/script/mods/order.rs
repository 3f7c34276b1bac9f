//! Which mods load, and in what order.

use crate::files::meets;
use crate::rules::Fault;
use crate::rules::content::BASE_MOD;
use crate::script::mods::library::Library;
use crate::script::mods::misplaced::without_branch;
use crate::script::mods::source::ModSource;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

type ModsById<'a> = BTreeMap<&'a str, &'a Arc<ModSource>>;

/// The base mod comes before all others whenever it is there, though only a mod that lists it needs it.
fn is_ready(source: &ModSource, waiting: &ModsById, ordered: &[Arc<ModSource>]) -> bool {
    let waits_for_base = source.id != BASE_MOD && waiting.contains_key(BASE_MOD);
    let has_loaded = |id: &String| ordered.iter().any(|done| done.id == *id);
    !waits_for_base && source.manifest.depends.iter().all(has_loaded)
}

/// The mods that the manifest lists, and then the base mod.
fn dependencies(source: &ModSource) -> Vec<&str> {
    let mut ids: Vec<&str> = source.manifest.depends.iter().map(String::as_str).collect();
    if source.id != BASE_MOD {
        ids.push(BASE_MOD);
    }
    ids
}

fn is_enabled(source: &ModSource, enabled: &[String]) -> bool {
    !source.manifest.optional || enabled.contains(&source.id)
}

/// The mods that are disabled or replaced, and all that depend on those, each with the reason.
pub fn left_out(library: &Library, enabled: &[String], disabled: &[String]) -> BTreeMap<String, String> {
    let mut reasons = BTreeMap::new();
    for id in disabled {
        reasons.insert(id.clone(), format!("`{id}` is disabled"));
    }

    let switched_on =
        library.mods.values().filter(|source| is_enabled(source, enabled) && !disabled.contains(&source.id));
    for id in switched_on.flat_map(|source| search_path(library, source)) {
        let Some(source) = library.mods.get(&id) else { continue };
        for replaced in &source.manifest.replaces {
            reasons.insert(replaced.clone(), format!("`{id}` replaces `{replaced}`"));
        }
    }

    while let Some((id, reason)) = next_dependant(library, &reasons) {
        reasons.insert(id, reason);
    }
    reasons
}

/// Finds a mod that is not left out yet but depends on one that is. Returns its id, and the reason to leave it out.
fn next_dependant(library: &Library, left_out: &BTreeMap<String, String>) -> Option<(String, String)> {
    for source in library.mods.values().filter(|source| !left_out.contains_key(&source.id)) {
        for needed in &source.manifest.depends {
            if let Some(reason) = left_out.get(needed) {
                return Some((source.id.clone(), format!("it depends on `{needed}`, and {reason}")));
            }
        }
    }
    None
}

/// Every mod that is not optional, those that are enabled, and all that they depend on, ordered by dependency and then
/// by id. A mod whose dependency is missing or circular is left out, with a fault.
pub fn load_order(
    library: &Library,
    enabled: &[String],
    disabled: &[String],
    faults: &mut Vec<Fault>,
) -> Vec<Arc<ModSource>> {
    for id in enabled.iter().chain(disabled) {
        if !library.mods.contains_key(id) {
            faults.push(unknown_mod(library, id));
        }
    }

    let left_out = left_out(library, enabled, disabled);
    for (id, reason) in &left_out {
        if is_needed(library, id, enabled, disabled) {
            faults.push(Fault::new(format!("the mod `{id}` is needed, but {reason}")));
        }
    }

    let mut waiting = mods_to_load(library, enabled, &left_out, faults);
    let mut ordered: Vec<Arc<ModSource>> = Vec::new();
    while let Some(&next) = waiting.values().find(|source| is_ready(source, &waiting, &ordered)) {
        waiting.remove(next.id.as_str());
        ordered.push(Arc::clone(next));
    }
    faults.extend(circular_dependencies(&waiting));
    ordered
}

/// Whether it is a fault to leave a mod out: it was enabled by name, or it is switched on and replaces another mod.
fn is_needed(library: &Library, id: &String, enabled: &[String], disabled: &[String]) -> bool {
    if enabled.contains(id) {
        return true;
    }
    let Some(source) = library.mods.get(id) else { return false };
    !source.manifest.optional && !source.manifest.replaces.is_empty() && !disabled.contains(id)
}

/// The mods that are switched on, with all that they depend on. Their faults are added to `faults`.
fn mods_to_load<'a>(
    library: &'a Library,
    enabled: &[String],
    left_out: &BTreeMap<String, String>,
    faults: &mut Vec<Fault>,
) -> ModsById<'a> {
    let mut pending: Vec<&Arc<ModSource>> = library
        .mods
        .values()
        .filter(|source| is_enabled(source, enabled) && !left_out.contains_key(&source.id))
        .collect();
    let mut found = ModsById::new();
    while let Some(source) = pending.pop() {
        if found.insert(&source.id, source).is_some() {
            continue;
        }
        faults.extend(source.faults.iter().cloned());
        faults.extend(unmet_versions(library, source));

        for id in dependencies(source).into_iter().filter(|&id| !left_out.contains_key(id)) {
            match library.mods.get(id) {
                Some(dependency) => pending.push(dependency),
                None => faults.push(missing_dependency(library, source, id)),
            }
        }
    }
    found
}

fn unknown_mod(library: &Library, id: &str) -> Fault {
    Fault::unknown("mod", id, library.mods.keys().map(String::as_str))
}

fn missing_dependency(library: &Library, source: &ModSource, id: &str) -> Fault {
    let mut fault = unknown_mod(library, id).at(source.manifest_origin("depends"));
    fault.message = format!("missing dependency: `{}` depends on `{id}`, which was not found", source.id);

    if let Some((name, version)) = id.split_once([' ', '@'])
        && library.mods.contains_key(name)
    {
        fault = fault.hint(format!("to ask for a version, write \"{name} >= {version}\""));
    }
    if let Some(folder) = library.mods.keys().find(|name| without_branch(name) == id) {
        fault = fault.hint(format!("a folder's name is its mod's id: rename `{folder}` to `{id}`"));
    }
    fault
}

fn unmet_versions(library: &Library, source: &ModSource) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (id, requirement, as_written) in &source.manifest.wanted {
        let Some(found) = library.mods.get(id) else { continue };
        let number = found.manifest.version_number();
        if number.as_ref().is_some_and(|number| meets(number, requirement)) {
            continue;
        }

        let version = &found.manifest.version;
        let has = if version.is_empty() {
            "gives no version".to_owned()
        } else if number.is_some() {
            format!("is version {version}")
        } else {
            format!("has the version {version:?}, which is not numbers such as 1.2.0")
        };
        let fault =
            Fault::new(format!("`{}` needs `{id}` {as_written}, and the `{id}` that was found {has}", source.id));
        faults
            .push(fault.at(source.manifest_origin("depends")).related("found here", found.manifest_origin("version")));
    }
    faults
}

/// A fault for each cycle among the mods that never became ready to load.
fn circular_dependencies(stuck: &ModsById) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut visited = BTreeSet::new();
    for &first in stuck.keys() {
        let mut path = Vec::new();
        let mut next = Some(first);
        while let Some(id) = next {
            if !visited.insert(id) {
                break;
            }
            path.push(id);
            next = dependencies(stuck[id]).into_iter().find(|id| stuck.contains_key(id));
        }

        if let Some(start) = path.iter().position(|&id| Some(id) == next) {
            let cycle = &path[start..];
            let fault = Fault::new(format!("circular dependency: {} → {}", cycle.join(" → "), cycle[0]));
            faults.push(fault.at(stuck[cycle[0]].manifest_origin("depends")));
        }
    }
    faults
}

/// Where a mod's bare names are looked for: itself, its dependencies nearest first, and last the base mod.
pub fn search_path(library: &Library, source: &ModSource) -> Vec<String> {
    let mut path = vec![source.id.clone()];
    let mut done = 0;
    while let Some(source) = path.get(done).and_then(|id| library.mods.get(id)) {
        done += 1;
        for id in source.manifest.depends.iter().filter(|&id| id != BASE_MOD) {
            if !path.contains(id) {
                path.push(id.clone());
            }
        }
    }
    if source.id != BASE_MOD {
        path.push(BASE_MOD.to_owned());
    }
    path
}
