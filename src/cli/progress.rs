//! The progress bar, and Ctrl+C.

use crate::lab::Progress;
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

static PROGRESS: LazyLock<Progress> = LazyLock::new(Progress::default);

/// Shows how many of about `battles` are done. Also returns whether Ctrl+C stopped the work.
pub fn watching<T>(battles: u64, work: impl FnOnce(&Progress) -> T) -> (T, bool) {
    // If the handler cannot be set, Ctrl+C ends the program as it usually does.
    let _ = ctrlc::set_handler(|| PROGRESS.stop.store(true, Relaxed));
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} battles, {eta} left");
    let bar = ProgressBar::new(battles).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let (running, finished) = channel::<()>();
    PROGRESS.done.store(0, Relaxed);
    let result = std::thread::scope(|scope| {
        let bar = &bar;
        scope.spawn(move || {
            while finished.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                bar.set_position(PROGRESS.done.load(Relaxed).min(battles));
            }
        });
        let _running = running;
        work(&PROGRESS)
    });
    bar.finish_and_clear();
    (result, PROGRESS.stop.swap(false, Relaxed))
}
