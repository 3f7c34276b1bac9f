//! Which mods load, and in what order.

use crate::files::meets;
use crate::rules::Fault;
use crate::rules::content::BASE_MOD;
use crate::script::mods::library::Library;
use crate::script::mods::misplaced::without_branch;
use crate::script::mods::source::ModSource;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The base mod comes before all others whenever it is there, though only a mod that lists it needs it.
fn is_ready(source: &ModSource, waiting: &BTreeMap<&str, &Arc<ModSource>>, ordered: &[Arc<ModSource>]) -> bool {
    let has_loaded = |id: &String| ordered.iter().any(|done| done.id == *id);
    (source.id == BASE_MOD || !waiting.contains_key(BASE_MOD)) && source.manifest.depends.iter().all(has_loaded)
}

fn dependencies(source: &ModSource) -> impl Iterator<Item = &str> {
    source.manifest.depends.iter().map(String::as_str).chain((source.id != BASE_MOD).then_some(BASE_MOD))
}

/// The mods that are disabled or replaced, and all that depend on those, each with why.
pub fn left_out(library: &Library, enabled: &[String], disabled: &[String]) -> BTreeMap<String, String> {
    let mut out: BTreeMap<String, String> =
        disabled.iter().map(|id| (id.clone(), format!("`{id}` is disabled"))).collect();
    let is_on = |source: &&Arc<ModSource>| {
        (!source.manifest.optional || enabled.contains(&source.id)) && !disabled.contains(&source.id)
    };
    for id in library.mods.values().filter(is_on).flat_map(|source| search_path(library, source)) {
        for replaced in library.mods.get(&id).into_iter().flat_map(|source| &source.manifest.replaces) {
            out.insert(replaced.clone(), format!("`{id}` replaces `{replaced}`"));
        }
    }
    while let Some((id, why)) =
        library.mods.values().filter(|source| !out.contains_key(&source.id)).find_map(|source| {
            let (needed, why) = source.manifest.depends.iter().find_map(|id| out.get_key_value(id))?;
            Some((source.id.clone(), format!("it depends on `{needed}`, and {why}")))
        })
    {
        out.insert(id, why);
    }
    out
}

/// Every mod that is not optional, those named, and all they depend on: by dependency, then by id.
/// A mod whose dependency is missing or circular is left out, with a fault.
pub fn load_order(
    library: &Library,
    enabled: &[String],
    disabled: &[String],
    faults: &mut Vec<Fault>,
) -> Vec<Arc<ModSource>> {
    let unknown = |id: &str| Fault::unknown("mod", id, library.mods.keys().map(String::as_str));
    faults.extend(enabled.iter().chain(disabled).filter(|id| !library.mods.contains_key(*id)).map(|id| unknown(id)));

    let left_out = left_out(library, enabled, disabled);
    let is_asked_for = |id: &String| {
        enabled.contains(id)
            || library.mods.get(id).is_some_and(|source| {
                !source.manifest.optional && !source.manifest.replaces.is_empty() && !disabled.contains(id)
            })
    };
    let conflicts = left_out.iter().filter(|(id, _)| is_asked_for(id));
    faults.extend(conflicts.map(|(id, why)| Fault::new(format!("the mod `{id}` is needed, but {why}"))));
    let switched_on = |source: &&Arc<ModSource>| {
        (!source.manifest.optional || enabled.contains(&source.id)) && !left_out.contains_key(&source.id)
    };
    let mut open: Vec<&Arc<ModSource>> = library.mods.values().filter(switched_on).collect();
    let mut waiting: BTreeMap<&str, &Arc<ModSource>> = BTreeMap::new();
    while let Some(source) = open.pop() {
        if waiting.insert(&source.id, source).is_some() {
            continue;
        }
        faults.extend(source.faults.iter().cloned());
        faults.extend(unmet_versions(library, source));
        for id in dependencies(source).filter(|&id| !left_out.contains_key(id)) {
            match library.mods.get(id) {
                Some(dependency) => open.push(dependency),
                None => {
                    let mut fault = unknown(id).at(source.manifest_origin("depends"));
                    fault.message =
                        format!("missing dependency: `{}` depends on `{id}`, which was not found", source.id);
                    if let Some((name, version)) =
                        id.split_once([' ', '@']).filter(|(name, _)| library.mods.contains_key(*name))
                    {
                        fault = fault.hint(format!("to ask for a version, write \"{name} >= {version}\""));
                    }
                    if let Some(folder) = library.mods.keys().find(|name| without_branch(name) == id) {
                        fault = fault.hint(format!("a folder's name is its mod's id: rename `{folder}` to `{id}`"));
                    }
                    faults.push(fault);
                }
            }
        }
    }

    let mut ordered: Vec<Arc<ModSource>> = Vec::new();
    while let Some(&next) = waiting.values().find(|source| is_ready(source, &waiting, &ordered)) {
        waiting.remove(next.id.as_str());
        ordered.push(Arc::clone(next));
    }
    faults.extend(circles(&waiting));
    ordered
}

fn unmet_versions<'a>(library: &'a Library, source: &'a ModSource) -> impl Iterator<Item = Fault> {
    source.manifest.wanted.iter().filter_map(|(id, versions, words)| {
        let found = library.mods.get(id)?;
        let has = match (found.manifest.version_number(), found.manifest.version.as_str()) {
            (Some(number), _) if meets(&number, versions) => return None,
            (_, "") => "gives no version".to_owned(),
            (Some(_), version) => format!("is version {version}"),
            (None, version) => format!("has the version {version:?}, which is not numbers such as 1.2.0"),
        };
        let fault = Fault::new(format!("`{}` needs `{id}` {words}, and the `{id}` that was found {has}", source.id));
        Some(fault.at(source.manifest_origin("depends")).related("found here", found.manifest_origin("version")))
    })
}

fn circles(stuck: &BTreeMap<&str, &Arc<ModSource>>) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut visited = BTreeSet::new();
    for &first in stuck.keys() {
        let mut trail = Vec::new();
        let mut next = Some(first);
        while let Some(id) = next.filter(|&id| visited.insert(id)) {
            trail.push(id);
            next = dependencies(stuck[id]).find(|id| stuck.contains_key(id));
        }
        if let Some(start) = trail.iter().position(|&id| Some(id) == next) {
            let circle = format!("{} → {}", trail[start..].join(" → "), trail[start]);
            faults.push(
                Fault::new(format!("circular dependency: {circle}")).at(stuck[trail[start]].manifest_origin("depends")),
            );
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
