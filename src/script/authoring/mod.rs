//! Writing Lua for the user: a changed number, an override, a drawn formation, an edited unit.

mod lua_text;
mod numbers;
mod shape_file;
mod unit_file;

pub use numbers::{Number, NumberSource, numbers_of};
pub use shape_file::{ShapeFile, drawing};
pub use unit_file::{Numbers, UnitDraft, UnitFields, WeaponDraft};
