//! The `acies` table: what a mod's files can call while they load.

use crate::rules::content::{DamageType, Id, Kind, is_usable_name, split_id};
use crate::rules::hooks::Hook;
use crate::rules::{Fault, Origin, StringEnum};
use crate::script::load::lookups::{add_setting_functions, definition_function, text_argument, word_argument};
use crate::script::load::registry::{Draft, Handler, Loader, Override, Patch, Removal, Test};
use crate::script::mods::source::is_test;
use crate::script::value::located_value::LocatedValue;
use crate::script::vm::describe::describe;
use crate::script::vm::errors::caller;
use crate::script::vm::host::Host;
use crate::script::vm::natives::function;
use mlua::{Function, Lua, Table, Value};

/// The limit on the definitions, hooks, handlers and tests of all mods together.
const MOST_REGISTERED: u32 = 50_000;

fn function_argument(value: Value) -> Result<Function, Fault> {
    value.as_function().cloned().ok_or_else(|| Fault::new(format!("expected a function, found {}", describe(&value))))
}

/// What a registering function was called with. Any that the caller left out are nil.
type Arguments = (Value, Value, Value);

/// It is given the call's arguments, where the call was written, and its place in load order.
type Registration = fn(&Loader, Arguments, Origin, u32) -> Result<(), Fault>;

/// The registering functions of `acies`, other than `register_<kind>`.
const OTHER_FUNCTIONS: [(&str, Registration); 6] = [
    ("defaults", Loader::add_defaults),
    ("override", Loader::add_override),
    ("remove", Loader::add_removal),
    ("hook", Loader::add_hook),
    ("on", Loader::add_handler),
    ("test", Loader::add_test),
];

pub fn function_names() -> Vec<String> {
    Kind::names()
        .map(|kind| format!("register_{kind}"))
        .chain(OTHER_FUNCTIONS.map(|(name, _)| name.to_owned()))
        .chain(["setting", "settings", "definition", "exists", "cached", "strike"].map(str::to_owned))
        .collect()
}

impl Loader {
    fn copy(&self, value: &Value, origin: Origin) -> Result<LocatedValue, Fault> {
        if !value.is_table() {
            return Err(Fault::new(format!("expected a table of fields, found {}", describe(value))));
        }
        let source = self.library.mods.get(&origin.mod_id).and_then(|source| source.lua.get(&origin.file)).cloned();
        LocatedValue::of(&self.host, value, origin, source)
    }

    fn add_draft(&self, kind: Kind, (name, fields, _): Arguments, origin: Origin, order: u32) -> Result<(), Fault> {
        let name = text_argument(&name, "the id")?;
        let bare = name.strip_prefix(&format!("{}:", self.source.id)).unwrap_or(&name);
        if bare.contains(':') {
            let fault = Fault::new(format!("`{name}` is another mod's id")).about(&name);
            return Err(fault.hint("register a bare name, or change that mod's with `acies.override`"));
        }
        if !is_usable_name(bare) {
            let fault = Fault::new(format!("{name:?} cannot be an id"));
            return Err(fault.hint("an id is 1 to 64 letters, digits, `_` or `-`"));
        }

        let id = Id::from(&format!("{}:{bare}", self.source.id));
        let mut definition = match self.copy(&fields, origin) {
            Ok(definition) => definition,
            Err(fault) => {
                self.registry.borrow_mut().unregistered.push(bare.to_owned());
                return Err(fault);
            }
        };
        self.registry.borrow().fill_in_defaults(kind, &mut definition);
        let place = definition.place.clone();
        self.insert_draft(Draft { kind, id, definition: definition.into(), order, based_on: None })?;

        // A damage type brings a stat for dealing it and a stat for resisting it.
        if kind == Kind::DamageType {
            for family in ["damage", "armour"] {
                let id = DamageType::stat_of(id, family);
                let definition = LocatedValue::empty_table(&place).into();
                self.insert_draft(Draft { kind: Kind::Stat, id, definition, order, based_on: None })?;
            }
        }
        Ok(())
    }

    fn insert_draft(&self, draft: Draft) -> Result<(), Fault> {
        let Draft { kind, id, .. } = draft;
        let registry = &mut *self.registry.borrow_mut();
        if let Some(first) = registry.draft(kind, id) {
            let (_, bare) = split_id(&id);
            return Err(Fault::new(format!("duplicate id: the {kind} `{id}` is registered twice"))
                .about(bare)
                .related("first registered here", first.definition.place.origin())
                .hint("give it another name, or change the first with `acies.override`"));
        }
        if kind == Kind::Rule {
            registry.mods_with_global_effects.insert(self.source.id.clone());
        }
        registry.positions.insert((kind, id), registry.drafts.len());
        registry.drafts.push(draft);
        Ok(())
    }

    fn add_override(&self, (kind, name, patch): Arguments, origin: Origin, _: u32) -> Result<(), Fault> {
        let kind = word_argument(&kind, "kind")?;
        let name = text_argument(&name, "the id")?;
        let patch = match patch {
            Value::Function(edit) => Patch::Function(edit),
            table => Patch::Table(self.copy(&table, origin.clone())?),
        };
        self.registry.borrow_mut().overrides.push(Override { kind, name, patch, origin });
        Ok(())
    }

    fn add_defaults(&self, (kind, fields, _): Arguments, origin: Origin, _: u32) -> Result<(), Fault> {
        let kind = word_argument(&kind, "kind")?;
        let fields = self.copy(&fields, origin)?;
        self.registry.borrow_mut().defaults.push((kind, fields));
        Ok(())
    }

    fn add_removal(&self, (kind, name, _): Arguments, origin: Origin, _: u32) -> Result<(), Fault> {
        let removal = Removal { kind: word_argument(&kind, "kind")?, name: text_argument(&name, "the id")?, origin };
        self.registry.borrow_mut().removals.push(removal);
        Ok(())
    }

    /// While files are loading, this knows only what has been registered so far.
    fn exists(&self, kind: &Value, name: &Value) -> Result<bool, Fault> {
        let kind = word_argument(kind, "kind")?;
        let name = text_argument(name, "the id")?;
        if let Ok(rules) = self.host.loaded_rules() {
            return Ok(rules.names.find(kind, &name, Some(&self.source.id)).is_some());
        }

        let is_meant = |id: Id| {
            let (owner, bare) = split_id(&id);
            id == name.as_str() || (bare == name && self.search_path.iter().any(|searched| searched == owner))
        };
        Ok(self.registry.borrow().drafts.iter().any(|draft| draft.kind == kind && is_meant(draft.id)))
    }

    fn add_hook(&self, (kind, hook, _): Arguments, origin: Origin, order: u32) -> Result<(), Fault> {
        let kind = word_argument(&kind, "hook")?;
        let callback = self.host.keep(&function_argument(hook)?, &origin, format!("the hook `{kind}`"));
        self.registry.borrow_mut().hooks.push(Hook { kind, order, callback });
        Ok(())
    }

    fn add_handler(&self, (kind, handler, _): Arguments, origin: Origin, order: u32) -> Result<(), Fault> {
        let kind = word_argument(&kind, "event")?;
        let callback = self.host.keep(&function_argument(handler)?, &origin, format!("the handler of `{kind}`"));
        self.registry.borrow_mut().handlers.push(Handler { event: kind, order, callback });
        Ok(())
    }

    fn add_test(&self, (title, body, _): Arguments, origin: Origin, _: u32) -> Result<(), Fault> {
        if !self.with_tests && !is_test(&origin.file) {
            return Err(Fault::new("a test belongs in a file under the mod's `tests` folder"));
        }
        let test = Test { title: text_argument(&title, "the title")?, body: function_argument(body)?, origin };
        self.registry.borrow_mut().tests.push(test);
        Ok(())
    }

    /// Counts a registration, and returns its place in load order.
    fn next_order(&self) -> Result<u32, Fault> {
        let registry = &mut *self.registry.borrow_mut();
        registry.count += 1;
        if registry.closed {
            return Err(Fault::new("registering works only while a mod's files load, not in a callback or test"));
        }
        if registry.count > MOST_REGISTERED {
            return Err(Fault::new("the mods are past the limit of 50,000 registrations"));
        }
        Ok(registry.count)
    }

    /// Wraps `add` as a Lua function. A faulty registration is noted and its file goes on, so that one load finds every
    /// fault.
    fn registering_function(
        &self,
        lua: &Lua,
        add: impl Fn(&Self, Arguments, Origin, u32) -> Result<(), Fault> + 'static,
    ) -> mlua::Result<Function> {
        let loader = self.clone();
        function(lua, &self.host, move |lua, _, arguments: Arguments| {
            let order = loader.next_order()?;
            let origin = caller(lua).unwrap_or_else(|| loader.source.origin(""));
            if let Err(fault) = add(&loader, arguments, origin.clone(), order) {
                loader.registry.borrow_mut().faults.push(fault.at(origin));
            }
            Ok(())
        })
    }

    pub fn acies_table(&self, lua: &Lua) -> mlua::Result<Table> {
        let acies = lua.create_table()?;
        for &kind in Kind::ALL {
            let add = move |loader: &Self, arguments, origin, order| loader.add_draft(kind, arguments, origin, order);
            acies.set(format!("register_{kind}"), self.registering_function(lua, add)?)?;
        }
        for (name, add) in OTHER_FUNCTIONS {
            let noted = move |loader: &Self, arguments, origin, order| {
                loader.registry.borrow_mut().mods_with_global_effects.insert(loader.source.id.clone());
                add(loader, arguments, origin, order)
            };
            acies.set(name, self.registering_function(lua, noted)?)?;
        }

        let loader = self.clone();
        let exists = function(lua, &self.host, move |_, _, (kind, name): (Value, Value)| loader.exists(&kind, &name))?;
        acies.set("exists", exists)?;
        acies.set("cached", &self.host.prelude().cached)?;
        acies.set("strike", self.host.strike.get())?;
        add_setting_functions(lua, &self.host, &self.source.id, &acies)?;
        acies.set("definition", definition_function(lua, &self.host, &self.source.id)?)?;

        let unknown = |_: &Lua, _: &Host, (_, name): (Value, String)| {
            Err::<(), _>(Fault::unknown("function of `acies`", &name, function_names().iter().map(String::as_str)))
        };
        let metatable = lua.create_table_from([("__index", function(lua, &self.host, unknown)?)])?;
        acies.set_metatable(Some(metatable))?;
        acies.set_readonly(true);
        Ok(acies)
    }
}
