//! Warnings about a file that loads.

use crate::rules::{Fault, Origin};
use crate::script::syntax::file_state::writes_to_file_state;
use crate::script::syntax::tokens::line_of_first;
use crate::script::syntax::tree::{Unreadable, read_tree};
use full_moon::LuaVersion;
use full_moon::tokenizer::TokenType;
use std::collections::BTreeSet;

/// Larger files would slow each reload down.
const LARGEST_FILE: usize = 100_000;

/// `callback_lines` are where the file's functions that the engine calls begin.
pub fn lint(text: &str, file: &Origin, callback_lines: &BTreeSet<u32>) -> Vec<Fault> {
    if text.len() > LARGEST_FILE {
        return Vec::new();
    }

    let at = |line| Origin { line: Some(line), ..file.clone() };
    let writes_as = |version| read_tree(text, version, |tree| writes_to_file_state(tree, callback_lines));
    // The parser cannot recover from a backtick in Lua 5.1, so it is not shown one.
    let as_lua_5_1 = match first_backtick_string(text) {
        Some(line) => Err(Unreadable { line }),
        None => writes_as(LuaVersion::lua51()),
    };

    let mut warnings = Vec::new();
    let writes = match as_lua_5_1 {
        Ok(writes) => writes,
        Err(Unreadable { line }) => {
            let message = "this syntax is not Lua 5.1: it loads, but editors cannot read it and later releases may not";
            let hint = "write `x = x + 1` for `x += 1`, `if` for `continue`, and `..` for a backtick string";
            warnings.push(Fault::new(message).at(at(line)).hint(hint));
            writes_as(LuaVersion::luau()).unwrap_or_default()
        }
    };

    for (line, name) in writes {
        let message =
            format!("a callback writes to the file's own variable `{name}`, which will be an error in a battle");
        let hint = "keep it in `battle.storage`, declare it `local` inside the callback, or use `acies.cached`";
        warnings.push(Fault::new(message).at(at(line)).about(&name).hint(hint));
    }
    warnings
}

fn first_backtick_string(text: &str) -> Option<u32> {
    if !text.contains('`') {
        return None;
    }
    line_of_first(text, |token| matches!(token, TokenType::InterpolatedString { .. }))
}
