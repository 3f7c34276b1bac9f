//! Writing Lua for the user: a changed number, an override, a drawn formation.

mod lua_text;
mod numbers;
mod shape_file;

pub use numbers::{Number, NumberSource, numbers_of};
pub use shape_file::{ShapeFile, drawing};

use crate::rules::content::About;
use crate::script::value::located_value::LocatedValue;

fn definition_of(about: &About) -> Option<&LocatedValue> {
    let source: &dyn std::any::Any = about.source.as_deref()?;
    source.downcast_ref()
}
