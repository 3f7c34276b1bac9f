//! The progress bar, and being told to stop.

#![allow(unsafe_code)]

use crate::lab::Progress;
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

const SIGINT: usize = 2;

/// The number of the signal that has told the program to stop, or 0. If a handler cannot be set, its signal ends the
/// program as it usually does.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(|| {
    let signal = Arc::new(AtomicUsize::new(0));
    let noted = Arc::clone(&signal);
    let _ = ctrlc::set_handler(move || noted.store(SIGINT, Relaxed));
    #[cfg(unix)]
    for number in [libc::SIGTERM, libc::SIGHUP, libc::SIGXCPU] {
        if !is_ignored(number) {
            let _ = signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize);
        }
    }
    signal
});

/// `nohup` has a signal ignored, and a handler would undo that.
#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: with no new action, the call only fills in the old one, which is plain data.
    unsafe {
        let mut action = std::mem::zeroed::<libc::sigaction>();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Shows how many of about `battles` are done. Also returns the signal that stopped the work, if one did.
pub fn with_progress_bar<T>(battles: u64, work: impl FnOnce(&Progress) -> T) -> (T, Option<u8>) {
    let signal = &*SIGNAL;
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
