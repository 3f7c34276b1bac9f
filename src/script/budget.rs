//! How much work a mod may do before it is stopped.
//!
//! Work is counted, so that the same mod passes or fails on every machine. A clock stands behind the count, for
//! library calls that are slow yet count as one.

use crate::rules::Fault;
use std::cell::Cell;
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct Allowance {
    /// A turn of a loop or a call is one.
    work: i64,
    time: Duration,
}

impl Allowance {
    pub const CALLBACK: Self = Self { work: 20_000_000, time: Duration::from_secs(2) };
    pub const TEST: Self = Self { work: 40_000_000, time: Duration::from_secs(20) };
}

/// The clock is read once in this much work.
const CLOCK_INTERVAL: i64 = 16;

pub struct Budget {
    left: Cell<i64>,
    next_clock: Cell<i64>,
    time: Cell<Duration>,
    /// Set at the first reading, so that short callbacks never read the clock.
    deadline: Cell<Option<Instant>>,
    out_of_time: Cell<bool>,
}

impl Budget {
    pub fn new() -> Self {
        let Allowance { work, time } = Allowance::CALLBACK;
        Self {
            left: work.into(),
            next_clock: work.into(),
            time: time.into(),
            deadline: None.into(),
            out_of_time: false.into(),
        }
    }

    /// Starts afresh, and gives what was left for `grant` to put back.
    pub fn grant(&self, allowance: Allowance) -> Allowance {
        self.next_clock.set((allowance.work - CLOCK_INTERVAL).max(0));
        self.deadline.set(None);
        self.out_of_time.set(false);
        Allowance { work: self.left.replace(allowance.work), time: self.time.replace(allowance.time) }
    }

    /// Once this has failed it keeps failing, so `pcall` cannot carry a loop on.
    #[inline]
    pub fn spend(&self, work: usize) -> Result<(), Fault> {
        let left = self.left.get().saturating_sub(work.min(1 << 40) as i64);
        self.left.set(left);
        if left >= self.next_clock.get() { Ok(()) } else { self.audit() }
    }

    fn audit(&self) -> Result<(), Fault> {
        let now = Instant::now();
        let deadline = self.deadline.get().unwrap_or(now + self.time.get());
        self.deadline.set(Some(deadline));
        self.out_of_time.set(self.out_of_time.get() || now > deadline);
        let limit = match self.left.get() {
            ..0 => "its budget of work".to_owned(),
            _ if self.out_of_time.get() => format!("its time budget of {} s", self.time.get().as_secs()),
            left => {
                self.next_clock.set((left - CLOCK_INTERVAL).max(0));
                return Ok(());
            }
        };
        Err(Fault::new(format!("stopped at the limit of {limit}"))
            .hint("look for an endless loop or a runaway pattern"))
    }
}
