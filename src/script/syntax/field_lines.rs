//! The line of each field in the tables that a file passes to functions.

use crate::script::syntax::tree::{line_of, read_tree};
use full_moon::LuaVersion;
use full_moon::ast::{Expression, Field, FunctionArgs, LocalAssignment, TableConstructor, Var};
use full_moon::node::Node;
use full_moon::tokenizer::TokenType;
use full_moon::visitors::Visitor;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A larger file is not parsed for this, and its faults point at the call.
const LARGEST_FILE: usize = 1 << 20;

/// A position in `FieldLines::tables`.
type TableIndex = usize;

struct Entry {
    /// A name, or a position as in `[2]`.
    key: String,
    line: u32,
    table: Option<TableIndex>,
    /// The bytes of its value, if that is a plain number.
    literal: Option<Range<usize>>,
}

#[derive(Default)]
pub struct FieldLines {
    tables: Vec<Vec<Entry>>,
    /// The tables that are arguments, by the line of their call.
    arguments: FxHashMap<u32, Vec<TableIndex>>,
    /// The table last given to a local of each name.
    locals: FxHashMap<String, TableIndex>,
}

impl FieldLines {
    pub fn of(text: &str) -> Self {
        let read = |tree: &_| {
            let mut lines = Self::default();
            lines.visit_ast(tree);
            lines
        };
        if text.len() > LARGEST_FILE {
            Self::default()
        } else {
            read_tree(text, LuaVersion::luau(), read).unwrap_or_default()
        }
    }

    /// The line of the deepest part of `path` that is written in a table passed by the call on `call_line`.
    pub fn line_of(&self, call_line: u32, path: &[String]) -> Option<u32> {
        let follow = |&root: &TableIndex| {
            let mut table = Some(root);
            let mut found = None;
            for (depth, key) in path.iter().enumerate() {
                // Of two fields with one name, the last counts.
                let entry = table.and_then(|table| self.tables[table].iter().rfind(|entry| entry.key == *key));
                let Some(entry) = entry else { break };
                (table, found) = (entry.table, Some((depth, entry.line)));
            }
            found
        };
        self.arguments.get(&call_line)?.iter().filter_map(follow).max().map(|(_, line)| line)
    }

    pub fn literal_at(&self, call_line: u32, path: &[String]) -> Option<Range<usize>> {
        let entry = |table: TableIndex, key: &String| self.tables[table].iter().rfind(|entry| entry.key == *key);
        let (last, tables) = path.split_last()?;
        let follow = |&root: &TableIndex| {
            entry(tables.iter().try_fold(root, |table, key| entry(table, key)?.table)?, last)?.literal.clone()
        };
        self.arguments.get(&call_line)?.iter().find_map(follow)
    }

    fn table_in(&mut self, expression: &Expression) -> Option<TableIndex> {
        match expression {
            Expression::TableConstructor(table) => Some(self.add(table)),
            Expression::Parentheses { expression, .. } | Expression::TypeAssertion { expression, .. } => {
                self.table_in(expression)
            }
            Expression::Var(Var::Name(name)) => self.locals.get(&name.token().to_string()).copied(),
            _ => None,
        }
    }

    fn add(&mut self, table: &TableConstructor) -> TableIndex {
        let mut entries = Vec::new();
        let mut items = 0;
        for field in table.fields() {
            let (key, value) = match field {
                Field::NameKey { key, value, .. } => (Some(key.token().to_string()), &**value),
                Field::ExpressionKey { key, value, .. } => (literal_key(key), &**value),
                Field::NoKey(value) => {
                    items += 1;
                    (Some(format!("[{items}]")), value)
                }
                _ => continue,
            };
            if let Some(key) = key {
                entries.push(Entry {
                    key,
                    line: line_of(field),
                    table: self.table_in(value),
                    literal: number_in(value),
                });
            }
        }
        self.tables.push(entries);
        self.tables.len() - 1
    }
}

fn number_in(value: &Expression) -> Option<Range<usize>> {
    let digits = match value {
        Expression::UnaryOperator { unop: full_moon::ast::UnOp::Minus(_), expression } => expression,
        _ => value,
    };
    let (start, end) = value.range().filter(|_| matches!(digits, Expression::Number(_)))?;
    Some(start.bytes()..end.bytes())
}

fn literal_key(key: &Expression) -> Option<String> {
    let (Expression::String(token) | Expression::Number(token)) = key else { return None };
    match token.token_type() {
        TokenType::StringLiteral { literal, .. } => Some(literal.to_string()),
        TokenType::Number { text } => Some(format!("[{text}]")),
        _ => None,
    }
}

impl Visitor for FieldLines {
    fn visit_local_assignment(&mut self, assignment: &LocalAssignment) {
        for (name, value) in assignment.names().iter().zip(assignment.expressions()) {
            let name = name.token().to_string();
            match self.table_in(value) {
                Some(table) => self.locals.insert(name, table),
                None => self.locals.remove(&name),
            };
        }
    }

    fn visit_function_args(&mut self, call: &FunctionArgs) {
        let tables = match call {
            FunctionArgs::Parentheses { arguments, .. } => {
                arguments.iter().filter_map(|argument| self.table_in(argument)).collect()
            }
            FunctionArgs::TableConstructor(table) => vec![self.add(table)],
            _ => Vec::new(),
        };
        self.arguments.entry(line_of(call)).or_default().extend(tables);
    }
}
