//! Being told to stop, and other signals.

#![allow(unsafe_code)]

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};

const SIGINT: usize = 2;

/// If a handler cannot be set, its signal ends the program as it usually does.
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

/// The number of the signal that has told the program to stop, or 0. From the first call on, such signals only set this.
pub fn stop_signal() -> &'static AtomicUsize {
    &SIGNAL
}

/// Makes a write past the user's quota of file size fail as on a full disk. It would otherwise end the program.
pub fn prepare_process() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}
