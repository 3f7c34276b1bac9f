//! What Lua was doing when it paused or failed. It is plain data, so it outlasts the call and can change threads.

use crate::rules::Origin;
use crate::rules::state::{Actor, State, with_reasons};
use serde::{Deserialize, Serialize};

/// A function that was running.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Caller {
    /// It is empty for a function with no name.
    pub function: String,
    pub line: Origin,
    pub locals: Vec<(String, Local)>,
}

/// A copy of a Lua value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Local {
    Nil,
    Flag(bool),
    Number(f64),
    Text(String),
    Battle,
    Actor(Actor),
    /// Its keys and values. A table that is very large or deeply nested is copied only in part.
    Table {
        entries: Vec<(Local, Local)>,
        is_whole: bool,
    },
    /// A function or a coroutine, by the name of its type.
    Other(String),
}

/// Faults are compared only to drop repeats, for which a NaN that differs from itself does no harm.
impl Eq for Local {}

/// A call of `battle:pause`.
#[derive(Serialize, Deserialize)]
pub struct Pause {
    pub note: String,
    /// The innermost comes first.
    pub callers: Vec<Caller>,
    /// The battle as it was at that line.
    #[serde(with = "with_reasons")]
    pub state: State,
}

/// The locals of all callers, in the order in which an inner one hides an outer one of the same name.
pub fn locals_of(callers: &[Caller]) -> Vec<(String, Local)> {
    callers.iter().rev().flat_map(|caller| caller.locals.clone()).collect()
}
