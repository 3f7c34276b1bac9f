//! Decides which key a press stands for, on any layout.
//!
//! A key that types a Latin letter or a digit stands for that. Any other key stands for the one in its place on the US
//! layout.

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

/// What the keys A to Z type on the Russian layout.
const RUSSIAN_LETTERS: &str = "фисвуапршолдьтщзйкыегмцчня";
/// What the keys 0 to 9 type on the French layout, without Shift.
const FRENCH_DIGITS: &str = "à&é\"'(-è_ç";

/// `typed` is the character that came with the press, if any did.
pub fn key_for(code: KeyCode, typed: Option<char>) -> KeyCode {
    if code == KeyCode::KpEnter {
        return KeyCode::Enter;
    }
    let Some(character) = typed.and_then(|typed| typed.to_lowercase().next()) else { return code };
    let index_in = |alphabet: &str| alphabet.chars().position(|other| other == character);

    if character.is_ascii_lowercase() {
        LETTERS[character as usize - 'a' as usize]
    } else if character.is_ascii_digit() {
        DIGITS[character as usize - '0' as usize]
    } else if let Some(index) = index_in(RUSSIAN_LETTERS) {
        LETTERS[index]
    } else if code == KeyCode::Unknown
        && let Some(index) = index_in(FRENCH_DIGITS)
    {
        DIGITS[index]
    } else {
        code
    }
}

pub fn is_modifier(key: KeyCode) -> bool {
    modifiers_after(key, KeyMods::default(), true) != KeyMods::default()
}

/// Whether a key is a modifier, or one that moves, deletes or commands. X11 numbers all of those from 0xff00 upward.
#[cfg(target_os = "linux")]
pub fn is_never_text(key: KeyCode) -> bool {
    key as u16 >= 0xff00
}

/// The modifiers that are really held after a key has gone down or up, given those that the system reported with it.
pub fn modifiers_after(key: KeyCode, mut modifiers: KeyMods, is_down: bool) -> KeyMods {
    // X11 reports the modifiers as they were before the key, which would leave Ctrl stuck down.
    match key {
        KeyCode::LeftShift | KeyCode::RightShift => modifiers.shift = is_down,
        KeyCode::LeftControl | KeyCode::RightControl => modifiers.ctrl = is_down,
        KeyCode::LeftAlt | KeyCode::RightAlt => modifiers.alt = is_down,
        KeyCode::LeftSuper | KeyCode::RightSuper => modifiers.logo = is_down,
        _ => {}
    }

    // Windows reports AltGr as Ctrl and Alt together, which would turn `{` into a shortcut.
    if modifiers.ctrl && modifiers.alt {
        modifiers.ctrl = false;
        modifiers.alt = false;
    }
    modifiers
}

#[cfg(test)]
mod tests {
    use super::{KeyCode, KeyMods, key_for, modifiers_after};

    #[test]
    fn shortcuts_follow_the_label_and_then_the_place() {
        assert_eq!(key_for(KeyCode::Y, Some('z')), KeyCode::Z);
        assert_eq!(key_for(KeyCode::Q, Some('A')), KeyCode::A);
        assert_eq!(key_for(KeyCode::Unknown, Some('Я')), KeyCode::Z);
        assert_eq!(key_for(KeyCode::Unknown, Some('é')), KeyCode::Key2);
        assert_eq!(key_for(KeyCode::KpEnter, Some('\r')), KeyCode::Enter);

        let alt_gr = KeyMods { ctrl: true, alt: true, ..KeyMods::default() };
        assert!(!modifiers_after(KeyCode::Key7, alt_gr, true).ctrl);
    }
}
