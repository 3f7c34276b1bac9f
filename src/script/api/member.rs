//! The entries of the tables that give a handle its fields and methods.

use crate::rules::Battle;
use crate::script::api::bridge::Bridge;
use crate::script::api::call::Call;
use crate::script::vm::stack::values::Returned;

/// A field or method of a handle. `R` is what the handle refers to, and is `()` for the battle.
pub enum Member<R> {
    Field(&'static str, for<'a> fn(Bridge<'a>, &Battle, R) -> Returned<'a>),
    Method(&'static str, for<'a> fn(&Call<'a>, R) -> Returned<'a>),
}
