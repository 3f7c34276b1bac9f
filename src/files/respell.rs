//! Accepting RON as it is typed by people who know JSON or the Lua API.

use super::locate::{Token, tokens};

/// Turns `facing: "w"` into `facing: W`, `player: "AI"` into `player: Ai`, `at: [3, 4]` into `at: (3, 4)` and
/// `{archer: 9}` into `{"archer": 9}`. Everything stays on its line.
pub(super) fn normalise_spelling(text: &str) -> String {
    let mut result = String::new();
    let mut copied = 0;
    let mut previous = "";
    let mut before_previous = "";
    let mut in_pair = false;
    let mut in_map = false;
    for Token { text: token, rest, .. } in tokens(text) {
        // The field whose value begins with this token, if there is one.
        let field = if previous == ":" { before_previous } else { "" };
        if token == "}" {
            in_map = false;
        } else if token == "{" && matches!(field, "units" | "most" | "params" | "settings") {
            in_map = true;
        }

        let is_bare_name = token.starts_with(char::is_alphabetic) && !token.contains('"');
        let replacement = if in_map && is_bare_name && matches!(previous, "{" | ",") {
            Some(format!("{token:?}"))
        } else if in_pair && token == "]" {
            Some(")".to_owned())
        } else {
            respelt_value(field, token)
        };

        if let Some(replacement) = replacement {
            let end = text.len() - rest.len();
            result.push_str(&text[copied..end - token.len()]);
            result.push_str(&replacement);
            copied = end;
            in_pair = replacement == "(";
        }
        before_previous = previous;
        previous = token;
    }
    result + &text[copied..]
}

/// What RON wants in place of the first token of a field's value, if it may want something else.
fn respelt_value(field: &str, token: &str) -> Option<String> {
    let word = token.trim_matches(['"', ' ']);
    let is_word = !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphabetic());
    match field {
        "facing" if is_word && word.len() <= 2 => Some(word.to_uppercase()),
        "facing" if is_word => Some(word.to_owned()),
        "player" if is_word => Some(word[..1].to_uppercase() + &word[1..].to_lowercase()),
        "at" | "size" if token == "[" => Some("(".to_owned()),
        _ => None,
    }
}
