//! Finding callbacks that keep state in a file's own variables, which reload, undo and saves would lose.

use crate::script::syntax::tree::line_of;
use full_moon::ast::{self, Block, Call, Expression, FunctionArgs, FunctionBody, Prefix, Suffix, Var};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;
use std::collections::BTreeSet;

/// A variable: the function that declares it (0 is the file), and its name.
type Variable = (usize, String);

#[derive(Default)]
struct Function {
    parent: usize,
    line: u32,
    /// The variable that it was first given to.
    bound_to: Option<Variable>,
    reads: BTreeSet<Variable>,
    writes: Vec<(Variable, u32)>,
}

#[derive(Default)]
struct Survey {
    functions: Vec<Function>,
    /// The function being read.
    current: usize,
    /// Names in scope, innermost last, and how many there were as each open block began.
    names: Vec<Variable>,
    blocks: Vec<usize>,
    /// Parameters and loop variables, which belong to the block that opens next.
    for_next_block: Vec<String>,
    next_binding: Option<Variable>,
}

fn name_of(token: &TokenReference) -> String {
    token.token().to_string()
}

fn root_of(variable: &Var) -> Option<&TokenReference> {
    match variable {
        Var::Name(name) => Some(name),
        Var::Expression(indexed) => match indexed.prefix() {
            Prefix::Name(name) if !indexed.suffixes().any(|suffix| matches!(suffix, Suffix::Call(_))) => Some(name),
            _ => None,
        },
        _ => None,
    }
}

impl Survey {
    /// A global belongs to the file.
    fn resolve(&self, name: String) -> Variable {
        self.names.iter().rev().find(|variable| variable.1 == name).cloned().unwrap_or((0, name))
    }

    fn write(&mut self, variable: &Var) {
        if let Some(name) = root_of(variable) {
            let write = (self.resolve(name_of(name)), line_of(name));
            self.functions[self.current].writes.push(write);
        }
    }

    fn read(&mut self, name: &TokenReference) {
        let variable = self.resolve(name_of(name));
        self.functions[self.current].reads.insert(variable);
    }

    /// Writes that outlast a call: by functions that run in a battle, to variables made while loading.
    fn lasting_writes(&self, callback_lines: &BTreeSet<u32>) -> BTreeSet<(u32, &str)> {
        let mut live: BTreeSet<usize> =
            (1..self.functions.len()).filter(|&at| callback_lines.contains(&self.functions[at].line)).collect();
        loop {
            let is_reached = |function: &Function| {
                let is_read = |variable| live.iter().any(|&user| self.functions[user].reads.contains(variable));
                live.contains(&function.parent) || function.bound_to.as_ref().is_some_and(is_read)
            };
            let reached: Vec<usize> =
                (1..self.functions.len()).filter(|at| !live.contains(at) && is_reached(&self.functions[*at])).collect();
            if reached.is_empty() {
                let writes = live.iter().flat_map(|&at| &self.functions[at].writes);
                return writes
                    .filter(|((owner, _), _)| !live.contains(owner))
                    .map(|((_, name), line)| (*line, name.as_str()))
                    .collect();
            }
            live.extend(reached);
        }
    }
}

impl Visitor for Survey {
    fn visit_block(&mut self, _: &Block) {
        self.blocks.push(self.names.len());
        self.names.extend(self.for_next_block.drain(..).map(|name| (self.current, name)));
    }

    fn visit_block_end(&mut self, _: &Block) {
        self.names.truncate(self.blocks.pop().unwrap_or(0));
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        self.functions.push(Function {
            parent: self.current,
            line: line_of(body),
            bound_to: self.next_binding.take(),
            ..Function::default()
        });
        self.current = self.functions.len() - 1;
        self.for_next_block.extend(body.parameters().iter().map(|parameter| parameter.to_string().trim().to_owned()));
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.current = self.functions[self.current].parent;
    }

    fn visit_local_function(&mut self, function: &ast::LocalFunction) {
        self.names.push((self.current, name_of(function.name())));
        self.next_binding = self.names.last().cloned();
    }

    fn visit_function_declaration(&mut self, function: &ast::FunctionDeclaration) {
        self.next_binding = function.name().names().iter().next().map(|name| self.resolve(name_of(name)));
        self.for_next_block.extend(function.name().method_name().map(|_| "self".to_owned()));
    }

    fn visit_local_assignment(&mut self, assignment: &ast::LocalAssignment) {
        if let (Some(name), Some(Expression::Function(_))) =
            (assignment.names().iter().next(), assignment.expressions().iter().next())
        {
            self.next_binding = Some((self.current, name_of(name)));
        }
    }

    fn visit_local_assignment_end(&mut self, assignment: &ast::LocalAssignment) {
        self.names.extend(assignment.names().iter().map(|name| (self.current, name_of(name))));
    }

    fn visit_numeric_for(&mut self, header: &ast::NumericFor) {
        self.for_next_block.push(name_of(header.index_variable()));
    }

    fn visit_generic_for(&mut self, header: &ast::GenericFor) {
        self.for_next_block.extend(header.names().iter().map(name_of));
    }

    fn visit_assignment(&mut self, assignment: &ast::Assignment) {
        assignment.variables().iter().for_each(|variable| self.write(variable));
    }

    fn visit_compound_assignment(&mut self, assignment: &ast::CompoundAssignment) {
        self.write(assignment.lhs());
    }

    fn visit_function_call(&mut self, call: &ast::FunctionCall) {
        let callee = format!(
            "{}{}",
            call.prefix().tokens().map(name_of).collect::<String>(),
            call.suffixes().next().map_or(String::new(), |first| first.tokens().take(2).map(name_of).collect())
        );
        if matches!(callee.as_str(), "table.insert" | "table.remove")
            && let Some(Suffix::Call(Call::AnonymousCall(arguments))) = call.suffixes().nth(1)
            && let FunctionArgs::Parentheses { arguments, .. } = &**arguments
            && let Some(Expression::Var(list)) = arguments.iter().next()
        {
            self.write(list);
        }
    }

    fn visit_prefix(&mut self, prefix: &Prefix) {
        if let Prefix::Name(name) = prefix {
            self.read(name);
        }
    }

    fn visit_var(&mut self, variable: &Var) {
        if let Var::Name(name) = variable {
            self.read(name);
        }
    }
}

/// The first line on which each variable that outlasts a callback is written.
pub fn lasting_writes(tree: &ast::Ast, callback_lines: &BTreeSet<u32>) -> Vec<(u32, String)> {
    let mut survey = Survey { functions: vec![Function::default()], ..Survey::default() };
    survey.visit_ast(tree);
    let mut reported = BTreeSet::new();
    let writes = survey.lasting_writes(callback_lines).into_iter().filter(|&(_, name)| reported.insert(name));
    writes.map(|(line, name)| (line, name.to_owned())).collect()
}
