//! A browser's page, or one of its Web Workers. The scripts in `web/src` are the other half of this.

mod bridge;
mod workers;

pub use bridge::{take_page_request, tell_page};
pub use workers::Running;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::AtomicUsize;
use std::time::{Duration, Instant};

/// The page starts the program in the folder that it keeps between visits.
pub fn data_folder() -> Option<PathBuf> {
    std::env::current_dir().ok()
}

/// A browser has only the wall clock.
pub fn thread_cpu_time() -> Duration {
    static FIRST_CALL: LazyLock<Instant> = LazyLock::new(Instant::now);
    FIRST_CALL.elapsed()
}

/// There is only one stack, whose size `web/build` sets.
pub fn on_a_large_stack<T: Send>(run: impl FnOnce() -> T + Send) -> Option<T> {
    Some(run())
}

/// Each tab has its own copy of the files, and is not shown the autosave of another that is still open.
pub fn try_lock(_file: &File) -> bool {
    true
}

pub fn open_with_the_system(_path: &Path) -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}

/// In a Web Worker, `main` only sets the program up. The page then sends it work.
pub fn is_web_worker() -> bool {
    std::env::var_os("ACIES_WORKER").is_some()
}

pub fn prepare_process() {}

pub fn stop_signal() -> &'static AtomicUsize {
    static NEVER_SET: AtomicUsize = AtomicUsize::new(0);
    &NEVER_SET
}

/// Nothing needs watching, since the page says when it has changed a file.
pub struct Watch;

impl Watch {
    pub fn new() -> Self {
        Self
    }

    pub fn follow(&mut self, _folders: &[PathBuf], _trees: &[PathBuf]) {}

    /// A page must never wait.
    pub fn wait_for_change(&mut self, _patience: Duration) -> bool {
        false
    }
}
