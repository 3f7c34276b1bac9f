//! A file's functions, and the variables that each reads and writes.

use crate::script::syntax::tree::line_of;
use full_moon::ast::{self, Block, Call, Expression, FunctionArgs, FunctionBody, Prefix, Suffix, Var};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;
use std::collections::BTreeSet;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variable {
    /// The position in `Survey::functions` of the function that declares it, or `None` for a global.
    pub owner: Option<usize>,
    pub name: String,
}

#[derive(Default)]
pub struct Function {
    pub parent: usize,
    pub line: u32,
    /// The byte at which its first statement begins.
    pub start: usize,
    /// The variable that it was first given to.
    pub bound_to: Option<Variable>,
    pub reads: BTreeSet<Variable>,
    /// The variables that it assigns to, or whose tables it changes, each with the line.
    pub writes: Vec<(Variable, u32)>,
}

/// What an assignment changes.
pub enum Target {
    Variable(Variable),
    /// A field of the table that these bytes of the text give.
    Field {
        start: usize,
        end: usize,
    },
    /// A field of the table at this path, as in `function a.b:c()`.
    Method(String),
}

pub struct Assignment {
    pub function: usize,
    /// The byte at which its statement begins.
    pub statement: usize,
    pub target: Target,
}

#[derive(Default)]
pub struct Survey {
    /// The first function is the file itself.
    pub functions: Vec<Function>,
    pub assignments: Vec<Assignment>,
    /// The function being read.
    current: usize,
    /// The variables that are in scope, with the innermost last.
    in_scope: Vec<Variable>,
    /// For each open block, how many variables were in scope as it began.
    block_starts: Vec<usize>,
    /// Parameters and loop variables, each with the address of the block that it will belong to.
    pending: Vec<(*const Block, String)>,
    /// The variable that the next function will be given to.
    next_binding: Option<Variable>,
}

fn name_of(token: &TokenReference) -> String {
    token.token().to_string()
}

fn start_of(node: &impl Node) -> usize {
    node.start_position().map_or(0, |position| position.bytes())
}

/// The name that `a` or `a.b[c]` starts from. There is none if the path goes through a call.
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

/// The start of what a call calls, as far as one field: `table.insert` for `table.insert(list, item)`.
fn callee_of(call: &ast::FunctionCall) -> String {
    let mut callee: String = call.prefix().tokens().map(name_of).collect();
    if let Some(first_suffix) = call.suffixes().next() {
        callee.extend(first_suffix.tokens().take(2).map(name_of));
    }
    callee
}

impl Survey {
    pub fn of(tree: &ast::Ast) -> Self {
        let mut survey = Self { functions: vec![Function::default()], ..Self::default() };
        survey.visit_ast(tree);
        survey
    }

    fn resolve(&self, name: &TokenReference) -> Variable {
        let name = name_of(name);
        let declared = self.in_scope.iter().rev().find(|variable| variable.name == name);
        declared.cloned().unwrap_or(Variable { owner: None, name })
    }

    fn local(&self, name: String) -> Variable {
        Variable { owner: Some(self.current), name }
    }

    fn declare_in(&mut self, block: &Block, name: String) {
        self.pending.push((std::ptr::from_ref(block), name));
    }

    fn read(&mut self, name: &TokenReference) {
        let variable = self.resolve(name);
        self.functions[self.current].reads.insert(variable);
    }

    fn write(&mut self, variable: &Var) {
        if let Some(name) = root_of(variable) {
            let write = (self.resolve(name), line_of(name));
            self.functions[self.current].writes.push(write);
        }
    }

    fn assign(&mut self, statement: usize, variable: &Var) {
        self.write(variable);
        let target = match variable {
            Var::Name(name) => Target::Variable(self.resolve(name)),
            Var::Expression(indexed) if let Some(field) = indexed.suffixes().last() => {
                Target::Field { start: start_of(variable), end: start_of(field) }
            }
            _ => return,
        };
        self.assignments.push(Assignment { function: self.current, statement, target });
    }
}

impl Visitor for Survey {
    fn visit_block(&mut self, block: &Block) {
        self.block_starts.push(self.in_scope.len());
        while let Some((_, name)) = self.pending.pop_if(|(owner, _)| std::ptr::eq(*owner, block)) {
            self.in_scope.push(self.local(name));
        }
    }

    fn visit_block_end(&mut self, _: &Block) {
        self.in_scope.truncate(self.block_starts.pop().unwrap_or(0));
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        self.functions.push(Function {
            parent: self.current,
            line: line_of(body),
            start: start_of(body.block()),
            bound_to: self.next_binding.take(),
            ..Function::default()
        });
        self.current = self.functions.len() - 1;
        for parameter in body.parameters() {
            if let ast::Parameter::Name(name) = parameter {
                self.declare_in(body.block(), name_of(name));
            }
        }
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.current = self.functions[self.current].parent;
    }

    fn visit_local_function(&mut self, function: &ast::LocalFunction) {
        self.in_scope.push(self.local(name_of(function.name())));
        self.next_binding = self.in_scope.last().cloned();
    }

    fn visit_function_declaration(&mut self, function: &ast::FunctionDeclaration) {
        let Some(first) = function.name().names().iter().next() else { return };
        let mut path: Vec<String> = function.name().names().iter().map(name_of).collect();
        if function.name().method_name().is_some() {
            self.declare_in(function.body().block(), "self".to_owned());
        } else {
            path.pop();
        }

        let variable = self.resolve(first);
        self.next_binding = Some(variable.clone());
        let target = if path.is_empty() { Target::Variable(variable) } else { Target::Method(path.join(".")) };
        self.assignments.push(Assignment { function: self.current, statement: start_of(function), target });
    }

    fn visit_local_assignment(&mut self, assignment: &ast::LocalAssignment) {
        if let Some(name) = assignment.names().iter().next()
            && let Some(Expression::Function(_)) = assignment.expressions().iter().next()
        {
            self.next_binding = Some(self.local(name_of(name)));
        }
    }

    fn visit_local_assignment_end(&mut self, assignment: &ast::LocalAssignment) {
        for name in assignment.names() {
            self.in_scope.push(self.local(name_of(name)));
        }
    }

    fn visit_numeric_for(&mut self, header: &ast::NumericFor) {
        self.declare_in(header.block(), name_of(header.index_variable()));
    }

    fn visit_generic_for(&mut self, header: &ast::GenericFor) {
        for name in header.names() {
            self.declare_in(header.block(), name_of(name));
        }
    }

    fn visit_assignment(&mut self, assignment: &ast::Assignment) {
        for variable in assignment.variables() {
            self.assign(start_of(assignment.variables()), variable);
        }
    }

    fn visit_compound_assignment(&mut self, assignment: &ast::CompoundAssignment) {
        self.assign(start_of(assignment.lhs()), assignment.lhs());
    }

    fn visit_function_call(&mut self, call: &ast::FunctionCall) {
        if matches!(callee_of(call).as_str(), "table.insert" | "table.remove")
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
