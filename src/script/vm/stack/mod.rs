//! Lua's stack, used directly, for the calls that a battle makes by the thousand. `mlua` pins each string and table
//! that crosses and guards each step on its own, which costs several times the work that most of these calls do.
//!
//! These rules keep it sound:
//! - A `Stack` exists only inside a native function, so a Lua error always has a protected call to land in. Luau
//!   raises errors as C++ exceptions, which run the destructors of the Rust frames that they cross.
//! - Each native call has a lifetime of its own, which everything on its stack carries. So a table or a text cannot
//!   outlive the call, or be used with another call's stack.
//! - A value that was read is never popped while it can still be used. Only a `Pushed` is, and that uses it up.
//! - Luau makes room for each value that is pushed.

#![allow(unsafe_code)]

mod frames;
pub mod gate;
mod interrupts;
pub mod records;
pub mod values;
