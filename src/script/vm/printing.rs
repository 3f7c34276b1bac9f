//! Where a mod's `print` goes.

use std::cell::RefCell;

thread_local! {
    static PRINTED: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// The lines that mods printed on this thread since the last call. Before the first, they go to stderr.
pub fn capture_printed() -> Vec<String> {
    PRINTED.replace(Some(Vec::new())).unwrap_or_default()
}

/// For a load that the user did not ask for.
pub fn unprinted<T>(run: impl FnOnce() -> T) -> T {
    let outer = PRINTED.replace(Some(Vec::new()));
    let result = run();
    PRINTED.set(outer);
    result
}

pub fn print_line(line: String) {
    PRINTED.with_borrow_mut(|captured| match captured {
        Some(lines) => {
            if lines.len() < 1000 {
                lines.push(line);
            }
        }
        None => drop(std::io::Write::write_all(&mut std::io::stderr(), (line + "\n").as_bytes())),
    });
}
