//! The result of a load.

use crate::files::SavedMod;
use crate::rules::content::{Names, Ruleset};
use crate::rules::{Fault, Origin};
use crate::script::mods::source::{ModSource, is_test};
use crate::script::syntax::lint::lint;
use crate::script::vm::compile::is_built_in;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

pub struct Loaded {
    /// It is `None` if there are errors.
    pub rules: Option<Rc<Ruleset>>,
    pub errors: Vec<Fault>,
    pub warnings: Vec<Fault>,
    /// In load order.
    pub mods: Vec<Arc<ModSource>>,
    /// What was registered, even by a load with errors.
    pub names: Names,
    /// Where each function that the engine calls begins.
    pub(super) callbacks: Vec<Origin>,
    /// The mods that change battles in which none of their own content appears.
    pub(super) mods_with_global_effects: BTreeSet<String>,
}

impl Loaded {
    pub fn into_rules(self) -> Result<Rc<Ruleset>, Vec<Fault>> {
        self.rules.ok_or(self.errors)
    }

    /// Warnings that take a second reading of each file on disk, so a load does not look for them by itself.
    pub fn lints(&self) -> Vec<Fault> {
        // A file that failed may not have compiled, and the parser must not be shown that.
        if !self.errors.is_empty() {
            return Vec::new();
        }

        let mut warnings = Vec::new();
        for source in self.mods.iter().filter(|source| source.folder.is_some()) {
            for (file, lua) in &source.lua {
                // Most files in a copy of base are unchanged, and need no second look.
                if is_test(file) || source.is_in_library(file) || is_built_in(&lua.document.text) {
                    continue;
                }
                let origin = &lua.document.origin;
                let here = self.callbacks.iter().filter(|at| at.mod_id == origin.mod_id && at.file == *file);
                let callback_lines: BTreeSet<u32> = here.filter_map(|at| at.line).collect();
                warnings.extend(lint(&lua.document.text, origin, &callback_lines));
            }
        }
        warnings
    }

    pub fn saved_mods(&self) -> Vec<SavedMod> {
        let saved = |source: &Arc<ModSource>| SavedMod {
            id: source.id.clone(),
            version: source.manifest.version.clone(),
            hash: source.rules_hash(),
            acts: self.mods_with_global_effects.contains(&source.id) || !source.manifest.replaces.is_empty(),
        };
        self.mods.iter().map(saved).collect()
    }
}
