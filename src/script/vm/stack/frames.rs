//! The Lua functions that are running: whose they are, and what they hold.

use crate::rules::breakpoint::{Caller, Local};
use crate::script::vm::debugging::{copy_local, note_error_callers};
use crate::script::vm::errors::{DEEPEST_TRAIL, MOST_CALLERS, mod_of_chunk, origin_of_chunk};
use crate::script::vm::stack::values::{Pushed, Stack, Value};
use mlua::ffi::{self, lua_State};
use std::ffi::{CStr, c_char, c_int};

/// How many frames are searched for the mod that called a native.
const DEEPEST_CALLING_MOD: usize = 64;

/// # Safety
/// Only Lua may call this, as the error handler of a call in an attached state.
unsafe extern "C-unwind" fn handle_error(state: *mut lua_State) -> c_int {
    // SAFETY: the state is attached, and Lua protects the call of a handler.
    let stack = unsafe { Stack::of(state) };
    note_error_callers(stack.callers());
    // The error is the handler's one argument, and goes on as it is.
    stack.take(stack.push(stack.at(1)))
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
pub(super) struct CallFrame<'a> {
    pub chunk: &'a str,
    pub name: &'a str,
    pub line: c_int,
    pub first_line: c_int,
}

impl<'a> Stack<'a> {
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
    pub(super) fn frames(self, first: c_int, wanted: &'static CStr) -> impl Iterator<Item = CallFrame<'a>> {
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

    /// Calls the function that is under its arguments, `count` values in all. An error's callers are noted while they
    /// are still there, and it is then raised again.
    #[cold]
    pub(super) fn call_noting_callers(self, count: c_int) {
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
}
