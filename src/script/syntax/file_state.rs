//! Finding callbacks that write to a file's own variables, so that `check` can say so before a battle does.

use crate::script::syntax::survey::{Function, Survey};
use full_moon::ast::Ast;
use std::collections::BTreeSet;

/// The functions that may run during a battle: those that begin on `callback_lines`, and those that are written inside
/// such a function or that it names.
fn battle_functions(functions: &[Function], callback_lines: &BTreeSet<u32>) -> BTreeSet<usize> {
    // Function 0 is the file itself.
    let indices = 1..functions.len();
    let mut found: BTreeSet<usize> =
        indices.clone().filter(|&index| callback_lines.contains(&functions[index].line)).collect();
    loop {
        let is_new = |index: &usize| !found.contains(index) && is_reached(&functions[*index], &found, functions);
        let reached: Vec<usize> = indices.clone().filter(is_new).collect();
        if reached.is_empty() {
            return found;
        }
        found.extend(reached);
    }
}

fn is_reached(function: &Function, from: &BTreeSet<usize>, functions: &[Function]) -> bool {
    if from.contains(&function.parent) {
        return true;
    }
    let Some(variable) = &function.bound_to else { return false };
    from.iter().any(|&user| functions[user].reads.contains(variable))
}

/// The first line on which each variable that outlasts a callback is written, with the variable's name.
pub fn writes_to_file_state(tree: &Ast, callback_lines: &BTreeSet<u32>) -> Vec<(u32, String)> {
    let functions = Survey::of(tree).functions;
    let in_battle = battle_functions(&functions, callback_lines);

    let mut writes = BTreeSet::new();
    for &index in &in_battle {
        for (variable, line) in &functions[index].writes {
            if variable.owner.is_none_or(|owner| !in_battle.contains(&owner)) {
                writes.insert((*line, variable.name.clone()));
            }
        }
    }

    let mut reported = BTreeSet::new();
    let mut first_writes = Vec::new();
    for (line, name) in writes {
        if reported.insert(name.clone()) {
            first_writes.push((line, name));
        }
    }
    first_writes
}
