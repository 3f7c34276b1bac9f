//! Parsing text that the Luau compiler has already accepted.

use crate::platform::on_a_large_stack;
use crate::rules::catch_panic;
use full_moon::LuaVersion;
use full_moon::ast::Ast;
use full_moon::node::Node;

/// The parser failed on this line. That can happen because it does not know all the syntax that the compiler does.
pub struct Unreadable {
    pub line: u32,
}

/// The tree is made, read and dropped on a large stack, since all three recurse. The compiler has refused any text
/// that is nested over 1,000 deep.
pub fn read_tree<T: Send>(
    text: &str,
    version: LuaVersion,
    read: impl FnOnce(&Ast) -> T + Send,
) -> Result<T, Unreadable> {
    let parse = || match full_moon::parse_fallible(text, version).into_result() {
        Ok(tree) => Ok(read(&tree)),
        Err(errors) => Err(Unreadable { line: errors.first().map_or(1, line_of_error) }),
    };
    let parsed = on_a_large_stack(|| catch_panic("parsing Lua", parse).ok()).flatten();
    parsed.unwrap_or(Err(Unreadable { line: 1 }))
}

fn line_of_error(error: &full_moon::Error) -> u32 {
    let (start, _) = error.range();
    start.line() as u32
}

pub fn line_of(node: &impl Node) -> u32 {
    node.start_position().map_or(1, |position| position.line() as u32)
}

/// Each insertion goes at its byte of the text. Those at one place keep their order.
pub fn with_insertions(text: &str, mut insertions: Vec<(usize, impl AsRef<str>)>) -> String {
    insertions.sort_by_key(|&(at, _)| at);
    let mut result = String::new();
    let mut copied = 0;
    for (at, insertion) in insertions {
        result += &text[copied..at];
        result += insertion.as_ref();
        copied = at;
    }
    result + &text[copied..]
}
