//! The window's input, which waits in a queue until the panels are ready for it.
//!
//! On a busy machine one frame may bring a shortcut, the text for the field that it opens, and the Enter after that.
//! Given all at once, the text would be taken for more shortcuts. So what follows a shortcut or a click is held back
//! for the few frames in which a panel opens and takes the keyboard focus.

use std::collections::VecDeque;

use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};

use crate::ui::platform::desktop;
use crate::ui::platform::keyboard::{is_modifier, key_for, modifiers_after};

/// A dialog takes one frame to find its size, one to ask for the keyboard focus, and one to get it.
const FRAMES_AFTER_A_KEY: u32 = 4;
const FRAMES_AFTER_A_CLICK: u32 = 3;
/// One turn of a wheel counts for no more than this, however much the system speeds it up.
const MOST_NOTCHES: f32 = 3.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Motion(f32, f32),
    Wheel(f32, f32),
    Button {
        button: MouseButton,
        is_down: bool,
        x: f32,
        y: f32,
    },
    /// A press may have a key, a character, or both.
    Press {
        key: Option<(KeyCode, KeyMods)>,
        typed: Option<char>,
        is_repeat: bool,
    },
    Release(KeyCode, KeyMods),
    /// Another window has the keyboard, so this one will not hear of the keys that are let go.
    FocusLost,
}

#[derive(Clone, Copy)]
struct KeyDown {
    code: KeyCode,
    modifiers: KeyMods,
    is_repeat: bool,
}

#[derive(Default)]
pub struct InputQueue {
    waiting: VecDeque<Input>,
    /// A key and its character come as two events, in an order that depends on the system. Whichever comes first is
    /// kept here or in `unpaired_character`, until the other arrives or it is clear that none will.
    unpaired_key: Option<KeyDown>,
    unpaired_character: Option<char>,
    /// How many more frames must be drawn before the next press or click is passed on.
    frames_to_wait: u32,
}

/// Whether a key may open or close a panel. While the user is typing, most keys are only text.
fn may_be_shortcut(key: KeyCode, is_typing: bool) -> bool {
    if is_typing { matches!(key, KeyCode::Enter | KeyCode::Escape | KeyCode::Tab) } else { !is_modifier(key) }
}

impl InputQueue {
    /// Queues the unpaired key and the unpaired character as one press, if there is either.
    fn flush_press(&mut self) {
        let typed = self.unpaired_character.take();
        if let Some(KeyDown { code, modifiers, is_repeat }) = self.unpaired_key.take() {
            let key = Some((key_for(code, typed), modifiers_after(code, modifiers, true)));
            self.waiting.push_back(Input::Press { key, typed, is_repeat });
        } else if typed.is_some() {
            self.waiting.push_back(Input::Press { key: None, typed, is_repeat: false });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Takes the input for this frame. `is_typing` says whether a text field has the keyboard focus.
    pub fn take(&mut self, is_typing: bool) -> Vec<Input> {
        self.flush_press();
        self.frames_to_wait = self.frames_to_wait.saturating_sub(1);

        let mut taken = Vec::new();
        while let Some(input) = self.waiting.pop_front() {
            let is_press = matches!(input, Input::Press { .. } | Input::Button { is_down: true, .. });
            if is_press && self.frames_to_wait > 0 {
                self.waiting.push_front(input);
                break;
            }

            match input {
                Input::Button { is_down: false, .. } => {
                    self.frames_to_wait = self.frames_to_wait.max(FRAMES_AFTER_A_CLICK);
                }
                Input::Press { key: Some((key, _)), is_repeat: false, .. } if may_be_shortcut(key, is_typing) => {
                    self.frames_to_wait = FRAMES_AFTER_A_KEY;
                }
                _ => {}
            }
            taken.push(input);
        }
        taken
    }
}

impl EventHandler for InputQueue {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.waiting.push_back(Input::Motion(x, y));
    }

    fn mouse_wheel_event(&mut self, across: f32, down: f32) {
        let in_notches = |amount: f32| (amount / desktop::wheel_notch()).clamp(-MOST_NOTCHES, MOST_NOTCHES);
        self.waiting.push_back(Input::Wheel(in_notches(across), in_notches(down)));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.flush_press();
        desktop::follow_pointer_outside(true);
        self.waiting.push_back(Input::Button { button, is_down: true, x, y });
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        desktop::follow_pointer_outside(false);
        self.waiting.push_back(Input::Button { button, is_down: false, x, y });
    }

    /// Despite its name, miniquad calls this whenever the window loses the focus.
    fn window_minimized_event(&mut self) {
        self.waiting.push_back(Input::FocusLost);
    }

    fn char_event(&mut self, character: char, _: KeyMods, _: bool) {
        if self.unpaired_character.is_some() {
            self.flush_press();
        }
        self.unpaired_character = Some(character);
        if self.unpaired_key.is_some() {
            self.flush_press();
        }
    }

    fn key_down_event(&mut self, key: KeyCode, modifiers: KeyMods, is_repeat: bool) {
        if self.unpaired_key.is_some() {
            self.flush_press();
        }
        self.unpaired_key = Some(KeyDown { code: key, modifiers, is_repeat });
        // A modifier has no character of its own, and must not take that of the next key.
        if self.unpaired_character.is_some() || is_modifier(key) {
            self.flush_press();
        }
    }

    fn key_up_event(&mut self, key: KeyCode, modifiers: KeyMods) {
        self.flush_press();
        self.waiting.push_back(Input::Release(key, modifiers_after(key, modifiers, false)));
    }
}

#[cfg(test)]
mod tests {
    use super::{EventHandler, Input, InputQueue, KeyCode, KeyMods};

    fn text_of(inputs: Vec<Input>) -> String {
        let mut text = String::new();
        for input in inputs {
            if let Input::Press { typed: Some(character), .. } = input {
                text.push(character);
            }
        }
        text
    }

    #[test]
    fn text_that_comes_with_its_shortcut_waits_for_the_field_and_then_arrives_whole() {
        let mut queue = InputQueue::default();
        for (key, letter) in [(KeyCode::C, 'c'), (KeyCode::E, 'e'), (KeyCode::D, 'd')] {
            queue.char_event(letter, KeyMods::default(), false);
            queue.key_down_event(key, KeyMods::default(), false);
            queue.key_up_event(key, KeyMods::default());
        }

        let frames = [false, false, false, true, true].map(|is_typing| text_of(queue.take(is_typing)));
        assert_eq!(frames, ["c", "", "", "", "ed"]);
        assert!(queue.is_empty());
    }
}
