//! Running mods' files, and making a ruleset of what they register.

pub mod definitions;
pub mod formation_lists;
pub mod formation_types;
pub mod loaded;
pub mod options;
pub mod overrides;
pub mod pipeline;
pub mod register;
pub mod registry;
pub mod require;
pub mod scenarios;
pub mod shadowed;
pub mod terrains;
pub mod unit_types;
pub mod validate;
