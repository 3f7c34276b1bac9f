//! The link between Lua's stack and one battle. `incoming` and `outgoing` give it most of its methods.

use crate::rules::state::Actor;
use crate::rules::{Battle, Fault};
use crate::script::vm::handle::Handle;
use crate::script::vm::host::stale_handle;
use crate::script::vm::stack::values::Stack;

/// Carries values between Lua and one battle.
#[derive(Clone, Copy)]
pub struct Bridge<'a> {
    pub stack: Stack<'a>,
    pub serial: u32,
}

impl<'a> Bridge<'a> {
    pub fn new(stack: Stack<'a>, battle: Handle) -> Self {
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
    pub fn read_battle<T>(self, read: impl FnOnce(&Battle) -> Result<T, Fault>) -> Result<T, Fault> {
        self.stack.host.read_battle(self.serial, read)
    }

    /// Like `read_battle`, but first checks that the actor exists. An undo may have taken back its creation.
    #[inline]
    pub fn read_battle_for<T>(
        self,
        actor: Option<Actor>,
        read: impl FnOnce(&Battle) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.read_battle(|battle| {
            if actor.is_none_or(|actor| battle.state().knows(actor)) { read(battle) } else { Err(stale_handle()) }
        })
    }
}
