//! What Lua calls by itself as it runs: the interrupt that holds it to its budget, and the note of each new object.

use crate::script::vm::budget::MEMORY_LIMIT;
use crate::script::vm::errors::{mod_of_chunk, origin_of_chunk};
use crate::script::vm::profile::{Cost, FunctionId};
use crate::script::vm::stack::values::{Stack, host_of};
use mlua::ffi::{self, lua_State};
use std::ffi::{c_int, c_void};
use std::time::Instant;

/// Luau passes an interrupt a negative number, unless it is the garbage collector that interrupts.
#[inline]
fn is_in_collector(collector_state: c_int) -> bool {
    collector_state >= 0
}

/// # Safety
/// Only Lua may call this, as the interrupt of an attached state.
pub(super) unsafe extern "C-unwind" fn interrupt(state: *mut lua_State, collector_state: c_int) {
    // The collector cannot survive an error.
    if is_in_collector(collector_state) {
        return;
    }

    // SAFETY: the state is attached. It is running Lua code, which happens only inside a protected call.
    let stack = unsafe { Stack::of(state) };
    let is_check_due = stack.host.budget.count_tick();
    if is_check_due || stack.is_past_memory_limit() {
        stack.check_limits();
    }
}

/// # Safety
/// Only Lua may call this, as the interrupt of an attached state.
pub(super) unsafe extern "C-unwind" fn timed_interrupt(state: *mut lua_State, collector_state: c_int) {
    let now = Instant::now();
    if !is_in_collector(collector_state) {
        // SAFETY: the state is attached. It is running Lua code, which happens only inside a protected call.
        charge_running_function(unsafe { Stack::of(state) }, now);
    }
    // SAFETY: `interrupt` has the same requirements as this function.
    unsafe { interrupt(state, collector_state) }
}

fn charge_running_function(stack: Stack, now: Instant) {
    let Some(profile) = stack.host.profile.get() else { return };
    let Some(running) = stack.frames(0, c"sn").find(|frame| mod_of_chunk(frame.chunk).is_some()) else { return };

    let function = FunctionId { chunk_address: running.chunk.as_ptr().addr(), first_line: running.first_line };
    profile.borrow_mut().charge(now, function, || Cost {
        name: running.name.to_owned(),
        origin: origin_of_chunk(running.chunk, Some(running.first_line as usize)).unwrap_or_default(),
        ..Cost::default()
    });
}

/// # Safety
/// Only Lua may call this, as the allocation callback of an attached state.
pub(super) unsafe extern "C-unwind" fn record_creation(
    state: *mut lua_State,
    block: *mut c_void,
    _: usize,
    _: usize,
    _: u8,
    kind: c_int,
    _: c_int,
) {
    if matches!(kind, ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TTHREAD) {
        // SAFETY: the state is attached, and the reference does not outlive this call.
        let host = unsafe { host_of(state) };
        host.creation_order.record(block.addr());
    }
}

impl Stack<'_> {
    #[inline]
    fn is_past_memory_limit(self) -> bool {
        // SAFETY: the state is live, and a negative category asks for the total.
        unsafe { ffi::lua_totalbytes(self.state, -1) > MEMORY_LIMIT }
    }

    /// Raises an error if the budget is spent, or if too much memory is in use even after a collection.
    #[cold]
    #[inline(never)]
    fn check_limits(self) {
        if self.is_past_memory_limit() {
            // SAFETY: the state is live. Every value in use is held by the stack or by a table, so it is not collected.
            unsafe { ffi::lua_gc(self.state, ffi::LUA_GCCOLLECT, 0) };
            if self.is_past_memory_limit() {
                self.host.budget.run_out_of_memory();
            }
        }
        if let Err(fault) = self.host.budget.check_limits() {
            self.throw(fault)
        }
    }
}
