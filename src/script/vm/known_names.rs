//! What the names that Lua has passed turned out to mean. Rules pass the same few names many thousands of times.

use crate::rules::StringEnum;
use crate::rules::content::{Id, Kind, Stat, TunableValue};
use crate::script::vm::kept::Kept;
use mlua::{Lua, LuaString};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// The meanings of some names. They never change, since a Lua state serves only the ruleset that it loaded.
///
/// Lua has only one copy of each string, so a name is found by its address. The string is kept, so that no other can
/// come to have that address.
pub struct Meanings<T>(RefCell<FxHashMap<usize, (T, LuaString)>>);

impl<T> Default for Meanings<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone> Meanings<T> {
    /// `name` must be the bytes of a string in Lua.
    #[inline]
    pub fn get(&self, name: &[u8]) -> Option<T> {
        self.0.borrow().get(&name.as_ptr().addr()).map(|(meaning, _)| meaning.clone())
    }

    pub fn remember(&self, lua: &Lua, name: &str, meaning: T) -> mlua::Result<()> {
        let name = lua.create_string(name)?;
        let address = name.as_bytes().as_ptr().addr();
        self.0.borrow_mut().insert(address, (meaning, name));
        Ok(())
    }
}

#[derive(Clone)]
pub struct KnownSetting {
    pub id: Id,
    pub default: TunableValue,
}

/// The settings as one mod names them.
pub struct SettingNames {
    pub in_mod: String,
    pub meanings: Meanings<KnownSetting>,
}

#[derive(Default)]
pub struct KnownNames {
    /// For each `Kind`, the names that mean the same in every mod.
    ids: [Meanings<Id>; Kind::ALL.len()],
    /// These too are only the names that mean the same in every mod.
    pub stats: Meanings<Stat>,
    pub settings: RefCell<Vec<SettingNames>>,
    /// Lua's copies of the engine's own words and ids, by the address and length of each.
    pub words: RefCell<FxHashMap<(usize, usize), Kept>>,
}

impl KnownNames {
    #[inline]
    pub fn ids(&self, kind: Kind) -> &Meanings<Id> {
        &self.ids[kind as usize]
    }
}
