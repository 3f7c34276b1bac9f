//! Keeping a battle's state out of Lua.
//!
//! Saves, undo and forks know only the battle. So once the files have loaded, all that they made is sealed: their
//! tables are frozen, and a callback may assign only to variables that were made while it ran. `prelude/seal.lua` finds
//! the tables, and `syntax/write_guards.rs` guards the variables. A test's own code is not held to this.

use crate::rules::Fault;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;

/// What a Lua file is, which decides what its code may change during a battle.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It may change nothing that outlasts the callback.
    Mod,
    /// It may change its private tables and variables, which are put back when the callback ends.
    Library,
    /// It may change anything. The console has this role too.
    Test,
}

#[derive(Default)]
pub struct Seal {
    /// The tables to freeze. They are set once the files have loaded.
    tables: OnceCell<Vec<mlua::Table>>,
    is_on: Cell<bool>,
    /// The number of the current run, or 0 while files load. Each outermost callback is a run, and so is each call of
    /// a cached function.
    run: Cell<u64>,
    latest_run: Cell<u64>,
    /// Whether a cached function is working out a result.
    pub is_caching: Cell<bool>,
    /// The role of each file that is not a plain `Mod`, by the name of its chunk.
    roles: RefCell<BTreeMap<String, Role>>,
}

impl Seal {
    pub fn note_role(&self, chunk: &str, role: Role) {
        if role != Role::Mod {
            self.roles.borrow_mut().insert(chunk.to_owned(), role);
        }
    }

    pub fn role_of(&self, chunk: &str) -> Role {
        self.roles.borrow().get(chunk).copied().unwrap_or(Role::Mod)
    }

    pub fn seal_tables(&self, tables: Vec<mlua::Table>) {
        self.tables.get_or_init(|| tables);
        self.set_on(true);
    }

    pub fn is_on(&self) -> bool {
        self.is_on.get()
    }

    /// Freezes or unfreezes the tables. Only tests ever switch the seal off again.
    #[inline]
    pub fn set_on(&self, on: bool) {
        if on != self.is_on.get()
            && let Some(tables) = self.tables.get()
        {
            self.is_on.set(on);
            for table in tables {
                table.set_readonly(on);
            }
        }
    }

    pub fn current_run(&self) -> u64 {
        self.run.get()
    }

    /// Returns the run that was under way, to be passed to `resume_run`.
    #[inline]
    pub fn begin_run(&self) -> u64 {
        self.latest_run.update(|latest| latest + 1);
        self.run.replace(self.latest_run.get())
    }

    pub fn resume_run(&self, run: u64) {
        self.run.set(run);
    }

    /// Replaces Luau's message for a write to a frozen table with one that tells a modder what to do.
    pub fn explain(&self, mut fault: Fault) -> Fault {
        if self.is_on() && fault.message.ends_with("attempt to modify a readonly table") {
            fault.message = "a callback cannot change a global, or a table that was made before the callback began, \
                since saves, undo and forks would not follow it"
                .to_owned();
            return fault.hint(WHERE_STATE_GOES);
        }
        fault
    }
}

const WHERE_STATE_GOES: &str = "keep what must be remembered in `battle.storage`, make a `local` for what need not be, \
    and use `acies.cached` for a cache";

pub fn refused_assignment(variable: &str) -> Fault {
    let problem = format!(
        "a callback cannot change `{variable}`, a variable that was made before the callback began, since saves, undo \
        and forks would not follow it"
    );
    Fault::new(problem).about(variable).hint(WHERE_STATE_GOES)
}
