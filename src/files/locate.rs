//! Finding where a value stands in RON text, which the parser does not keep.

/// A word, a string or a punctuation mark.
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub line: u32,
    /// All the text that follows it.
    pub rest: &'a str,
}

/// Skips white space, RON's comments and its `#![…]` attributes. A comment in another language's style is one token.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    let mut line = 1;
    std::iter::from_fn(move || {
        loop {
            let first = rest.chars().next()?;
            let (text, after) = rest.split_at(token_length(rest, first));
            let token = Token { text, line, rest: after };
            rest = after;
            line += text.bytes().filter(|&byte| byte == b'\n').count() as u32;

            let is_skipped = first.is_whitespace() || first == '/' || text.starts_with("#!");
            if !is_skipped {
                return Some(token);
            }
        }
    })
}

/// The length in bytes of the token or comment that the text begins with. `first` is its first character.
fn token_length(text: &str, first: char) -> usize {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    if text.starts_with("#!") {
        text.find(']').map_or(text.len(), |end| end + 1)
    } else if text.starts_with("//") || text.starts_with("--") || first == '#' {
        text.find('\n').unwrap_or(text.len())
    } else if text.starts_with("/*") {
        block_comment_length(text)
    } else if first == '"' {
        string_length(text)
    } else if let Some(length) = raw_string_length(text) {
        length
    } else if is_word(first) {
        text.find(|c| !is_word(c)).unwrap_or(text.len())
    } else {
        first.len_utf8()
    }
}

/// RON's block comments nest.
fn block_comment_length(text: &str) -> usize {
    let mut depth = 0;
    let mut at = 0;
    while let Some(pair) = text.as_bytes().get(at..at + 2) {
        match pair {
            b"/*" => {
                depth += 1;
                at += 2;
            }
            b"*/" => {
                depth -= 1;
                at += 2;
            }
            _ => at += 1,
        }
        if depth == 0 {
            return at;
        }
    }
    text.len()
}

fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' && !is_escaped {
            return at + 1;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    text.len()
}

/// Returns `None` unless the text begins with a raw string, such as `r#"…"#`.
fn raw_string_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('r')?.trim_start_matches('#').strip_prefix('"')?;
    let opening = text.len() - inside.len();
    let closing = format!("\"{}", &text[1..opening - 1]);
    Some(inside.find(&closing).map_or(text.len(), |end| opening + end + closing.len()))
}

/// The mark and the line of the first comment in another language's style.
pub(super) fn foreign_comment(text: &str) -> Option<(&'static str, u32)> {
    for token in tokens(text) {
        for mark in ["#", "--"] {
            if token.text.starts_with(mark) {
                return Some((mark, token.line));
            }
        }
    }
    None
}

pub(super) struct Location<'a> {
    /// The line of the deepest part of the path that was found.
    pub line: Option<u32>,
    /// The text from the value on, if the whole path was found.
    pub value: Option<&'a str>,
}

/// Follows a path of field names and list positions from the top of the text.
pub(super) fn locate<'a>(text: &'a str, path: &[&str]) -> Location<'a> {
    let mut depth = 0;
    let mut matched = 0;
    let mut line = None;
    let mut position = 0;
    let mut starts_item = false;
    let mut in_list = false;
    let mut previous = "";
    for token in tokens(text) {
        // Only the brackets of the last part that was found can hold the next part.
        if depth == matched + 1
            && let Some(&wanted) = path.get(matched)
        {
            let is_item = in_list && starts_item && token.text != "]" && wanted.parse() == Ok(position);
            let is_field = token.text == ":" && previous.trim_matches('"') == wanted;
            if is_item || is_field {
                matched += 1;
                line = Some(token.line);
                if matched == path.len() {
                    return Location { line, value: Some(token.rest) };
                }
            }
            starts_item = token.text == ",";
            if starts_item {
                position += 1_usize;
            }
        }

        match token.text {
            "(" | "[" | "{" => {
                depth += 1;
                if depth == matched + 1 {
                    position = 0;
                    starts_item = true;
                    in_list = token.text == "[";
                }
            }
            ")" | "]" | "}" if depth <= matched + 1 => break,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        previous = token.text;
    }
    Location { line, value: None }
}

pub(super) fn opens_with_bracket(text: &str) -> bool {
    tokens(text).next().is_some_and(|token| token.text == "(")
}

/// Whether every bracket that opens is closed.
pub(super) fn is_closed(text: &str) -> bool {
    let mut depth: i64 = 0;
    for token in tokens(text) {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
    }
    depth <= 0
}
