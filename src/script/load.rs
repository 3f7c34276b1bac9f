//! Loading mods into a ruleset.

use super::budget::Allowance;
use super::callbacks::LuaScripts;
use super::datum::{Label, LocatedValue, Shape};
use super::definitions::Reader;
use super::fields::Fields;
use super::host::Host;
use super::register::{Loader, Override, Patch, Registry, Test};
use super::source::is_test;
use super::{Library, ModSource, link, order, sandbox};
use crate::files::SavedMod;
use crate::rules::content::{Kind, Names, Ruleset, split_id};
use crate::rules::{Fault, Origin, StringEnum};
use mlua::{Lua, Value};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

/// A load with more faults than this is reported in part.
const MOST_FAULTS: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// Optional mods to switch on.
    pub enabled: Vec<String>,
    pub tweaks: Vec<Tweak>,
}

/// One registered number, set from outside: `formation.box.bonus.melee_armour`.
#[derive(Clone, Debug, PartialEq)]
pub struct Tweak {
    pub path: String,
    pub value: f64,
}

pub struct Loaded {
    /// None if there are errors.
    pub rules: Option<Rc<Ruleset>>,
    pub errors: Vec<Fault>,
    pub warnings: Vec<Fault>,
    /// In load order.
    pub mods: Vec<Arc<ModSource>>,
    /// What was registered, even by a load with errors.
    pub names: Names,
    /// Where each function that the engine calls begins.
    pub(super) callbacks: Vec<Origin>,
}

impl Loaded {
    pub fn into_rules(self) -> Result<Rc<Ruleset>, Vec<Fault>> {
        self.rules.ok_or(self.errors)
    }

    pub fn saved_mods(&self) -> Vec<SavedMod> {
        let saved = |source: &Arc<ModSource>| SavedMod {
            id: source.id.clone(),
            version: source.manifest.version.clone(),
            hash: source.rules_hash(),
        };
        self.mods.iter().map(saved).collect()
    }
}

/// What running a test file needs beside the ruleset.
pub(super) struct Workings {
    pub lua: Lua,
    pub host: Rc<Host>,
    pub tests: Vec<Test>,
}

impl Library {
    pub fn load(&self, options: &LoadOptions) -> Loaded {
        self.load_with_test(options, None).0
    }

    /// `test_file` is a mod's id and one of its files, to run after all the mods.
    pub(super) fn load_with_test(
        &self,
        options: &LoadOptions,
        test_file: Option<(&str, &str)>,
    ) -> (Loaded, Option<Workings>) {
        let (mut errors, warnings) = (self.faults.clone(), self.warnings.clone());
        let mods = order::load_order(self, &options.enabled, &mut errors);
        let mut loaded = Loaded { rules: None, errors, warnings, mods, names: Names::default(), callbacks: Vec::new() };
        let workings =
            self.run_and_link(options, test_file, &mut loaded).map_err(|fault| loaded.errors.push(fault)).ok();

        let position = |fault: &Fault| {
            let origin = fault.origin.as_ref()?;
            Some((loaded.mods.iter().position(|source| source.id == origin.mod_id), origin.clone()))
        };
        loaded.errors.sort_by_cached_key(|fault| (position(fault), fault.message.clone()));
        loaded.errors.dedup();
        loaded.errors.truncate(MOST_FAULTS);
        loaded.rules = loaded.rules.filter(|_| loaded.errors.is_empty());
        (loaded, workings)
    }

    fn run_and_link(
        &self,
        options: &LoadOptions,
        test_file: Option<(&str, &str)>,
        loaded: &mut Loaded,
    ) -> Result<Workings, Fault> {
        let (host, registry, library) =
            (Rc::new(Host::new()), Rc::new(RefCell::new(Registry::default())), Rc::new(self.clone()));
        let lua = sandbox::create(&host)?;
        let mut tested = None;
        for source in &loaded.mods {
            let path = order::search_path(self, source);
            let loader = Loader {
                host: Rc::clone(&host),
                registry: Rc::clone(&registry),
                library: Rc::clone(&library),
                source: Arc::clone(source),
                search_path: path.as_slice().into(),
                with_tests: test_file.is_some_and(|(id, _)| id == source.id),
            };
            loaded.names.search_paths.insert(source.id.clone(), path);
            loader.prepare(&lua)?;
            let mut files: Vec<&String> = source.lua.keys().filter(|file| !is_test(file)).collect();
            files.sort_by(|one, other| one.split('/').cmp(other.split('/')));
            files.into_iter().for_each(|file| loader.run_file(file));
            tested = tested.or(loader.with_tests.then_some(loader));
        }
        if let Some((loader, (_, file))) = tested.zip(test_file) {
            loader.run_file(file);
        }

        registry.borrow_mut().closed = true;
        registry.borrow().drafts.iter().for_each(|draft| loaded.names.add(draft.kind, draft.id));
        let overrides = std::mem::take(&mut registry.borrow_mut().overrides);
        let mut faults: Vec<Fault> = overrides
            .into_iter()
            .filter_map(|patch| apply_override(&lua, &host, &registry, &loaded.names, patch).err())
            .collect();
        faults.extend(
            options
                .tweaks
                .iter()
                .filter_map(|tweak| apply_tweak(&mut registry.borrow_mut(), &loaded.names, tweak).err()),
        );

        let mut rules = Ruleset::new(loaded.names.clone(), Box::new(LuaScripts::new(lua.clone(), Rc::clone(&host))));
        let tests = {
            let registry = &mut *registry.borrow_mut();
            for draft in &std::mem::take(&mut registry.drafts) {
                let reader = Reader {
                    host: &host,
                    library: self,
                    names: &loaded.names,
                    draft,
                    fields: Fields::of(&draft.datum),
                };
                faults.extend(reader.read_into(&mut rules));
                loaded.warnings.extend(link::poor_bargain(draft));
            }
            let follows_from_another = |fault: &Fault| {
                let name = fault
                    .culprit
                    .as_deref()
                    .filter(|_| fault.message.contains("unknown ") && !fault.message.contains("unknown field"));
                name.is_some_and(|name| registry.casualties.iter().any(|lost| lost == split_id(name).1))
            };
            loaded.errors.extend(faults.into_iter().filter(|fault| !follows_from_another(fault)));
            loaded.errors.append(&mut registry.faults);
            rules.hooks = std::mem::take(&mut registry.hooks);
            registry.handlers.iter().for_each(|&(kind, handler)| rules.handlers[kind as usize].push(handler));
            std::mem::take(&mut registry.tests)
        };
        link::widen_formation_lists(&mut rules);
        let rules = Rc::new(rules);
        *host.rules.borrow_mut() = Rc::downgrade(&rules);
        let (misspelt, doubtful) = link::misspelt_words(&rules);
        loaded.errors.extend(
            [link::loops(&rules), link::shared_symbols(&rules), link::failing_layouts(&rules, self), misspelt].concat(),
        );
        loaded.warnings.extend(doubtful);
        (loaded.rules, loaded.callbacks) = (Some(rules), host.callback_origins());
        Ok(Workings { lua, host, tests })
    }
}

fn apply_override(
    lua: &Lua,
    host: &Host,
    registry: &RefCell<Registry>,
    names: &Names,
    change: Override,
) -> Result<(), Fault> {
    let Override { kind, name, patch, origin } = change;
    let id = names
        .resolve(kind, &name, Some(&origin.mod_id))
        .map_err(|fault| fault.within("cannot override").at(origin.clone()))?;
    let Some(mut datum) = registry.borrow_mut().draft(kind, id).map(|draft| draft.datum.clone()) else { return Ok(()) };
    match patch {
        Patch::Table(patch) if patch.entries().is_some_and(|entries| entries.is_empty()) => {}
        Patch::Table(patch) => datum.merge(patch),
        Patch::Function(edit) => {
            let edited = host.metered(Allowance::CALLBACK, || {
                let definition = datum.to_lua(lua)?;
                let returned: Value = edit.call(&definition)?;
                LocatedValue::of(host, if returned.is_table() { &returned } else { &definition }, origin.clone(), None)
            });
            let mut edited = edited.map_err(|fault| fault.at(origin.clone()))?;
            edited.inherit_origins(&datum);
            datum = edited;
        }
    }
    registry.borrow_mut().draft(kind, id).into_iter().for_each(|draft| draft.datum = datum.clone());
    Ok(())
}

fn apply_tweak(registry: &mut Registry, names: &Names, tweak: &Tweak) -> Result<(), Fault> {
    let within = |fault: Fault| fault.within(format!("cannot vary `{}`", tweak.path));
    let parts: Vec<&str> = tweak.path.split('.').collect();
    let [kind, name, fields @ ..] = &parts[..] else { return Err(within(Fault::new("expected KIND.ID.FIELD"))) };
    let kind = Kind::from_name(kind).ok_or_else(|| within(Fault::unknown("kind", kind, Kind::names())))?;
    let id = names.resolve(kind, name, None).map_err(within)?;
    let draft = registry
        .draft(kind, id)
        .filter(|_| !fields.is_empty())
        .ok_or_else(|| within(Fault::new("expected KIND.ID.FIELD")))?;
    let origin = Rc::new(Origin { mod_id: split_id(&id).0.to_owned(), ..Origin::default() });
    let mut datum = &mut draft.datum;
    for field in fields {
        let Shape::Table(entries) = &mut datum.shape else {
            return Err(within(Fault::new(format!("nothing holds `{field}`"))));
        };
        let empty = LocatedValue { shape: Shape::Table(Default::default()), origin: Rc::clone(&origin) };
        datum = entries.entry(field.parse().map_or_else(|_| Label::name(field), Label::Position)).or_insert(empty);
    }
    *datum = LocatedValue { shape: Shape::Number(tweak.value), origin };
    Ok(())
}
