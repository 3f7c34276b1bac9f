//! Running mods' files, and making a ruleset of what they register.

pub mod based_on;
pub mod definitions;
pub mod fair_play;
pub mod formation_lists;
pub mod formation_types;
pub mod hidden_stats;
pub mod loaded;
mod lookups;
pub mod options;
pub mod overrides;
mod pictures;
pub mod pipeline;
pub mod providers;
pub mod register;
pub mod registry;
pub mod require;
pub mod scenarios;
mod spelling;
pub mod terrains;
pub mod unit_types;
pub mod validate;
