//! The keyboard.

use super::app::App;
use super::controls::Aim;
use super::pace::{Handover, SPEEDS};
use super::panels::{Intent, Tab};
use crate::history::{Action, Edit};
use crate::rules::command::Command;
use egui::{Event, Key, Modifiers, vec2};

/// What F1 lists.
pub const HELP: [(&str, &[(&str, &str)]); 3] = [
    (
        "Orders",
        &[
            ("Click, or drag a box", "Select. Click again for one member; Shift adds"),
            ("Right-click", "Move there, or attack that enemy"),
            ("Right-drag", "Move, and face the way you drag"),
            ("Shift+right-click", "Add a waypoint"),
            ("A, then drag", "Attack an area"),
            ("H", "Halt: end the standing order"),
            ("Ctrl+1…9, 1…9", "Keep a control group, select it"),
            ("Esc", "Cancel, and skip animations"),
        ],
    ),
    (
        "Time",
        &[
            ("W", "Wait: the active one passes"),
            ("Space", "Its stance plays the active one"),
            ("Enter, T", "Stances finish the phase, the turn"),
            ("P, N", "Pause, single step"),
            ("S", "Next speed"),
            ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
            ("F5", "What if: replay under today's rules"),
        ],
    ),
    (
        "View and files",
        &[
            ("Wheel, middle-drag, arrows", "Zoom and pan; Home fits the map"),
            ("F", "Fog of war"),
            ("I, E, M, C, L", "Inspector, editor, mods, console, lab"),
            ("K", "Formation workshop"),
            ("Delete", "In the editor, remove the selection"),
            ("Ctrl+O, Ctrl+S", "Open, save; with Shift, save as a scenario"),
            ("Ctrl+Q", "Quit"),
        ],
    ),
];

const DIGITS: [Key; 10] =
    [Key::Num0, Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

impl App {
    pub(super) fn read_keys(&mut self, context: &egui::Context, extra_keys: &[Key]) {
        let pressed = |event: &Event| {
            if let &Event::Key { key, pressed: true, modifiers, .. } = event { Some((key, modifiers)) } else { None }
        };
        let keys: Vec<_> = context.input(|input| input.events.iter().filter_map(pressed).collect());
        // While text is being typed, keys are the text field's. It still has them in the frame in which it lets go.
        let is_typing = std::mem::replace(&mut self.was_typing, context.wants_keyboard_input()) || self.was_typing;
        let keys = keys.into_iter().filter(|_| !is_typing).chain(extra_keys.iter().map(|&key| (key, Modifiers::NONE)));
        for (key, modifiers) in keys.collect::<Vec<_>>() {
            if !self.panels.has_dialog() {
                self.press(key, modifiers);
            }
        }
    }

    pub(super) fn press(&mut self, key: Key, modifiers: Modifiers) {
        let (turn, phase) = (self.session.battle().turn(), self.session.battle().phase());
        if let Some(number) = DIGITS.iter().position(|&digit| digit == key) {
            return if modifiers.command {
                self.controls.store_group(number)
            } else {
                self.controls.recall_group(number, self.session.battle())
            };
        }
        let pan = self.camera.viewport.height() / 8.0;
        match (key, modifiers.command) {
            (Key::Z, true) if modifiers.shift => self.redo(),
            (Key::Z, true) => self.undo(),
            (Key::Y, true) => self.redo(),
            (Key::O, true) => self.panels.choose_file_to_open(),
            (Key::S, true) => self.panels.choose_file_to_save(&self.session, !modifiers.shift, None),
            (Key::Q, true) => self.intend(Intent::Quit),
            (_, true) => {}
            (Key::Escape, _) => {
                self.animation.skip();
                if !self.panels.close_windows() {
                    self.controls.cancel();
                }
            }
            (Key::A, _) => self.controls.aim = Some(Aim::Attack),
            (Key::H, _) => self.perform(self.controls.orders(&self.session, |_| Command::Hold)),
            (Key::W, _) if self.pace.awaited(&self.session).is_some() => {
                self.perform(Ok(vec![Action::Play(Command::Pass)]))
            }
            (Key::Space | Key::N, _) => self.step(key == Key::N),
            (Key::Enter, _) => self.hand_over(Handover::Phase(turn, phase)),
            (Key::T, _) => self.hand_over(Handover::Turn(turn)),
            (Key::P, _) => self.toggle_pause(),
            (Key::S, _) => self.pace.speed = (self.pace.speed + 1) % SPEEDS.len(),
            (Key::F, _) => self.controls.fog ^= true,
            (Key::I, _) => self.panels.tab = Tab::Inspect,
            (Key::E, _) => self.panels.tab = if self.is_editing() { Tab::Inspect } else { Tab::Editor },
            (Key::M, _) => self.panels.tab = Tab::Mods,
            (Key::C, _) => self.panels.open_console(),
            (Key::L, _) => self.panels.tab = Tab::Lab,
            (Key::K, _) => self.panels.workshop.open ^= true,
            (Key::F1, _) => self.panels.help_open ^= true,
            (Key::F5, _) => self.panels.what_if.start(&self.session),
            (Key::Delete, _) if self.is_editing() => {
                self.perform(Ok(vec![Action::Edit(Edit::Remove(self.controls.selection.iter().copied().collect()))]))
            }
            (Key::Home, _) => self.camera.fits = true,
            (Key::ArrowLeft, _) => self.camera.pan(vec2(pan, 0.0)),
            (Key::ArrowRight, _) => self.camera.pan(vec2(-pan, 0.0)),
            (Key::ArrowUp, _) => self.camera.pan(vec2(0.0, pan)),
            (Key::ArrowDown, _) => self.camera.pan(vec2(0.0, -pan)),
            _ => {}
        }
    }
}
