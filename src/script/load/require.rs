//! Running a mod's files, each once, and `require`.

use crate::rules::Fault;
use crate::rules::content::BASE_MOD;
use crate::script::load::lookups::text_argument;
use crate::script::load::registry::{FileState, Loader};
use crate::script::mods::source::{ModSource, is_test};
use crate::script::syntax::tokens::short_strings;
use crate::script::vm::budget::Allowance;
use crate::script::vm::errors::chunk_name;
use crate::script::vm::natives::function;
use crate::script::vm::sandbox;
use crate::script::vm::seal::Role;
use mlua::{Function, Lua, Value};
use std::rc::Rc;

/// The name by which a file is required.
fn module_name(file: &str) -> String {
    let path = file.strip_suffix(".lua").unwrap_or(file);
    path.strip_suffix("/init").unwrap_or(path).replace('/', ".")
}

/// The file that a name such as `a.b` means, in the mod itself or in one of its folders of libraries.
fn find_module(source: &ModSource, dotted: &str) -> Option<String> {
    let path = dotted.replace('.', "/");
    let in_libraries = source.manifest.libraries.iter().map(|folder| format!("{folder}/{path}"));
    for stem in std::iter::once(path.clone()).chain(in_libraries) {
        for file in [format!("{stem}.lua"), format!("{stem}/init.lua")] {
            if source.lua.contains_key(&file) {
                return Some(file);
            }
        }
    }
    None
}

/// `name` is the whole argument of `require`, and `dotted` is the part that follows any mod's id.
fn missing_module(source: &ModSource, name: &str, dotted: &str) -> Fault {
    let known: Vec<String> = source.lua.keys().map(|file| module_name(file)).collect();
    if let Some(other) = known.iter().find(|other| other.eq_ignore_ascii_case(dotted)) {
        let fault = Fault::new(format!("`require({name:?})` is in the wrong case")).about(name);
        return fault.hint(format!("write `{other}`: case matters on every system"));
    }

    let path = dotted.replace('.', "/");
    let mut fault = Fault::unknown("file", dotted, known.iter().map(String::as_str));
    fault.message = format!("`require({name:?})` finds no {path}.lua in the mod `{}`", source.id);
    fault
}

impl Loader {
    /// Gives the mod its globals, and makes each of its files ready to run.
    pub fn prepare(&self, lua: &Lua) -> Result<(), Fault> {
        let environment = sandbox::environment(&self.host, Some(&self.source.id))?;
        let is_own = self.source.folder.is_some();
        let files = || self.source.lua.iter().filter(|(file, _)| self.with_tests || !is_test(file));
        environment.set_safeenv(!is_own || !files().any(|(_, lua)| lua.may_change_library()));
        if is_own {
            self.registry.borrow_mut().own_globals.insert(self.source.id.clone(), environment.clone());
        }

        // Luau looks a file's globals up once and for all as it is instantiated, if they are there by then. That is
        // quicker, but a user's mod may redefine `acies`, and would then still get the original.
        let acies = self.acies_table(lua)?;
        if !is_own {
            environment.raw_set("acies", &acies)?;
        }

        for (file, source) in files() {
            let role = self.source.role_of(file);
            let chunk = chunk_name(&self.source.id, file);
            self.host.seal.note_role(&chunk, role);
            let state = match source.bytecode(role) {
                Ok(code) => FileState::Ready(sandbox::instantiate(lua, code, &chunk, &environment)?),
                Err(fault) => FileState::Failed(fault),
            };
            self.registry.borrow_mut().files.insert((self.source.id.clone(), file.clone()), state);
        }

        environment.raw_set("acies", acies)?;
        let loader = self.clone();
        let require = function(lua, &self.host, move |lua, _, name: Value| loader.require(lua, &name))?;
        environment.raw_set("require", require)?;
        if !self.source.manifest.libraries.is_empty() {
            sandbox::add_stand_ins(lua, &self.host, &environment)?;
        }
        Ok(())
    }

    /// Runs one of this mod's files unless it has run, and notes its fault if it has one.
    pub fn run_file(&self, lua: &Lua, file: &str) {
        let run = || self.load_module(lua, &self.source.id, file, &module_name(file));
        let Err(fault) = self.host.metered(Allowance::CALLBACK, run) else { return };

        let registry = &mut *self.registry.borrow_mut();
        registry.faults.push(fault.at(self.source.origin(file)));
        // Any short string in the file may be a name that it would have registered.
        if let Some(source) = self.source.lua.get(file) {
            registry.unregistered.extend(short_strings(&source.document.text));
        }
    }

    /// Returns what a file returned, and runs it first if it has not run. The file gets `name` as its `...`.
    fn load_module(&self, lua: &Lua, mod_id: &str, file: &str, name: &str) -> Result<Value, Fault> {
        let key = (mod_id.to_owned(), file.to_owned());
        let set = |state| self.registry.borrow_mut().files.insert(key.clone(), state);
        let chunk = match self.registry.borrow().files.get(&key) {
            Some(FileState::Ready(chunk)) => chunk.clone(),
            Some(FileState::Done(value)) => return Ok(value.clone()),
            Some(FileState::Failed(fault)) => return Err(fault.clone()),
            Some(FileState::Running) => return Err(Fault::new(format!("circular `require`: {file} is still loading"))),
            None => return Err(Fault::new(format!("{file} is a test file, which only that mod's tests can require"))),
        };
        if self.host.seal.is_on() {
            self.forget_after_callback(lua, &key, &chunk)?;
        }

        set(FileState::Running);
        let result = self.call_chunk(mod_id, &chunk, name).map_err(|fault| self.host.with_advice(fault));
        set(result.clone().map_or_else(FileState::Failed, FileState::Done));

        if let Ok(module) = &result
            && self.library.mods[mod_id].role_of(file) == Role::Library
        {
            self.host.prelude().add_library.call::<()>(module)?;
        }
        result
    }

    /// As in standard Lua, a file that returns nothing gives `true`.
    fn call_chunk(&self, mod_id: &str, chunk: &Function, name: &str) -> Result<Value, Fault> {
        let globals = self.registry.borrow().own_globals.get(mod_id).cloned();
        let check_globals = || match &globals {
            Some(globals) => sandbox::allow_redefined_builtins(&self.host, globals),
            None => Ok(()),
        };

        check_globals()?;
        let value: Value = chunk.call(name)?;
        check_globals()?;
        Ok(if value.is_nil() { Value::Boolean(true) } else { value })
    }

    /// If a callback is the first to require a file, the file's tables are not sealed, so they must not outlast it.
    fn forget_after_callback(&self, lua: &Lua, key: &(String, String), chunk: &Function) -> Result<(), Fault> {
        let registry = Rc::clone(&self.registry);
        let key = key.clone();
        let chunk = chunk.clone();
        let make_ready = function(lua, &self.host, move |_, _, ()| {
            registry.borrow_mut().files.insert(key.clone(), FileState::Ready(chunk.clone()));
            Ok(())
        })?;
        Ok(self.host.prelude().add_cleanup.call(make_ready)?)
    }

    fn require(&self, lua: &Lua, name: &Value) -> Result<Value, Fault> {
        let name = text_argument(name, "the file's name")?;
        let (mod_id, dotted) = name.split_once(':').unwrap_or((&self.source.id, &name));
        if dotted.contains(['\\', ':']) || dotted.split(['.', '/']).any(str::is_empty) {
            let problem = format!("`require` cannot reach {name:?}, which is outside the mod");
            let hint =
                "`require(\"a.b\")` gives a/b.lua of this mod, and `require(\"other:a.b\")` that of a dependency";
            return Err(Fault::new(problem).about(&name).hint(hint));
        }

        let is_reachable = mod_id == BASE_MOD || self.search_path.iter().any(|id| id == mod_id);
        let source = match self.library.mods.get(mod_id) {
            Some(source) if is_reachable => source,
            _ => {
                let own_id = &self.source.id;
                let problem = format!("`require` cannot reach `{mod_id}`, which is not a dependency of `{own_id}`");
                return Err(Fault::new(problem).about(&name).hint(format!("add \"{mod_id}\" to `depends` in mod.ron")));
            }
        };

        let file = find_module(source, dotted).ok_or_else(|| missing_module(source, &name, dotted))?;
        self.load_module(lua, mod_id, &file, dotted)
    }
}
