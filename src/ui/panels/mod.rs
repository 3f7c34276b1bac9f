//! The small panels that float over the field. Each reads a `View`, keeps its own state if it has any, and adds to the
//! frame's `Intents`.

pub mod briefing;
pub mod command_bar;
pub mod console;
pub mod dialog;
pub mod faults;
pub mod help;
pub mod inspector;
pub mod lab_results;
pub mod layout;
pub mod log;
pub mod mods;
pub mod notice;
pub mod objective;
pub mod open_dialog;
pub mod painter;
pub mod palette;
pub mod pointer_advice;
pub mod result;
pub mod rules;
pub mod save_dialog;
pub mod start;
pub mod summary;
pub mod top_bar;
pub mod trouble;
pub mod unit_editor;
pub mod what_if;
pub mod widgets;
pub mod workshop;

mod callers;
mod formation_bar;
mod inspect_stats;
mod inspect_tile;
mod inspect_unit;
mod number_format;
mod odds;
mod orders;
mod plots;
mod scenario_form;
mod sketches;
mod skill_buttons;
mod timeline;
mod troops;
mod tunables;
mod turn_strip;
mod unit_form;
