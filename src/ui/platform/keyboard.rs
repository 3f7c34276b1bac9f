//! Which key a press stands for, on any layout. What is printed on the key counts, and failing that where it is.

use macroquad::miniquad::KeyCode::{
    self, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
};
use macroquad::miniquad::KeyMods;

const LETTERS: [KeyCode; 26] = [A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z];
const DIGITS: [KeyCode; 10] = [
    KeyCode::Key0,
    KeyCode::Key1,
    KeyCode::Key2,
    KeyCode::Key3,
    KeyCode::Key4,
    KeyCode::Key5,
    KeyCode::Key6,
    KeyCode::Key7,
    KeyCode::Key8,
    KeyCode::Key9,
];

/// What the keys of A to Z give on the Russian layout, and those of 0 to 9 on the French one.
const RUSSIAN: &str = "фисвуапршолдьтщзйкыегмцчня";
const FRENCH_DIGITS: &str = "à&é\"'(-è_ç";

/// `typed` is the character that came with the press, if any did.
pub fn key_for(code: KeyCode, typed: Option<char>) -> KeyCode {
    let letter = typed.and_then(|typed| typed.to_lowercase().next()).unwrap_or(' ');
    let among = |alphabet: &str| alphabet.chars().position(|other| other == letter);
    match code {
        KeyCode::KpEnter => KeyCode::Enter,
        _ if letter.is_ascii_lowercase() => LETTERS[letter as usize - 'a' as usize],
        _ if let Some(place) = among(RUSSIAN) => LETTERS[place],
        _ if let Some(place) = among("0123456789") => DIGITS[place],
        KeyCode::Unknown if let Some(place) = among(FRENCH_DIGITS) => DIGITS[place],
        _ => code,
    }
}

pub fn is_modifier(key: KeyCode) -> bool {
    held_after(key, KeyMods::default(), true) != KeyMods::default()
}

/// The modifiers, and the keys that move, delete or command. X11 numbers all of those from 0xff00.
#[cfg(target_os = "linux")]
pub fn is_never_text(key: KeyCode) -> bool {
    key as u16 >= 0xff00
}

/// X11 reports the modifiers as they were before the key, which would leave Ctrl stuck down. Windows reports AltGr as
/// Ctrl and Alt together, which would make `{` a shortcut.
pub fn held_after(key: KeyCode, mut held: KeyMods, down: bool) -> KeyMods {
    match key {
        KeyCode::LeftShift | KeyCode::RightShift => held.shift = down,
        KeyCode::LeftControl | KeyCode::RightControl => held.ctrl = down,
        KeyCode::LeftAlt | KeyCode::RightAlt => held.alt = down,
        KeyCode::LeftSuper | KeyCode::RightSuper => held.logo = down,
        _ => {}
    }
    if held.ctrl && held.alt { KeyMods { ctrl: false, alt: false, ..held } } else { held }
}

#[cfg(test)]
mod tests {
    use super::{KeyCode, KeyMods, held_after, key_for};

    #[test]
    fn shortcuts_follow_the_label_and_then_the_place() {
        let presses = [
            (KeyCode::Y, 'z'),
            (KeyCode::Q, 'A'),
            (KeyCode::Unknown, 'Я'),
            (KeyCode::Unknown, 'é'),
            (KeyCode::KpEnter, '\r'),
        ];
        let keys = [KeyCode::Z, KeyCode::A, KeyCode::Z, KeyCode::Key2, KeyCode::Enter];
        assert_eq!(presses.map(|(code, typed)| key_for(code, Some(typed))), keys);
        assert!(!held_after(KeyCode::Key7, KeyMods { ctrl: true, alt: true, ..KeyMods::default() }, true).ctrl);
    }
}
