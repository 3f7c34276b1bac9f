//! Which mods load, and in what order.

use crate::rules::Fault;
use crate::rules::content::BASE_MOD;
use crate::script::mods::library::Library;
use crate::script::mods::source::ModSource;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

fn dependencies(source: &ModSource) -> impl Iterator<Item = &str> {
    source.manifest.depends.iter().map(String::as_str).chain((source.id != BASE_MOD).then_some(BASE_MOD))
}

/// Every mod that is not optional, those named, and all they depend on: by dependency, then by id.
/// A mod whose dependency is missing or circular is left out, with a fault.
pub fn load_order(library: &Library, enabled: &[String], faults: &mut Vec<Fault>) -> Vec<Arc<ModSource>> {
    let unknown = |id: &str| Fault::unknown("mod", id, library.mods.keys().map(String::as_str));
    faults.extend(enabled.iter().filter(|id| !library.mods.contains_key(*id)).map(|id| unknown(id)));

    let switched_on = |source: &&Arc<ModSource>| !source.manifest.optional || enabled.contains(&source.id);
    let mut open: Vec<&Arc<ModSource>> = library.mods.values().filter(switched_on).collect();
    let mut waiting: BTreeMap<&str, &Arc<ModSource>> = BTreeMap::new();
    while let Some(source) = open.pop() {
        if waiting.insert(&source.id, source).is_some() {
            continue;
        }
        faults.extend(source.faults.iter().cloned());
        for id in dependencies(source) {
            match library.mods.get(id) {
                Some(dependency) => open.push(dependency),
                None => {
                    let mut fault = unknown(id).at(source.manifest_origin("depends"));
                    fault.message =
                        format!("missing dependency: `{}` depends on `{id}`, which was not found", source.id);
                    faults.push(fault);
                }
            }
        }
    }

    let mut ordered: Vec<Arc<ModSource>> = Vec::new();
    let is_ready = |source: &ModSource, ordered: &[Arc<ModSource>]| {
        dependencies(source).all(|id| ordered.iter().any(|done| done.id == id))
    };
    while let Some(&next) = waiting.values().find(|source| is_ready(source, &ordered)) {
        waiting.remove(next.id.as_str());
        ordered.push(Arc::clone(next));
    }
    faults.extend(circles(&waiting));
    ordered
}

fn circles(stuck: &BTreeMap<&str, &Arc<ModSource>>) -> Vec<Fault> {
    let (mut faults, mut visited) = (Vec::new(), BTreeSet::new());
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
