//! Values that are kept in the registry of a Lua state.

#![allow(unsafe_code)]

use mlua::{IntoLua, Lua, ffi};
use std::ffi::c_int;

/// A value that the Lua state holds for as long as it is open. It is much quicker to push than one of `mlua`'s.
#[derive(Clone, Copy)]
pub struct Kept(c_int);

impl Kept {
    pub fn new(lua: &Lua, value: impl IntoLua) -> mlua::Result<Self> {
        let mut reference = ffi::LUA_NOREF;
        // SAFETY: `exec_raw` has pushed the value, and protects the call.
        unsafe { lua.exec_raw::<()>(value, |state| reference = ffi::lua_ref(state, -1)) }?;
        Ok(Self(reference))
    }

    pub fn from_reference(reference: c_int) -> Self {
        Self(reference)
    }

    /// Its index in the registry.
    #[inline]
    pub fn reference(self) -> c_int {
        self.0
    }
}
