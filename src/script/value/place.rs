//! Where a value was written. Finding a field's line takes a parse of its file, so that waits until someone asks.

use crate::rules::Origin;
use crate::script::mods::source::LuaFile;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

pub enum Place {
    /// An argument of the call on a line, with that line's file if its fields are to be found there.
    Call(Origin, Option<Arc<LuaFile>>),
    /// The entry of a table with this key, as `Label` shows it.
    Field(Rc<Place>, String),
    /// Nobody wrote the value. It is a default of the definition that is registered here.
    Default(Origin),
}

/// Where to look for a value in the source.
struct SourcePath<'a> {
    file: &'a LuaFile,
    call_line: u32,
    /// The keys that lead from the call's table to the value.
    keys: Vec<String>,
}

impl Place {
    /// The call that the value was passed to.
    pub fn call(&self) -> &Origin {
        match self {
            Self::Call(origin, _) | Self::Default(origin) => origin,
            Self::Field(table, _) => table.call(),
        }
    }

    pub fn mod_id(&self) -> &str {
        &self.call().mod_id
    }

    pub fn field(self: &Rc<Self>, key: impl ToString) -> Rc<Self> {
        match **self {
            Self::Call(_, None) => Rc::clone(self),
            _ => Rc::new(Self::Field(Rc::clone(self), key.to_string())),
        }
    }

    fn source_path(&self) -> Option<SourcePath<'_>> {
        match self {
            Self::Call(origin, file) => {
                Some(SourcePath { file: file.as_deref()?, call_line: origin.line?, keys: Vec::new() })
            }
            Self::Default(_) => None,
            Self::Field(table, key) => {
                let mut path = table.source_path()?;
                path.keys.push(key.clone());
                Some(path)
            }
        }
    }

    /// The field's own line if it can be found, and otherwise that of the call.
    pub fn origin(&self) -> Origin {
        let field = self.source_path().filter(|path| !path.keys.is_empty());
        let line = field.and_then(|path| path.file.field_lines().line_of(path.call_line, &path.keys));
        Origin { line: line.or(self.call().line), ..self.call().clone() }
    }

    /// Its bytes in the file's text, if it is a plain number there.
    pub fn literal(&self) -> Option<Range<usize>> {
        let path = self.source_path()?;
        path.file.field_lines().literal_at(path.call_line, &path.keys)
    }
}
