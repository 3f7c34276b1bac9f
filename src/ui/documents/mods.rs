//! The mods as they are on disk, the rules that are in force, and how the last reload went.

use crate::files::{Document, SavedMod};
use crate::history::{Game, rule_changes};
use crate::project::{Project, Watcher};
use crate::rules::Fault;
use crate::rules::content::{Id, Kind, Ruleset, TunableValue, TweakPath};
use crate::script::{Library, LoadOptions, Loaded, Tweak, render};
use crate::ui::trace::trace;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

/// The notice of a reload lists no more changes than this. The Mods tab has them all.
const MOST_CHANGES_TOLD: usize = 4;

/// Rules, with the files and options that they were loaded from, so that another thread can load the same.
pub struct LoadedRules {
    pub rules: Rc<Ruleset>,
    pub library: Library,
    pub options: LoadOptions,
    pub mods: Vec<SavedMod>,
    loaded: Loaded,
}

/// A reload that would cost the battle something, and waits for the user's word.
pub struct HeldBack {
    pub losses: Vec<String>,
    rules: LoadedRules,
}

#[derive(Default)]
pub struct ModStatus {
    /// Why the latest files are not in force.
    pub errors: Vec<ShownFault>,
    pub warnings: Vec<ShownFault>,
    /// What the last reload changed.
    pub changes: Vec<String>,
    pub held_back: Option<HeldBack>,
    /// A callback failed, which pauses the battle until the mods change.
    pub failure: Option<ShownFault>,
}

pub struct ShownFault {
    pub fault: Fault,
    /// The fault as the terminal would show it, with its source lines.
    pub text: String,
}

impl ShownFault {
    fn new(fault: &Fault, is_warning: bool, library: &Library) -> Self {
        Self { fault: fault.clone(), text: render(fault, is_warning, library, None, false) }
    }
}

pub struct Mods {
    watcher: Watcher,
    /// The files as they are now.
    pub library: Library,
    /// Goes up whenever the files change.
    pub library_revision: u64,
    /// What the user wants loaded, apart from the numbers that he has tuned.
    pub options: LoadOptions,
    pub in_force: LoadedRules,
    /// Goes up whenever other rules come into force.
    pub revision: u64,
    pub status: ModStatus,
}

impl LoadedRules {
    pub fn load(library: &Library, options: LoadOptions) -> Result<Self, Vec<Fault>> {
        let loaded = library.load(&options);
        let Some(rules) = loaded.rules.clone() else { return Err(loaded.errors) };
        Ok(Self { rules, library: library.clone(), options, mods: loaded.saved_mods(), loaded })
    }
}

impl Mods {
    pub fn new(watcher: Watcher, library: Library, in_force: LoadedRules) -> Self {
        let options = in_force.options.clone();
        let mut mods = Self {
            watcher,
            library,
            library_revision: 0,
            options,
            in_force,
            revision: 0,
            status: ModStatus::default(),
        };
        mods.note_warnings();
        mods
    }

    /// The folders and options of the command line.
    pub fn project(&self) -> &Project {
        self.watcher.project()
    }

    pub fn project_mut(&mut self) -> &mut Project {
        self.watcher.project_mut()
    }

    /// Takes the rules of a file that has just been opened.
    pub fn replace(&mut self, in_force: LoadedRules) {
        self.options = in_force.options.clone();
        self.in_force = in_force;
        self.revision += 1;
        self.status = ModStatus::default();
        self.note_warnings();
    }

    /// Waits up to `patience` for the files to change, and says whether they did.
    pub fn watch(&mut self, patience: Duration) -> bool {
        let Some(library) = self.watcher.changed(patience) else { return false };
        self.library = library;
        self.library_revision += 1;
        true
    }

    /// Reads the files again at once, and says whether they have changed.
    pub fn rescan(&mut self) -> bool {
        let Some(library) = self.watcher.rescan() else { return false };
        self.library = library;
        self.library_revision += 1;
        true
    }

    pub fn is_loaded(&self, id: &str) -> bool {
        self.in_force.mods.iter().any(|loaded| loaded.id == id)
    }

    pub fn files_have_changed(&self) -> bool {
        self.library.fingerprint() != self.in_force.library.fingerprint()
    }

    /// Does what `--set rule.ID=…` does.
    pub fn switch_rule(&mut self, id: Id, is_on: bool) {
        let names = &self.in_force.rules.names;
        self.options.tweaks.retain(|tweak| tweak.path.find_definition(names) != Some((Kind::Rule, id)));
        self.options.tweaks.push(Tweak { path: TweakPath::Rule(id.to_string()), value: TunableValue::Flag(is_on) });
    }

    /// The options without any mod that has been deleted. What the battle loses with one holds the reload back.
    pub fn loadable_options(&self) -> LoadOptions {
        let mut options = self.options.clone();
        options.enabled.retain(|id| self.library.mods.contains_key(id));
        options.disabled.retain(|id| self.library.mods.contains_key(id));
        options
    }

    /// Loads the files as they are now. If they have mistakes, those go into the status.
    pub fn load(&mut self, options: LoadOptions) -> Option<LoadedRules> {
        self.status.held_back = None;
        match LoadedRules::load(&self.library, options) {
            Ok(rules) => {
                self.status.errors.clear();
                Some(rules)
            }
            Err(faults) => {
                self.note_errors(&faults);
                None
            }
        }
    }

    /// Puts new rules in force in a game, unless that would cost it something and is not `forced`. If they came into
    /// force, gives what to tell the user.
    pub fn put_in_force(&mut self, new: LoadedRules, game: &mut Game, forced: bool) -> Option<String> {
        match game.reload(Rc::clone(&new.rules), forced) {
            Ok(Ok(())) => Some(self.accept(new)),
            Ok(Err(losses)) => {
                trace(|| format!("reload held back {}", losses.join("; ")));
                self.status.held_back = Some(HeldBack { losses, rules: new });
                None
            }
            Err(fault) => {
                self.note_errors(&[fault]);
                None
            }
        }
    }

    pub fn force_held_back(&mut self, game: &mut Game) -> Option<String> {
        let held_back = self.status.held_back.take()?;
        self.put_in_force(held_back.rules, game, true)
    }

    fn accept(&mut self, new: LoadedRules) -> String {
        let old = std::mem::replace(&mut self.in_force, new);
        let files = changed_files(&old.library, &self.in_force.library);
        // Linting reads every file again, which is too slow for each step of a dragged number.
        if !files.is_empty() || old.mods != self.in_force.mods {
            self.note_warnings();
        }

        let mut changes = rule_changes(&old.rules, &self.in_force.rules);
        if changes.is_empty() {
            changes = files.iter().map(|file| format!("{file} changed")).collect();
        }
        trace(|| format!("reloaded {}", changes.join("; ")));
        let notice = reload_notice(&changes);
        self.status.changes = changes;
        self.status.failure = None;
        self.revision += 1;
        notice
    }

    fn note_errors(&mut self, faults: &[Fault]) {
        self.status.errors = faults.iter().map(|fault| ShownFault::new(fault, false, &self.library)).collect();
        for error in &self.status.errors {
            trace(|| format!("reload failed {}", error.text.replace('\n', " ")));
        }
    }

    fn note_warnings(&mut self) {
        let LoadedRules { loaded, library, .. } = &self.in_force;
        let warnings = [loaded.warnings.clone(), loaded.lints()].concat();
        self.status.warnings = warnings.iter().map(|fault| ShownFault::new(fault, true, library)).collect();
    }

    /// A callback has failed in the battle.
    pub fn note_failure(&mut self, fault: &Fault) {
        trace(|| format!("failure {fault}"));
        self.status.failure = Some(ShownFault::new(fault, false, &self.in_force.library));
    }

    pub fn explain(&self, faults: &[Fault], document: Option<&Document>) -> String {
        explain(&self.library, faults, document)
    }
}

/// Faults as one text, with source lines from the mods and from `document`.
pub fn explain(library: &Library, faults: &[Fault], document: Option<&Document>) -> String {
    let texts: Vec<String> = faults.iter().map(|fault| render(fault, false, library, document, false)).collect();
    texts.join("\n")
}

fn changed_files(old: &Library, new: &Library) -> BTreeSet<String> {
    let before = old.file_hashes();
    let now = new.file_hashes();
    before.keys().chain(now.keys()).filter(|file| before.get(*file) != now.get(*file)).cloned().collect()
}

fn reload_notice(changes: &[String]) -> String {
    let mut notice = "Reloaded".to_owned();
    for change in changes.iter().take(MOST_CHANGES_TOLD) {
        notice += &format!("\n{change}");
    }
    if changes.len() > MOST_CHANGES_TOLD {
        notice += &format!("\nand {} more", changes.len() - MOST_CHANGES_TOLD);
    }
    notice
}
