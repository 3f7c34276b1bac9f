//! How much work a mod may do before it is stopped.
//!
//! Work is counted, so that the same mod passes or fails on every machine. There is also a time limit, for
//! library calls that are slow yet count as one.

use crate::platform::thread_cpu_time;
use crate::rules::Fault;
use std::cell::Cell;
use std::time::{Duration, Instant};

/// The limit on memory that is still in use. Garbage is collected before it is checked, so a mod passes it at the same
/// step in every run.
pub const MEMORY_LIMIT: usize = 256 << 20;
/// `MEMORY_LIMIT` is checked only between steps. This hard limit stops a single step that asks for far more.
pub const MEMORY_CEILING: usize = 4 * MEMORY_LIMIT;

pub fn out_of_memory() -> Fault {
    Fault::new("the mods are past the limit of 256 MB of Lua memory")
        .hint("look for a table or string that grows without end")
}

#[derive(Clone, Copy)]
pub struct Allowance {
    /// One iteration of a loop, or one call, is one unit of work.
    work: i64,
    time: Duration,
}

impl Allowance {
    pub const CALLBACK: Self = Self { work: 20_000_000, time: Duration::from_secs(2) };
    pub const TEST: Self = Self { work: 40_000_000, time: Duration::from_secs(20) };
    /// This is for the engine's own Lua, whose work is bounded by what the mods were allowed to make.
    pub const UNLIMITED: Self = Self { work: i64::MAX, time: Duration::MAX };
}

/// The clock is read once in this much work.
const CLOCK_INTERVAL: i64 = 1024;
/// A tick counts for this much towards `CLOCK_INTERVAL`, since a slow library call may be hidden in it.
const TICK_WEIGHT: i64 = 64;
const LONG_CALLBACK: Duration = Duration::from_millis(10);

pub struct Budget {
    work_left: Cell<i64>,
    until_clock: Cell<i64>,
    time_limit: Cell<Duration>,
    /// This is set when the clock is first read, so that short callbacks never read it.
    began: Cell<Option<Instant>>,
    /// The thread's CPU time at the moment when the callback turned out to be a long one.
    cpu_time_before: Cell<Option<Duration>>,
    out_of_time: Cell<bool>,
    out_of_memory: Cell<bool>,
}

impl Budget {
    pub fn new() -> Self {
        let Allowance { work, time } = Allowance::CALLBACK;
        Self {
            work_left: work.into(),
            until_clock: CLOCK_INTERVAL.into(),
            time_limit: time.into(),
            began: None.into(),
            cpu_time_before: None.into(),
            out_of_time: false.into(),
            out_of_memory: false.into(),
        }
    }

    /// Starts again with a new allowance. Returns what was left of the old one, so that it can be put back.
    pub fn reset(&self, allowance: Allowance) -> Allowance {
        self.until_clock.set(CLOCK_INTERVAL);
        self.restart_clock();
        self.out_of_time.set(false);
        self.out_of_memory.set(false);
        Allowance { work: self.work_left.replace(allowance.work), time: self.time_limit.replace(allowance.time) }
    }

    /// Call this during work that has a counted limit of its own, so that it does not time out on a slow machine.
    pub fn restart_clock(&self) {
        self.began.set(None);
        self.cpu_time_before.set(None);
    }

    /// Runs with a callback's allowance of work, and charges none of it. The clock keeps running.
    pub fn run_uncharged<T>(&self, run: impl FnOnce() -> T) -> T {
        let work_left = self.work_left.replace(Allowance::CALLBACK.work);
        let result = run();
        if self.work_left.get() >= 0 {
            self.work_left.set(work_left);
        }
        result
    }

    /// Makes the next tick fail, and all after it.
    pub fn run_out_of_memory(&self) {
        self.out_of_memory.set(true);
        self.until_clock.set(-1);
    }

    /// Once this has failed it keeps failing, so `pcall` cannot carry a loop on.
    #[inline]
    pub fn spend(&self, work: usize) -> Result<(), Fault> {
        let work = (work as u64).min(1 << 40) as i64;
        self.work_left.update(|left| left.saturating_sub(work));
        self.until_clock.update(|until| until.saturating_sub(work));
        if self.is_check_due() { self.check_limits() } else { Ok(()) }
    }

    /// Charges for one iteration of a loop, or one call. If it returns true, `check_limits` must be called.
    #[inline]
    pub fn count_tick(&self) -> bool {
        self.work_left.update(|left| left.saturating_sub(1));
        self.until_clock.update(|until| until.saturating_sub(TICK_WEIGHT));
        self.is_check_due()
    }

    #[inline]
    fn is_check_due(&self) -> bool {
        self.work_left.get() < 0 || self.until_clock.get() < 0
    }

    /// Goes by the thread's CPU time, which stands still while the process is suspended. That is slow to read, so it
    /// is compared only once the wall clock has passed the limit.
    fn is_past_time_limit(&self) -> bool {
        let now = Instant::now();
        let began = self.began.get().unwrap_or(now);
        self.began.set(Some(began));
        let elapsed = now - began;

        let Some(before) = self.cpu_time_before.get() else {
            if elapsed > LONG_CALLBACK {
                self.cpu_time_before.set(Some(thread_cpu_time()));
            }
            return false;
        };
        let limit = self.time_limit.get();
        elapsed > limit && thread_cpu_time().saturating_sub(before) > limit
    }

    #[cold]
    pub fn check_limits(&self) -> Result<(), Fault> {
        if self.out_of_memory.get() {
            return Err(out_of_memory());
        }
        if !self.out_of_time.get() {
            self.out_of_time.set(self.is_past_time_limit());
        }

        if self.work_left.get() < 0 {
            return Err(stopped_at("its budget of work"));
        }
        if self.out_of_time.get() {
            return Err(stopped_at(&format!("its time budget of {} s", self.time_limit.get().as_secs())));
        }
        self.until_clock.set(CLOCK_INTERVAL);
        Ok(())
    }
}

fn stopped_at(limit: &str) -> Fault {
    Fault::new(format!("stopped at the limit of {limit}")).hint("look for an endless loop or a runaway pattern")
}
