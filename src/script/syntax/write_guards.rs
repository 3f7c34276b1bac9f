//! Guarding the writes that could outlast a callback. See `vm/seal.rs`.
//!
//! Luau can freeze a table but not a variable. So before a file is compiled, a check is put in front of each assignment
//! to a variable of an outer function. A library's writes to tables get a call too, which opens the table if it is the
//! library's own. The calls are in `prelude/seal.lua`. They add no lines, so errors keep their places.

use crate::script::syntax::survey::{Assignment, Survey, Target, Variable};
use crate::script::syntax::tree::{Unreadable, read_tree, with_insertions};
use full_moon::LuaVersion;
use std::collections::BTreeSet;

/// Reached through a string, since a mod could shadow any name.
fn guard(name: &str) -> String {
    format!("(\"\")[\"{name}\"]")
}

/// The local in which a function notes the run that called it, and so the run that made its variables.
fn run_of(function: usize) -> String {
    if function == 0 { "nil".to_owned() } else { format!("__acies_run_{function}") }
}

fn check_variable(name: &str, owner: usize, is_library: bool) -> String {
    let otherwise = if is_library {
        format!("{}({name}, function(__acies_value) {name} = __acies_value end)", guard("put back"))
    } else {
        format!("{}(\"{name}\")", guard("refuse"))
    };
    format!(" if {}({}) then {otherwise} end ", guard("is older"), run_of(owner))
}

fn insertions(survey: &Survey, is_library: bool) -> Vec<(usize, String)> {
    let mut owners = BTreeSet::new();
    let mut statements = Vec::new();
    let mut wrappers = Vec::new();
    for &Assignment { function, statement, ref target } in &survey.assignments {
        match target {
            &Target::Variable(Variable { owner: Some(owner), ref name }) if owner != function => {
                owners.insert(owner);
                statements.push((statement, check_variable(name, owner, is_library)));
            }
            _ if !is_library => {}
            Target::Variable(Variable { owner: Some(_), .. }) => {}
            Target::Variable(_) => statements.push((statement, format!(" do {}() end ", guard("open globals")))),
            Target::Method(path) => statements.push((statement, format!(" do {}({path}) end ", guard("open table")))),
            &Target::Field { start, end } => {
                // A statement that begins with a bracket would otherwise be read as a call of the one before it.
                statements.push((statement, " do end ".to_owned()));
                wrappers.push((start, format!("{}(", guard("open table"))));
                wrappers.push((end, ")".to_owned()));
            }
        }
    }
    let mut all = Vec::new();
    for owner in owners.into_iter().filter(|&owner| owner > 0) {
        all.push((survey.functions[owner].start, format!(" local {} = {}(); ", run_of(owner), guard("this run"))));
    }
    all.append(&mut statements);
    all.append(&mut wrappers);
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
