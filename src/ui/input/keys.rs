//! What each key asks for.

use egui::{Event, Key, Modifiers, Vec2, vec2};

/// What F1 lists.
pub const HELP: [(&str, &[(&str, &str)]); 4] = [
    (
        "Orders",
        &[
            ("Click, or drag a box", "Select troops. Click again for one man, or hold Shift to add more."),
            ("Right-click", "Go there, or attack that enemy. Hold Shift to add a waypoint."),
            ("Right-drag", "Draw their new front, from its left end to its right."),
            ("Ctrl+right-click, B", "Withdraw to there, or straight back, still facing the enemy."),
            ("A, then drag", "Attack whoever is in an area."),
            ("H, Esc", "Halt the selected troops, or cancel what you are doing."),
            ("Ctrl+A, Ctrl+1…9", "Select all, or keep a group. Its number then selects it."),
        ],
    ),
    (
        "Time",
        &[
            ("Enter", "End the turn, or in a duel the phase."),
            ("R", "Play turns until something happens."),
            ("T", "Let your troops play this turn by themselves."),
            ("W, Space", "In a duel, let this man wait, or play by himself."),
            ("P, N, S", "P pauses, N plays a single move, and S changes the speed."),
            ("Ctrl+Z, Ctrl+Y", "Undo and redo."),
            ("F5", "Replay the battle under the rules as they are now."),
        ],
    ),
    (
        "Setting up",
        &[
            ("E, Enter", "Go to the set-up and back, or fight it."),
            ("Drag", "Paint, or draw a formation's front. Hold Shift to fill a box."),
            ("Right-click, Tab", "Turn troops, or place troops for the next side."),
            ("Ctrl+D, Delete", "Copy the selection, or remove it."),
        ],
    ),
    (
        "View and files",
        &[
            ("Wheel, middle-drag, arrows", "Zoom and pan. Home shows the whole map."),
            ("J", "Jump to the latest news."),
            ("F, F11, Ctrl+M", "F switches the fog of war, F11 the full screen, and Ctrl+M the sound."),
            ("D, I, M, C", "D opens Design, I Inspect, M Mods, and C the Console."),
            ("K, L", "K opens the workshop, and L the Lab."),
            ("Ctrl+O, Ctrl+S, Ctrl+Q", "Open, save or quit."),
        ],
    ),
];

/// A text that names keys, as it should read on this system.
pub fn for_this_keyboard(text: &str) -> String {
    if cfg!(target_os = "macos") { text.replace("Ctrl", "Cmd") } else { text.to_owned() }
}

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
    Withdraw,
    JumpToNews,
    FullScreen,
    Mute,
    /// Makes the interface larger by this much.
    Enlarge(f32),
}

impl Shortcut {
    /// These work on the start screen and in dialogs too.
    pub fn is_a_setting(self) -> bool {
        matches!(self, Self::FullScreen | Self::Mute | Self::Enlarge(_))
    }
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
        (Key::M, true) => Shortcut::Mute,
        (Key::Equals | Key::Plus, true) => Shortcut::Enlarge(0.1),
        (Key::Minus, true) => Shortcut::Enlarge(-0.1),
        (_, true) => return None,
        (Key::B, _) => Shortcut::Withdraw,
        (Key::J, _) => Shortcut::JumpToNews,
        (Key::F11, _) => Shortcut::FullScreen,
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
        (Key::Delete | Key::Backspace, _) => Shortcut::Remove,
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
        let is_free = |key| !self.is_typing || matches!(key, Key::F1 | Key::F5 | Key::F11);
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
