//! A quick reading of Luau text, for what can be told without parsing it.

use crate::rules::catch_panic;
use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult, Symbol, Token, TokenType};

/// The standard tables that a mod gets its own copies of, and its globals.
const STANDARD_TABLES: [&str; 5] = ["string", "table", "math", "coroutine", "_G"];

/// Visits each token that is not white space or a comment. Returns whether all of the text could be read.
pub fn each_token(text: &str, visit: impl FnMut(&Token)) -> bool {
    catch_panic("reading Lua", || run_lexer(text, visit)).unwrap_or(false)
}

fn run_lexer(text: &str, mut visit: impl FnMut(&Token)) -> bool {
    let mut lexer = Lexer::new_lazy(text, LuaVersion::luau());
    let mut is_complete = true;
    // No text has more tokens than this, so the loop ends even if the lexer makes no progress.
    for _ in 0..=text.len() {
        let Some(result) = lexer.process_next() else { break };
        if !matches!(result, LexerResult::Ok(_)) {
            is_complete = false;
        }
        if let LexerResult::Ok(token) | LexerResult::Recovered(token, _) = result
            && !token.token_type().is_trivia()
        {
            visit(&token);
        }
    }
    is_complete
}

pub fn line_of_first(text: &str, is_wanted: impl Fn(&TokenType) -> bool) -> Option<u32> {
    let mut line = None;
    each_token(text, |token| {
        if line.is_none() && is_wanted(token.token_type()) {
            line = Some(token.start_position().line() as u32);
        }
    });
    line
}

/// The line of the first `//`, the one piece of later Lua that the compiler takes without complaint.
pub fn floor_division(text: &str) -> Option<u32> {
    let divides = |token: &TokenType| {
        matches!(token, TokenType::Symbol { symbol: Symbol::DoubleSlash | Symbol::DoubleSlashEqual })
    };
    if text.contains("//") { line_of_first(text, divides) } else { None }
}

/// The strings short enough to be ids, even in a file that does not parse.
pub fn short_strings(text: &str) -> Vec<String> {
    let mut strings = Vec::new();
    each_token(text, |token| {
        if let TokenType::StringLiteral { literal, .. } = token.token_type()
            && literal.len() <= 64
        {
            strings.push(literal.to_string());
        }
    });
    strings
}

/// Replaces each name or string `__mode` with `__weak`. Then no table can be made weak, not even through a metatable
/// that is already in use.
pub fn without_weak_tables(text: &str) -> String {
    let mut changed = text.to_owned();
    if text.contains("__mode") {
        each_token(text, |token| {
            let word = match token.token_type() {
                TokenType::Identifier { identifier } => identifier.as_str(),
                TokenType::StringLiteral { literal, .. } => literal.as_str(),
                _ => "",
            };
            if word == "__mode" {
                let bytes = token.start_position().bytes()..token.end_position().bytes();
                changed.replace_range(bytes.clone(), &text[bytes].replace("__mode", "__weak"));
            }
        });
    }
    changed
}

/// Whether a file may assign to a field of `_G` or of a standard table, which the compiler does not notice.
pub fn may_change_library(text: &str) -> bool {
    // Most files can be cleared without the cost of reading their tokens.
    if !STANDARD_TABLES.into_iter().any(|table| looks_assigned(text, table)) {
        return false;
    }

    let mut tokens = Vec::new();
    each_token(text, |token| tokens.push(token.to_string()));
    let words: Vec<&str> = tokens.iter().map(String::as_str).collect();
    words.windows(4).any(|window| match window {
        [name, ".", _, "="] | [name, "[", ..] | ["function", name, "." | ":", _] | ["rawset", "(", name, _] => {
            STANDARD_TABLES.contains(name)
        }
        _ => false,
    })
}

/// A rough test on the raw text of whether a field of `table` is assigned. It also matches in comments and strings.
fn looks_assigned(text: &str, table: &str) -> bool {
    text.match_indices(table).any(|(at, _)| {
        let before = text[..at].trim_end();
        let after = text[at + table.len()..].trim_start();
        before.ends_with("function")
            || before.ends_with("rawset(")
            || after.starts_with('[')
            || starts_with_assigned_field(after)
    })
}

/// Whether the text begins like `.name =`.
fn starts_with_assigned_field(text: &str) -> bool {
    let Some(field) = text.strip_prefix('.') else { return false };
    let after_name = field.trim_start().trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    after_name.trim_start().starts_with('=')
}
