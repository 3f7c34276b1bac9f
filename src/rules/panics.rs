//! Turning a panic into a fault, where a bug must not cost the user a running battle.

use crate::rules::Fault;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static CAUGHT_MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Runs `work`, and turns a panic in it into the fault "internal error while {doing}". After a panic the caller must
/// throw away whatever `work` was changing.
pub fn catch_panic<T>(doing: &str, work: impl FnOnce() -> T) -> Result<T, Fault> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_panic_hook);

    let was_catching = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(was_catching);

    result.map_err(|_| {
        Fault::new(format!("internal error while {doing}: {}", CAUGHT_MESSAGE.take()))
            .hint("this is a bug in Acies: please report it, with the files that cause it")
    })
}

/// The fault carries the message of a caught panic, so the hook stores that message instead of printing it.
fn install_panic_hook() {
    let previous_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if CATCHING.get() {
            let place = panic.location().map_or(String::new(), |place| format!(" (at {place})"));
            CAUGHT_MESSAGE.set(format!("{}{place}", panic.payload_as_str().unwrap_or("no message")));
        } else {
            previous_hook(panic);
        }
    }));
}
