//! Running a mod's files, each once, and `require`.

use crate::rules::Fault;
use crate::rules::content::BASE_MOD;
use crate::script::load::register::text_argument;
use crate::script::load::registry::{FileState, Loader};
use crate::script::mods::source::is_test;
use crate::script::syntax::tokens::short_strings;
use crate::script::vm::budget::Allowance;
use crate::script::vm::errors::chunk_name;
use crate::script::vm::natives::function;
use crate::script::vm::sandbox;
use crate::script::vm::seal::Role;
use mlua::{Function, Lua, Value};
use std::rc::Rc;

/// What a file is required as.
fn module_name(file: &str) -> String {
    let path = file.strip_suffix(".lua").unwrap_or(file);
    path.strip_suffix("/init").unwrap_or(path).replace('/', ".")
}

impl Loader {
    /// Gives the mod its globals, and makes each of its files ready to run.
    pub fn prepare(&self, lua: &Lua) -> Result<(), Fault> {
        let environment = sandbox::environment(&self.host, Some(&self.source.id))?;
        let is_own = self.source.folder.is_some();
        let files = || self.source.lua.iter().filter(|(file, _)| self.with_tests || !is_test(file));
        environment.set_safeenv(!is_own || !files().any(|(_, lua)| lua.may_change_library()));
        self.registry.borrow_mut().own_globals.extend(is_own.then(|| (self.source.id.clone(), environment.clone())));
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
        // Only now, so that a mod which redefines one of these is not given it as it was looked up ahead of time.
        environment.raw_set("acies", self.acies_table(lua)?)?;
        let loader = self.clone();
        environment
            .raw_set("require", function(lua, &self.host, move |lua, _, name: Value| loader.require(lua, &name))?)?;
        if !self.source.manifest.libraries.is_empty() {
            sandbox::add_stand_ins(lua, &self.host, &environment)?;
        }
        Ok(())
    }

    /// Runs one of this mod's files unless it has run, and notes its fault if it has one.
    pub fn run_file(&self, lua: &Lua, file: &str) {
        if let Err(fault) =
            self.host.metered(Allowance::CALLBACK, || self.value_of(lua, &self.source.id, file, &module_name(file)))
        {
            let registry = &mut *self.registry.borrow_mut();
            registry.faults.push(fault.at(self.source.origin(file)));
            let strings = self.source.lua.get(file).into_iter().flat_map(|lua| short_strings(&lua.document.text));
            registry.unregistered.extend(strings);
        }
    }

    /// The file gets `name` as its `...`.
    fn value_of(&self, lua: &Lua, mod_id: &str, file: &str, name: &str) -> Result<Value, Fault> {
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
        let globals = self.registry.borrow().own_globals.get(mod_id).cloned();
        let heed = || globals.as_ref().map_or(Ok(()), |globals| sandbox::heed_redefinitions(&self.host, globals));
        let result = heed()
            .and_then(|()| Ok(chunk.call::<Value>(name)?))
            .map(|value| if value.is_nil() { Value::Boolean(true) } else { value })
            .and_then(|value| heed().map(|()| value))
            .map_err(|fault| self.host.advised(fault));
        set(result.clone().map_or_else(FileState::Failed, FileState::Done));
        if let Ok(module) = &result
            && self.library.mods[mod_id].role_of(file) == Role::Library
        {
            self.host.prelude().add_library.call::<()>(module)?;
        }
        result
    }

    /// What a file makes when a callback is the first to require it is not sealed, so it may not outlast the callback.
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
        let refuse = |message: String, hint: String| Err(Fault::new(message).about(&name).hint(hint));
        if dotted.contains(['\\', ':']) || dotted.split(['.', '/']).any(str::is_empty) {
            let hint =
                "`require(\"a.b\")` gives a/b.lua of this mod, and `require(\"other:a.b\")` that of a dependency";
            return refuse(format!("`require` cannot reach {name:?}, which is outside the mod"), hint.to_owned());
        }
        let Some(source) = self
            .library
            .mods
            .get(mod_id)
            .filter(|_| mod_id == BASE_MOD || self.search_path.iter().any(|id| id == mod_id))
        else {
            let hint = format!("add \"{mod_id}\" to `depends` in mod.ron");
            return refuse(
                format!("`require` cannot reach `{mod_id}`, which is not a dependency of `{}`", self.source.id),
                hint,
            );
        };
        let path = dotted.replace('.', "/");
        let folders =
            std::iter::once(String::new()).chain(source.manifest.libraries.iter().map(|folder| format!("{folder}/")));
        let mut candidates =
            folders.flat_map(|folder| [format!("{folder}{path}.lua"), format!("{folder}{path}/init.lua")]);
        if let Some(file) = candidates.find(|file| source.lua.contains_key(file)) {
            return self.value_of(lua, mod_id, &file, dotted);
        }
        let (file, known): (_, Vec<String>) =
            (path + ".lua", source.lua.keys().map(|file| module_name(file)).collect());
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
