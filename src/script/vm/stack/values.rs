//! Reading values from the stack, and pushing them.

use crate::rules::Fault;
use crate::script::vm::debugging::is_debugging;
use crate::script::vm::errors::{DEEPEST_TRAIL, origin_of_chunk, raise, with_origin};
use crate::script::vm::handle::Handle;
use crate::script::vm::host::{Host, StoredCallback};
use crate::script::vm::kept::Kept;
use mlua::ffi::{self, lua_State};
use mlua::{IntoLua, Lua};
use std::ffi::{CStr, c_char, c_int};
use std::marker::PhantomData;

/// Ties a value to one native call. It is invariant, so that the compiler cannot shorten two calls' lifetimes to a
/// common one.
type CallLifetime<'a> = PhantomData<fn(&'a ()) -> &'a ()>;

/// The part of the stack that belongs to the running native function.
///
/// The `SAFETY` comments below rest on two invariants, which follow from the rules in `mod.rs`:
/// - **The state is live**: for all of `'a` it is attached and inside a protected call. So values may be pushed, and
///   Lua may raise an error.
/// - **Positions are valid**: a `Position<'a>` is the index of a value in this call's part of the stack, and a
///   `Table<'a>` is the index of a table there.
#[derive(Clone, Copy)]
pub struct Stack<'a> {
    pub(super) state: *mut lua_State,
    pub host: &'a Host,
    /// How many values the call began with.
    pub(super) arguments: c_int,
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
    pub(super) top: c_int,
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
    /// Sets a key to a value. The key was pushed first.
    #[inline]
    pub fn set(&self, key_and_value: Pushed<'a>) {
        assert_eq!(self.stack.take(key_and_value), 2);
        // SAFETY: the table is at `index`, and `take` has checked that the two values to pop are on top.
        unsafe { ffi::lua_rawset(self.stack.state, self.index) }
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

/// # Safety
/// The state must be attached, or be a coroutine of one that is, and must stay open for all of `'a`.
#[inline]
pub(super) unsafe fn host_of<'a>(state: *mut lua_State) -> &'a Host {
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

impl<'a> Stack<'a> {
    /// # Safety
    /// The state must be attached, or be a coroutine of one that is, and inside a protected call for all of `'a`.
    #[inline]
    pub(super) unsafe fn of(state: *mut lua_State) -> Self {
        // SAFETY: the caller vouches that the state is attached, and a state stays open during a call.
        let host = unsafe { host_of(state) };
        Self { state, host, arguments: 0, lifetime: PhantomData }
    }

    #[inline]
    pub fn push_callback(self, callback: &StoredCallback) -> Returned<'a> {
        if let Some(&kept) = callback.kept.get() {
            return Ok(self.push_kept(kept));
        }
        let kept = Kept::new(self.lua(), &callback.function)?;
        Ok(self.push_kept(*callback.kept.get_or_init(|| kept)))
    }

    pub fn lua(self) -> &'a Lua {
        // SAFETY: the state is live, and `mlua` made it, so its `Lua` outlives this call.
        unsafe { Lua::get_or_init_from_ptr(self.state) }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn throw(self, fault: Fault) -> ! {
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
    pub(super) fn top(self) -> c_int {
        // SAFETY: the state is live.
        unsafe { ffi::lua_gettop(self.state) }
    }

    #[inline]
    pub(super) fn pushed(self, count: c_int) -> Pushed<'a> {
        Pushed { top: self.top(), count, lifetime: PhantomData }
    }

    /// Checks that the values are on top of the stack, ready to be popped, and returns how many they are.
    #[inline]
    pub(super) fn take(self, values: Pushed<'a>) -> c_int {
        assert_eq!(values.top, self.top(), "something else was put on the stack since");
        values.count
    }

    /// Reads the value at an index in this call's part of the stack.
    #[inline(always)]
    pub(super) fn at(self, index: c_int) -> Value<'a> {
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

    /// Pushes text that never changes. Lua then need not look for its copy of the text each time.
    #[inline]
    pub fn push_word(self, word: &'static str) -> Pushed<'a> {
        let key = (word.as_ptr().addr(), word.len());
        let known = self.host.known_names.words.borrow().get(&key).copied();
        if let Some(kept) = known {
            return self.push_kept(kept);
        }
        let pushed = self.push_text(word.as_bytes());
        // SAFETY: the state is live, and the text has just been pushed. It stays on the stack.
        let kept = Kept::from_reference(unsafe { ffi::lua_ref(self.state, -1) });
        self.host.known_names.words.borrow_mut().insert(key, kept);
        pushed
    }

    #[inline]
    pub fn push_kept(self, kept: Kept) -> Pushed<'a> {
        // SAFETY: the state is live, and any number may be looked up in its registry.
        unsafe { ffi::lua_rawgeti_(self.state, ffi::LUA_REGISTRYINDEX, kept.reference()) };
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

    /// Like `get`, for a key that is a name.
    #[inline]
    pub fn field(self, table: Table<'a>, name: &CStr) -> Value<'a> {
        // SAFETY: the state is live, and positions are valid.
        unsafe { ffi::lua_getfield(self.state, table.index, name.as_ptr()) };
        self.at(self.top())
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
    pub fn each_key(self, table: Table<'a>, mut visit: impl FnMut(Value<'a>, usize)) {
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
    pub fn key_at(self, table: Table<'a>, position: usize) -> Pushed<'a> {
        self.push_next_pair(table, position as c_int).expect("the table has changed");
        // SAFETY: this pops the value that has just been pushed with the key, to which nothing refers.
        unsafe { ffi::lua_pop(self.state, 1) };
        self.pushed(1)
    }

    /// Pushes a copy of a table, in which each value is replaced by the one that `convert` pushes for it.
    pub fn map_values(
        self,
        table: Table<'a>,
        convert: for<'item> fn(Stack<'item>, Value<'item>) -> Returned<'item>,
    ) -> Returned<'a> {
        // SAFETY: the state is live, and the position holds a table.
        unsafe { ffi::lua_clonetable(self.state, table.index) };
        let copy = self.top();
        let mut cursor = 0;
        while let Some(next) = self.push_next_pair(table, cursor) {
            cursor = next;
            assert_eq!(self.take(convert(self, self.at(copy + 2))?), 1);
            // SAFETY: the key and the old value are just above the copy, and the new value is on top. This pops only
            // those and what `convert` pushed, which cannot escape from it. A clone is never frozen.
            unsafe {
                ffi::lua_replace(self.state, copy + 2);
                ffi::lua_settop(self.state, copy + 2);
                ffi::lua_rawset(self.state, copy);
            }
        }
        Ok(self.pushed(1))
    }

    /// Reads a list up to its first nil. All that `read` puts on the stack is dropped before the next item, so it
    /// gets a lifetime of its own, and `'static` keeps it from capturing this one.
    pub fn each_item<T: 'static>(
        self,
        table: Table<'a>,
        read: impl for<'item> Fn(Stack<'item>, Value<'item>) -> Result<T, Fault> + 'static,
    ) -> Result<Vec<T>, Fault> {
        let top = self.top();
        let mut items = Vec::with_capacity(self.length(table));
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
