//! The order in which Lua's tables, functions and coroutines were made. Unlike their addresses, it is the same in every
//! process.

use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// Luau uses a freed address again, so this grows no larger than Lua's memory has been.
#[derive(Default)]
pub struct Births(RefCell<(u64, FxHashMap<usize, u64>)>);

impl Births {
    #[inline]
    pub fn note(&self, address: usize) {
        let (count, by_address) = &mut *self.0.borrow_mut();
        *count += 1;
        by_address.insert(address, *count);
    }

    pub fn of(&self, address: usize) -> u64 {
        self.0.borrow().1.get(&address).copied().unwrap_or(0)
    }
}
