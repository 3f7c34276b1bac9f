//! Advice on what to use in place of the parts of Lua that mods do not have.

use crate::rules::Fault;

const ADVICE: [(&[&str], &str); 9] = [
    (&["os"], "a mod has no clock or system: use `battle.turn` for time, and `battle:random(n)` for chance"),
    (&["io"], "a mod has no files: use `print` to write, `require` to read data, and `battle.storage` to keep it"),
    (&["debug"], "an error names its callers by itself, and `acies profile` says where the time goes"),
    (&["package", "module", "dofile", "loadfile"], "return a table from a file, and get it with `require`"),
    (&["load", "loadstring"], "a mod cannot make code from text: write a function"),
    (&["getfenv", "setfenv", "_ENV"], "a mod's globals are `_G`: pass a table to give a function other names"),
    (&["collectgarbage", "gcinfo"], "memory is collected by itself: leave the call out"),
    (&["newproxy"], "use a table with a metatable"),
    (&["bit"], "use `bit32`"),
];

/// Adds advice to a fault that was caused by using an unavailable global.
///
/// Such a global is nil, so that a library can test for it. Luau's error does not say which name was nil, so the name
/// is looked for in the source `line`.
pub fn add_advice(mut fault: Fault, line: &str) -> Fault {
    let is_nil_error =
        fault.message.starts_with("attempt to index nil") || fault.message.starts_with("attempt to call a nil");
    if !is_nil_error || fault.hint.is_some() {
        return fault;
    }

    for name in leading_names(line) {
        if let Some(advice) = advice_on(name) {
            fault.message += &format!(": `{name}` is not available");
            return fault.about(name).hint(advice);
        }
    }
    fault
}

/// The first name of each path in a line of code, such as the `os` of `os.time`.
fn leading_names(line: &str) -> impl Iterator<Item = &str> {
    let code = line.split("--").next().unwrap_or_default();
    let words = code.split(|c: char| !c.is_alphanumeric() && !"_.:".contains(c));
    let paths = words.flat_map(|word| word.split(".."));
    paths.filter_map(|path| path.split(['.', ':']).next())
}

/// Functions that exist only to fail when they are called. Libraries often refer to them as they load, as in
/// `local clock = os.clock`, and then never call them.
pub const STUBS: [(&str, &[&str]); 3] = [
    ("os", &["clock", "date", "difftime", "execute", "exit", "getenv", "remove", "rename", "time", "tmpname"]),
    ("io", &["close", "flush", "input", "lines", "open", "output", "popen", "read", "type", "write"]),
    ("debug", &["getinfo", "traceback"]),
];

/// The fault for a call of one of the `STUBS`.
pub fn stub_fault(table: &str, name: &str) -> Fault {
    Fault::new(format!("`{table}.{name}` is not available")).hint(advice_on(table).unwrap_or_default())
}

fn advice_on(name: &str) -> Option<&'static str> {
    ADVICE.iter().find(|(names, _)| names.contains(&name)).map(|&(_, advice)| advice)
}
