//! What to use in place of the parts of Lua that mods do not have.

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

/// Such a name is nil, so that a library can test for it, and Luau does not say which name it was. The `line` does.
pub fn advise(mut fault: Fault, line: &str) -> Fault {
    let code = line.split("--").next().unwrap_or_default();
    let chains = code.split(|c: char| !c.is_alphanumeric() && !"_.:".contains(c)).flat_map(|chain| chain.split(".."));
    let mut globals = chains.filter_map(|chain| chain.split(['.', ':']).next());
    let found = globals.find_map(|name| Some((name, advice_on(name)?)));
    let is_of_nil =
        ["attempt to index nil", "attempt to call a nil"].iter().any(|start| fault.message.starts_with(start));
    match found.filter(|_| is_of_nil && fault.hint.is_none()) {
        Some((name, advice)) => {
            fault.message += &format!(": `{name}` is not available");
            fault.about(name).hint(advice)
        }
        None => fault,
    }
}

/// What libraries commonly name as they load, as in `local clock = os.clock`, though they may never call it.
pub const STAND_INS: [(&str, &[&str]); 3] = [
    ("os", &["clock", "date", "difftime", "execute", "exit", "getenv", "remove", "rename", "time", "tmpname"]),
    ("io", &["close", "flush", "input", "lines", "open", "output", "popen", "read", "type", "write"]),
    ("debug", &["getinfo", "traceback"]),
];

/// For a call of one of the `STAND_INS`.
pub fn refusal(table: &str, name: &str) -> Fault {
    Fault::new(format!("`{table}.{name}` is not available")).hint(advice_on(table).unwrap_or_default())
}

fn advice_on(name: &str) -> Option<&'static str> {
    ADVICE.iter().find(|entry| entry.0.contains(&name)).map(|entry| entry.1)
}
