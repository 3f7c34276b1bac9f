//! What carries values between Lua and one battle.

use crate::rules::state::Actor;
use crate::rules::{Battle, Fault};
use crate::script::vm::handle::Handle;
use crate::script::vm::host::stale_handle;
use crate::script::vm::stack::Stack;

/// Carries values between Lua and one battle.
#[derive(Clone, Copy)]
pub struct Bridge<'a> {
    pub stack: Stack<'a>,
    pub serial: u32,
}

impl<'a> Bridge<'a> {
    pub fn to(stack: Stack<'a>, battle: Handle) -> Self {
        Self { stack, serial: battle.serial }
    }

    pub fn battle(self) -> Handle {
        Handle { serial: self.serial, actor: None }
    }

    #[inline]
    pub fn spend(self, work: usize) -> Result<(), Fault> {
        self.stack.host.budget.spend(work)
    }

    #[inline]
    pub fn look<T>(self, look: impl FnOnce(&Battle) -> Result<T, Fault>) -> Result<T, Fault> {
        self.stack.host.look(self.serial, look)
    }

    /// Looks at the battle on behalf of an actor's handle, which an undo may have outdated.
    #[inline]
    pub fn look_for<T>(self, actor: Option<Actor>, look: impl FnOnce(&Battle) -> Result<T, Fault>) -> Result<T, Fault> {
        self.look(|battle| {
            if actor.is_none_or(|actor| battle.state().knows(actor)) { look(battle) } else { Err(stale_handle()) }
        })
    }
}
