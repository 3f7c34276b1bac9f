//! A sandboxed Lua state with budgets. All of `script`'s `unsafe` is in `host`, `stack/` and `maths`.

pub mod budget;
pub mod compile;
mod creation_order;
pub mod debugging;
pub mod describe;
pub mod errors;
pub mod handle;
pub mod host;
pub mod kept;
mod key_order;
pub mod known_names;
mod maths;
pub mod natives;
pub mod printing;
pub mod profile;
pub mod sandbox;
pub mod seal;
pub mod stack;
pub mod unavailable;
