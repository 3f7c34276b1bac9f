//! Where a mod's `print` goes.

use std::cell::RefCell;
use std::io::Write;

const MOST_CAPTURED_LINES: usize = 1000;

thread_local! {
    static PRINTED: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Returns the lines that mods printed on this thread since the last call. Until the first call, they go to stderr.
pub fn capture_printed() -> Vec<String> {
    PRINTED.replace(Some(Vec::new())).unwrap_or_default()
}

/// Discards whatever mods print during `run`. This suits a load that the user did not ask for.
pub fn without_printing<T>(run: impl FnOnce() -> T) -> T {
    let outer = PRINTED.replace(Some(Vec::new()));
    let result = run();
    PRINTED.set(outer);
    result
}

pub fn print_line(line: String) {
    PRINTED.with_borrow_mut(|captured| match captured {
        Some(lines) => {
            if lines.len() < MOST_CAPTURED_LINES {
                lines.push(line);
            }
        }
        None => {
            // Unlike `eprintln!`, this does not panic if stderr is closed.
            let _ = std::io::stderr().write_all((line + "\n").as_bytes());
        }
    });
}
