//! How much work a mod may do before it is stopped.
//!
//! Work is counted, so that the same mod passes or fails on every machine. There is also a time limit, for
//! library calls that are slow yet count as one.

use crate::rules::Fault;
use std::cell::Cell;
use std::time::{Duration, Instant};

/// Of what is still in use. Garbage is collected before this is judged, so it strikes at the same step in every run.
pub const MEMORY_LIMIT: usize = 256 << 20;
/// The limit is judged between steps, and this stops one step that asks for far more.
pub const MEMORY_CEILING: usize = 4 * MEMORY_LIMIT;

pub fn out_of_memory() -> Fault {
    Fault::new("the mods are past the limit of 256 MB of Lua memory")
        .hint("look for a table or string that grows without end")
}

#[derive(Clone, Copy)]
pub struct Allowance {
    /// A turn of a loop or a call is one.
    work: i64,
    time: Duration,
}

impl Allowance {
    pub const CALLBACK: Self = Self { work: 20_000_000, time: Duration::from_secs(2) };
    pub const TEST: Self = Self { work: 40_000_000, time: Duration::from_secs(20) };
    /// For the engine's own Lua, whose work is bounded by what the mods were allowed to make.
    pub const UNLIMITED: Self = Self { work: i64::MAX, time: Duration::MAX };
}

/// The clock is read once in this much work. A tick weighs more than its work, since a slow call may hide in it.
const CLOCK_INTERVAL: i64 = 1024;
const TICK_WEIGHT: i64 = 64;
const LONG_CALLBACK: Duration = Duration::from_millis(10);

pub struct Budget {
    left: Cell<i64>,
    until_clock: Cell<i64>,
    time: Cell<Duration>,
    /// Set at the first reading, so that short callbacks never read the clock.
    began: Cell<Option<Instant>>,
    /// The thread's time when the callback turned out to be a long one.
    worked_before: Cell<Option<Duration>>,
    out_of_time: Cell<bool>,
    out_of_memory: Cell<bool>,
}

impl Budget {
    pub fn new() -> Self {
        let Allowance { work, time } = Allowance::CALLBACK;
        Self {
            left: work.into(),
            until_clock: CLOCK_INTERVAL.into(),
            time: time.into(),
            began: None.into(),
            worked_before: None.into(),
            out_of_time: false.into(),
            out_of_memory: false.into(),
        }
    }

    /// Starts afresh, and gives what was left for `grant` to put back.
    pub fn grant(&self, allowance: Allowance) -> Allowance {
        self.until_clock.set(CLOCK_INTERVAL);
        self.restart_clock();
        self.out_of_time.set(false);
        self.out_of_memory.set(false);
        Allowance { work: self.left.replace(allowance.work), time: self.time.replace(allowance.time) }
    }

    /// For work that has a counted limit of its own, so that a slow machine is not stopped where a quick one goes on.
    pub fn restart_clock(&self) {
        self.began.set(None);
        self.worked_before.set(None);
    }

    /// Runs with a callback's allowance of work, and charges none of it. The clock keeps running.
    pub fn apart<T>(&self, run: impl FnOnce() -> T) -> T {
        let left = self.left.replace(Allowance::CALLBACK.work);
        let result = run();
        if self.left.get() >= 0 {
            self.left.set(left);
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
        self.charge(work, work)
    }

    /// Spends a turn of a loop, or a call.
    #[inline]
    pub fn tick(&self) -> Result<(), Fault> {
        self.charge(1, TICK_WEIGHT)
    }

    #[inline]
    fn charge(&self, work: i64, weight: i64) -> Result<(), Fault> {
        self.left.update(|left| left.saturating_sub(work));
        self.until_clock.update(|until| until.saturating_sub(weight));
        if self.left.get() >= 0 && self.until_clock.get() >= 0 { Ok(()) } else { self.check_limits() }
    }

    /// By the thread's own time, which stands still while the process is suspended. That is slow to read, so the wall
    /// clock says when it is worth it.
    fn time_spent(&self) -> Duration {
        let now = Instant::now();
        let began = self.began.get().unwrap_or(now);
        self.began.set(Some(began));
        let worked = || cpu_time::ThreadTime::now().as_duration();
        match self.worked_before.get() {
            Some(before) if now - began > self.time.get() => return worked().saturating_sub(before),
            None if now - began > LONG_CALLBACK => self.worked_before.set(Some(worked())),
            _ => {}
        }
        Duration::ZERO
    }

    #[cold]
    fn check_limits(&self) -> Result<(), Fault> {
        if self.out_of_memory.get() {
            return Err(out_of_memory());
        }
        self.out_of_time.set(self.out_of_time.get() || self.time_spent() > self.time.get());
        let limit = match self.left.get() {
            ..0 => "its budget of work".to_owned(),
            _ if self.out_of_time.get() => format!("its time budget of {} s", self.time.get().as_secs()),
            _ => {
                self.until_clock.set(CLOCK_INTERVAL);
                return Ok(());
            }
        };
        Err(Fault::new(format!("stopped at the limit of {limit}"))
            .hint("look for an endless loop or a runaway pattern"))
    }
}
