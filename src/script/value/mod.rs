//! Copies of Lua tables that know where they were written, and reading them field by field.

pub mod content;
pub mod fields;
pub mod located_value;
pub mod place;
pub mod readers;
