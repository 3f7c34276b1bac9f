//! The `acies` table and `require`: what a mod's files can call while they load.

use super::budget::Allowance;
use super::datum::Datum;
use super::errors::{caller, chunk_name, syntax_fault};
use super::host::Host;
use super::sandbox::{self, function};
use super::source::is_test;
use super::{Library, ModSource};
use crate::rules::*;
use mlua::{Function, Lua, Table, Value};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

/// Definitions, hooks, handlers and tests of all mods together.
const MOST_REGISTERED: u32 = 50_000;

pub struct Draft {
    pub kind: Kind,
    pub id: Id,
    pub datum: Datum,
    /// Its place in load order, among hooks and overrides too.
    pub order: u32,
}

pub enum Patch {
    Table(Datum),
    Function(Function),
}

pub struct Override {
    pub kind: Kind,
    pub name: String,
    pub patch: Patch,
    pub origin: Origin,
}

pub struct Test {
    pub title: String,
    pub body: Function,
    pub origin: Origin,
}

enum FileState {
    Ready(Function),
    Running,
    Done(Value),
    Failed(Fault),
}

/// All that the files of a load have registered.
#[derive(Default)]
pub struct Registry {
    pub drafts: Vec<Draft>,
    pub overrides: Vec<Override>,
    pub hooks: Hooks,
    pub handlers: Vec<(EventKind, Callback)>,
    pub tests: Vec<Test>,
    pub faults: Vec<Fault>,
    /// Names that a faulty file or table would have registered. References to them are not faults of their own.
    pub casualties: Vec<String>,
    /// Registering is over.
    pub closed: bool,
    positions: BTreeMap<(Kind, Id), usize>,
    count: u32,
    files: BTreeMap<(String, String), FileState>,
}

impl Registry {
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

fn text_argument(value: &Value, what: &str) -> Result<String, Fault> {
    let text = value.as_string().map(|text| text.to_string_lossy());
    text.ok_or_else(|| Fault::new(format!("expected {what} as a string, found {}", super::api::describe(value))))
}

fn word_argument<W: Word>(value: &Value, what: &str) -> Result<W, Fault> {
    let text = text_argument(value, &format!("the {what}"))?;
    W::from_word(&text).ok_or_else(|| Fault::unknown(what, &text, W::words()))
}

fn function_argument(value: Value) -> Result<Function, Fault> {
    value
        .as_function()
        .cloned()
        .ok_or_else(|| Fault::new(format!("expected a function, found {}", super::api::describe(&value))))
}

type Arguments = (Value, Value, Value);
type Registration = fn(&Loader, Arguments, Origin, u32) -> Result<(), Fault>;

/// The functions of `acies`, but for `register_<kind>`.
const OTHER_FUNCTIONS: [(&str, Registration); 4] = [
    ("override", Loader::add_override),
    ("hook", Loader::add_hook),
    ("on", Loader::add_handler),
    ("test", Loader::add_test),
];

pub fn function_names() -> Vec<String> {
    Kind::words()
        .map(|kind| format!("register_{kind}"))
        .chain(OTHER_FUNCTIONS.map(|entry| entry.0.to_owned()))
        .collect()
}

impl Loader {
    fn copy(&self, value: &Value, origin: Origin) -> Result<Datum, Fault> {
        if !value.is_table() {
            return Err(Fault::new(format!("expected a table of fields, found {}", super::api::describe(value))));
        }
        let source = self.library.mods.get(&origin.mod_id).and_then(|source| source.lua.get(&origin.file));
        Datum::of(&self.host, value, origin, source)
    }

    fn add_draft(&self, kind: Kind, (name, fields, _): Arguments, origin: Origin, order: u32) -> Result<(), Fault> {
        let name = text_argument(&name, "the id")?;
        let bare = name.strip_prefix(&format!("{}:", self.source.id)).unwrap_or(&name);
        if bare.contains(':') {
            let fault = Fault::new(format!("`{name}` is another mod's id")).about(&name);
            return Err(fault.hint("register a bare name, or change that mod's with `acies.override`"));
        } else if bare.is_empty()
            || bare.len() > 64
            || !bare.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
        {
            return Err(
                Fault::new(format!("{name:?} cannot be an id")).hint("an id is 1 to 64 letters, digits, `_` or `-`")
            );
        }
        let id = Id::from(&format!("{}:{bare}", self.source.id));
        let datum =
            self.copy(&fields, origin).inspect_err(|_| self.registry.borrow_mut().casualties.push(bare.to_owned()))?;
        let registry = &mut *self.registry.borrow_mut();
        if let Some(first) = registry.draft(kind, id) {
            return Err(Fault::new(format!("duplicate id: the {kind} `{id}` is registered twice"))
                .about(bare)
                .related("first registered here", (*first.datum.origin).clone())
                .hint("give it another name, or change the first with `acies.override`"));
        }
        registry.positions.insert((kind, id), registry.drafts.len());
        registry.drafts.push(Draft { kind, id, datum, order });
        Ok(())
    }

    fn add_override(&self, (kind, name, patch): Arguments, origin: Origin, _: u32) -> Result<(), Fault> {
        let (kind, name) = (word_argument(&kind, "kind")?, text_argument(&name, "the id")?);
        let patch = match patch {
            Value::Function(edit) => Patch::Function(edit),
            table => Patch::Table(self.copy(&table, origin.clone())?),
        };
        self.registry.borrow_mut().overrides.push(Override { kind, name, patch, origin });
        Ok(())
    }

    fn add_hook(&self, (kind, hook, _): Arguments, origin: Origin, order: u32) -> Result<(), Fault> {
        let (kind, callback) = (word_argument(&kind, "hook")?, self.host.keep(&function_argument(hook)?, &origin));
        self.registry.borrow_mut().hooks.push(Hook { kind, order, callback });
        Ok(())
    }

    fn add_handler(&self, (kind, handler, _): Arguments, origin: Origin, _: u32) -> Result<(), Fault> {
        let entry = (word_argument(&kind, "event")?, self.host.keep(&function_argument(handler)?, &origin));
        self.registry.borrow_mut().handlers.push(entry);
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

    /// A faulty registration is noted and its file goes on, so that one load finds every fault.
    fn registering(
        &self,
        lua: &Lua,
        add: impl Fn(&Self, Arguments, Origin, u32) -> Result<(), Fault> + 'static,
    ) -> mlua::Result<Function> {
        let loader = self.clone();
        function(lua, &self.host, move |lua, _, arguments: Arguments| {
            let order = {
                let registry = &mut *loader.registry.borrow_mut();
                registry.count += 1;
                if registry.closed {
                    return Err(Fault::new(
                        "registering works only while a mod's files load, not in a callback or test",
                    ));
                } else if registry.count > MOST_REGISTERED {
                    return Err(Fault::new("the mods are past the limit of 50,000 registrations"));
                }
                registry.count
            };
            let origin = caller(lua).unwrap_or_else(|| loader.source.origin(""));
            if let Err(fault) = add(&loader, arguments, origin.clone(), order) {
                loader.registry.borrow_mut().faults.push(fault.at(origin));
            }
            Ok(())
        })
    }

    fn acies_table(&self, lua: &Lua) -> mlua::Result<Table> {
        let acies = lua.create_table()?;
        for &kind in Kind::ALL {
            let add = move |loader: &Self, arguments, origin, order| loader.add_draft(kind, arguments, origin, order);
            acies.set(format!("register_{kind}"), self.registering(lua, add)?)?;
        }
        for (name, add) in OTHER_FUNCTIONS {
            acies.set(name, self.registering(lua, add)?)?;
        }
        let unknown = |_: &Lua, _: &Host, (_, name): (Value, String)| {
            Err::<(), _>(Fault::unknown("function of `acies`", &name, function_names().iter().map(String::as_str)))
        };
        let metatable = lua.create_table_from([("__index", function(lua, &self.host, unknown)?)])?;
        acies.set_metatable(Some(metatable))?;
        acies.set_readonly(true);
        Ok(acies)
    }

    /// Gives the mod its globals, and makes each of its files ready to run.
    pub fn prepare(&self, lua: &Lua) -> Result<(), Fault> {
        let environment = sandbox::environment(lua, &self.host)?;
        environment.raw_set("acies", self.acies_table(lua)?)?;
        let loader = self.clone();
        environment.raw_set("require", function(lua, &self.host, move |_, _, name: Value| loader.require(&name))?)?;
        environment.set_safeenv(true);
        for (file, source) in self.source.lua.iter().filter(|(file, _)| self.with_tests || !is_test(file)) {
            let state = match source.bytecode.get_or_init(|| sandbox::compile(&source.document.text)) {
                Ok(code) => {
                    FileState::Ready(sandbox::instantiate(lua, code, &chunk_name(&self.source.id, file), &environment)?)
                }
                Err(message) => {
                    FileState::Failed(syntax_fault(message, self.source.origin(file), &source.document.text))
                }
            };
            self.registry.borrow_mut().files.insert((self.source.id.clone(), file.clone()), state);
        }
        Ok(())
    }

    /// Runs one of this mod's files unless it has run, and notes its fault if it has one.
    pub fn run_file(&self, file: &str) {
        if let Err(fault) = self.host.metered(Allowance::CALLBACK, || self.value_of(&self.source.id, file)) {
            let registry = &mut *self.registry.borrow_mut();
            registry.faults.push(fault.at(self.source.origin(file)));
            let quoted = self.source.lua.get(file).into_iter().flat_map(|lua| lua.document.text.split(['"', '\'']));
            registry.casualties.extend(quoted.filter(|word| word.len() <= 64).map(str::to_owned));
        }
    }

    fn value_of(&self, mod_id: &str, file: &str) -> Result<Value, Fault> {
        let key = (mod_id.to_owned(), file.to_owned());
        let set = |state| self.registry.borrow_mut().files.insert(key.clone(), state);
        let chunk = match self.registry.borrow().files.get(&key) {
            Some(FileState::Ready(chunk)) => chunk.clone(),
            Some(FileState::Done(value)) => return Ok(value.clone()),
            Some(FileState::Failed(fault)) => return Err(fault.clone()),
            Some(FileState::Running) => return Err(Fault::new(format!("circular `require`: {file} is still loading"))),
            None => return Err(Fault::new(format!("{file} is a test file, which only that mod's tests can require"))),
        };
        set(FileState::Running);
        let result = chunk
            .call::<Value>(())
            .map(|value| if value.is_nil() { Value::Boolean(true) } else { value })
            .map_err(Fault::from);
        set(result.clone().map_or_else(FileState::Failed, FileState::Done));
        result
    }

    fn require(&self, name: &Value) -> Result<Value, Fault> {
        let name = text_argument(name, "the file's name")?;
        let (mod_id, dotted) = name.split_once(':').unwrap_or((&self.source.id, &name));
        let refuse = |message: String, hint: String| Err(Fault::new(message).about(&name).hint(hint));
        if dotted.contains(['\\', ':']) || dotted.split(['.', '/']).any(str::is_empty) {
            let hint =
                "`require(\"a.b\")` gives a/b.lua of this mod, and `require(\"other:a.b\")` that of a dependency";
            return refuse(format!("`require` cannot reach {name:?}, which is outside the mod"), hint.to_owned());
        }
        let Some(source) = self.library.mods.get(mod_id).filter(|_| self.search_path.iter().any(|id| id == mod_id))
        else {
            let hint = format!("add \"{mod_id}\" to `depends` in mod.ron");
            return refuse(
                format!("`require` cannot reach `{mod_id}`, which is not a dependency of `{}`", self.source.id),
                hint,
            );
        };
        let file = format!("{}.lua", dotted.replace('.', "/"));
        if source.lua.contains_key(&file) {
            return self.value_of(mod_id, &file);
        }
        let known: Vec<String> =
            source.lua.keys().map(|file| file.trim_end_matches(".lua").replace('/', ".")).collect();
        match known.iter().find(|other| other.eq_ignore_ascii_case(dotted)) {
            Some(other) => refuse(
                format!("`require({name:?})` is in the wrong case"),
                format!("write `{other}`: case matters on every system"),
            ),
            None => {
                let mut fault = Fault::unknown("file", dotted, known.iter().map(String::as_str));
                fault.message = format!("`require({name:?})` finds no {file} in the mod `{mod_id}`");
                Err(fault)
            }
        }
    }
}
