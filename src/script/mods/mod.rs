//! Finding mods, reading their files, and putting them in order.

pub mod archive;
pub mod bundle;
pub mod diagnostics;
pub mod library;
pub mod listing;
mod misplaced;
pub mod order;
pub mod packing;
pub mod sound;
pub mod source;
pub mod sprite;
