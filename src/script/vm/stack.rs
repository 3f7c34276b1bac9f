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
use crate::script::vm::budget::MEMORY_LIMIT;
use crate::script::vm::errors::{DEEPEST_TRAIL, mod_of_chunk, origin_of_chunk, placed, raise};
use crate::script::vm::handle::Handle;
use crate::script::vm::host::Host;
use crate::script::vm::profile::Cost;
use mlua::ffi::{self, lua_State};
use mlua::{Function, IntoLua, LightUserData, Lua};
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::marker::PhantomData;
use std::rc::Rc;
use std::time::Instant;

/// Invariant, so that the compiler cannot shorten two calls' lifetimes to a common one.
type Frame<'a> = PhantomData<fn(&'a ()) -> &'a ()>;

/// The part of the stack that belongs to the running native function.
#[derive(Clone, Copy)]
pub struct Stack<'a> {
    state: *mut lua_State,
    pub host: &'a Host,
    /// How many values the call began with.
    arguments: c_int,
    frame: Frame<'a>,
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

#[derive(Clone, Copy, PartialEq)]
pub struct Position<'a>(c_int, Frame<'a>);

#[derive(Clone, Copy, PartialEq)]
pub struct Table<'a>(c_int, Frame<'a>);

/// Values that were just pushed, to be returned, passed or stored.
#[must_use]
pub struct Pushed<'a> {
    /// The position of the last.
    top: c_int,
    count: c_int,
    frame: Frame<'a>,
}

/// A table that is being filled.
pub struct NewTable<'a>(Stack<'a>, c_int);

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
    /// These values and then those pushed directly after them.
    #[inline]
    pub fn and(self, next: Self) -> Self {
        assert_eq!(next.top - next.count, self.top, "something else was put on the stack in between");
        Self { count: self.count + next.count, ..next }
    }
}

// SAFETY, for each block below: the position holds a table, and `take` checks that the value is on top.
impl<'a> NewTable<'a> {
    #[inline]
    pub fn set_field(&self, name: &CStr, value: Pushed<'a>) {
        assert_eq!(self.0.take(value), 1);
        unsafe { ffi::lua_rawsetfield(self.0.state, self.1, name.as_ptr()) }
    }

    /// For a name that is not known until it runs.
    pub fn set_named(&self, name: &str, value: Pushed<'a>) {
        self.set_field(&CString::new(name.replace('\0', "")).unwrap_or_default(), value);
    }

    /// Items count from 1.
    #[inline]
    pub fn set_item(&self, number: usize, value: Pushed<'a>) {
        assert_eq!(self.0.take(value), 1);
        unsafe { ffi::lua_rawseti_(self.0.state, self.1, number as c_int) }
    }

    #[inline]
    pub fn finish(self) -> Pushed<'a> {
        Pushed { top: self.1, count: 1, frame: PhantomData }
    }
}

/// The way for Rust to get a stack. Natives cannot reach it, so they cannot carry their own stack into another call.
pub struct Gate(Function);

impl Gate {
    /// Lets natives find the host, and holds all Lua to its budget.
    pub fn attach(lua: &Lua, host: &Rc<Host>) -> mlua::Result<Self> {
        // The state keeps the host alive from here on.
        lua.set_app_data(Rc::clone(host));
        // SAFETY: `mlua` uses neither the main thread's data nor, unasked, these callbacks.
        unsafe {
            lua.exec_raw::<()>((), |state| {
                ffi::lua_setthreaddata(ffi::lua_mainthread(state), Rc::as_ptr(host).cast_mut().cast());
                (*ffi::lua_callbacks(state)).interrupt = Some(interrupt);
            })?;
            lua.create_c_function(run_task).map(Self)
        }
    }

    /// From now on the host knows the order in which tables and functions are made. It slows a battle by 3%.
    pub fn note_births(lua: &Lua) -> mlua::Result<()> {
        // SAFETY: as in `attach`.
        unsafe { lua.exec_raw((), |state| (*ffi::lua_callbacks(state)).onallocate = Some(note_birth)) }
    }

    /// From now on the host's profile is told of every stop.
    pub fn start_profile(lua: &Lua) -> mlua::Result<()> {
        // SAFETY: as in `attach`.
        unsafe { lua.exec_raw((), |state| (*ffi::lua_callbacks(state)).interrupt = Some(timed_interrupt)) }
    }

    /// Runs Rust on a stack of its own, where a Lua error becomes a fault.
    pub fn enter<T>(&self, run: impl FnOnce(Stack) -> Result<T, Fault>) -> Result<T, Fault> {
        let mut run = Some(run);
        let mut result = None;
        let mut once = |stack: Stack| result = run.take().map(|run| run(stack));
        let mut task: &mut dyn FnMut(Stack) = &mut once;
        self.0.call::<()>(LightUserData((&raw mut task).cast()))?;
        result.expect("the gate runs its task")
    }
}

/// A function for Lua whose faults are located at the line that called it. It finds `label` in `Stack::label`.
pub fn native<F: Fn(Stack) -> Returned + Copy + 'static>(lua: &Lua, _body: F, label: usize) -> mlua::Result<Function> {
    const { assert!(size_of::<F>() == 0, "a native captures nothing, so that its type alone says what to run") };
    assert!(lua.app_data_ref::<Rc<Host>>().is_some(), "natives need an attached state");
    let upvalue = LightUserData(std::ptr::without_provenance_mut(label));
    // SAFETY: the upvalue is on the stack.
    unsafe { lua.exec_raw(upvalue, |state| ffi::lua_pushcclosure(state, run_native::<F>, 1)) }
}

/// A panic passes through Lua without closing its frames. `mlua` would then measure the wrong frame, and abort the
/// process if that looked too short. The state is thrown away after a panic, so the padding does no harm.
struct PadOnPanic(*mut lua_State);

impl Drop for PadOnPanic {
    fn drop(&mut self) {
        const PADDING: c_int = 1024;
        // SAFETY: the room is checked for first.
        if std::thread::panicking() && unsafe { ffi::lua_checkstack(self.0, PADDING) } != 0 {
            unsafe { ffi::lua_settop(self.0, PADDING) };
        }
    }
}

unsafe extern "C-unwind" fn run_task(state: *mut lua_State) -> c_int {
    let _padding = PadOnPanic(state);
    // SAFETY: only `Gate::enter` can call this, and its task outlives the call.
    unsafe { (*ffi::lua_tolightuserdata(state, 1).cast::<&mut dyn FnMut(Stack)>())(Stack::of(state)) };
    0
}

unsafe extern "C-unwind" fn run_native<F: Fn(Stack) -> Returned + Copy>(state: *mut lua_State) -> c_int {
    // SAFETY: the state is attached, and `native` was given an `F`, which has no size and may be copied.
    let (stack, body) =
        unsafe { (Stack { arguments: ffi::lua_gettop(state), ..Stack::of(state) }, std::mem::zeroed::<F>()) };
    match body(stack) {
        Ok(results) => stack.take(results),
        Err(fault) => stack.throw(fault),
    }
}

unsafe extern "C-unwind" fn interrupt(state: *mut lua_State, collector_state: c_int) {
    // SAFETY: the state is attached. The collector, which calls with a state of its own, cannot survive an error.
    let stack = unsafe { Stack::of(state) };
    if collector_state >= 0 {
        return;
    }
    if stack.is_past_memory_limit() {
        stack.collect_garbage();
    }
    if let Err(fault) = stack.host.budget.tick() {
        stack.throw(fault)
    }
}

unsafe extern "C-unwind" fn timed_interrupt(state: *mut lua_State, collector_state: c_int) {
    // SAFETY: as in `interrupt`.
    let now = Instant::now();
    let stack = unsafe { Stack::of(state) };
    if collector_state < 0
        && let Some(profile) = stack.host.profile.get()
        && let Some(running) = stack.activations(0, c"sn").find(|frame| mod_of_chunk(frame.chunk).is_some())
    {
        profile.borrow_mut().stop(now, (running.chunk.as_ptr().addr(), running.defined), || Cost {
            name: running.name.to_owned(),
            origin: origin_of_chunk(running.chunk, Some(running.defined as usize)).unwrap_or_default(),
            ..Cost::default()
        });
    }
    unsafe { interrupt(state, collector_state) }
}

unsafe extern "C-unwind" fn note_birth(
    state: *mut lua_State,
    block: *mut c_void,
    _: usize,
    _: usize,
    _: u8,
    kind: c_int,
    _: c_int,
) {
    if matches!(kind, ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TTHREAD) {
        // SAFETY: the state is attached, and only its host is used.
        unsafe { Stack::of(state) }.host.births.note(block.addr());
    }
}

/// A function that is running. What `lua_getinfo` was not asked for is empty.
struct Activation<'a> {
    chunk: &'a str,
    name: &'a str,
    line: c_int,
    defined: c_int,
}

// SAFETY, for each block below: the rules at the top, and a `Table` is made only where a table was seen.
impl<'a> Stack<'a> {
    /// The state must be attached, or a coroutine of one that is, and inside a protected call for all of `'a`.
    #[inline]
    unsafe fn of(state: *mut lua_State) -> Self {
        let host = unsafe {
            let own = ffi::lua_getthreaddata(state);
            // A coroutine starts with no data of its own.
            &*if own.is_null() { ffi::lua_getthreaddata(ffi::lua_mainthread(state)) } else { own }.cast()
        };
        Self { state, host, arguments: 0, frame: PhantomData }
    }

    pub fn lua(self) -> &'a Lua {
        unsafe { Lua::get_or_init_from_ptr(self.state) }
    }

    #[cold]
    fn throw(self, fault: Fault) -> ! {
        let frames = self.activations(0, c"sl").take(DEEPEST_TRAIL);
        let fault = placed(fault, frames.filter_map(|frame| origin_of_chunk(frame.chunk, Some(frame.line as usize))));
        if self.push_owned(mlua::Value::Error(Box::new(raise(self.lua(), fault)))).is_err() {
            let _ = self.push_text(b"not enough memory");
        }
        unsafe { ffi::lua_error(self.state) }
    }

    #[inline]
    fn is_past_memory_limit(self) -> bool {
        unsafe { ffi::lua_totalbytes(self.state, -1) > MEMORY_LIMIT }
    }

    /// If that does not bring the memory under its limit, the budget is spent.
    #[cold]
    fn collect_garbage(self) {
        unsafe { ffi::lua_gc(self.state, ffi::LUA_GCCOLLECT, 0) };
        if self.is_past_memory_limit() {
            self.host.budget.run_out_of_memory();
        }
    }

    #[inline]
    fn top(self) -> c_int {
        unsafe { ffi::lua_gettop(self.state) }
    }

    #[inline]
    fn pushed(self, count: c_int) -> Pushed<'a> {
        Pushed { top: self.top(), count, frame: PhantomData }
    }

    /// Returns how many values are about to be popped.
    #[inline]
    fn take(self, values: Pushed<'a>) -> c_int {
        assert_eq!(values.top, self.top(), "something else was put on the stack since");
        values.count
    }

    #[inline(always)]
    fn at(self, position: c_int) -> Value<'a> {
        unsafe {
            match ffi::lua_type(self.state, position) {
                ffi::LUA_TNONE | ffi::LUA_TNIL => Value::Nil,
                ffi::LUA_TBOOLEAN => Value::Flag(ffi::lua_toboolean(self.state, position) != 0),
                ffi::LUA_TNUMBER => Value::Number(ffi::lua_tonumber(self.state, position)),
                ffi::LUA_TLIGHTUSERDATA => {
                    Value::Handle(Handle::unpack(ffi::lua_tolightuserdata(self.state, position).addr()))
                }
                ffi::LUA_TSTRING => {
                    let mut length = 0;
                    let start = ffi::lua_tolstring(self.state, position, &mut length);
                    Value::Text(std::slice::from_raw_parts(start.cast(), length))
                }
                ffi::LUA_TTABLE => Value::Table(Table(position, PhantomData)),
                _ => Value::Other(Position(position, PhantomData)),
            }
        }
    }

    /// Counting from 0, and nil past the last.
    #[inline(always)]
    pub fn argument(self, index: usize) -> Value<'a> {
        if index < self.arguments as usize { self.at(index as c_int + 1) } else { Value::Nil }
    }

    /// The first argument, if it is a handle.
    #[inline(always)]
    pub fn subject(self) -> Option<Handle> {
        let bits = if self.arguments > 0 { unsafe { ffi::lua_tolightuserdata(self.state, 1) }.addr() } else { 0 };
        (bits != 0).then(|| Handle::unpack(bits))
    }

    /// In an `__index`, the address of Lua's one copy of the key, if that is a string.
    #[inline(always)]
    pub fn key_address(self) -> Option<usize> {
        let address =
            (self.arguments > 1).then(|| unsafe { ffi::lua_tostringatom(self.state, 2, std::ptr::null_mut()) });
        address.filter(|address| !address.is_null()).map(<*const c_char>::addr)
    }

    pub fn label(self) -> usize {
        unsafe { ffi::lua_tolightuserdata(self.state, ffi::lua_upvalueindex(1)).addr() }
    }

    /// In a `__namecall`, the address of Lua's one copy of the method's name.
    pub fn method_address(self) -> usize {
        unsafe { ffi::lua_namecallatom(self.state, std::ptr::null_mut()) }.addr()
    }

    pub fn method_name(self) -> String {
        let name = unsafe { ffi::lua_namecallatom(self.state, std::ptr::null_mut()) };
        if name.is_null() { String::new() } else { unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned() }
    }

    /// The mod whose function is nearest to this native among its callers. Bare names are that mod's.
    pub fn calling_mod(self) -> Option<&'a str> {
        self.activations(1, c"s").take(64).find_map(|frame| mod_of_chunk(frame.chunk))
    }

    /// The chunk of the same function.
    pub fn calling_chunk(self) -> Option<&'a str> {
        self.activations(1, c"s").take(64).map(|frame| frame.chunk).find(|chunk| mod_of_chunk(chunk).is_some())
    }

    /// The chunk in which a function was written, if that is one of a mod's.
    pub fn chunk_of(self, function: Value<'a>) -> Option<&'a str> {
        let position = self.push(function).top;
        if unsafe { ffi::lua_isLfunction(self.state, position) } == 0 {
            return None;
        }
        let chunk = unsafe {
            let mut info = std::mem::zeroed::<ffi::lua_Debug>();
            ffi::lua_getinfo(self.state, -1, c"s".as_ptr(), &mut info);
            CStr::from_ptr(info.source).to_str().ok()?
        };
        mod_of_chunk(chunk).map(|_| chunk)
    }

    /// Pushes a list of what is in the variables that a function uses from around it, with no nils.
    pub fn captured_by(self, function: Value<'a>) -> Pushed<'a> {
        let position = self.push(function).top;
        let list = self.new_table(0, 0);
        let mut length = 0;
        for number in 1.. {
            if unsafe { ffi::lua_getupvalue(self.state, position, number) }.is_null() {
                break;
            }
            if self.at(self.top()).is_nil() {
                unsafe { ffi::lua_pop(self.state, 1) };
            } else {
                length += 1;
                list.set_item(length, self.pushed(1));
            }
        }
        list.finish()
    }

    fn activations(self, first: c_int, wanted: &'static CStr) -> impl Iterator<Item = Activation<'a>> {
        (first..).map_while(move |level| unsafe {
            let mut frame = std::mem::zeroed::<ffi::lua_Debug>();
            let found = ffi::lua_getinfo(self.state, level, wanted.as_ptr(), &mut frame) != 0;
            let text =
                |text: *const c_char| if text.is_null() { "" } else { CStr::from_ptr(text).to_str().unwrap_or("") };
            found.then(|| Activation {
                chunk: text(frame.source),
                name: text(frame.name),
                line: frame.currentline,
                defined: frame.linedefined,
            })
        })
    }

    /// Where a table, function or coroutine is, which `Births` knows it by.
    pub fn address(self, value: Value<'a>) -> usize {
        unsafe { ffi::lua_topointer(self.state, self.push(value).top) }.addr()
    }

    /// No values, for a native that returns none.
    pub fn nothing(self) -> Pushed<'a> {
        self.pushed(0)
    }

    #[inline(always)]
    pub fn push(self, value: Value<'a>) -> Pushed<'a> {
        unsafe {
            match value {
                Value::Nil => ffi::lua_pushnil(self.state),
                Value::Flag(flag) => ffi::lua_pushboolean(self.state, flag.into()),
                Value::Number(number) => ffi::lua_pushnumber(self.state, number),
                Value::Handle(handle) => ffi::lua_pushlightuserdata(self.state, handle.owned().0),
                Value::Text(text) => return self.push_text(text),
                Value::Table(Table(position, _)) | Value::Other(Position(position, _)) => {
                    ffi::lua_pushvalue(self.state, position);
                }
            }
        }
        self.pushed(1)
    }

    #[inline]
    pub fn push_text(self, text: &[u8]) -> Pushed<'a> {
        unsafe { ffi::lua_pushlstring_(self.state, text.as_ptr().cast(), text.len()) };
        self.pushed(1)
    }

    /// `mlua` works on the main thread's stack, so in a coroutine this and `owned` move the value across.
    pub fn push_owned(self, value: impl IntoLua) -> Returned<'a> {
        self.lua().exec_raw_lua(|lua| unsafe {
            ffi::lua_rawcheckstack(lua.state(), 2);
            lua.push(value).map(|()| ffi::lua_xmove(lua.state(), self.state, 1))
        })?;
        Ok(self.pushed(1))
    }

    /// A value that outlives the call.
    pub fn owned(self, value: Value<'a>) -> mlua::Value {
        let count = self.take(self.push(value));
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
        unsafe { ffi::lua_call(self.state, count - 1, 1) };
        self.at(self.top())
    }

    /// Pushes a table with room for so many items and named fields.
    #[inline]
    pub fn new_table(self, items: usize, fields: usize) -> NewTable<'a> {
        unsafe { ffi::lua_createtable(self.state, items as c_int, fields as c_int) };
        NewTable(self, self.top())
    }

    /// As Lua would read it, metatable and all.
    pub fn get(self, table: Table<'a>, key: Value<'a>) -> Value<'a> {
        let position = self.push(key).top;
        unsafe { ffi::lua_gettable(self.state, table.0) };
        self.at(position)
    }

    /// Pushes nothing if the table has none.
    pub fn metatable(self, table: Table<'a>) -> Pushed<'a> {
        self.pushed(unsafe { ffi::lua_getmetatable(self.state, table.0) })
    }

    pub fn is_frozen(self, table: Table<'a>) -> bool {
        unsafe { ffi::lua_getreadonly(self.state, table.0) != 0 }
    }

    pub fn has_metatable(self, table: Table<'a>) -> bool {
        unsafe { !ffi::lua_getmetatablepointer(self.state, table.0).is_null() }
    }

    pub fn length(self, table: Table<'a>) -> usize {
        unsafe { ffi::lua_objlen(self.state, table.0) }
    }

    /// Each pair stays on the stack, so stop early in a table that may be long.
    pub fn pairs(self, table: Table<'a>) -> impl Iterator<Item = (Value<'a>, Value<'a>)> {
        let mut cursor = 0;
        std::iter::from_fn(move || {
            cursor = unsafe { ffi::lua_rawiter(self.state, table.0, cursor) };
            (cursor >= 0).then(|| self.top()).map(|top| (self.at(top - 1), self.at(top)))
        })
        .fuse()
    }

    /// Visits each key with its position. All that `visit` puts on the stack is dropped before the next, with the key,
    /// so it may keep nothing but texts, which their tables still hold.
    pub(super) fn each_key(self, table: Table<'a>, mut visit: impl FnMut(Value<'a>, usize)) {
        let top = self.top();
        let mut cursor = 0;
        loop {
            cursor = unsafe { ffi::lua_rawiter(self.state, table.0, cursor) };
            if cursor < 0 {
                return;
            }
            visit(self.at(top + 1), cursor as usize - 1);
            unsafe { ffi::lua_settop(self.state, top) };
        }
    }

    /// Pushes a key that `each_key` found.
    pub(super) fn key_at(self, table: Table<'a>, position: usize) -> Pushed<'a> {
        assert!(unsafe { ffi::lua_rawiter(self.state, table.0, position as c_int) } >= 0, "the table has changed");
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
        while unsafe { ffi::lua_rawgeti_(self.state, table.0, items.len() as c_int + 1) } != ffi::LUA_TNIL {
            items.push(read(self, self.at(top + 1))?);
            unsafe { ffi::lua_settop(self.state, top) };
        }
        Ok(items)
    }
}
