//! All that a desktop and a browser's page do differently. `desktop` and `page` have the same functions and types, and
//! this is the only place that chooses between them.

#[cfg(not(target_os = "emscripten"))]
mod desktop;
mod job;
// Clippy reads the page's half too, so that it is checked without the browser's toolchain.
#[cfg(any(target_os = "emscripten", clippy))]
#[cfg_attr(clippy, allow(dead_code, unused_imports))]
mod page;
mod work;

#[cfg(not(target_os = "emscripten"))]
use desktop as system;
#[cfg(target_os = "emscripten")]
use page as system;

pub use job::Job;
pub use system::{
    Watch, data_folder, is_web_worker, on_a_large_stack, open_with_the_system, prepare_process, stop_signal,
    take_page_request, tell_page, thread_cpu_time, try_lock,
};
pub use work::{Done, STACK_BYTES, Work};

pub const IS_PAGE: bool = cfg!(target_os = "emscripten");
