//! Where the rules call mods: hooks change a result, and handlers act on an event.
//!
//! A new hook is a `HookKind`, and a call of `hooks::apply` in the rule that it changes.

mod chain;
mod drawing;
pub(super) mod handlers;
mod kinds;
mod scripts;

pub(super) use chain::{any, apply, kind_bits};
pub use kinds::{Hook, HookContext, HookKind, HookValue, Hookable, Hooks};
pub use scripts::{Callback, Scripts};
