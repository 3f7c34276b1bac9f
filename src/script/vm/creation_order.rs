//! The order in which Lua's tables, functions and coroutines were made. Unlike their addresses, it is the same in every
//! process.

use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};

#[derive(Default)]
pub struct CreationOrder {
    count: Cell<u64>,
    /// Luau reuses freed addresses, so this map grows no larger than Lua's memory has been.
    by_address: RefCell<FxHashMap<usize, u64>>,
}

impl CreationOrder {
    #[inline]
    pub fn record(&self, address: usize) {
        self.count.update(|count| count + 1);
        self.by_address.borrow_mut().insert(address, self.count.get());
    }

    /// Objects are numbered from 1. One that was made before recording began has the number 0.
    pub fn number_of(&self, address: usize) -> u64 {
        self.by_address.borrow().get(&address).copied().unwrap_or(0)
    }
}
