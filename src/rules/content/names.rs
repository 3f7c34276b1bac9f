//! Which ids are registered, and what a bare name means.

use crate::rules::content::{BASE_MOD, Id, split_id};
use crate::rules::{Fault, FaultKind, Origin, StringEnum, string_enum};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

string_enum! {
    /// What can be registered.
    Kind {
        Unit = "unit", Formation = "formation", Terrain = "terrain", Stat = "stat", Status = "status",
        Skill = "skill", Stance = "stance", SlotRule = "slot_rule", Gauge = "gauge",Slope = "slope",DamageType = "damage_type", Setting = "setting",Scenario = "scenario", Overlay = "overlay",
        Commander = "commander", Rule = "rule", Meter = "meter",
    }
}

/// The ids of each kind, and how bare names find them.
#[derive(Clone, Default)]
pub struct Names {
    ids: BTreeMap<Kind, Vec<Id>>,
    by_bare_name: BTreeMap<Kind, FxHashMap<&'static str, Vec<Id>>>,
    /// For each mod, where its bare names are looked for: itself, its dependencies, the base mod.
    pub search_paths: BTreeMap<String, Vec<String>>,
    /// With where each was taken away.
    pub removed: BTreeMap<(Kind, Id), Origin>,
}

impl Names {
    pub fn add(&mut self, kind: Kind, id: Id) {
        self.ids.entry(kind).or_default().push(id);
        self.by_bare_name.entry(kind).or_default().entry(split_id(id.as_str()).1).or_default().push(id);
    }

    pub fn remove(&mut self, kind: Kind, id: Id, origin: Origin) {
        let same_name = self.by_bare_name.get_mut(&kind).and_then(|ids| ids.get_mut(split_id(id.as_str()).1));
        self.ids.get_mut(&kind).into_iter().chain(same_name).for_each(|ids| ids.retain(|&other| other != id));
        self.removed.insert((kind, id), origin);
    }

    pub fn ids(&self, kind: Kind) -> &[Id] {
        self.ids.get(&kind).map_or(&[], Vec::as_slice)
    }

    fn same_name(&self, kind: Kind, bare: &str) -> &[Id] {
        self.by_bare_name.get(&kind).and_then(|ids| ids.get(bare)).map_or(&[], Vec::as_slice)
    }

    /// What a bare name means in every mod, so that the caller need not find out which mod is asking.
    pub fn in_any_mod(&self, kind: Kind, name: &str) -> Option<Id> {
        match *self.same_name(kind, name) {
            [only] if only.len() == BASE_MOD.len() + 1 + name.len() && only.starts_with(BASE_MOD) => Some(only),
            _ => None,
        }
    }

    /// What `name` means in the given mod, or on the command line when there is none.
    pub fn find(&self, kind: Kind, name: &str, in_mod: Option<&str>) -> Option<Id> {
        let (owner, bare) = split_id(name);
        let same_name = Some(self.same_name(kind, bare)).filter(|ids| !ids.is_empty())?;
        let of_mod = |owner: &str| same_name.iter().copied().find(|id| split_id(id).0 == owner);
        match in_mod.and_then(|id| self.search_paths.get(id)) {
            _ if !owner.is_empty() => of_mod(owner),
            Some(path) => path.iter().find_map(|owner| of_mod(owner)),
            None => of_mod(BASE_MOD).or_else(|| (same_name.len() == 1).then(|| same_name[0])),
        }
    }

    /// A name means what it does in the mod that the scenario belongs to, or failing that on the command line.
    pub fn resolve_in_scenario(&self, kind: Kind, name: &str, owner: Option<&str>) -> Result<Id, Fault> {
        match self.find(kind, name, owner) {
            Some(id) => Ok(id),
            None => self.resolve(kind, name, None),
        }
    }

    /// Whether no other mod has the same bare name, so that it means this one wherever it is written.
    pub fn is_alone(&self, kind: Kind, id: Id) -> bool {
        self.same_name(kind, split_id(&id).1) == [id]
    }

    /// What the bare name would mean in its own mod, if that mod had not registered it.
    pub fn namesake(&self, kind: Kind, id: Id) -> Option<Id> {
        let (owner, bare) = split_id(id.as_str());
        let mut others = self.search_paths.get(owner)?.iter().filter(|other| *other != owner);
        others.find_map(|other| self.find(kind, &format!("{other}:{bare}"), None))
    }

    /// What `name` would have meant, had a mod not removed it.
    pub fn find_removed(&self, kind: Kind, name: &str) -> Option<Id> {
        let mut removed = self.removed.keys().filter(|&&(own, _)| own == kind).map(|&(_, id)| id);
        removed.find(|id| *id == name || split_id(id).1 == name)
    }

    /// As `find`, with a fault that says what may have been meant.
    pub fn resolve(&self, kind: Kind, name: &str, in_mod: Option<&str>) -> Result<Id, Fault> {
        self.find(kind, name, in_mod).ok_or_else(|| {
            let (owner, bare) = split_id(name);
            let same_name = self.same_name(kind, bare);
            let what = kind.as_str().replace('_', " ");
            let listed = same_name.iter().map(|id| format!("`{id}`")).collect::<Vec<_>>().join(" or ");
            match same_name {
                _ if let Some(id) = self.find_removed(kind, name) => {
                    Fault::new(format!("the {what} `{id}` has been removed"))
                        .of_kind(FaultKind::Removed)
                        .about(name)
                        .related("removed here", self.removed[&(kind, id)].clone())
                }
                [] if !owner.is_empty() && !self.search_paths.contains_key(owner) => {
                    Fault::new(format!("unknown {what} `{name}`: no mod named `{owner}` is loaded"))
                        .of_kind(FaultKind::UnknownId)
                        .about(name)
                        .hint(format!("add \"{owner}\" to `depends` in mod.ron, or pass `--enable {owner}`"))
                }
                [] => {
                    let spell = |id: &Id| if owner.is_empty() { split_id(id.as_str()).1 } else { id.as_str() };
                    Fault::unknown(&what, name, self.ids(kind).iter().map(spell)).of_kind(FaultKind::UnknownId)
                }
                [_, _, ..] if in_mod.is_none() && owner.is_empty() => {
                    Fault::new(format!("the {what} `{name}` is ambiguous")).about(name).hint(format!("write {listed}"))
                }
                _ => Fault::new(format!("unknown {what} `{name}`"))
                    .of_kind(FaultKind::UnknownId)
                    .about(name)
                    .hint(format!("did you mean {listed}?")),
            }
        })
    }
}
