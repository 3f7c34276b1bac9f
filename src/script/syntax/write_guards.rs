//! Guarding the writes that could outlast a callback. See `vm/seal.rs`.
//!
//! Luau can freeze a table but not a variable. So before a file is compiled, a check is put in front of each assignment
//! to a variable of an outer function. A library's writes to tables get a call too, which opens the table if it is the
//! library's own. The calls are in `prelude/seal.lua`. They add no lines, so errors keep their line numbers.

use crate::script::syntax::survey::{Assignment, Survey, Target, Variable};
use crate::script::syntax::tree::{Unreadable, read_tree, with_insertions};
use full_moon::LuaVersion;
use std::collections::BTreeSet;

/// The Lua expression for a guard function. It goes through a string, since a mod could shadow any name.
fn guard(name: &str) -> String {
    format!("(\"\")[\"{name}\"]")
}

/// The local in which a function notes the run that called it, and so the run that made its variables.
fn run_variable(function: usize) -> String {
    if function == 0 { "nil".to_owned() } else { format!("__acies_run_{function}") }
}

fn check_variable(name: &str, owner: usize, is_library: bool) -> String {
    let if_sealed = if is_library {
        format!("{}({name}, function(__acies_value) {name} = __acies_value end)", guard("put back"))
    } else {
        format!("{}(\"{name}\")", guard("refuse"))
    };
    format!(" if {}({}) then {if_sealed} end ", guard("is older"), run_variable(owner))
}

/// The text to insert into a file, each piece with the byte at which it goes.
#[derive(Default)]
struct Guards {
    /// The functions whose variables are assigned by an inner function.
    owners: BTreeSet<usize>,
    statements: Vec<(usize, String)>,
    /// The two halves of each call that is wrapped around an expression.
    wrappers: Vec<(usize, String)>,
}

impl Guards {
    fn add(&mut self, assignment: &Assignment, is_library: bool) {
        if let Target::Variable(Variable { owner: Some(owner), name }) = &assignment.target
            && *owner != assignment.function
        {
            self.owners.insert(*owner);
            self.statements.push((assignment.statement, check_variable(name, *owner, is_library)));
        } else if is_library {
            self.open_table(assignment);
        }
    }

    /// Lets a library's assignment write to a table, if the table is the library's own.
    fn open_table(&mut self, assignment: &Assignment) {
        let at = assignment.statement;
        match &assignment.target {
            Target::Variable(Variable { owner: Some(_), .. }) => {}
            Target::Variable(_) => self.statements.push((at, format!(" do {}() end ", guard("open globals")))),
            Target::Method(path) => self.statements.push((at, format!(" do {}({path}) end ", guard("open table")))),
            &Target::Field { start, end } => {
                // A statement that begins with a bracket would otherwise be read as a call of the one before it.
                self.statements.push((at, " do end ".to_owned()));
                self.wrappers.push((start, format!("{}(", guard("open table"))));
                self.wrappers.push((end, ")".to_owned()));
            }
        }
    }
}

fn insertions(survey: &Survey, is_library: bool) -> Vec<(usize, String)> {
    let mut guards = Guards::default();
    for assignment in &survey.assignments {
        guards.add(assignment, is_library);
    }

    // Where several insertions go at one byte, they must come in this order.
    let mut all = Vec::new();
    for owner in guards.owners.into_iter().filter(|&owner| owner > 0) {
        let declaration = format!(" local {} = {}(); ", run_variable(owner), guard("this run"));
        all.push((survey.functions[owner].start, declaration));
    }
    all.extend(guards.statements);
    all.extend(guards.wrappers);
    all
}

pub fn guard_writes(text: &str, is_library: bool) -> Result<String, Unreadable> {
    // A file of data is not worth parsing.
    if !text.contains("function") {
        return Ok(text.to_owned());
    }
    let insertions = read_tree(text, LuaVersion::luau(), |tree| insertions(&Survey::of(tree), is_library))?;
    Ok(with_insertions(text, insertions))
}
