//! Linux, Windows and macOS.

mod signals;
mod threads;
mod watch;

pub use signals::{prepare_process, stop_signal};
pub use threads::Running;
pub use watch::Watch;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

// It starts up more quickly than the system's allocator, and start-up is a quarter of a short battle.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Where the settings, the medals and My battles are kept.
pub fn data_folder() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("acies"))
}

/// The time for which this thread has run. It stands still while the process is suspended.
pub fn thread_cpu_time() -> Duration {
    cpu_time::ThreadTime::now().as_duration()
}

/// Runs something that recurses deeply. Gives none if the system has no room for such a stack.
pub fn on_a_large_stack<T: Send>(run: impl FnOnce() -> T + Send) -> Option<T> {
    const LARGE_STACK_BYTES: usize = 256 << 20;

    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(LARGE_STACK_BYTES);
        builder.spawn_scoped(scope, run).ok()?.join().ok()
    })
}

/// Says whether this process now holds the file, which it does until the file is closed.
pub fn try_lock(file: &File) -> bool {
    file.try_lock().is_ok()
}

/// Opens a file or a folder in whichever program the system has for it.
pub fn open_with_the_system(path: &Path) -> std::io::Result<()> {
    open::that_detached(path)
}

pub fn is_web_worker() -> bool {
    false
}

/// There is no page to tell.
pub fn tell_page(_json: &str, _attachment: &[u8]) {}

pub fn take_page_request() -> Option<Vec<u8>> {
    None
}
