//! Finding callbacks that write to a file's own variables, so that `check` can say so before a battle does.

use crate::script::syntax::survey::{Function, Survey};
use full_moon::ast::Ast;
use std::collections::BTreeSet;

/// The functions that begin on those lines, with those that are written inside them or that they name.
fn run_in_battle(functions: &[Function], callback_lines: &BTreeSet<u32>) -> BTreeSet<usize> {
    let mut live: BTreeSet<usize> =
        (1..functions.len()).filter(|&at| callback_lines.contains(&functions[at].line)).collect();
    loop {
        let is_reached = |function: &Function| {
            let is_read = |variable| live.iter().any(|&user| functions[user].reads.contains(variable));
            live.contains(&function.parent) || function.bound_to.as_ref().is_some_and(is_read)
        };
        let reached: Vec<usize> =
            (1..functions.len()).filter(|at| !live.contains(at) && is_reached(&functions[*at])).collect();
        if reached.is_empty() {
            return live;
        }
        live.extend(reached);
    }
}

/// The first line on which each variable that outlasts a callback is written.
pub fn lasting_writes(tree: &Ast, callback_lines: &BTreeSet<u32>) -> Vec<(u32, String)> {
    let functions = Survey::of(tree).functions;
    let live = run_in_battle(&functions, callback_lines);
    let mut writes = BTreeSet::new();
    for (variable, line) in live.iter().flat_map(|&at| &functions[at].writes) {
        if variable.owner.is_none_or(|owner| !live.contains(&owner)) {
            writes.insert((*line, variable.name.clone()));
        }
    }
    let mut reported = BTreeSet::new();
    writes.into_iter().filter(|(_, name)| reported.insert(name.clone())).collect()
}
