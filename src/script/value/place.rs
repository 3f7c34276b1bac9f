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
}

impl Place {
    /// The call that the value was passed to.
    pub fn call(&self) -> &Origin {
        match self {
            Self::Call(origin, _) => origin,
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
}

impl Place {
    /// The call's line and file, and the keys that lead from its table to this.
    fn within_call(&self) -> Option<(u32, &LuaFile, Vec<String>)> {
        match self {
            Self::Call(origin, file) => Some((origin.line?, file.as_deref()?, Vec::new())),
            Self::Field(table, key) => {
                table.within_call().map(|(line, file, path)| (line, file, [path, vec![key.clone()]].concat()))
            }
        }
    }

    pub fn origin(&self) -> Origin {
        let field = self.within_call().filter(|(_, _, path)| !path.is_empty());
        let line = field.and_then(|(line, file, path)| file.field_lines().line_of(line, &path));
        Origin { line: line.or(self.call().line), ..self.call().clone() }
    }

    /// Its bytes in the file's text, if it is a plain number there.
    pub fn literal(&self) -> Option<Range<usize>> {
        self.within_call().and_then(|(line, file, path)| file.field_lines().literal_at(line, &path))
    }
}
