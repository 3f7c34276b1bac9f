//! Small helpers for the text of messages.

/// Formats a number with two decimals at most, and no trailing zeros.
pub fn format_number(number: f64) -> String {
    let rounded = (number * 100.0).round() / 100.0;
    // Adding zero turns -0 into 0.
    (rounded + 0.0).to_string()
}

/// Makes the first letter a capital, unless the text starts with a path.
pub fn capitalised(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    let starts_with_path = first_word.trim_end_matches('.').contains(['/', '\\', '.']);
    if starts_with_path {
        return text.to_owned();
    }

    let mut letters = text.chars();
    let Some(first) = letters.next() else { return String::new() };
    first.to_uppercase().chain(letters).collect()
}

/// The known word that `word` is most likely a misspelling of.
pub fn nearest_word<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(80).collect();
    let mut nearest = None;
    let mut best_score = 0.0;
    for candidate in known {
        let score = similarity(&word, &candidate.to_lowercase());
        if score >= 0.5 && score > best_score {
            nearest = Some(candidate);
            best_score = score;
        }
    }
    nearest
}

/// How alike two words are, from 0 to 1.
fn similarity(one: &str, other: &str) -> f64 {
    strsim::normalized_damerau_levenshtein(one, other).max(strsim::jaro_winkler(one, other) - 0.3)
}

/// Escapes each control character except tabs and new lines, so that a mod's text cannot control the terminal. The
/// escapes are JSON's, which keeps a line of JSON valid.
pub fn printable(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() && !matches!(letter, '\n' | '\t') {
            result += &format!("\\u{:04x}", u32::from(letter));
        } else {
            result.push(letter);
        }
    }
    result
}
