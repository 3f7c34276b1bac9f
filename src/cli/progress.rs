//! The progress bar, and being told to stop.

use crate::lab::Progress;
use crate::platform::stop_signal;
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// Shows how many of about `battles` are done. Also returns the signal that stopped the work, if one did.
pub fn with_progress_bar<T>(battles: u64, work: impl FnOnce(&Progress) -> T) -> (T, Option<u8>) {
    let signal = stop_signal();
    let progress = Progress::default();
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} battles, {eta} left");
    let bar = ProgressBar::new(battles).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));

    // The thread that updates the bar ends when `running` is dropped.
    let (running, finished) = channel::<()>();
    let result = std::thread::scope(|scope| {
        let bar = &bar;
        let progress = &progress;
        scope.spawn(move || {
            while finished.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
                progress.stop.store(signal.load(Relaxed) != 0, Relaxed);
                bar.set_position(progress.done.load(Relaxed).min(battles));
            }
        });
        let _running = running;
        work(progress)
    });
    bar.finish_and_clear();

    let stopped_by = u8::try_from(signal.swap(0, Relaxed)).ok().filter(|&number| number != 0);
    (result, stopped_by)
}
