//! The window's input, which waits in a queue until the panels are ready for it.
//!
//! On a busy machine one frame may bring a shortcut, the text for the field that it opens, and the Enter after that.
//! Given all at once, the text would be taken for more shortcuts. So what follows a shortcut or a click is held back
//! for the few frames in which a panel opens and takes the keys.

use super::keyboard::{held_after, is_modifier, key_for};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};
use std::collections::VecDeque;

/// A dialog takes a frame to find its size, one to ask for the keys, and one to have them.
const FRAMES_AFTER_A_KEY: u32 = 4;
const FRAMES_AFTER_A_CLICK: u32 = 2;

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
    /// A key, or a character, or both.
    Press {
        key: Option<(KeyCode, KeyMods)>,
        typed: Option<char>,
        is_repeat: bool,
    },
    Release(KeyCode, KeyMods),
}

#[derive(Default)]
pub struct InputQueue {
    waiting: VecDeque<Input>,
    /// A press and its character come as two events, in an order that depends on the system.
    pressed: Option<(KeyCode, KeyMods, bool)>,
    typed: Option<char>,
    /// How many more frames must be drawn before the next press or click.
    frames_held: u32,
}

impl InputQueue {
    fn queue_press(&mut self) {
        let typed = self.typed.take();
        let pressed = self.pressed.take();
        if typed.is_some() || pressed.is_some() {
            let key = pressed.map(|(key, held, _)| (key_for(key, typed), held_after(key, held, true)));
            let is_repeat = pressed.is_some_and(|(.., is_repeat)| is_repeat);
            self.waiting.push_back(Input::Press { key, typed, is_repeat });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// The input for this frame. `is_typing` says whether a text field has the keys.
    pub fn take(&mut self, is_typing: bool) -> Vec<Input> {
        self.queue_press();
        self.frames_held = self.frames_held.saturating_sub(1);
        let is_command =
            |key| !is_modifier(key) && (!is_typing || matches!(key, KeyCode::Enter | KeyCode::Escape | KeyCode::Tab));
        let mut taken = Vec::new();
        while let Some(input) = self.waiting.pop_front() {
            let must_wait = matches!(input, Input::Press { .. } | Input::Button { is_down: true, .. });
            if must_wait && self.frames_held > 0 {
                self.waiting.push_front(input);
                break;
            }
            match input {
                Input::Button { is_down: false, .. } => self.frames_held = self.frames_held.max(FRAMES_AFTER_A_CLICK),
                Input::Press { key: Some((key, _)), is_repeat: false, .. } if is_command(key) => {
                    self.frames_held = FRAMES_AFTER_A_KEY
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
        // Systems disagree on the size of a notch.
        self.waiting.push_back(Input::Wheel(across.clamp(-1.0, 1.0), down.clamp(-1.0, 1.0)));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.queue_press();
        self.waiting.push_back(Input::Button { button, is_down: true, x, y });
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.waiting.push_back(Input::Button { button, is_down: false, x, y });
    }

    fn char_event(&mut self, character: char, _: KeyMods, _: bool) {
        if self.typed.is_some() {
            self.queue_press();
        }
        self.typed = Some(character);
        if self.pressed.is_some() {
            self.queue_press();
        }
    }

    fn key_down_event(&mut self, key: KeyCode, held: KeyMods, is_repeat: bool) {
        if self.pressed.is_some() {
            self.queue_press();
        }
        self.pressed = Some((key, held, is_repeat));
        // A modifier has no character of its own, and must not take that of the next key.
        if self.typed.is_some() || is_modifier(key) {
            self.queue_press();
        }
    }

    fn key_up_event(&mut self, key: KeyCode, held: KeyMods) {
        self.queue_press();
        self.waiting.push_back(Input::Release(key, held_after(key, held, false)));
    }
}

#[cfg(test)]
mod tests {
    use super::{EventHandler, Input, InputQueue, KeyCode, KeyMods};

    fn typed(inputs: Vec<Input>) -> String {
        let letter = |input| if let Input::Press { typed, .. } = input { typed } else { None };
        inputs.into_iter().filter_map(letter).collect()
    }

    #[test]
    fn text_that_comes_with_its_shortcut_waits_for_the_field_and_then_arrives_whole() {
        let mut queue = InputQueue::default();
        for (key, letter) in [(KeyCode::C, 'c'), (KeyCode::E, 'e'), (KeyCode::D, 'd')] {
            queue.char_event(letter, KeyMods::default(), false);
            queue.key_down_event(key, KeyMods::default(), false);
            queue.key_up_event(key, KeyMods::default());
        }
        let frames = [false, false, false, true, true].map(|is_typing| typed(queue.take(is_typing)));
        assert_eq!(frames, ["c", "", "", "", "ed"]);
        assert!(queue.is_empty());
    }
}
