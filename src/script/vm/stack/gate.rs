//! The two ways to come by a stack: Rust enters through the gate, and Lua calls a native.

use crate::rules::Fault;
use crate::script::vm::budget::out_of_memory;
use crate::script::vm::host::Host;
use crate::script::vm::kept::Kept;
use crate::script::vm::stack::interrupts::{interrupt, record_creation, timed_interrupt};
use crate::script::vm::stack::values::{Returned, Stack};
use mlua::ffi::{self, lua_State};
use mlua::{Function, LightUserData, Lua};
use std::ffi::{c_int, c_void};
use std::rc::Rc;

/// The way for Rust to get a stack. Natives cannot reach it, so they cannot carry their own stack into another call.
pub struct Gate {
    lua: Lua,
    run_task: Kept,
    add_traceback: Kept,
}

impl Gate {
    /// Lets natives find the host, and holds all Lua to its budget.
    pub fn attach(lua: &Lua, host: &Rc<Host>) -> mlua::Result<Self> {
        // The state keeps the host alive from here on.
        lua.set_app_data(Rc::clone(host));
        // SAFETY: `mlua` does not use the main thread's data, and sets no interrupt unless it is asked to. The
        // pointer stays valid because the state holds the host.
        unsafe {
            lua.exec_raw::<()>((), |state| {
                ffi::lua_setthreaddata(ffi::lua_mainthread(state), Rc::as_ptr(host).cast_mut().cast());
                (*ffi::lua_callbacks(state)).interrupt = Some(interrupt);
            })?;
        }
        // SAFETY: the function stays in a private field, so only `enter` can call it, as `run_task` requires.
        let run_task = unsafe { lua.create_c_function(run_task) }?;
        // SAFETY: likewise, only `enter` can make this the handler of a call.
        let add_traceback = unsafe { lua.create_c_function(add_traceback) }?;
        Ok(Self {
            lua: lua.clone(),
            run_task: Kept::new(lua, run_task)?,
            add_traceback: Kept::new(lua, add_traceback)?,
        })
    }

    /// Makes an attached state record the order in which tables and functions are made. It slows a battle by 3%.
    pub fn record_creation_order(lua: &Lua) -> mlua::Result<()> {
        // SAFETY: `mlua` does not use this callback, and `sandbox::create` attaches every state that mods run in.
        unsafe { lua.exec_raw((), |state| (*ffi::lua_callbacks(state)).onallocate = Some(record_creation)) }
    }

    /// Makes an attached state tell the host's profile of every interrupt.
    pub fn start_profile(lua: &Lua) -> mlua::Result<()> {
        // SAFETY: this replaces the interrupt that `attach` set with one that has the same requirements.
        unsafe { lua.exec_raw((), |state| (*ffi::lua_callbacks(state)).interrupt = Some(timed_interrupt)) }
    }

    /// Runs Rust on a stack of its own, where a Lua error becomes a fault.
    pub fn enter<T>(&self, run: impl FnOnce(Stack) -> Result<T, Fault>) -> Result<T, Fault> {
        let mut run = Some(run);
        let mut result = None;
        let mut once = |stack: Stack| result = run.take().map(|run| run(stack));
        let mut task: &mut dyn FnMut(Stack) = &mut once;
        self.call_protected((&raw mut task).cast())?;
        result.expect("the gate runs its task")
    }

    /// This does what calling `run_task` through `mlua` would, at half the cost.
    fn call_protected(&self, task: *mut c_void) -> Result<(), Fault> {
        // SAFETY: room is made for all that is pushed, and the guard takes it off again. `task` is what `run_task`
        // expects. A failed call leaves its error on top.
        self.lua.exec_raw_lua(|lua| unsafe {
            let state = lua.state();
            if ffi::lua_checkstack(state, 4) == 0 {
                return Err(out_of_memory());
            }
            let guard = RestoreTop { state, top: ffi::lua_gettop(state) };
            ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, self.add_traceback.reference());
            ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, self.run_task.reference());
            ffi::lua_pushlightuserdata(state, task);
            match ffi::lua_pcall(state, 1, 0, guard.top + 1) {
                ffi::LUA_OK => Ok(()),
                ffi::LUA_ERRMEM => Err(out_of_memory()),
                _ => Err(fault_from(lua.pop_value())),
            }
        })
    }
}

#[cold]
fn fault_from(error: mlua::Value) -> Fault {
    match error {
        mlua::Value::Error(error) => Fault::from(*error),
        mlua::Value::String(text) => mlua::Error::RuntimeError(text.to_string_lossy()).into(),
        other => mlua::Error::RuntimeError(other.type_name().to_owned()).into(),
    }
}

/// Drops all that has been put on the stack since it was made.
struct RestoreTop {
    state: *mut lua_State,
    top: c_int,
}

impl Drop for RestoreTop {
    fn drop(&mut self) {
        // SAFETY: the guard is dropped while its state is open. `PadOnPanic` keeps the stack from being too short.
        unsafe { ffi::lua_settop(self.state, self.top) }
    }
}

/// Turns an error into text that ends with its callers. The engine's own errors are userdata, and have theirs already.
///
/// # Safety
/// Only Lua may call this, as the error handler of a call.
unsafe extern "C-unwind" fn add_traceback(state: *mut lua_State) -> c_int {
    // SAFETY: the error is the one argument, Lua protects the call of a handler, and room is made first.
    unsafe {
        if ffi::lua_type(state, 1) != ffi::LUA_TUSERDATA
            && ffi::lua_checkstack(state, ffi::LUA_TRACEBACK_STACK + 2) != 0
        {
            let message = ffi::luaL_tolstring(state, 1, std::ptr::null_mut());
            ffi::luaL_traceback(state, state, message, 0);
        }
    }
    1
}

/// Wraps a Rust function for Lua. Its faults are reported at the line that called it, and `Stack::label` gives it
/// `label` back.
pub fn native<F: Fn(Stack) -> Returned + Copy + 'static>(lua: &Lua, _body: F, label: usize) -> mlua::Result<Function> {
    const { assert!(size_of::<F>() == 0, "a native captures nothing, so that its type alone says what to run") };
    assert!(lua.app_data_ref::<Rc<Host>>().is_some(), "natives need an attached state");
    let upvalue = LightUserData(std::ptr::without_provenance_mut(label));
    // SAFETY: `exec_raw` has pushed the one upvalue. The state is attached and an `F` exists, as `run_native` requires.
    unsafe { lua.exec_raw(upvalue, |state| ffi::lua_pushcclosure(state, run_native::<F>, 1)) }
}

/// A panic passes through Lua without closing its frames. `mlua` would then measure the wrong frame, and abort the
/// process if that looked too short. The state is thrown away after a panic, so the padding does no harm.
struct PadOnPanic {
    state: *mut lua_State,
}

impl Drop for PadOnPanic {
    fn drop(&mut self) {
        const PADDING: c_int = 1024;
        if !std::thread::panicking() {
            return;
        }
        // SAFETY: the guard is dropped inside the call that was given this state, and the stack grows only if Lua has
        // made room for it.
        unsafe {
            if ffi::lua_checkstack(self.state, PADDING) != 0 {
                ffi::lua_settop(self.state, PADDING);
            }
        }
    }
}

/// # Safety
/// Only `Gate::enter` may call this, through Lua.
unsafe extern "C-unwind" fn run_task(state: *mut lua_State) -> c_int {
    let _padding = PadOnPanic { state };
    // SAFETY: `Gate::enter` passes a pointer to its task, which outlives the call.
    let task = unsafe { &mut *ffi::lua_tolightuserdata(state, 1).cast::<&mut dyn FnMut(Stack)>() };
    // SAFETY: a gate's state is attached, and `mlua` protects the call.
    task(unsafe { Stack::of(state) });
    0
}

/// # Safety
/// Only Lua may call this, as a function that `native` made.
unsafe extern "C-unwind" fn run_native<F: Fn(Stack) -> Returned + Copy>(state: *mut lua_State) -> c_int {
    // SAFETY: `native` has checked that the state is attached, and Lua runs only inside protected calls.
    let mut stack = unsafe { Stack::of(state) };
    stack.arguments = stack.top();
    // SAFETY: `native` was given an `F`, which has no size and is `Copy`, so this is a copy of it.
    let body = unsafe { std::mem::zeroed::<F>() };

    match body(stack) {
        Ok(results) => stack.take(results),
        Err(fault) => stack.throw(fault),
    }
}
