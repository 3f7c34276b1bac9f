//! Lua's stack, used directly, for the calls that a battle makes by the thousand. `mlua` pins each string and table
//! that crosses and guards each step on its own, which costs several times the work that most of these calls do.
//!
//! Three rules keep this sound:
//! - A `Stack` exists only inside a native function, so a Lua error always has a protected call to land in. Luau
//!   raises errors as C++ exceptions, which run the destructors of the Rust frames that they cross.
//! - Whatever is read stays on the stack, and so alive, until its function returns or its `each_item` moves on.
//! - Luau makes room for each value that is pushed.

use super::errors::raise;
use super::host::Host;
use crate::rules::Fault;
use mlua::ffi::{self, lua_State};
use mlua::{Function, IntoLua, LightUserData, Lua};
use std::ffi::{CStr, c_int};
use std::rc::Rc;

/// The part of the stack that belongs to the running native function.
#[derive(Clone, Copy)]
pub struct Stack<'a> {
    state: *mut lua_State,
    pub host: &'a Host,
}

/// A value on the stack.
#[derive(Clone, Copy, PartialEq)]
pub enum Value<'a> {
    Nil,
    Flag(bool),
    Number(f64),
    Handle(usize),
    Text(&'a [u8]),
    Table(Table),
    Other(Position),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Position(c_int);

#[derive(Clone, Copy, PartialEq)]
pub struct Table(c_int);

/// How many values were left on top of the stack.
pub type Pushed = Result<usize, Fault>;
pub type Native = fn(Stack) -> Pushed;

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
}

/// Lets natives find the host, and holds all Lua to its budget.
pub fn attach(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    lua.set_app_data(Rc::clone(host));
    // SAFETY: the state now keeps the host alive. `mlua` uses neither the thread's data nor, unasked, the interrupt.
    let gate = unsafe {
        lua.exec_raw::<()>((), |state| {
            ffi::lua_setthreaddata(state, Rc::as_ptr(host).cast_mut().cast());
            (*ffi::lua_callbacks(state)).interrupt = Some(interrupt);
        })?;
        lua.create_c_function(gate)?
    };
    host.lua.get_or_init(|| lua.weak());
    host.gate.get_or_init(|| gate);
    Ok(())
}

/// A function for Lua whose faults are located at the line that called it. It finds `label` in `Stack::label`.
pub fn native(lua: &Lua, body: Native, label: usize) -> mlua::Result<Function> {
    let upvalues = (LightUserData(body as *mut _), LightUserData(std::ptr::without_provenance_mut(label)));
    // SAFETY: the two upvalues are on the stack.
    unsafe { lua.exec_raw(upvalues, |state| ffi::lua_pushcclosure(state, run_native, 2)) }
}

/// Gives Rust a stack of its own, on which a Lua error is a fault.
pub fn protected<T>(host: &Host, run: impl FnOnce(Stack) -> Result<T, Fault>) -> Result<T, Fault> {
    let (mut run, mut result) = (Some(run), None);
    let mut once = |stack: Stack| result = run.take().map(|run| run(stack));
    let mut task: &mut dyn FnMut(Stack) = &mut once;
    host.gate.get().expect("the state is attached").call::<()>(LightUserData((&raw mut task).cast()))?;
    result.expect("the gate runs its task")
}

unsafe extern "C-unwind" fn gate(state: *mut lua_State) -> c_int {
    // SAFETY: only `protected` can call this, and its task outlives the call.
    unsafe { (*ffi::lua_tolightuserdata(state, 1).cast::<&mut dyn FnMut(Stack)>())(Stack::of(state)) };
    0
}

unsafe extern "C-unwind" fn run_native(state: *mut lua_State) -> c_int {
    // SAFETY: `native` made the first upvalue from a `Native`, and mods cannot reach upvalues.
    let (stack, body) = unsafe {
        let body = ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(1));
        (Stack::of(state), std::mem::transmute::<*mut std::ffi::c_void, Native>(body))
    };
    body(stack).unwrap_or_else(|fault| stack.throw(fault)) as c_int
}

unsafe extern "C-unwind" fn interrupt(state: *mut lua_State, collector_state: c_int) {
    // SAFETY: the state is attached. The collector, which calls with a state of its own, cannot survive an error.
    let stack = unsafe { Stack::of(state) };
    if collector_state < 0
        && let Err(fault) = stack.host.budget.tick()
    {
        stack.throw(fault)
    }
}

// SAFETY, for each block below: the three rules at the top, and a `Table` is made only where a table was seen.
impl<'a> Stack<'a> {
    /// The state must be attached, and inside a protected call for all of `'a`.
    unsafe fn of(state: *mut lua_State) -> Self {
        Self { state, host: unsafe { &*ffi::lua_getthreaddata(state).cast() } }
    }

    pub fn lua(self) -> &'a Lua {
        unsafe { Lua::get_or_init_from_ptr(self.state) }
    }

    #[cold]
    fn throw(self, fault: Fault) -> ! {
        if self.push_owned(mlua::Value::Error(Box::new(raise(self.lua(), fault)))).is_err() {
            self.push(Value::Text(b"not enough memory"));
        }
        unsafe { ffi::lua_error(self.state) }
    }

    fn top(self) -> c_int {
        unsafe { ffi::lua_gettop(self.state) }
    }

    #[inline]
    fn at(self, position: c_int) -> Value<'a> {
        unsafe {
            match ffi::lua_type(self.state, position) {
                ffi::LUA_TNONE | ffi::LUA_TNIL => Value::Nil,
                ffi::LUA_TBOOLEAN => Value::Flag(ffi::lua_toboolean(self.state, position) != 0),
                ffi::LUA_TNUMBER => Value::Number(ffi::lua_tonumber(self.state, position)),
                ffi::LUA_TLIGHTUSERDATA => Value::Handle(ffi::lua_tolightuserdata(self.state, position).addr()),
                ffi::LUA_TSTRING => {
                    let mut length = 0;
                    let start = ffi::lua_tolstring(self.state, position, &mut length);
                    Value::Text(std::slice::from_raw_parts(start.cast(), length))
                }
                ffi::LUA_TTABLE => Value::Table(Table(position)),
                _ => Value::Other(Position(position)),
            }
        }
    }

    fn last(self) -> Value<'a> {
        self.at(self.top())
    }

    /// The first arguments, nil where there are too few. Call it before anything is pushed.
    #[inline]
    pub fn arguments<const N: usize>(self) -> [Value<'a>; N] {
        let mut arguments = [Value::Nil; N];
        for (argument, position) in arguments.iter_mut().zip(1..=self.top()) {
            *argument = self.at(position);
        }
        arguments
    }

    pub fn label(self) -> usize {
        unsafe { ffi::lua_tolightuserdata(self.state, ffi::lua_upvalueindex(2)).addr() }
    }

    /// In a `__namecall`, the method's name, at the address of Lua's one copy of it.
    pub fn method_name(self) -> &'a [u8] {
        let name = unsafe { ffi::lua_namecallatom(self.state, std::ptr::null_mut()) };
        if name.is_null() { &[] } else { unsafe { CStr::from_ptr(name) }.to_bytes() }
    }

    /// The chunk of each function that is running, innermost first.
    pub fn chunks(self) -> impl Iterator<Item = &'a str> {
        (0..).map_while(move |level| unsafe {
            let mut frame = std::mem::zeroed::<ffi::lua_Debug>();
            let found = ffi::lua_getinfo(self.state, level, c"s".as_ptr(), &mut frame) != 0;
            found.then(|| CStr::from_ptr(frame.source).to_str().unwrap_or(""))
        })
    }

    #[inline]
    pub fn push(self, value: Value) {
        unsafe {
            match value {
                Value::Nil => ffi::lua_pushnil(self.state),
                Value::Flag(flag) => ffi::lua_pushboolean(self.state, flag.into()),
                Value::Number(number) => ffi::lua_pushnumber(self.state, number),
                Value::Handle(bits) => ffi::lua_pushlightuserdata(self.state, std::ptr::without_provenance_mut(bits)),
                Value::Text(text) => ffi::lua_pushlstring_(self.state, text.as_ptr().cast(), text.len()),
                Value::Table(Table(position)) | Value::Other(Position(position)) => {
                    ffi::lua_pushvalue(self.state, position);
                }
            }
        }
    }

    pub fn push_owned(self, value: impl IntoLua) -> Result<(), Fault> {
        unsafe { ffi::lua_rawcheckstack(self.state, 2) };
        Ok(self.lua().exec_raw_lua(|lua| unsafe { lua.push(value) })?)
    }

    /// A value that outlives the call.
    pub fn owned(self, value: Value) -> mlua::Value {
        unsafe { ffi::lua_rawcheckstack(self.state, 3) };
        self.push(value);
        self.lua().exec_raw_lua(|lua| unsafe { lua.pop_value() })
    }

    /// Calls a function with whatever `arguments` pushes, and gives its first result.
    #[inline]
    pub fn call(self, function: &Function, arguments: impl FnOnce() -> Pushed) -> Result<Value<'a>, Fault> {
        let position = self.top() + 1;
        self.push_owned(function)?;
        arguments()?;
        unsafe { ffi::lua_call(self.state, self.top() - position, 1) };
        Ok(self.at(position))
    }

    /// Pushes a table with room for so many items and named fields.
    pub fn push_table(self, items: usize, fields: usize) -> Table {
        unsafe { ffi::lua_createtable(self.state, items as c_int, fields as c_int) };
        Table(self.top())
    }

    /// Moves the value just pushed into a table.
    pub fn set_field(self, table: Table, name: &CStr) {
        unsafe { ffi::lua_rawsetfield(self.state, table.0, name.as_ptr()) }
    }

    /// As `set_field`. Items count from 1.
    pub fn set_item(self, table: Table, number: usize) {
        unsafe { ffi::lua_rawseti_(self.state, table.0, number as c_int) }
    }

    /// As Lua would read it, metatable and all.
    pub fn get(self, table: Table, key: Value) -> Value<'a> {
        self.push(key);
        unsafe { ffi::lua_gettable(self.state, table.0) };
        self.last()
    }

    pub fn has_metatable(self, table: Table) -> bool {
        unsafe { !ffi::lua_getmetatablepointer(self.state, table.0).is_null() }
    }

    pub fn length(self, table: Table) -> usize {
        unsafe { ffi::lua_objlen(self.state, table.0) }
    }

    /// Each pair stays on the stack, so stop early in a table that may be long.
    pub fn pairs(self, table: Table) -> impl Iterator<Item = (Value<'a>, Value<'a>)> {
        let mut cursor = 0;
        std::iter::from_fn(move || {
            cursor = unsafe { ffi::lua_rawiter(self.state, table.0, cursor) };
            (cursor >= 0).then(|| self.top()).map(|top| (self.at(top - 1), self.at(top)))
        })
        .fuse()
    }

    /// Reads a list up to its first nil. All that `read` puts on the stack is dropped before the next item.
    pub fn each_item<T: 'static>(
        self,
        table: Table,
        read: impl Fn(Value) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let (top, mut items) = (self.top(), Vec::new());
        while unsafe { ffi::lua_rawgeti_(self.state, table.0, items.len() as c_int + 1) } != ffi::LUA_TNIL {
            items.push(read(self.at(top + 1))?);
            unsafe { ffi::lua_settop(self.state, top) };
        }
        Ok(items)
    }
}
