//! What the window does for each shortcut, whether a key or a button asked for it.

use super::app::{App, Mode, SHOWS_ALL};
use super::input::brush::Tool;
use super::input::controls::Aim;
use super::input::keys::Shortcut;
use super::panels::{Intent, Tab};
use super::table::pace::{Handover, SPEEDS};
use super::table::work::Piece;
use crate::history::{Action, Edit};
use crate::rules::command::Command;
use crate::rules::state::SideId;

impl App {
    fn open_tab(&mut self, tab: Tab) {
        self.switch_to(Mode::Design);
        self.panels.tab = tab;
    }

    fn toggle(&mut self, mode: Mode) {
        self.switch_to(if self.mode == mode { Mode::Play } else { mode });
    }

    pub fn obey(&mut self, shortcut: Shortcut) {
        let battle = self.session.battle();
        let is_editing = self.is_editing();
        let turn = battle.turn();
        let phase = battle.phase();
        let sides = battle.state().sides.len() as u32;
        let is_awaited = self.pace.awaited(&self.session).is_some();
        match shortcut {
            Shortcut::Undo => self.undo(),
            Shortcut::Redo => self.redo(),
            Shortcut::Open => self.panels.choose_file_to_open(),
            Shortcut::Save { as_scenario } => {
                let piece = match self.mode {
                    Mode::SetUp => Piece::SetUp,
                    _ if as_scenario => Piece::Position,
                    _ => Piece::Battle,
                };
                self.panels.choose_file_to_save(&self.session, piece, None)
            }
            Shortcut::Quit => self.intend(Intent::Quit),
            Shortcut::Cancel => {
                self.animation.skip();
                self.pace.stop_running_on();
                if !self.pointer.cancel() && !self.panels.close_windows() {
                    self.brush.tool = Tool::Hand;
                    self.controls.cancel();
                }
            }
            Shortcut::SelectAll => {
                let is_wanted = |side| if is_editing { side == self.brush.side } else { self.session.is_human(side) };
                self.controls.selection = battle.units().filter(|&unit| is_wanted(battle[unit].side)).collect();
            }
            Shortcut::Group { number, store: true } => self.controls.store_group(number),
            Shortcut::Group { number, .. } => self.controls.recall_group(number, battle),
            Shortcut::Speed => self.pace.speed = (self.pace.speed + 1) % SPEEDS.len(),
            Shortcut::Fog => self.controls.fog ^= true,
            Shortcut::SetUp => self.toggle(Mode::SetUp),
            Shortcut::Design => self.toggle(Mode::Design),
            Shortcut::Lab => self.toggle(Mode::Lab),
            Shortcut::Inspect => self.open_tab(Tab::Inspect),
            Shortcut::Mods => self.open_tab(Tab::Mods),
            Shortcut::Console => {
                self.open_tab(Tab::Console);
                self.panels.focus_console();
            }
            Shortcut::Workshop => self.panels.workshop.open ^= true,
            Shortcut::Help => self.panels.help_open ^= true,
            Shortcut::Fit => self.camera.fits = true,
            Shortcut::Pan(way) => self.camera.pan(way * self.camera.viewport.height() / 8.0),

            Shortcut::GoOn if self.mode == Mode::SetUp => self.fight(),
            Shortcut::NextSide if is_editing => self.brush.side = SideId((self.brush.side.0 + 1) % sides),
            Shortcut::Copy if is_editing && self.controls.selection.is_empty() => {
                self.tell("Select what to copy first", true)
            }
            Shortcut::Copy if is_editing => self.brush.tool = Tool::Stamp,
            Shortcut::Remove if is_editing => {
                self.perform(Ok(vec![Action::Edit(Edit::Remove(self.controls.selection.iter().copied().collect()))]))
            }
            _ if is_editing => {}

            Shortcut::GoOn if battle.outcome().is_some() => self.play_again(),
            Shortcut::GoOn | Shortcut::RunOn if is_awaited => self.hand_over(Handover::Phase(turn, phase)),
            Shortcut::Auto if is_awaited => self.step(false),
            Shortcut::GoOn | Shortcut::Auto | Shortcut::RunOn => self.end_turn(shortcut == Shortcut::RunOn),
            Shortcut::Wait if is_awaited => self.perform(Ok(vec![Action::Play(Command::Pass)])),
            Shortcut::Step => self.step(true),
            Shortcut::HandOver => self.hand_over(Handover::Turn(turn)),
            Shortcut::Pause => self.toggle_pause(),
            Shortcut::AimAttack => self.controls.aim = Some(Aim::Attack),
            Shortcut::Halt => self.perform(self.controls.orders(&self.session, |_| Command::Hold)),
            Shortcut::WhatIf if self.session.game.watchers().is_some() => self.tell(SHOWS_ALL, true),
            Shortcut::WhatIf => self.panels.what_if.start(&self.session),
            Shortcut::Wait | Shortcut::NextSide | Shortcut::Copy | Shortcut::Remove => {}
        }
    }
}
