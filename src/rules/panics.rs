//! Turning a panic into a fault, where a bug must not cost the user a running battle.

use crate::rules::Fault;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: RefCell<String> = const { RefCell::new(String::new()) };
}

/// `doing` completes "while …". After a panic the caller must throw away whatever `work` was changing.
pub fn catch_panic<T>(doing: &str, work: impl FnOnce() -> T) -> Result<T, Fault> {
    // The fault carries the panic's message, so it is not printed as well.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| match CATCHING.get() {
            true => {
                let place = panic.location().map_or(String::new(), |place| format!(" (at {place})"));
                CAUGHT.set(format!("{}{place}", panic.payload_as_str().unwrap_or("no message")));
            }
            false => print(panic),
        }));
    });
    let was_catching = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(was_catching);
    result.map_err(|_| {
        Fault::new(format!("internal error while {doing}: {}", CAUGHT.take()))
            .hint("this is a bug in Acies: please report it, with the files that cause it")
    })
}
