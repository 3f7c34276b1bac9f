//! The window as a whole. `state` has its parts, `frame` runs one frame, and `apply` carries out what was asked for.

pub mod apply;
mod files;
pub mod frame;
mod rules;
pub mod state;
pub mod switching;
mod time;
mod troops;
