//! Finding where a value stands in RON text, which the parser does not keep.

/// The punctuation and words of RON, each with its line and the text after it. Comments are passed over.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (&str, u32, &str)> {
    let mut rest = text;
    let mut line = 1;
    std::iter::from_fn(move || {
        loop {
            let first = rest.chars().next()?;
            let is_word = |c: char| c.is_alphanumeric() || c == '_';
            let length = match first {
                '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
                '/' if rest.starts_with("/*") => block_comment(rest),
                '#' if rest.starts_with("#!") => rest.find(']').map_or(rest.len(), |end| end + 1),
                '#' | '-' if !rest.starts_with('-') || rest.starts_with("--") => rest.find('\n').unwrap_or(rest.len()),
                'r' if let Some(length) = raw_string(rest) => length,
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
            let token = &rest[..length];
            let start_line = line;
            rest = &rest[length..];
            line += token.bytes().filter(|&byte| byte == b'\n').count() as u32;
            if !first.is_whitespace() && first != '/' && !token.starts_with("#!") {
                return Some((token, start_line, rest));
            }
        }
    })
}

/// The length of the comment that the text begins with. RON's nest.
fn block_comment(text: &str) -> usize {
    let mut depth = 0;
    let mut at = 0;
    while let Some(pair) = text.as_bytes().get(at..at + 2) {
        let step = i32::from(pair == b"/*") - i32::from(pair == b"*/");
        (depth, at) = (depth + step, at + if step == 0 { 1 } else { 2 });
        if depth == 0 {
            return at;
        }
    }
    text.len()
}

/// The length of the raw string, such as `r#"…"#`, that the text begins with.
fn raw_string(text: &str) -> Option<usize> {
    let inside = text[1..].trim_start_matches('#').strip_prefix('"')?;
    let opening = text.len() - inside.len();
    let closing = format!("\"{}", &text[1..opening - 1]);
    Some(inside.find(&closing).map_or(text.len(), |end| opening + end + closing.len()))
}

/// The mark and the line of the first comment in another language's style.
pub(super) fn foreign_comment(text: &str) -> Option<(&'static str, u32)> {
    tokens(text)
        .find_map(|(token, line, _)| Some((["#", "--"].into_iter().find(|&mark| token.starts_with(mark))?, line)))
}

/// The line of the deepest part of `path` that is there, and, if all of it is, the text from its value on.
pub(super) fn locate<'a>(text: &'a str, path: &[&str]) -> (Option<u32>, Option<&'a str>) {
    let mut depth = 0;
    let mut matched = 0;
    let mut found_line = None;
    let mut position = 0;
    let mut starts_item = false;
    let mut in_list = false;
    let mut previous = "";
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
