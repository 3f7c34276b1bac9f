//! Small helpers for the text of messages.

/// A number for people: two decimals at most, and no trailing zeros.
pub fn format_number(number: f64) -> String {
    ((number * 100.0).round() / 100.0 + 0.0).to_string()
}

pub fn capitalised(text: &str) -> String {
    // A path keeps its case.
    if text.split(' ').next().is_some_and(|word| word.trim_end_matches('.').contains(['/', '\\', '.'])) {
        return text.to_owned();
    }
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// The known word that `word` is most likely a misspelling of.
pub fn nearest_word<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(80).collect();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        strsim::normalized_damerau_levenshtein(&word, &other).max(strsim::jaro_winkler(&word, &other) - 0.3)
    };
    let scored = known.into_iter().map(|other| (likeness(other), other)).filter(|&(score, _)| score >= 0.5);
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, other)| other)
}

/// With each control character but a tab or a new line spelt out, so that a mod's text cannot command the terminal.
/// The spelling is JSON's, which keeps a line of JSON valid.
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
