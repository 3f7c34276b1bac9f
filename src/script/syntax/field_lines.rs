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

/// One field of a table.
struct Entry {
    /// This is a name, or a position as in `[2]`.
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
        if text.len() > LARGEST_FILE {
            return Self::default();
        }
        let lines = read_tree(text, LuaVersion::luau(), |tree| {
            let mut lines = Self::default();
            lines.visit_ast(tree);
            lines
        });
        lines.unwrap_or_default()
    }

    /// The line of the deepest part of `path` that is written in a table passed by the call on `call_line`.
    pub fn line_of(&self, call_line: u32, path: &[String]) -> Option<u32> {
        let tables = self.arguments.get(&call_line)?;
        let (_, line) = tables.iter().filter_map(|&table| self.deepest_match(table, path)).max()?;
        Some(line)
    }

    /// The bytes of the plain number at `path`, in a table passed by the call on `call_line`.
    pub fn literal_at(&self, call_line: u32, path: &[String]) -> Option<Range<usize>> {
        let tables = self.arguments.get(&call_line)?;
        tables.iter().find_map(|&table| self.entry_at(table, path)?.literal.clone())
    }

    /// Of two fields with one name, the last counts.
    fn entry(&self, table: TableIndex, key: &str) -> Option<&Entry> {
        self.tables[table].iter().rfind(|entry| entry.key == key)
    }

    fn entry_at(&self, mut table: TableIndex, path: &[String]) -> Option<&Entry> {
        let (last, parents) = path.split_last()?;
        for key in parents {
            table = self.entry(table, key)?.table?;
        }
        self.entry(table, last)
    }

    /// Follows `path` as far as it is written, and returns the depth and the line of the last field on it.
    fn deepest_match(&self, mut table: TableIndex, path: &[String]) -> Option<(usize, u32)> {
        let mut found = None;
        for (depth, key) in path.iter().enumerate() {
            let Some(entry) = self.entry(table, key) else { break };
            found = Some((depth, entry.line));
            let Some(inner) = entry.table else { break };
            table = inner;
        }
        found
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
            match field {
                Field::NameKey { key, value, .. } => {
                    entries.push(self.new_entry(key.token().to_string(), field, value))
                }
                Field::ExpressionKey { key, value, .. } => {
                    if let Some(key) = literal_key(key) {
                        entries.push(self.new_entry(key, field, value));
                    }
                }
                Field::NoKey(value) => {
                    items += 1;
                    entries.push(self.new_entry(format!("[{items}]"), field, value));
                }
                _ => {}
            }
        }
        self.tables.push(entries);
        self.tables.len() - 1
    }

    fn new_entry(&mut self, key: String, field: &Field, value: &Expression) -> Entry {
        Entry { key, line: line_of(field), table: self.table_in(value), literal: number_in(value) }
    }
}

fn number_in(value: &Expression) -> Option<Range<usize>> {
    let digits = match value {
        Expression::UnaryOperator { unop: full_moon::ast::UnOp::Minus(_), expression } => expression,
        _ => value,
    };
    if !matches!(digits, Expression::Number(_)) {
        return None;
    }
    let (start, end) = value.range()?;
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
