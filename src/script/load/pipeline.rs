//! Loading mods into a ruleset.

use crate::rules::content::{BASE_MOD, Names, Ruleset, TweakPath, split_id};
use crate::rules::{Fault, FaultKind, Origin, catch_panic};
use crate::script::api::callbacks::LuaScripts;
use crate::script::api::dispatch::install;
use crate::script::load::based_on::finish_drafts;
use crate::script::load::definitions::Reader;
use crate::script::load::loaded::Loaded;
use crate::script::load::options::LoadOptions;
use crate::script::load::overrides::apply_removals;
use crate::script::load::registry::{FileState, Handler, Loader, Registry, Test};
use crate::script::load::{formation_lists, validate};
use crate::script::mods::library::Library;
use crate::script::mods::order;
use crate::script::mods::source::{ModSource, is_test};
use crate::script::value::fields::Fields;
use crate::script::vm::host::Host;
use crate::script::vm::sandbox;
use crate::script::vm::seal::Role;
use crate::script::vm::stack::gate::Gate;
use mlua::Lua;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

/// A load with more faults than this is reported in part.
const MOST_FAULTS: usize = 100;

/// What running a test file needs beside the ruleset.
pub struct LuaState {
    pub lua: Lua,
    pub host: Rc<Host>,
    pub tests: Vec<Test>,
}

impl Library {
    pub fn load(&self, options: &LoadOptions) -> Loaded {
        let (loaded, _) = self.load_with_test(options, None);
        loaded
    }

    /// `test_file` is a mod's id and one of its files, to run after all the mods.
    pub(in crate::script) fn load_with_test(
        &self,
        options: &LoadOptions,
        test_file: Option<(&str, &str)>,
    ) -> (Loaded, Option<LuaState>) {
        let mut errors = self.faults.clone();
        let warnings = self.warnings.clone();
        let mods = order::load_order(self, &options.enabled, &options.disabled, &mut errors);
        let mut loaded = Loaded {
            rules: None,
            errors,
            warnings,
            mods,
            names: Names::default(),
            callbacks: Vec::new(),
            mods_with_global_effects: Default::default(),
        };

        let result = catch_panic("loading the mods", || self.run_and_link(options, test_file, &mut loaded));
        let state = match result.flatten() {
            Ok(state) => Some(state),
            Err(fault) => {
                loaded.errors.push(fault);
                None
            }
        };

        sort_errors(&mut loaded);
        if !loaded.errors.is_empty() {
            loaded.rules = None;
        }
        (loaded, state)
    }

    fn run_and_link(
        &self,
        options: &LoadOptions,
        test_file: Option<(&str, &str)>,
        loaded: &mut Loaded,
    ) -> Result<LuaState, Fault> {
        let host = Rc::new(Host::new());
        let registry = Rc::new(RefCell::new(Registry::default()));
        let library = Rc::new(self.clone());
        let (lua, gate) = sandbox::create(&host, install)?;
        // The built-in mods have no tables or functions as keys.
        if test_file.is_some() || loaded.mods.iter().any(|source| !source.is_built_in) {
            Gate::record_creation_order(&lua)?;
        }
        let sources = Rc::clone(&library);
        host.source_line.get_or_init(|| Box::new(move |origin| source_line(&sources, origin)));
        let load = Load { lua, host, registry, library };

        load.run_files(test_file, loaded)?;
        let mut rules = load.read_definitions(options, gate, loaded);
        let tests = load.empty_registry(&mut rules, loaded);
        load.seal()?;

        formation_lists::widen_formation_lists(&mut rules);
        if let Err(fault) = rules.assign_gaits() {
            loaded.errors.push(fault);
        }
        let rules = Rc::new(rules);
        *load.host.rules.borrow_mut() = Rc::downgrade(&rules);

        let findings = validate::check_ruleset(&rules, self);
        loaded.errors.extend(findings.errors);
        loaded.warnings.extend(findings.warnings);
        loaded.rules = Some(rules);
        loaded.callbacks = load.host.callback_origins();
        Ok(LuaState { lua: load.lua, host: load.host, tests })
    }
}

/// Puts the errors in load order, each once, and keeps only the first of a great many.
fn sort_errors(loaded: &mut Loaded) {
    let position = |fault: &Fault| {
        let origin = fault.origin.as_ref()?;
        Some((loaded.mods.iter().position(|source| source.id == origin.mod_id), origin.clone()))
    };
    loaded.errors.sort_by_cached_key(|fault| (position(fault), fault.message.clone()));
    loaded.errors.dedup();
    loaded.errors.truncate(MOST_FAULTS);
}

fn source_line(library: &Library, origin: &Origin) -> Option<String> {
    let document = library.document(origin)?;
    let index = origin.line?.checked_sub(1)?;
    document.text.lines().nth(index as usize).map(str::to_owned)
}

/// Whether the fault is only that a name is unknown, which an earlier fault kept from being registered.
fn follows_from_earlier_fault(fault: &Fault, registry: &Registry) -> bool {
    let Some(name) = &fault.culprit else { return false };
    let (_, bare) = split_id(name);
    fault.kind == FaultKind::UnknownId && registry.unregistered.iter().any(|lost| lost == bare)
}

/// What the steps of one load share.
struct Load {
    lua: Lua,
    host: Rc<Host>,
    registry: Rc<RefCell<Registry>>,
    library: Rc<Library>,
}

impl Load {
    fn loader(&self, source: &Arc<ModSource>, search_path: &[String], with_tests: bool) -> Loader {
        Loader {
            host: Rc::clone(&self.host),
            registry: Rc::clone(&self.registry),
            library: Rc::clone(&self.library),
            source: Arc::clone(source),
            search_path: search_path.into(),
            with_tests,
        }
    }

    /// Runs each mod's files and then the test file, and notes the names that they register.
    fn run_files(&self, test_file: Option<(&str, &str)>, loaded: &mut Loaded) -> Result<(), Fault> {
        let is_loaded = |id: &str| loaded.mods.iter().any(|source| source.id == id);
        // A game that replaces base may still require its libraries, such as the general.
        if !is_loaded(BASE_MOD)
            && let Some(base) = self.library.mods.get(BASE_MOD)
        {
            self.loader(base, &[BASE_MOD.to_owned()], false).prepare(&self.lua)?;
        }

        let mut test_loader = None;
        for source in &loaded.mods {
            let mut search_path = order::search_path(&self.library, source);
            search_path.retain(|id| is_loaded(id));
            let is_tested = test_file.is_some_and(|(id, _)| id == source.id);
            let loader = self.loader(source, &search_path, is_tested);
            loaded.names.search_paths.insert(source.id.clone(), search_path);
            loader.prepare(&self.lua)?;

            let mut files: Vec<&String> =
                source.lua.keys().filter(|file| !is_test(file) && !source.is_in_library(file)).collect();
            files.sort_by(|one, other| one.split('/').cmp(other.split('/')));
            for file in files {
                loader.run_file(&self.lua, file);
            }
            if is_tested {
                test_loader = Some(loader);
            }
        }
        if let Some(loader) = test_loader
            && let Some((_, file)) = test_file
        {
            loader.run_file(&self.lua, file);
        }

        let mut registry = self.registry.borrow_mut();
        registry.closed = true;
        for draft in &registry.drafts {
            loaded.names.add(draft.kind, draft.id);
        }
        Ok(())
    }

    /// Applies overrides, tweaks and removals to the drafts, and reads those that remain into a new ruleset.
    fn read_definitions(&self, options: &LoadOptions, gate: Gate, loaded: &mut Loaded) -> Ruleset {
        let (forced, mut faults) = finish_drafts(&self.lua, &self.host, &self.registry, &loaded.names, &options.tweaks);
        let all_names = loaded.names.clone();
        let removed_settings = apply_removals(&mut self.registry.borrow_mut(), &all_names, &mut loaded.names);

        let scripts = LuaScripts::new(self.lua.clone(), gate, Rc::clone(&self.host));
        let mut rules = Ruleset::new(loaded.names.clone(), Box::new(scripts));
        let sounds = self.library.sound_names(all_names.search_paths.keys());
        rules.sounds.clone_from(&sounds);
        rules.forced = forced;
        rules.removed_settings = removed_settings;
        for tweak in &options.tweaks {
            if let TweakPath::Side(path) = &tweak.path {
                rules.side_tweaks.push((path.clone(), tweak.value.clone()));
            }
        }

        let mut registry = self.registry.borrow_mut();
        for draft in &std::mem::take(&mut registry.drafts) {
            let reader = Reader {
                host: &self.host,
                library: &self.library,
                names: &all_names,
                removed: &loaded.names.removed,
                sounds: &sounds,
                draft,
                fields: Fields::of(&draft.definition),
            };
            faults.extend(reader.read_into(&mut rules));
            if let Some(warning) = validate::penalty_outweighs_bonus(draft) {
                loaded.warnings.push(warning);
            }
        }

        if let Some(fair_play) = &options.fair_play
            && let Err(fault) = fair_play.apply(&mut rules)
        {
            faults.push(fault.within("the challenge's `like`"));
        }

        let is_loaded = |id: &str| all_names.search_paths.contains_key(id);
        for fault in faults {
            if !follows_from_earlier_fault(&fault, &registry) {
                loaded.errors.push(self.library.with_provider_hint(fault, is_loaded));
            }
        }
        rules
    }

    /// Moves the hooks, handlers and faults out of the registry, and returns its tests.
    fn empty_registry(&self, rules: &mut Ruleset, loaded: &mut Loaded) -> Vec<Test> {
        let registry = &mut *self.registry.borrow_mut();
        loaded.errors.append(&mut registry.faults);
        loaded.mods_with_global_effects = std::mem::take(&mut registry.mods_with_global_effects);
        // The globals hold the loaders, which hold the registry, so this cycle would never be freed.
        registry.own_globals.clear();

        rules.hooks.append(&mut registry.hooks);
        for &Handler { event, order, callback } in &registry.handlers {
            rules.handlers[event as usize].push((order, callback));
        }
        for handlers in &mut rules.handlers {
            handlers.sort_unstable();
        }
        std::mem::take(&mut registry.tests)
    }

    fn seal(&self) -> Result<(), Fault> {
        let registry = self.registry.borrow();
        let mut modules = Vec::new();
        let mut libraries = Vec::new();
        for ((mod_id, file), state) in &registry.files {
            match (state, self.library.mods[mod_id].role_of(file)) {
                (FileState::Done(module), Role::Mod) => modules.push(module.clone()),
                (FileState::Done(module), Role::Library) => libraries.push(module.clone()),
                _ => {}
            }
        }
        sandbox::seal(&self.host, modules, libraries)
    }
}
