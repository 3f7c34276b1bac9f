//! Which ids are registered, and what a bare name means.

use crate::rules::content::{BASE_MOD, Id, bare_name, mod_of, split_id};
use crate::rules::{Fault, FaultKind, Origin, StringEnum, string_enum};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

string_enum! {
    /// What can be registered.
    Kind {
        Unit = "unit",
        Formation = "formation",
        Terrain = "terrain",
        Stat = "stat",
        Status = "status",
        Skill = "skill",
        Stance = "stance",
        SlotRule = "slot_rule",
        Gauge = "gauge",
        Slope = "slope",
        DamageType = "damage_type",
        Setting = "setting",
        Scenario = "scenario",
        Overlay = "overlay",
        Commander = "commander",
        Rule = "rule",
        Meter = "meter",
    }
}

/// The ids of each kind, and how bare names find them.
#[derive(Clone, Default)]
pub struct Names {
    ids: BTreeMap<Kind, Vec<Id>>,
    by_bare_name: BTreeMap<Kind, FxHashMap<&'static str, Vec<Id>>>,
    /// For each mod, where its bare names are looked for: itself, its dependencies, the base mod.
    pub search_paths: BTreeMap<String, Vec<String>>,
    /// The ids that mods have removed, each with the place where that was done.
    pub removed: BTreeMap<(Kind, Id), Origin>,
}

impl Names {
    pub fn add(&mut self, kind: Kind, id: Id) {
        self.ids.entry(kind).or_default().push(id);
        let by_name = self.by_bare_name.entry(kind).or_default();
        by_name.entry(bare_name(id.as_str())).or_default().push(id);
    }

    pub fn remove(&mut self, kind: Kind, id: Id, origin: Origin) {
        if let Some(ids) = self.ids.get_mut(&kind) {
            ids.retain(|&other| other != id);
        }
        if let Some(by_name) = self.by_bare_name.get_mut(&kind)
            && let Some(ids) = by_name.get_mut(bare_name(id.as_str()))
        {
            ids.retain(|&other| other != id);
        }
        self.removed.insert((kind, id), origin);
    }

    pub fn ids(&self, kind: Kind) -> &[Id] {
        self.ids.get(&kind).map_or(&[], Vec::as_slice)
    }

    fn with_bare_name(&self, kind: Kind, bare: &str) -> &[Id] {
        self.by_bare_name.get(&kind).and_then(|ids| ids.get(bare)).map_or(&[], Vec::as_slice)
    }

    /// The id that a name means in every mod. That is so when it includes its mod, or when only the base mod has it.
    pub fn in_any_mod(&self, kind: Kind, name: &str) -> Option<Id> {
        if !mod_of(name).is_empty() {
            return self.find(kind, name, None);
        }
        let &[only] = self.with_bare_name(kind, name) else { return None };
        if mod_of(&only) == BASE_MOD { Some(only) } else { None }
    }

    /// What `name` means in the given mod, or on the command line when there is none.
    pub fn find(&self, kind: Kind, name: &str, in_mod: Option<&str>) -> Option<Id> {
        let (owner, bare) = split_id(name);
        let candidates = self.with_bare_name(kind, bare);
        if candidates.is_empty() {
            return None;
        }

        let of_mod = |mod_id: &str| candidates.iter().copied().find(|id| mod_of(id) == mod_id);
        if !owner.is_empty() {
            return of_mod(owner);
        }
        if let Some(search_path) = in_mod.and_then(|mod_id| self.search_paths.get(mod_id)) {
            return search_path.iter().find_map(|mod_id| of_mod(mod_id));
        }
        match *candidates {
            [only] => Some(only),
            _ => of_mod(BASE_MOD),
        }
    }

    /// Looks a name up in the mod that the scenario belongs to, and failing that as if it were on the command line.
    pub fn resolve_in_scenario(&self, kind: Kind, name: &str, owner: Option<&str>) -> Result<Id, Fault> {
        match self.find(kind, name, owner) {
            Some(id) => Ok(id),
            None => self.resolve(kind, name, None),
        }
    }

    /// Whether no other mod has the same bare name, so that it means this one wherever it is written.
    pub fn is_alone(&self, kind: Kind, id: Id) -> bool {
        self.with_bare_name(kind, bare_name(&id)) == [id]
    }

    /// What the bare name would mean in its own mod, if that mod had not registered it.
    pub fn shadowed_by(&self, kind: Kind, id: Id) -> Option<Id> {
        let (owner, bare) = split_id(id.as_str());
        let mut others = self.search_paths.get(owner)?.iter().filter(|other| *other != owner);
        others.find_map(|other| self.find(kind, &format!("{other}:{bare}"), None))
    }

    /// What `name` would have meant, had a mod not removed it.
    pub fn find_removed(&self, kind: Kind, name: &str) -> Option<Id> {
        let mut removed = self.removed.keys().copied();
        let (_, id) = removed.find(|&(other_kind, id)| other_kind == kind && (id == name || bare_name(&id) == name))?;
        Some(id)
    }

    /// Like `find`, but an unknown name is a fault that says what may have been meant.
    pub fn resolve(&self, kind: Kind, name: &str, in_mod: Option<&str>) -> Result<Id, Fault> {
        self.find(kind, name, in_mod).ok_or_else(|| self.not_found_fault(kind, name, in_mod))
    }

    fn not_found_fault(&self, kind: Kind, name: &str, in_mod: Option<&str>) -> Fault {
        let what = kind.as_str().replace('_', " ");
        if let Some(id) = self.find_removed(kind, name) {
            return Fault::new(format!("the {what} `{id}` has been removed"))
                .of_kind(FaultKind::Removed)
                .about(name)
                .related("removed here", self.removed[&(kind, id)].clone());
        }

        let (owner, bare) = split_id(name);
        let candidates = self.with_bare_name(kind, bare);
        if candidates.is_empty() {
            if !owner.is_empty() && !self.search_paths.contains_key(owner) {
                return Fault::new(format!("unknown {what} `{name}`: no mod named `{owner}` is loaded"))
                    .of_kind(FaultKind::UnknownId)
                    .about(name)
                    .hint(format!("add \"{owner}\" to `depends` in mod.ron, or pass `--enable {owner}`"));
            }
            // Suggestions are spelt as the name was: with its mod, or without.
            let spell = |id: &Id| if owner.is_empty() { bare_name(id.as_str()) } else { id.as_str() };
            return Fault::unknown(&what, name, self.ids(kind).iter().map(spell)).of_kind(FaultKind::UnknownId);
        }

        let choices = candidates.iter().map(|id| format!("`{id}`")).collect::<Vec<_>>().join(" or ");
        if candidates.len() > 1 && in_mod.is_none() && owner.is_empty() {
            return Fault::new(format!("the {what} `{name}` is ambiguous"))
                .about(name)
                .hint(format!("write {choices}"));
        }
        Fault::new(format!("unknown {what} `{name}`"))
            .of_kind(FaultKind::UnknownId)
            .about(name)
            .hint(format!("did you mean {choices}?"))
    }
}
