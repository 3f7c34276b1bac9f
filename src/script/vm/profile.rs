//! Where Lua's time goes.
//!
//! Luau interrupts at every call, return and iteration of a loop. The time since the last interrupt is charged to the
//! Lua function that is running, so the time of a query counts as its caller's.

use crate::rules::Origin;
use rustc_hash::FxHashMap;
use std::time::{Duration, Instant};

#[derive(Clone, Default)]
pub struct Cost {
    pub name: String,
    pub origin: Origin,
    pub time: Duration,
    /// Calls are counted for callbacks only.
    pub calls: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FunctionId {
    /// The address of the name of the function's chunk.
    pub chunk_address: usize,
    pub first_line: i32,
}

#[derive(Clone)]
pub struct Profile {
    pub functions: FxHashMap<FunctionId, Cost>,
    pub callbacks: FxHashMap<u32, Cost>,
    /// What the measuring itself took.
    pub overhead: Duration,
    running: Vec<u32>,
    since: Instant,
}

impl Profile {
    pub(super) fn new() -> Self {
        Self {
            functions: FxHashMap::default(),
            callbacks: FxHashMap::default(),
            overhead: Duration::ZERO,
            running: Vec::new(),
            since: Instant::now(),
        }
    }

    pub(super) fn enter(&mut self, callback: u32, describe: impl FnOnce() -> Cost) {
        self.callbacks.entry(callback).or_insert_with(describe).calls += 1;
        self.running.push(callback);
        self.since = Instant::now();
    }

    pub(super) fn leave(&mut self) {
        self.running.pop();
        self.since = Instant::now();
    }

    /// Charges the time since the last interrupt to a function, and to the callback that is running.
    pub(super) fn charge(&mut self, now: Instant, function: FunctionId, describe: impl FnOnce() -> Cost) {
        let Some(running) = self.running.last() else { return };
        let Some(callback) = self.callbacks.get_mut(running) else { return };
        callback.time += now - self.since;
        self.functions.entry(function).or_insert_with(describe).time += now - self.since;
        self.since = Instant::now();
        self.overhead += self.since - now;
    }
}
