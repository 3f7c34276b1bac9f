//! The battle, its units and its formations as Lua sees them.

mod actor;
mod battle;
mod call;
mod effects;
mod formation;
mod handle;
mod incoming;
mod members;
mod outgoing;
mod storage;
mod unit;

pub use handle::Handle;
pub use incoming::describe;
pub use members::{Members, install};
pub use storage::storage_natives;
#[cfg(test)]
pub use {incoming::COMMAND_FIELDS, members::member_names, unit::WEIGHTS};

use super::host::stale_handle;
use super::stack::Stack;
use crate::rules::state::Actor;
use crate::rules::{Battle, Fault};
use outgoing::Outgoing;

/// Carries values between Lua and one battle.
#[derive(Clone, Copy)]
pub struct Bridge<'a> {
    pub stack: Stack<'a>,
    serial: u32,
}

impl<'a> Bridge<'a> {
    pub fn to(stack: Stack<'a>, battle: Handle) -> Self {
        Self { stack, serial: battle.serial }
    }

    pub fn battle(self) -> Handle {
        Handle { serial: self.serial, actor: None }
    }

    #[inline]
    fn spend(self, work: usize) -> Result<(), Fault> {
        self.stack.host.budget.spend(work)
    }

    #[inline]
    fn look<T>(self, look: impl FnOnce(&Battle) -> Result<T, Fault>) -> Result<T, Fault> {
        self.stack.host.look(self.serial, look)
    }

    /// Looks at the battle on behalf of an actor's handle, which an undo may have outdated.
    #[inline]
    fn look_for<T>(self, actor: Option<Actor>, look: impl FnOnce(&Battle) -> Result<T, Fault>) -> Result<T, Fault> {
        self.look(|battle| {
            if actor.is_none_or(|actor| battle.state().knows(actor)) { look(battle) } else { Err(stale_handle()) }
        })
    }
}
