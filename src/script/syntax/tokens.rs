//! A quick reading of Luau text, for what can be told without parsing it.

use crate::rules::catch_panic;
use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult, Symbol, Token, TokenType};

/// Visits each token that is not white space or a comment. Returns whether all of the text could be read.
pub fn each_token(text: &str, mut visit: impl FnMut(&Token)) -> bool {
    let read = || {
        let mut lexer = Lexer::new_lazy(text, LuaVersion::luau());
        let mut complete = true;
        for result in std::iter::from_fn(|| lexer.process_next()).take(text.len() + 1) {
            complete &= matches!(result, LexerResult::Ok(_));
            if let LexerResult::Ok(token) | LexerResult::Recovered(token, _) = result
                && !token.token_type().is_trivia()
            {
                visit(&token);
            }
        }
        complete
    };
    catch_panic("reading Lua", read).unwrap_or(false)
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

/// With each name or string `__mode` as `__weak`, so that no table is made weak, even by a metatable that is already in use.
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
    const STANDARD: [&str; 5] = ["string", "table", "math", "coroutine", "_G"];
    // Most files can be cleared without the cost of reading their tokens.
    let is_suspect = |name: &str| {
        text.match_indices(name).any(|(at, _)| {
            let before = text[..at].trim_end();
            let after = text[at + name.len()..].trim_start();
            let past_field = after
                .strip_prefix('.')
                .map(|field| field.trim_start().trim_start_matches(|c: char| c.is_alphanumeric() || c == '_'));
            before.ends_with("function")
                || before.ends_with("rawset(")
                || after.starts_with('[')
                || past_field.is_some_and(|rest| rest.trim_start().starts_with('='))
        })
    };
    if !STANDARD.into_iter().any(is_suspect) {
        return false;
    }
    let mut words = Vec::new();
    each_token(text, |token| words.push(token.to_string()));

    words.windows(4).any(|four| match [0, 1, 2, 3].map(|at| four[at].as_str()) {
        [name, ".", _, "="] | [name, "[", ..] | ["function", name, "." | ":", _] | ["rawset", "(", name, _] => {
            STANDARD.contains(&name)
        }
        _ => false,
    })
}
