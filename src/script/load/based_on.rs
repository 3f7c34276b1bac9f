//! Finishing each definition: first what it is `based_on`, then its own fields, its overrides and its tweaks.

use crate::rules::Fault;
use crate::rules::content::{Id, Kind, Names, TunableValues, TweakPath};
use crate::script::load::options::Tweak;
use crate::script::load::overrides::{apply_override, apply_tweak, within_tweak};
use crate::script::load::registry::{Draft, Override, Registry};
use crate::script::value::located_value::{Label, LocatedValue};
use crate::script::vm::host::Host;
use mlua::Lua;
use std::cell::RefCell;
use std::collections::BTreeMap;

const DEEPEST: usize = 64;

/// The three ways of giving a formation's slots.
const ARRANGEMENTS: [&str; 3] = ["shape", "layout", "width"];

/// These fields describe the slots of one arrangement, and so mean nothing for another.
const OF_AN_ARRANGEMENT: [&str; 2] = ["slots", "params"];

type Key = (Kind, Id);

struct Finisher<'a> {
    lua: &'a Lua,
    host: &'a Host,
    registry: &'a RefCell<Registry>,
    names: &'a Names,
    overrides: BTreeMap<Key, Vec<Override>>,
    tweaks: BTreeMap<Key, Vec<&'a Tweak>>,
    /// The definitions that are waiting for their parents to be finished.
    waiting: Vec<Key>,
    faults: Vec<Fault>,
}

/// The parent's definition, without the fields that a child does not inherit.
fn inherited(kind: Kind, parent: &LocatedValue, own: &LocatedValue) -> LocatedValue {
    let mut dropped = vec!["name"];
    if kind == Kind::Stance {
        dropped.push("default");
    }
    if kind == Kind::Formation && ARRANGEMENTS.iter().any(|field| own.field(field).is_some()) {
        dropped.extend(ARRANGEMENTS.into_iter().chain(OF_AN_ARRANGEMENT));
    }

    let mut definition = LocatedValue { place: own.place.clone(), ..parent.clone() };
    if let Some(fields) = definition.entries_mut() {
        fields.retain(|label, _| !matches!(label, Label::Name(name) if dropped.contains(&name.as_str())));
    }
    definition
}

impl Finisher<'_> {
    /// Returns a copy. The registry must not stay borrowed, since an override may be a function that asks what exists.
    fn draft(&self, key: Key) -> Draft {
        let registry = self.registry.borrow();
        registry.drafts[registry.positions[&key]].clone()
    }

    /// Finishes the draft's parent, if it has one, and lays the draft's own fields over the parent's.
    fn inherit(&mut self, draft: &mut Draft) -> Result<(), Fault> {
        let Some(based_on) = draft.definition.field("based_on").cloned() else { return Ok(()) };
        let mut own = LocatedValue::clone(&draft.definition);
        if let Some(fields) = own.entries_mut() {
            fields.remove(&Label::name("based_on"));
        }
        draft.definition = own.clone().into();

        let parent = self.parent_of(draft, &based_on).map_err(|fault| based_on.locate(fault.within("`based_on`")))?;
        self.finish((draft.kind, parent));
        draft.based_on = Some(parent);

        let mut merged = inherited(draft.kind, &self.draft((draft.kind, parent)).definition, &own);
        draft.definition = merged.clone().into();
        if own.entries().is_some_and(|fields| !fields.is_empty()) {
            merged.merge(own.clone());
            merged.place = own.place;
        }
        draft.revise(merged, self.names)
    }

    fn parent_of(&self, draft: &Draft, based_on: &LocatedValue) -> Result<Id, Fault> {
        let mut parent = based_on.id(self.names, draft.kind)?;
        // An `archer` that is based on "archer" means the one whose name it has taken.
        if parent == draft.id {
            parent = self.names.shadowed_by(draft.kind, draft.id).unwrap_or(draft.id);
        }

        if self.waiting.contains(&(draft.kind, parent)) {
            return Err(Fault::new(format!("`{}` would be based on itself", draft.id)));
        }
        if self.waiting.len() > DEEPEST {
            return Err(Fault::new("it is past the limit of 64 definitions, each based on the next"));
        }
        Ok(parent)
    }

    /// It is safe to call this twice, since each step removes what it has applied.
    fn finish(&mut self, key: Key) {
        let mut draft = self.draft(key);
        self.waiting.push(key);
        if let Err(fault) = self.inherit(&mut draft) {
            self.faults.push(fault.within(format!("{} `{}`", draft.kind, draft.id)));
        }
        self.waiting.pop();

        for change in self.overrides.remove(&key).unwrap_or_default() {
            let changed = apply_override(self.lua, self.host, &draft.definition, change);
            if let Err(fault) = changed.and_then(|definition| draft.revise(definition, self.names)) {
                self.faults.push(fault);
            }
        }
        for tweak in self.tweaks.remove(&key).unwrap_or_default() {
            if let Err(fault) = apply_tweak(&mut draft, tweak, self.names) {
                self.faults.push(within_tweak(fault, tweak));
            }
        }

        let registry = &mut *self.registry.borrow_mut();
        registry.drafts[registry.positions[&key]] = draft;
    }
}

/// Returns the settings that the tweaks choose, and all faults.
pub fn finish_drafts(
    lua: &Lua,
    host: &Host,
    registry: &RefCell<Registry>,
    names: &Names,
    tweaks: &[Tweak],
) -> (TunableValues, Vec<Fault>) {
    let mut finisher = Finisher {
        lua,
        host,
        registry,
        names,
        overrides: BTreeMap::new(),
        tweaks: BTreeMap::new(),
        waiting: Vec::new(),
        faults: Vec::new(),
    };
    for change in std::mem::take(&mut registry.borrow_mut().overrides) {
        match names.resolve(change.kind, &change.name, Some(&change.origin.mod_id)) {
            Ok(id) => finisher.overrides.entry((change.kind, id)).or_default().push(change),
            Err(fault) => finisher.faults.push(fault.within("cannot override").at(change.origin)),
        }
    }

    let mut chosen = TunableValues::new();
    for tweak in tweaks {
        let Some((kind, name)) = tweak.path.definition() else { continue };
        match names.resolve(kind, name, None) {
            Ok(id) => {
                if let TweakPath::Setting(_) = tweak.path {
                    chosen.insert(id, tweak.value.clone());
                }
                finisher.tweaks.entry((kind, id)).or_default().push(tweak);
            }
            Err(fault) => finisher.faults.push(within_tweak(fault, tweak)),
        }
    }

    let keys: Vec<Key> = registry.borrow().drafts.iter().map(|draft| (draft.kind, draft.id)).collect();
    for key in keys {
        finisher.finish(key);
    }
    (chosen, finisher.faults)
}
