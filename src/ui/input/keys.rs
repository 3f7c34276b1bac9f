//! What each key asks for.

use egui::{Event, Key, Modifiers, Vec2, vec2};

/// What F1 lists.
pub const HELP: [(&str, &[(&str, &str)]); 4] = [
    (
        "Orders",
        &[
            ("Click, or drag a box", "Select. Click again for one man; Shift adds; Ctrl+A takes all"),
            ("Right-click", "Go there, or attack that enemy. Shift adds a waypoint"),
            ("Right-drag", "Draw the front, from its left end to its right. One man faces the way you drag"),
            ("A, then drag", "Attack an area"),
            ("H", "Halt"),
            ("Ctrl+1…9, 1…9", "Keep a group, select it"),
            ("Esc", "Cancel, and skip animations"),
        ],
    ),
    (
        "Time",
        &[
            ("Enter", "End the turn. In a duel, the phase"),
            ("R", "Run on until something happens"),
            ("T", "Let your men's stances play the turn"),
            ("W, Space", "In a duel: this one waits, or its stance plays it"),
            ("P, N, S", "Pause, single step, next speed"),
            ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
            ("F5", "What if: replay under today's rules"),
        ],
    ),
    (
        "Setting up",
        &[
            ("E, Enter", "To the set-up and back; fight it"),
            ("Drag", "Paint, or draw a formation's front. Shift fills a box"),
            ("Right-click, right-drag", "Turn"),
            ("Tab", "The next side"),
            ("Ctrl+D, Delete", "Copy the selection, remove it"),
        ],
    ),
    (
        "View and files",
        &[
            ("Wheel, middle-drag, arrows", "Zoom and pan; Home fits the map"),
            ("F", "Fog of war"),
            ("D, I, M, C, K, L", "Design and its odds, Inspect, Mods, Console, the workshop, the Lab"),
            ("Ctrl+O, Ctrl+S", "Open, save; with Shift, save as a scenario"),
            ("Ctrl+Q", "Quit"),
        ],
    ),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shortcut {
    Undo,
    Redo,
    Open,
    Save,
    SaveAsScenario,
    Quit,
    Cancel,
    SelectAll,
    StoreGroup(usize),
    RecallGroup(usize),
    AimAttack,
    Halt,
    Wait,
    Auto,
    Step,
    GoOn,
    RunOn,
    HandOver,
    Pause,
    Speed,
    Fog,
    SetUp,
    NextSide,
    Copy,
    Remove,
    Design,
    Inspect,
    Mods,
    Console,
    Lab,
    Workshop,
    Help,
    WhatIf,
    Fit,
    Pan(Vec2),
}

const DIGITS: [Key; 10] =
    [Key::Num0, Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

fn shortcut(key: Key, modifiers: Modifiers) -> Option<Shortcut> {
    if let Some(number) = DIGITS.iter().position(|&digit| digit == key) {
        return Some(if modifiers.command { Shortcut::StoreGroup(number) } else { Shortcut::RecallGroup(number) });
    }
    Some(match (key, modifiers.command) {
        (Key::Z, true) if modifiers.shift => Shortcut::Redo,
        (Key::Z, true) => Shortcut::Undo,
        (Key::Y, true) => Shortcut::Redo,
        (Key::O, true) => Shortcut::Open,
        (Key::S, true) if modifiers.shift => Shortcut::SaveAsScenario,
        (Key::S, true) => Shortcut::Save,
        (Key::Q, true) => Shortcut::Quit,
        (Key::A, true) => Shortcut::SelectAll,
        (Key::D, true) => Shortcut::Copy,
        (_, true) => return None,
        (Key::Escape, _) => Shortcut::Cancel,
        (Key::A, _) => Shortcut::AimAttack,
        (Key::H, _) => Shortcut::Halt,
        (Key::W, _) => Shortcut::Wait,
        (Key::Space, _) => Shortcut::Auto,
        (Key::N, _) => Shortcut::Step,
        (Key::Enter, _) => Shortcut::GoOn,
        (Key::R, _) => Shortcut::RunOn,
        (Key::T, _) => Shortcut::HandOver,
        (Key::P, _) => Shortcut::Pause,
        (Key::S, _) => Shortcut::Speed,
        (Key::F, _) => Shortcut::Fog,
        (Key::E, _) => Shortcut::SetUp,
        (Key::Tab, _) => Shortcut::NextSide,
        (Key::Delete, _) => Shortcut::Remove,
        (Key::D, _) => Shortcut::Design,
        (Key::I, _) => Shortcut::Inspect,
        (Key::M, _) => Shortcut::Mods,
        (Key::C, _) => Shortcut::Console,
        (Key::L, _) => Shortcut::Lab,
        (Key::K, _) => Shortcut::Workshop,
        (Key::F1, _) => Shortcut::Help,
        (Key::F5, _) => Shortcut::WhatIf,
        (Key::Home, _) => Shortcut::Fit,
        (Key::ArrowLeft, _) => Shortcut::Pan(vec2(1.0, 0.0)),
        (Key::ArrowRight, _) => Shortcut::Pan(vec2(-1.0, 0.0)),
        (Key::ArrowUp, _) => Shortcut::Pan(vec2(0.0, 1.0)),
        (Key::ArrowDown, _) => Shortcut::Pan(vec2(0.0, -1.0)),
        _ => return None,
    })
}

#[derive(Default)]
pub struct Keyboard {
    /// Whether a text field had the keys when the last frame ended. egui lets go of it before Esc or Enter is read.
    pub is_typing: bool,
}

impl Keyboard {
    /// The shortcuts that were pressed in this frame. While a text field has the keys, only the function keys count.
    pub fn read(&self, context: &egui::Context) -> Vec<Shortcut> {
        let is_free = |key| !self.is_typing || matches!(key, Key::F1 | Key::F5);
        let pressed = |event: &Event| match *event {
            Event::Key { key, pressed: true, modifiers, .. } if is_free(key) => shortcut(key, modifiers),
            _ => None,
        };
        context.input(|input| input.events.iter().filter_map(pressed).collect())
    }

    /// Only text keeps the focus: a button that had it would take Enter and Space for itself.
    pub fn end_frame(&mut self, context: &egui::Context) {
        self.is_typing = context.output(|output| output.ime.is_some());
        if !self.is_typing && context.input(|input| input.key_pressed(Key::Tab)) {
            context.memory_mut(|memory| memory.stop_text_input());
        }
    }
}
