//! A sandboxed Lua state with budgets. All of `script`'s `unsafe` is in `host` and `stack`.

pub mod budget;
pub mod compile;
pub mod compiler_options;
pub mod describe;
pub mod errors;
pub mod handle;
pub mod host;
pub mod printing;
pub mod sandbox;
pub mod stack;
