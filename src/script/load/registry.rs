//! What the files of a load have registered so far.

use crate::rules::content::{Id, Kind, Names};
use crate::rules::hooks::{Callback, Hooks};
use crate::rules::state::EventKind;
use crate::rules::{Fault, Origin};
use crate::script::load::hidden_stats::unhide_changes;
use crate::script::mods::library::Library;
use crate::script::mods::source::ModSource;
use crate::script::value::located_value::LocatedValue;
use crate::script::vm::host::Host;
use mlua::{Function, Table, Value};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

/// A definition as a mod registered it, before it is read into the ruleset.
#[derive(Clone)]
pub struct Draft {
    /// It is filled in once all files have run.
    pub based_on: Option<Id>,
    pub kind: Kind,
    pub id: Id,
    pub definition: Rc<LocatedValue>,
    /// Its place in load order, among hooks and overrides too.
    pub order: u32,
}

pub enum Patch {
    Table(LocatedValue),
    Function(Function),
}

pub struct Override {
    pub kind: Kind,
    pub name: String,
    pub patch: Patch,
    pub origin: Origin,
}

pub struct Removal {
    pub kind: Kind,
    pub name: String,
    pub origin: Origin,
}

/// A function that was passed to `acies.on`.
pub struct Handler {
    pub event: EventKind,
    pub order: u32,
    pub callback: Callback,
}

pub struct Test {
    pub title: String,
    pub body: Function,
    pub origin: Origin,
}

/// All that the files of a load have registered.
#[derive(Default)]
pub struct Registry {
    pub drafts: Vec<Draft>,
    /// The fields of each call of `acies.defaults`, in load order.
    pub defaults: Vec<(Kind, LocatedValue)>,
    pub overrides: Vec<Override>,
    pub removals: Vec<Removal>,
    pub hooks: Hooks,
    pub handlers: Vec<Handler>,
    pub tests: Vec<Test>,
    pub faults: Vec<Fault>,
    /// Names that a faulty file or table would have registered. References to them are not faults of their own.
    pub unregistered: Vec<String>,
    /// Whether all files have run, after which nothing more can be registered.
    pub closed: bool,
    /// Where each definition is in `drafts`.
    pub positions: BTreeMap<(Kind, Id), usize>,
    /// How many registrations there have been, of any sort.
    pub count: u32,
    /// The key is a mod's id and the file's path within the mod.
    pub files: BTreeMap<(String, String), FileState>,
    /// The table of globals of each mod that is not built in.
    pub own_globals: BTreeMap<String, Table>,
    /// The mods that change battles in which none of their own content appears.
    pub mods_with_global_effects: BTreeSet<String>,
}

impl Draft {
    pub fn revise(&mut self, mut definition: LocatedValue, names: &Names) -> Result<(), Fault> {
        if self.kind == Kind::Unit {
            unhide_changes(&mut definition, &self.definition, names)?;
        }
        self.definition = definition.into();
        Ok(())
    }
}

impl Registry {
    /// Gives a new definition each default that it leaves out. One that is based on another takes that one's instead.
    pub fn fill_in_defaults(&self, kind: Kind, definition: &mut LocatedValue) {
        if definition.field("based_on").is_some() {
            return;
        }
        let Some(own) = definition.entries_mut() else { return };
        for (_, defaults) in self.defaults.iter().rev().filter(|(other, _)| *other == kind) {
            for (label, value) in defaults.entries().into_iter().flatten() {
                own.entry(label.clone()).or_insert_with(|| value.clone());
            }
        }
    }

    pub fn draft(&mut self, kind: Kind, id: Id) -> Option<&mut Draft> {
        self.positions.get(&(kind, id)).map(|&position| &mut self.drafts[position])
    }
}

/// One mod's view of the load.
#[derive(Clone)]
pub struct Loader {
    pub host: Rc<Host>,
    pub registry: Rc<RefCell<Registry>>,
    pub library: Rc<Library>,
    pub source: Arc<ModSource>,
    pub search_path: Rc<[String]>,
    pub with_tests: bool,
}

pub enum FileState {
    Ready(Function),
    Running,
    Done(Value),
    Failed(Fault),
}
