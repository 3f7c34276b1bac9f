//! Copies of Lua tables that know where they were written, and reading them field by field.

pub mod deserializer;
pub mod fields;
pub mod in_force;
pub mod located_value;
pub mod modifiers_and_slots;
pub mod place;
pub mod readers;
pub mod scenario_table;
pub mod tunables;
