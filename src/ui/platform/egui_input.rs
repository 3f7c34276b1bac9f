//! Turns the window's input into egui's events, and does what egui asks of the system in return.

#[cfg(target_os = "linux")]
use crate::ui::platform::dead_keys::DeadKeys;
use crate::ui::platform::input::Input;
use crate::ui::trace::trace;
use egui::{Event, Key, Modifiers, PointerButton};
use macroquad::miniquad::{CursorIcon, KeyCode, KeyMods, MouseButton, window};

pub struct EguiInput {
    #[cfg(target_os = "linux")]
    dead_keys: DeadKeys,
    modifiers: Modifiers,
    is_left_as_right: bool,
    events: Vec<Event>,
}

impl EguiInput {
    /// This must be called before the window opens, and `attach_to_window` after.
    pub fn new() -> Self {
        Self {
            #[cfg(target_os = "linux")]
            dead_keys: DeadKeys::before_the_window_opens(),
            modifiers: Modifiers::NONE,
            is_left_as_right: false,
            events: Vec::new(),
        }
    }

    /// The window is found by its size in pixels.
    #[cfg(target_os = "linux")]
    pub fn attach_to_window(self, width: u32, height: u32) -> Self {
        Self { dead_keys: self.dead_keys.listening_to_window_of_size(width, height), ..self }
    }

    #[cfg(not(target_os = "linux"))]
    pub fn attach_to_window(self, _width: u32, _height: u32) -> Self {
        self
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub fn push(&mut self, input: Input, pixels_per_point: f32) {
        let modifiers = self.modifiers;
        match input {
            Input::Motion(x, y) => self.events.push(Event::PointerMoved(egui::pos2(x, y) / pixels_per_point)),
            Input::Wheel(across, down) => self.events.push(Event::MouseWheel {
                unit: egui::MouseWheelUnit::Line,
                delta: egui::vec2(across, down),
                phase: egui::TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers,
            }),
            Input::Button { button, is_down, x, y } => {
                // On a Mac, a click with Control held is a right click.
                if is_down && button == MouseButton::Left {
                    self.is_left_as_right = cfg!(target_os = "macos") && modifiers.ctrl;
                }
                let is_as_right = button == MouseButton::Left && self.is_left_as_right;
                if let Some(button) = button_of(if is_as_right { MouseButton::Right } else { button }) {
                    let pos = egui::pos2(x, y) / pixels_per_point;
                    self.events.push(Event::PointerButton { pos, button, pressed: is_down, modifiers });
                }
            }
            Input::Press { key, typed, .. } => self.press(key, typed),
            Input::Release(code, held) => self.push_key(code, held, false),
            Input::FocusLost => self.push_key(KeyCode::Unknown, KeyMods::default(), false),
        }
    }

    fn press(&mut self, key: Option<(KeyCode, KeyMods)>, typed: Option<char>) {
        if let Some((code, held)) = key {
            trace(|| format!("pressed {code:?}"));
            self.push_key(code, held, true);
            if self.modifiers.command {
                match code {
                    KeyCode::C => self.events.push(Event::Copy),
                    KeyCode::X => self.events.push(Event::Cut),
                    KeyCode::V => self.events.extend(window::clipboard_get().map(Event::Paste)),
                    _ => {}
                }
            }
        }

        #[cfg(target_os = "linux")]
        let typed = self.dead_keys.text_of(key.map(|(code, _)| code), typed);
        #[cfg(not(target_os = "linux"))]
        let typed = Vec::from_iter(typed);
        for character in typed {
            if is_text(character) && !self.modifiers.ctrl && !self.modifiers.mac_cmd {
                self.events.push(Event::Text(character.to_string()));
            }
        }
    }

    fn push_key(&mut self, code: KeyCode, held: KeyMods, pressed: bool) {
        let modifiers = modifiers_of(held);
        if modifiers != self.modifiers {
            self.modifiers = modifiers;
            self.events.push(Event::ModifiersChanged(modifiers));
        }
        if let Some(key) = key_of(code) {
            self.events.push(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        }
    }
}

/// macOS reports arrows and function keys as characters of the private use area.
fn is_text(character: char) -> bool {
    !character.is_control() && !('\u{e000}'..='\u{f8ff}').contains(&character)
}

/// The two libraries give their keys the same names, except that miniquad calls the digits `Key0` to `Key9`.
fn key_of(code: KeyCode) -> Option<Key> {
    Key::from_name(format!("{code:?}").trim_start_matches("Key"))
}

fn modifiers_of(held: KeyMods) -> Modifiers {
    let mac_cmd = cfg!(target_os = "macos") && held.logo;
    let command = if cfg!(target_os = "macos") { held.logo } else { held.ctrl };
    Modifiers { alt: held.alt, ctrl: held.ctrl, shift: held.shift, mac_cmd, command }
}

fn button_of(button: MouseButton) -> Option<PointerButton> {
    match button {
        MouseButton::Left => Some(PointerButton::Primary),
        MouseButton::Right => Some(PointerButton::Secondary),
        MouseButton::Middle => Some(PointerButton::Middle),
        MouseButton::Unknown => None,
    }
}

/// Sets the clipboard and the pointer's shape.
pub fn apply_output(output: egui::PlatformOutput) {
    for command in output.commands {
        if let egui::OutputCommand::CopyText(text) = command {
            window::clipboard_set(&text);
        }
    }
    window::set_mouse_cursor(match output.cursor_icon {
        egui::CursorIcon::PointingHand => CursorIcon::Pointer,
        egui::CursorIcon::Text => CursorIcon::Text,
        egui::CursorIcon::Crosshair => CursorIcon::Crosshair,
        egui::CursorIcon::ResizeHorizontal => CursorIcon::EWResize,
        egui::CursorIcon::ResizeVertical => CursorIcon::NSResize,
        egui::CursorIcon::ResizeNwSe | egui::CursorIcon::ResizeSouthEast => CursorIcon::NWSEResize,
        egui::CursorIcon::ResizeNeSw => CursorIcon::NESWResize,
        _ => CursorIcon::Default,
    });
}

#[cfg(test)]
mod tests {
    use super::{Key, KeyCode, key_of};

    #[test]
    fn the_keys_of_shortcuts_and_of_text_fields_reach_egui() {
        let keys = [
            (KeyCode::Key0, Key::Num0),
            (KeyCode::K, Key::K),
            (KeyCode::F5, Key::F5),
            (KeyCode::Left, Key::ArrowLeft),
            (KeyCode::Up, Key::ArrowUp),
            (KeyCode::Escape, Key::Escape),
            (KeyCode::Enter, Key::Enter),
            (KeyCode::Tab, Key::Tab),
            (KeyCode::Space, Key::Space),
            (KeyCode::Backspace, Key::Backspace),
            (KeyCode::Delete, Key::Delete),
            (KeyCode::Equal, Key::Equals),
            (KeyCode::Minus, Key::Minus),
            (KeyCode::F11, Key::F11),
            (KeyCode::Home, Key::Home),
            (KeyCode::End, Key::End),
        ];
        for (code, key) in keys {
            assert_eq!(key_of(code), Some(key));
        }
    }
}
