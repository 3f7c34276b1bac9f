//! RON as people type it who know JSON, or the Lua API.

use super::locate::tokens;

/// With `facing: "w"` as `facing: W`, `player: "AI"` as `player: Ai`, `at: [3, 4]` as `at: (3, 4)` and `{archer: 9}` as
/// `{"archer": 9}`, on the same lines.
pub(super) fn respelt(text: &str) -> String {
    let mut result = String::new();
    let mut copied = 0;
    let mut before = ["", ""];
    let mut in_pair = false;
    let mut in_map = false;
    for (token, _, rest) in tokens(text) {
        let word = token.trim_matches(['"', ' ']);
        let is_word = !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphabetic());
        let is_name = token.starts_with(char::is_alphabetic) && !token.contains('"');
        in_map = in_map && token != "}" || matches!((before, token), (["units" | "params" | "settings", ":"], "{"));
        let changed = match (before, token) {
            ([_, "{" | ","], _) if in_map && is_name => Some(format!("{token:?}")),
            (["facing", ":"], _) if is_word && word.len() <= 2 => Some(word.to_uppercase()),
            (["facing", ":"], _) if is_word => Some(word.to_owned()),
            (["player", ":"], _) if is_word => Some(word[..1].to_uppercase() + &word[1..].to_lowercase()),
            (["at" | "size", ":"], "[") => Some("(".to_owned()),
            (_, "]") if in_pair => Some(")".to_owned()),
            _ => None,
        };
        if let Some(changed) = changed {
            let end = text.len() - rest.len();
            result.extend([&text[copied..end - token.len()], &changed]);
            (copied, in_pair) = (end, changed == "(");
        }
        before = [before[1], token];
    }
    result + &text[copied..]
}
