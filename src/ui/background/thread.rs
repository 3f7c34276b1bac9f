//! Starting a thread that can run mods.

use crate::lab::STACK_BYTES;
use crate::script::capture_printed;
use std::thread::JoinHandle;

/// What the mods print on the thread is kept from the terminal.
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    let run = move || {
        capture_printed();
        work()
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run).expect("the system can start a thread")
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
