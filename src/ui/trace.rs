//! With `ACIES_TRACE` set, the window says on stderr what it does. The tests that drive it read that, and it is not a
//! stable interface.

use std::io::Write;
use std::sync::LazyLock;

static IS_WANTED: LazyLock<bool> = LazyLock::new(|| std::env::var_os("ACIES_TRACE").is_some());

pub fn trace(line: impl FnOnce() -> String) {
    if *IS_WANTED {
        let _ = std::io::stderr().write_all(format!("trace {}\n", line()).as_bytes());
    }
}
