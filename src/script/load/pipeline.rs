//! Loading mods into a ruleset.

use crate::rules::content::{BASE_MOD, Names, Ruleset, TweakPath, split_id};
use crate::rules::{Fault, FaultKind, catch_panic};
use crate::script::api::callbacks::LuaScripts;
use crate::script::api::dispatch::install;
use crate::script::load::based_on::finish_drafts;
use crate::script::load::definitions::Reader;
use crate::script::load::loaded::Loaded;
use crate::script::load::options::LoadOptions;
use crate::script::load::overrides::apply_removals;
use crate::script::load::registry::{FileState, Loader, Registry, Test};
use crate::script::load::{formation_lists, validate};
use crate::script::mods::library::Library;
use crate::script::mods::order;
use crate::script::mods::source::{ModSource, is_test};
use crate::script::value::fields::Fields;
use crate::script::vm::host::Host;
use crate::script::vm::sandbox;
use crate::script::vm::seal::Role;
use crate::script::vm::stack::Gate;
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
        self.load_with_test(options, None).0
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
            acting: Default::default(),
        };
        let ran = catch_panic("loading the mods", || self.run_and_link(options, test_file, &mut loaded));
        let state = ran.flatten().map_err(|fault| loaded.errors.push(fault)).ok();

        let position = |fault: &Fault| {
            let origin = fault.origin.as_ref()?;
            Some((loaded.mods.iter().position(|source| source.id == origin.mod_id), origin.clone()))
        };
        loaded.errors.sort_by_cached_key(|fault| (position(fault), fault.message.clone()));
        loaded.errors.dedup();
        loaded.errors.truncate(MOST_FAULTS);
        loaded.rules = loaded.rules.filter(|_| loaded.errors.is_empty());
        (loaded, state)
    }

    fn seal(&self, host: &Host, registry: &Registry) -> Result<(), Fault> {
        let mut modules = Vec::new();
        let mut libraries = Vec::new();
        for ((mod_id, file), state) in &registry.files {
            match (state, self.mods[mod_id].role_of(file)) {
                (FileState::Done(module), Role::Mod) => modules.push(module.clone()),
                (FileState::Done(module), Role::Library) => libraries.push(module.clone()),
                _ => {}
            }
        }
        sandbox::seal(host, modules, libraries)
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
            Gate::note_births(&lua)?;
        }
        let sources = Rc::clone(&library);
        host.source_line.get_or_init(|| {
            Box::new(move |origin| {
                Some(sources.document(origin)?.text.lines().nth(origin.line?.checked_sub(1)? as usize)?.to_owned())
            })
        });
        let loader_for = |source: &Arc<ModSource>, path: &[String], with_tests| Loader {
            host: Rc::clone(&host),
            registry: Rc::clone(&registry),
            library: Rc::clone(&library),
            source: Arc::clone(source),
            search_path: path.into(),
            with_tests,
        };
        // A game that replaces base may still require its libraries, such as the general.
        if let Some(base) = self.mods.get(BASE_MOD).filter(|_| loaded.mods.iter().all(|source| source.id != BASE_MOD)) {
            loader_for(base, &[BASE_MOD.to_owned()], false).prepare(&lua)?;
        }
        let mut tested = None;
        for source in &loaded.mods {
            let mut path = order::search_path(self, source);
            path.retain(|id| loaded.mods.iter().any(|other| other.id == *id));
            let loader = loader_for(source, &path, test_file.is_some_and(|(id, _)| id == source.id));
            loaded.names.search_paths.insert(source.id.clone(), path);
            loader.prepare(&lua)?;
            let mut files: Vec<&String> =
                source.lua.keys().filter(|file| !is_test(file) && !source.is_in_library(file)).collect();
            files.sort_by(|one, other| one.split('/').cmp(other.split('/')));
            for file in files {
                loader.run_file(&lua, file);
            }
            tested = tested.or(loader.with_tests.then_some(loader));
        }
        if let Some((loader, (_, file))) = tested.zip(test_file) {
            loader.run_file(&lua, file);
        }

        registry.borrow_mut().closed = true;
        registry.borrow().drafts.iter().for_each(|draft| loaded.names.add(draft.kind, draft.id));
        let (forced, mut faults) = finish_drafts(&lua, &host, &registry, &loaded.names, &options.tweaks);
        let all_names = loaded.names.clone();
        let removed_settings = apply_removals(&mut registry.borrow_mut(), &all_names, &mut loaded.names);
        let mut rules =
            Ruleset::new(loaded.names.clone(), Box::new(LuaScripts::new(lua.clone(), gate, Rc::clone(&host))));
        rules.forced = forced;
        rules.removed_settings = removed_settings;
        for tweak in &options.tweaks {
            if let TweakPath::Side(path) = &tweak.path {
                rules.restaged.push((path.clone(), tweak.value.clone()));
            }
        }
        let tests = {
            let registry = &mut *registry.borrow_mut();
            for draft in &std::mem::take(&mut registry.drafts) {
                let reader = Reader {
                    host: &host,
                    library: self,
                    names: &all_names,
                    removed: &loaded.names.removed,
                    draft,
                    fields: Fields::of(&draft.definition),
                };
                faults.extend(reader.read_into(&mut rules));
                loaded.warnings.extend(validate::penalty_outweighs_bonus(draft));
            }
            let follows_from_another = |fault: &Fault| {
                let name = fault.culprit.as_deref().filter(|_| fault.kind == FaultKind::UnknownId);
                name.is_some_and(|name| registry.unregistered.iter().any(|lost| lost == split_id(name).1))
            };
            for fault in faults.into_iter().filter(|fault| !follows_from_another(fault)) {
                loaded.errors.push(self.with_provider_hint(fault, |id| all_names.search_paths.contains_key(id)));
            }
            loaded.errors.append(&mut registry.faults);
            loaded.acting = std::mem::take(&mut registry.acting);
            // They hold the loaders, which hold the registry.
            registry.own_globals.clear();
            rules.hooks.append(&mut registry.hooks);
            for &(kind, order, handler) in &registry.handlers {
                rules.handlers[kind as usize].push((order, handler));
            }
            for handlers in &mut rules.handlers {
                handlers.sort_unstable();
            }
            std::mem::take(&mut registry.tests)
        };
        self.seal(&host, &registry.borrow())?;
        formation_lists::widen_formation_lists(&mut rules);
        loaded.errors.extend(rules.sort_out_gaits().err());
        let rules = Rc::new(rules);
        *host.rules.borrow_mut() = Rc::downgrade(&rules);
        let (misspelt, doubtful) = validate::misspelt_words(&rules);
        let (clashes, shared) = validate::shared_symbols(&rules);
        loaded
            .errors
            .extend([validate::loops(&rules), clashes, validate::failing_layouts(&rules, self), misspelt].concat());
        loaded.warnings.extend([doubtful, shared].concat());
        (loaded.rules, loaded.callbacks) = (Some(rules), host.callback_origins());
        Ok(LuaState { lua, host, tests })
    }
}
