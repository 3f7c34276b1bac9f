//! Reading Lua source with a parser, without running it.

pub mod field_lines;
pub mod file_state;
pub mod lint;
pub mod loops;
pub mod survey;
pub mod tokens;
pub mod tree;
pub mod write_guards;
