//! Accepting RON as it is typed by people who know JSON or the Lua API.

use super::locate::{Token, tokens};

const ZERO_WIDTH_SPACE: &str = "\u{200b}";

/// Turns `facing: "w"` into `facing: W`, `player: "AI"` into `player: Ai`, `at: [3, 4]` into `at: (3, 4)` and
/// `{archer: 9}` into `{"archer": 9}`. It also mends the odd spaces of text that was copied from a web page.
/// Everything stays on its line.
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

        let end = text.len() - rest.len();
        result.push_str(&with_plain_spaces(&text[copied..end - token.len()]));
        copied = end;
        if token == ZERO_WIDTH_SPACE {
            continue;
        }
        result.push_str(replacement.as_deref().unwrap_or(token));
        if let Some(replacement) = replacement {
            in_pair = replacement == "(";
        }
        before_previous = previous;
        previous = token;
    }
    result + &with_plain_spaces(&text[copied..])
}

fn with_plain_spaces(text: &str) -> String {
    text.replace(|letter: char| letter.is_whitespace() && !letter.is_ascii(), " ")
}

/// Turns `east` into `E` and `North-West` into `NW`. Any other word is left as it is.
fn respelt_facing(word: &str) -> String {
    let mut letters = word.to_uppercase().replace(['-', ' '], "");
    for point in ["NORTH", "EAST", "SOUTH", "WEST"] {
        letters = letters.replace(point, &point[..1]);
    }
    if letters.len() <= 2 { letters } else { word.to_owned() }
}

/// What RON wants in place of the first token of a field's value, if it may want something else.
fn respelt_value(field: &str, token: &str) -> Option<String> {
    let word = token.trim_matches(['"', ' ']);
    let is_word = !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphabetic());
    let is_boolean = word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false");
    match field {
        "facing" if word.starts_with(|letter: char| letter.is_ascii_alphabetic()) => Some(respelt_facing(word)),
        "dice" | "loose" | "optional" if is_boolean => Some(word.to_lowercase()),
        "player" if is_word => Some(word[..1].to_uppercase() + &word[1..].to_lowercase()),
        "at" | "size" if token == "[" => Some("(".to_owned()),
        _ => None,
    }
}
