//! Where a value was written. Finding a field's line takes a parse of its file, so that waits until someone asks.

use crate::rules::{Locate, Origin};
use crate::script::mods::source::LuaFile;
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

impl Locate for Place {
    fn origin(&self) -> Origin {
        let (mut place, mut path) = (self, Vec::new());
        loop {
            match place {
                Self::Field(table, key) => {
                    path.insert(0, key.clone());
                    place = table;
                }
                Self::Call(origin @ Origin { line: Some(line), .. }, Some(file)) if !path.is_empty() => {
                    return Origin { line: file.field_lines().line_of(*line, &path).or(origin.line), ..origin.clone() };
                }
                Self::Call(origin, _) => return origin.clone(),
            }
        }
    }
}
