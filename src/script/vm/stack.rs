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

use crate::rules::Fault;
use crate::rules::breakpoint::{Caller, Local};
use crate::script::vm::budget::MEMORY_LIMIT;
use crate::script::vm::debugging::{copy_local, is_debugging, note_error_callers};
use crate::script::vm::errors::{DEEPEST_TRAIL, MOST_CALLERS, mod_of_chunk, origin_of_chunk, raise, with_origin};
use crate::script::vm::handle::Handle;
use crate::script::vm::host::Host;
use crate::script::vm::profile::{Cost, FunctionId};
use mlua::ffi::{self, lua_State};
use mlua::{Function, IntoLua, LightUserData, Lua};
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::marker::PhantomData;
use std::rc::Rc;
use std::time::Instant;

/// Ties a value to one native call. It is invariant, so that the compiler cannot shorten two calls' lifetimes to a
/// common one.
type CallLifetime<'a> = PhantomData<fn(&'a ()) -> &'a ()>;

/// How many frames are searched for the mod that called a native.
const DEEPEST_CALLING_MOD: usize = 64;

/// The part of the stack that belongs to the running native function.
///
/// The `SAFETY` comments below rest on two invariants, which follow from the rules at the top of this file:
/// - **The state is live**: for all of `'a` it is attached and inside a protected call. So values may be pushed, and
///   Lua may raise an error.
/// - **Positions are valid**: a `Position<'a>` is the index of a value in this call's part of the stack, and a
///   `Table<'a>` is the index of a table there.
#[derive(Clone, Copy)]
pub struct Stack<'a> {
    state: *mut lua_State,
    pub host: &'a Host,
    /// How many values the call began with.
    arguments: c_int,
    lifetime: CallLifetime<'a>,
}

/// A value that was read from the stack.
#[derive(Clone, Copy, PartialEq)]
pub enum Value<'a> {
    Nil,
    Flag(bool),
    Number(f64),
    Handle(Handle),
    Text(&'a [u8]),
    Table(Table<'a>),
    Other(Position<'a>),
}

/// Where a value is on the stack.
#[derive(Clone, Copy, PartialEq)]
pub struct Position<'a> {
    index: c_int,
    lifetime: CallLifetime<'a>,
}

/// Where a table is on the stack.
#[derive(Clone, Copy, PartialEq)]
pub struct Table<'a> {
    index: c_int,
    lifetime: CallLifetime<'a>,
}

/// Values that were just pushed, to be returned, passed or stored.
#[must_use]
pub struct Pushed<'a> {
    /// The index of the last value.
    top: c_int,
    count: c_int,
    lifetime: CallLifetime<'a>,
}

/// A table that is being filled. It stays at `index` on the stack until `finish` uses this up.
pub struct NewTable<'a> {
    stack: Stack<'a>,
    index: c_int,
}

pub type Returned<'a> = Result<Pushed<'a>, Fault>;

impl<'a> Value<'a> {
    pub fn is_nil(self) -> bool {
        matches!(self, Self::Nil)
    }

    pub fn is_true(self) -> bool {
        !matches!(self, Self::Nil | Self::Flag(false))
    }

    pub fn text(self) -> Option<&'a str> {
        if let Self::Text(bytes) = self { str::from_utf8(bytes).ok() } else { None }
    }

    #[inline]
    pub fn handle(self) -> Option<Handle> {
        if let Self::Handle(handle) = self { Some(handle) } else { None }
    }
}

impl Pushed<'_> {
    /// Joins these values with those that were pushed directly after them.
    #[inline]
    pub fn and(self, next: Self) -> Self {
        assert_eq!(next.top - next.count, self.top, "something else was put on the stack in between");
        Self { count: self.count + next.count, ..next }
    }
}

impl<'a> NewTable<'a> {
    #[inline]
    pub fn set_field(&self, name: &CStr, value: Pushed<'a>) {
        assert_eq!(self.stack.take(value), 1);
        // SAFETY: the table is at `index`, and `take` has checked that the value to pop is on top.
        unsafe { ffi::lua_rawsetfield(self.stack.state, self.index, name.as_ptr()) }
    }

    /// Like `set_field`, for a name that is not known at compile time.
    pub fn set_named(&self, name: &str, value: Pushed<'a>) {
        self.set_field(&CString::new(name.replace('\0', "")).unwrap_or_default(), value);
    }

    /// Items count from 1.
    #[inline]
    pub fn set_item(&self, number: usize, value: Pushed<'a>) {
        assert_eq!(self.stack.take(value), 1);
        // SAFETY: the table is at `index`, and `take` has checked that the value to pop is on top.
        unsafe { ffi::lua_rawseti_(self.stack.state, self.index, number as c_int) }
    }

    #[inline]
    pub fn finish(self) -> Pushed<'a> {
        Pushed { top: self.index, count: 1, lifetime: PhantomData }
    }
}

/// The way for Rust to get a stack. Natives cannot reach it, so they cannot carry their own stack into another call.
pub struct Gate {
    run_task: Function,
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
        Ok(Self { run_task })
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
        self.run_task.call::<()>(LightUserData((&raw mut task).cast()))?;
        result.expect("the gate runs its task")
    }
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

/// # Safety
/// Only Lua may call this, as the error handler of a call in an attached state.
unsafe extern "C-unwind" fn handle_error(state: *mut lua_State) -> c_int {
    // SAFETY: the state is attached, and Lua protects the call of a handler.
    let stack = unsafe { Stack::of(state) };
    note_error_callers(stack.callers());
    // The error is the handler's one argument, and goes on as it is.
    stack.take(stack.push(stack.at(1)))
}

/// Luau passes an interrupt a negative number, unless it is the garbage collector that interrupts.
#[inline]
fn is_in_collector(collector_state: c_int) -> bool {
    collector_state >= 0
}

/// # Safety
/// Only Lua may call this, as the interrupt of an attached state.
unsafe extern "C-unwind" fn interrupt(state: *mut lua_State, collector_state: c_int) {
    // The collector cannot survive an error.
    if is_in_collector(collector_state) {
        return;
    }

    // SAFETY: the state is attached. It is running Lua code, which happens only inside a protected call.
    let stack = unsafe { Stack::of(state) };
    if stack.is_past_memory_limit() {
        stack.collect_garbage();
    }
    if let Err(fault) = stack.host.budget.tick() {
        stack.throw(fault)
    }
}

/// # Safety
/// Only Lua may call this, as the interrupt of an attached state.
unsafe extern "C-unwind" fn timed_interrupt(state: *mut lua_State, collector_state: c_int) {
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
unsafe extern "C-unwind" fn record_creation(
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

/// # Safety
/// The state must be attached, or be a coroutine of one that is, and must stay open for all of `'a`.
#[inline]
unsafe fn host_of<'a>(state: *mut lua_State) -> &'a Host {
    // SAFETY: `Gate::attach` made the main thread's data a pointer to the host, and the state keeps the host alive.
    unsafe {
        let mut data = ffi::lua_getthreaddata(state);
        // A coroutine starts with no data of its own.
        if data.is_null() {
            data = ffi::lua_getthreaddata(ffi::lua_mainthread(state));
        }
        &*data.cast()
    }
}

/// Reads a null pointer, or text that is not UTF-8, as an empty string.
///
/// # Safety
/// The pointer must be null, or point to a C string that lives for all of `'a`.
unsafe fn text_or_empty<'a>(text: *const c_char) -> &'a str {
    if text.is_null() {
        return "";
    }
    // SAFETY: the caller vouches for a pointer that is not null.
    unsafe { CStr::from_ptr(text) }.to_str().unwrap_or("")
}

/// A function that is running. The fields that `lua_getinfo` was not asked for are empty.
struct CallFrame<'a> {
    chunk: &'a str,
    name: &'a str,
    line: c_int,
    first_line: c_int,
}

impl<'a> Stack<'a> {
    /// # Safety
    /// The state must be attached, or be a coroutine of one that is, and inside a protected call for all of `'a`.
    #[inline]
    unsafe fn of(state: *mut lua_State) -> Self {
        // SAFETY: the caller vouches that the state is attached, and a state stays open during a call.
        let host = unsafe { host_of(state) };
        Self { state, host, arguments: 0, lifetime: PhantomData }
    }

    pub fn lua(self) -> &'a Lua {
        // SAFETY: the state is live, and `mlua` made it, so its `Lua` outlives this call.
        unsafe { Lua::get_or_init_from_ptr(self.state) }
    }

    #[cold]
    fn throw(self, fault: Fault) -> ! {
        let frames = self.frames(0, c"sl").take(DEEPEST_TRAIL);
        let lines = frames.filter_map(|frame| origin_of_chunk(frame.chunk, Some(frame.line as usize)));
        let error = raise(self.lua(), with_origin(fault, lines));
        if self.push_owned(mlua::Value::Error(Box::new(error))).is_err() {
            let _ = self.push_text(b"not enough memory");
        }
        // SAFETY: the state is live, so a protected call catches the error, whose value has just been pushed.
        unsafe { ffi::lua_error(self.state) }
    }

    #[inline]
    fn is_past_memory_limit(self) -> bool {
        // SAFETY: the state is live, and a negative category asks for the total.
        unsafe { ffi::lua_totalbytes(self.state, -1) > MEMORY_LIMIT }
    }

    /// If that does not bring the memory under its limit, the budget is spent.
    #[cold]
    fn collect_garbage(self) {
        // SAFETY: the state is live. Every value in use is held by the stack or by a table, so it is not collected.
        unsafe { ffi::lua_gc(self.state, ffi::LUA_GCCOLLECT, 0) };
        if self.is_past_memory_limit() {
            self.host.budget.run_out_of_memory();
        }
    }

    #[inline]
    fn top(self) -> c_int {
        // SAFETY: the state is live.
        unsafe { ffi::lua_gettop(self.state) }
    }

    #[inline]
    fn pushed(self, count: c_int) -> Pushed<'a> {
        Pushed { top: self.top(), count, lifetime: PhantomData }
    }

    /// Checks that the values are on top of the stack, ready to be popped, and returns how many they are.
    #[inline]
    fn take(self, values: Pushed<'a>) -> c_int {
        assert_eq!(values.top, self.top(), "something else was put on the stack since");
        values.count
    }

    /// Reads the value at an index in this call's part of the stack.
    #[inline(always)]
    fn at(self, index: c_int) -> Value<'a> {
        // SAFETY: the state is live, and each value is read as the type that Lua reports. A string's bytes do not
        // move, and last for as long as the string is on the stack.
        unsafe {
            match ffi::lua_type(self.state, index) {
                ffi::LUA_TNONE | ffi::LUA_TNIL => Value::Nil,
                ffi::LUA_TBOOLEAN => Value::Flag(ffi::lua_toboolean(self.state, index) != 0),
                ffi::LUA_TNUMBER => Value::Number(ffi::lua_tonumber(self.state, index)),
                ffi::LUA_TLIGHTUSERDATA => {
                    Value::Handle(Handle::unpack(ffi::lua_tolightuserdata(self.state, index).addr()))
                }
                ffi::LUA_TSTRING => {
                    let mut length = 0;
                    let start = ffi::lua_tolstring(self.state, index, &mut length);
                    Value::Text(std::slice::from_raw_parts(start.cast(), length))
                }
                ffi::LUA_TTABLE => Value::Table(Table { index, lifetime: PhantomData }),
                _ => Value::Other(Position { index, lifetime: PhantomData }),
            }
        }
    }

    /// Arguments count from 0, and those past the last are nil.
    #[inline(always)]
    pub fn argument(self, index: usize) -> Value<'a> {
        if index < self.arguments as usize { self.at(index as c_int + 1) } else { Value::Nil }
    }

    /// The first argument, if it is a handle.
    #[inline(always)]
    pub fn receiver(self) -> Option<Handle> {
        if self.arguments < 1 {
            return None;
        }
        // SAFETY: the state is live, and there is a first argument. Lua gives null if it is not a light userdata.
        let pointer = unsafe { ffi::lua_tolightuserdata(self.state, 1) };
        if pointer.is_null() { None } else { Some(Handle::unpack(pointer.addr())) }
    }

    /// In an `__index`, the address of Lua's one copy of the key, if that is a string.
    #[inline(always)]
    pub fn key_address(self) -> Option<usize> {
        if self.arguments < 2 {
            return None;
        }
        // SAFETY: the state is live, and there is a second argument. Lua gives null if it is not a string.
        let key = unsafe { ffi::lua_tostringatom(self.state, 2, std::ptr::null_mut()) };
        if key.is_null() { None } else { Some(key.addr()) }
    }

    /// The label that was given to `native` when the running function was made.
    pub fn label(self) -> usize {
        // SAFETY: the state is live. Lua reads an upvalue that does not exist as nil, which gives null.
        unsafe { ffi::lua_tolightuserdata(self.state, ffi::lua_upvalueindex(1)).addr() }
    }

    /// In a `__namecall`, Lua's one copy of the method's name. It is null if no method has been called.
    #[inline]
    fn method_pointer(self) -> *const c_char {
        // SAFETY: the state is live, and Lua accepts null for the atom, which is not wanted.
        unsafe { ffi::lua_namecallatom(self.state, std::ptr::null_mut()) }
    }

    /// In a `__namecall`, the address of Lua's one copy of the method's name.
    pub fn method_address(self) -> usize {
        self.method_pointer().addr()
    }

    pub fn method_name(self) -> String {
        let name = self.method_pointer();
        if name.is_null() {
            return String::new();
        }
        // SAFETY: Lua's strings end with a NUL, and this one is copied before Lua runs again.
        unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned()
    }

    /// The mod whose function is nearest to this native among its callers. Bare names are that mod's.
    pub fn calling_mod(self) -> Option<&'a str> {
        self.calling_chunks().find_map(mod_of_chunk)
    }

    /// The chunk of the function that `calling_mod` finds.
    pub fn calling_chunk(self) -> Option<&'a str> {
        self.calling_chunks().find(|chunk| mod_of_chunk(chunk).is_some())
    }

    fn calling_chunks(self) -> impl Iterator<Item = &'a str> {
        self.frames(1, c"s").take(DEEPEST_CALLING_MOD).map(|frame| frame.chunk)
    }

    /// The chunk in which a function was written, if that is one of a mod's.
    pub fn chunk_of(self, function: Value<'a>) -> Option<&'a str> {
        let index = self.push(function).top;
        // SAFETY: the state is live, and a value has just been pushed at `index`.
        if unsafe { ffi::lua_isLfunction(self.state, index) } == 0 {
            return None;
        }
        // Level -1 is the function on top of the stack.
        let chunk = self.frame(-1, c"s")?.chunk;
        if mod_of_chunk(chunk).is_some() { Some(chunk) } else { None }
    }

    /// Pushes a list of the values of a function's upvalues, without the nils.
    pub fn captured_by(self, function: Value<'a>) -> Pushed<'a> {
        let index = self.push(function).top;
        let list = self.new_table(0, 0);
        let mut length = 0;
        for number in 1.. {
            // SAFETY: the state is live, and the function is at `index`. Lua pushes the upvalue, or gives null if
            // there is none of that number.
            if unsafe { ffi::lua_getupvalue(self.state, index, number) }.is_null() {
                break;
            }
            if self.at(self.top()).is_nil() {
                // SAFETY: this pops the nil that has just been pushed, to which nothing refers.
                unsafe { ffi::lua_pop(self.state, 1) };
            } else {
                length += 1;
                list.set_item(length, self.pushed(1));
            }
        }
        list.finish()
    }

    /// The running functions from level `first` outwards. `wanted` holds the options of `lua_getinfo`.
    fn frames(self, first: c_int, wanted: &'static CStr) -> impl Iterator<Item = CallFrame<'a>> {
        (first..).map_while(move |level| self.frame(level, wanted))
    }

    #[inline]
    fn frame(self, level: c_int, wanted: &'static CStr) -> Option<CallFrame<'a>> {
        // SAFETY: the state is live, and all zeros is a valid `lua_Debug`. Its names are null or belong to a function
        // that is running or on the stack, so they outlive this call.
        unsafe {
            let mut info = std::mem::zeroed::<ffi::lua_Debug>();
            if ffi::lua_getinfo(self.state, level, wanted.as_ptr(), &mut info) == 0 {
                return None;
            }
            Some(CallFrame {
                chunk: text_or_empty(info.source),
                name: text_or_empty(info.name),
                line: info.currentline,
                first_line: info.linedefined,
            })
        }
    }

    /// The address of a table, function or coroutine, by which `CreationOrder` knows it.
    pub fn address(self, value: Value<'a>) -> usize {
        let index = self.push(value).top;
        // SAFETY: the state is live, and a value has just been pushed at `index`.
        unsafe { ffi::lua_topointer(self.state, index) }.addr()
    }

    /// No values, for a native that returns none.
    pub fn nothing(self) -> Pushed<'a> {
        self.pushed(0)
    }

    #[inline(always)]
    pub fn push(self, value: Value<'a>) -> Pushed<'a> {
        // SAFETY: the state is live, and positions are valid.
        unsafe {
            match value {
                Value::Nil => ffi::lua_pushnil(self.state),
                Value::Flag(flag) => ffi::lua_pushboolean(self.state, flag.into()),
                Value::Number(number) => ffi::lua_pushnumber(self.state, number),
                Value::Handle(handle) => ffi::lua_pushlightuserdata(self.state, handle.to_userdata().0),
                Value::Text(text) => return self.push_text(text),
                Value::Table(Table { index, .. }) | Value::Other(Position { index, .. }) => {
                    ffi::lua_pushvalue(self.state, index);
                }
            }
        }
        self.pushed(1)
    }

    #[inline]
    pub fn push_text(self, text: &[u8]) -> Pushed<'a> {
        // SAFETY: the state is live, and Lua copies exactly the bytes of the slice.
        unsafe { ffi::lua_pushlstring_(self.state, text.as_ptr().cast(), text.len()) };
        self.pushed(1)
    }

    /// `mlua` works on the main thread's stack, so in a coroutine this and `owned` move the value across.
    pub fn push_owned(self, value: impl IntoLua) -> Returned<'a> {
        // SAFETY: room is made on `mlua`'s stack first. Both threads belong to one state, and the value is moved only
        // if it was pushed.
        self.lua().exec_raw_lua(|lua| unsafe {
            ffi::lua_rawcheckstack(lua.state(), 2);
            lua.push(value).map(|()| ffi::lua_xmove(lua.state(), self.state, 1))
        })?;
        Ok(self.pushed(1))
    }

    /// Converts a value to one of `mlua`'s, which may outlive the call.
    pub fn owned(self, value: Value<'a>) -> mlua::Value {
        let count = self.take(self.push(value));
        // SAFETY: room is made on `mlua`'s stack first. Both threads belong to one state, and the one value that is
        // moved and popped has just been pushed.
        self.lua().exec_raw_lua(|lua| unsafe {
            ffi::lua_rawcheckstack(lua.state(), 3);
            ffi::lua_xmove(self.state, lua.state(), count);
            lua.pop_value()
        })
    }

    /// Calls the first value with the others, and returns its first result.
    #[inline]
    pub fn call(self, function_and_arguments: Pushed<'a>) -> Value<'a> {
        let count = self.take(function_and_arguments);
        assert!(count > 0, "there is no function to call");
        if is_debugging() {
            self.call_noting_callers(count);
        } else {
            // SAFETY: the state is live, and `take` has checked that the function and its arguments are on top.
            unsafe { ffi::lua_call(self.state, count - 1, 1) };
        }
        self.at(self.top())
    }

    /// Calls the function that is under its arguments, `count` values in all. An error's callers are noted while they
    /// are still there, and it is then raised again.
    #[cold]
    fn call_noting_callers(self, count: c_int) {
        let handler = self.top() - count + 1;
        // SAFETY: the state is live. The handler goes under the function, above every value that has been read, and is
        // taken away again. A failed call leaves its error on top, and `Gate::enter` protects what raises it.
        unsafe {
            ffi::lua_pushcfunction(self.state, handle_error);
            ffi::lua_insert(self.state, handler);
            let status = ffi::lua_pcall(self.state, count - 1, 1, handler);
            ffi::lua_remove(self.state, handler);
            if status != ffi::LUA_OK {
                ffi::lua_error(self.state);
            }
        }
    }

    /// The mods' functions that are running, innermost first, with their locals.
    pub fn callers(self) -> Vec<Caller> {
        let mut callers = Vec::new();
        for (level, frame) in (0..).zip(self.frames(0, c"sln")).take(DEEPEST_TRAIL) {
            if let Some(line) = origin_of_chunk(frame.chunk, Some(frame.line as usize))
                && callers.len() < MOST_CALLERS
            {
                callers.push(Caller { function: frame.name.to_owned(), line, locals: self.locals_at(level) });
            }
        }
        callers
    }

    fn locals_at(self, level: c_int) -> Vec<(String, Local)> {
        let mut locals = Vec::new();
        for number in 1.. {
            // SAFETY: the state is live. Lua pushes the local and gives its name, or else gives null and pushes nothing.
            let name = unsafe { ffi::lua_getlocal(self.state, level, number) };
            if name.is_null() {
                break;
            }
            let value = self.owned(self.at(self.top()));
            // SAFETY: the name belongs to a running function. Nothing refers to the value that has just been pushed.
            let name = unsafe {
                ffi::lua_pop(self.state, 1);
                text_or_empty(name)
            };
            // Such names are either unused, or those of the guards that compiling adds.
            if !name.starts_with('_') {
                locals.push((name.to_owned(), copy_local(self.host, &value)));
            }
        }
        locals
    }

    /// Pushes a table with room for so many items and named fields.
    #[inline]
    pub fn new_table(self, items: usize, fields: usize) -> NewTable<'a> {
        // SAFETY: the state is live.
        unsafe { ffi::lua_createtable(self.state, items as c_int, fields as c_int) };
        NewTable { stack: self, index: self.top() }
    }

    /// Reads `table[key]` as Lua would, with the table's metatable.
    pub fn get(self, table: Table<'a>, key: Value<'a>) -> Value<'a> {
        let index = self.push(key).top;
        // SAFETY: the state is live, and positions are valid. Lua replaces the key on top with its value.
        unsafe { ffi::lua_gettable(self.state, table.index) };
        self.at(index)
    }

    /// Pushes a table's metatable, or nothing if it has none.
    pub fn metatable(self, table: Table<'a>) -> Pushed<'a> {
        // SAFETY: the state is live, and positions are valid.
        let count = unsafe { ffi::lua_getmetatable(self.state, table.index) };
        self.pushed(count)
    }

    pub fn is_frozen(self, table: Table<'a>) -> bool {
        // SAFETY: the state is live, and the position holds a table.
        unsafe { ffi::lua_getreadonly(self.state, table.index) != 0 }
    }

    pub fn has_metatable(self, table: Table<'a>) -> bool {
        // SAFETY: the state is live, and positions are valid.
        unsafe { !ffi::lua_getmetatablepointer(self.state, table.index).is_null() }
    }

    pub fn length(self, table: Table<'a>) -> usize {
        // SAFETY: the state is live, and positions are valid.
        unsafe { ffi::lua_objlen(self.state, table.index) }
    }

    /// Pushes the next key and value from `cursor` on, and returns the cursor that follows them. At the end of the
    /// table it pushes nothing.
    #[inline]
    fn push_next_pair(self, table: Table<'a>, cursor: c_int) -> Option<c_int> {
        // SAFETY: the state is live, and the position holds a table. Every cursor is 0 or comes from Lua, so it is
        // not negative, and Lua checks it against the table's size.
        let next = unsafe { ffi::lua_rawiter(self.state, table.index, cursor) };
        if next < 0 { None } else { Some(next) }
    }

    /// Each pair stays on the stack, so stop early in a table that may be long.
    pub fn pairs(self, table: Table<'a>) -> impl Iterator<Item = (Value<'a>, Value<'a>)> {
        let mut cursor = 0;
        std::iter::from_fn(move || {
            cursor = self.push_next_pair(table, cursor)?;
            let top = self.top();
            Some((self.at(top - 1), self.at(top)))
        })
        .fuse()
    }

    /// Visits each key with its position in the table.
    ///
    /// The key, and all that `visit` pushes, are popped before the next key. So `visit` must keep no value but
    /// strings that a table still holds. The types do not enforce this.
    pub(super) fn each_key(self, table: Table<'a>, mut visit: impl FnMut(Value<'a>, usize)) {
        let top = self.top();
        let mut cursor = 0;
        while let Some(next) = self.push_next_pair(table, cursor) {
            cursor = next;
            visit(self.at(top + 1), cursor as usize - 1);
            // SAFETY: this pops only what was pushed for this key, and `visit` keeps no position of that.
            unsafe { ffi::lua_settop(self.state, top) };
        }
    }

    /// Pushes a key that `each_key` found.
    pub(super) fn key_at(self, table: Table<'a>, position: usize) -> Pushed<'a> {
        self.push_next_pair(table, position as c_int).expect("the table has changed");
        // SAFETY: this pops the value that has just been pushed with the key, to which nothing refers.
        unsafe { ffi::lua_pop(self.state, 1) };
        self.pushed(1)
    }

    /// Reads a list up to its first nil. All that `read` puts on the stack is dropped before the next item, so it
    /// gets a lifetime of its own, and `'static` keeps it from capturing this one.
    pub fn each_item<T: 'static>(
        self,
        table: Table<'a>,
        read: impl for<'item> Fn(Stack<'item>, Value<'item>) -> Result<T, Fault> + 'static,
    ) -> Result<Vec<T>, Fault> {
        let top = self.top();
        let mut items = Vec::new();
        loop {
            // SAFETY: the state is live, and the position holds a table.
            let item_type = unsafe { ffi::lua_rawgeti_(self.state, table.index, items.len() as c_int + 1) };
            if item_type == ffi::LUA_TNIL {
                return Ok(items);
            }
            items.push(read(self, self.at(top + 1))?);
            // SAFETY: this pops only what was pushed for this item, and the bounds on `read` keep it from escaping.
            unsafe { ffi::lua_settop(self.state, top) };
        }
    }
}
