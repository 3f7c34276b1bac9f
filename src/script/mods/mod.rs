//! Finding mods, reading their files, and putting them in order.

pub mod diagnostics;
pub mod library;
pub mod order;
pub mod source;
