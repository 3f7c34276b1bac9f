//! Where Lua's time goes.
//!
//! Luau stops at every call, return and turn of a loop. The time since the last stop is put down to the function that
//! is running, so a query's time is its caller's.

use crate::rules::Origin;
use rustc_hash::FxHashMap;
use std::time::{Duration, Instant};

#[derive(Clone, Default)]
pub struct Cost {
    pub name: String,
    pub origin: Origin,
    pub time: Duration,
    /// Counted for callbacks only.
    pub calls: u64,
}

#[derive(Clone)]
pub struct Profile {
    /// By the address of a chunk's name, and the line on which the function begins.
    pub functions: FxHashMap<(usize, i32), Cost>,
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

    pub(super) fn stop(&mut self, now: Instant, function: (usize, i32), describe: impl FnOnce() -> Cost) {
        let Some(callback) = self.running.last().and_then(|callback| self.callbacks.get_mut(callback)) else { return };
        callback.time += now - self.since;
        self.functions.entry(function).or_insert_with(describe).time += now - self.since;
        self.since = Instant::now();
        self.overhead += self.since - now;
    }
}
