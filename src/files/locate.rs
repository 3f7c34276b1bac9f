//! Finding where a value stands in RON text, which the parser does not keep.

/// The punctuation and words of RON, each with its line and the text after it. Comments are passed over.
fn tokens(text: &str) -> impl Iterator<Item = (&str, u32, &str)> {
    let (mut rest, mut line) = (text, 1);
    std::iter::from_fn(move || {
        loop {
            let first = rest.chars().next()?;
            let is_word = |c: char| c.is_alphanumeric() || c == '_';
            let length = match first {
                '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
                '/' if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
                '#' if rest.starts_with("#!") => rest.find(']').map_or(rest.len(), |end| end + 1),
                '"' => {
                    let mut escaped = false;
                    let closes = |c: char| {
                        c == '"' && !std::mem::take(&mut escaped) || {
                            escaped = c == '\\' && !escaped;
                            false
                        }
                    };
                    rest[1..].find(closes).map_or(rest.len(), |end| end + 2)
                }
                _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            let (token, start_line) = (&rest[..length], line);
            rest = &rest[length..];
            line += token.bytes().filter(|&byte| byte == b'\n').count() as u32;
            if !first.is_whitespace() && !matches!(first, '/' | '#') {
                return Some((token, start_line, rest));
            }
        }
    })
}

/// The line of the deepest part of `path` that is there, and, if all of it is, the text from its value on.
pub(super) fn locate<'a>(text: &'a str, path: &[&str]) -> (Option<u32>, Option<&'a str>) {
    let (mut depth, mut matched, mut found_line) = (0, 0, None);
    let (mut position, mut starts_item, mut in_list, mut previous) = (0, false, false, "");
    for (token, line, rest) in tokens(text) {
        if depth == matched + 1 {
            let is_item = in_list && starts_item && token != "]" && path[matched].parse() == Ok(position);
            if is_item || (token == ":" && previous.trim_matches('"') == path[matched]) {
                (matched, found_line) = (matched + 1, Some(line));
                if matched == path.len() {
                    return (found_line, Some(rest));
                }
            }
            (starts_item, position) = (token == ",", position + usize::from(token == ","));
        }
        match token {
            "(" | "[" | "{" => {
                depth += 1;
                if depth == matched + 1 {
                    (position, starts_item, in_list) = (0, true, token == "[");
                }
            }
            ")" | "]" | "}" if depth <= matched + 1 => break,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        previous = token;
    }
    (found_line, None)
}

pub(super) fn opens_with_bracket(text: &str) -> bool {
    tokens(text).next().is_some_and(|(token, ..)| token == "(")
}

/// Whether every bracket that opens is closed.
pub(super) fn is_closed(text: &str) -> bool {
    let step = |(token, ..): (&str, u32, &str)| {
        i64::from(matches!(token, "(" | "[" | "{")) - i64::from(matches!(token, ")" | "]" | "}"))
    };
    tokens(text).map(step).sum::<i64>() <= 0
}
