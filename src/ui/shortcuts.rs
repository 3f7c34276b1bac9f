//! What each shortcut means at this moment, whether a key or a button gave it.

use crate::history::{Action, Edit};
use crate::rules::command::Command;
use crate::ui::documents::preferences::Preferences;
use crate::ui::documents::saving::SaveKind;
use crate::ui::input::controls::Aim;
use crate::ui::input::keys::Shortcut;
use crate::ui::intent::{Departure, FieldIntent, FileIntent, GameIntent, Intent, Mode, Tab, TimeIntent, WindowIntent};
use crate::ui::playback::control::Handover;
use crate::ui::view::View;

/// Gives none if the shortcut means nothing now.
pub fn intent_of(shortcut: Shortcut, view: View) -> Option<Intent> {
    let toggle = |mode| WindowIntent::SwitchTo(if view.mode == mode { Mode::Play } else { mode }).into();
    let now = view.preferences;
    let prefer = |preferences| WindowIntent::SetPreferences(preferences).into();
    Some(match shortcut {
        Shortcut::FullScreen => prefer(Preferences { is_full_screen: !now.is_full_screen, ..now }),
        Shortcut::Mute => prefer(Preferences { is_muted: !now.is_muted, ..now }),
        Shortcut::Enlarge(by) => prefer(Preferences { interface_size: now.interface_size + by, ..now }),
        Shortcut::JumpToNews => FieldIntent::LookAt(view.playback.news.items().next_back()?.at).into(),
        Shortcut::Undo => TimeIntent::Undo.into(),
        Shortcut::Redo => TimeIntent::Redo.into(),
        Shortcut::Open => FileIntent::ChooseFileToOpen.into(),
        Shortcut::Save | Shortcut::SaveAsScenario if view.mode == Mode::SetUp => {
            FileIntent::ChooseFileToSave(SaveKind::SetUp).into()
        }
        Shortcut::Save => FileIntent::ChooseFileToSave(SaveKind::Battle).into(),
        Shortcut::SaveAsScenario => FileIntent::ChooseFileToSave(SaveKind::Position).into(),
        Shortcut::Quit => Departure::Quit.into(),
        Shortcut::Cancel => WindowIntent::Cancel.into(),
        Shortcut::SelectAll => FieldIntent::SelectAll.into(),
        Shortcut::StoreGroup(number) => FieldIntent::StoreGroup(number).into(),
        Shortcut::RecallGroup(number) => FieldIntent::RecallGroup(number).into(),
        Shortcut::Speed => TimeIntent::NextSpeed.into(),
        Shortcut::Fog => FieldIntent::SetFog(!view.field.has_fog).into(),
        Shortcut::SetUp => toggle(Mode::SetUp),
        Shortcut::Design => toggle(Mode::Design),
        Shortcut::Lab => toggle(Mode::Lab),
        Shortcut::Inspect => WindowIntent::OpenTab(Tab::Inspect).into(),
        Shortcut::Mods => WindowIntent::OpenTab(Tab::Mods).into(),
        Shortcut::Console => WindowIntent::OpenTab(Tab::Console).into(),
        Shortcut::Workshop => WindowIntent::ToggleWorkshop.into(),
        Shortcut::Help => WindowIntent::ToggleHelp.into(),
        Shortcut::Fit => FieldIntent::FitMap.into(),
        Shortcut::Pan(way) => FieldIntent::Pan(way * view.field.camera.viewport.height() / 8.0).into(),
        other if view.is_editing => return while_editing(other, view),
        other => return while_commanding(other, view),
    })
}

fn while_editing(shortcut: Shortcut, view: View) -> Option<Intent> {
    Some(match shortcut {
        Shortcut::GoOn if view.mode == Mode::SetUp => GameIntent::Fight.into(),
        Shortcut::NextSide => FieldIntent::NextSide.into(),
        Shortcut::Copy => FieldIntent::CopySelection.into(),
        Shortcut::Remove => Action::Edit(Edit::Remove(view.field.controls.selection.iter().copied().collect())).into(),
        _ => return None,
    })
}

fn while_commanding(shortcut: Shortcut, view: View) -> Option<Intent> {
    let battle = view.games().battle();
    let is_awaited = view.playback.awaited(view.games()).is_some();
    Some(match shortcut {
        Shortcut::GoOn if battle.outcome().is_some() => GameIntent::RestartWithNextSeed.into(),
        Shortcut::GoOn | Shortcut::RunOn if is_awaited => {
            TimeIntent::HandOver(Handover::Phase(battle.turn(), battle.phase())).into()
        }
        Shortcut::Auto if is_awaited => TimeIntent::Step { then_pause: false }.into(),
        Shortcut::Wait if is_awaited => Action::Play(Command::Pass).into(),
        Shortcut::GoOn | Shortcut::Auto => TimeIntent::EndTurn.into(),
        Shortcut::RunOn => TimeIntent::RunOn.into(),
        Shortcut::Step => TimeIntent::Step { then_pause: true }.into(),
        Shortcut::HandOver => TimeIntent::HandOver(Handover::Turn(battle.turn())).into(),
        Shortcut::Pause => TimeIntent::TogglePause.into(),
        Shortcut::AimAttack => FieldIntent::Aim(Some(Aim::Attack)).into(),
        Shortcut::Halt => view.field.controls.orders(view.games(), |_| Command::Hold).into(),
        Shortcut::Withdraw => view.field.controls.withdrawals(view.games(), None).into(),
        Shortcut::WhatIf => WindowIntent::StartWhatIf.into(),
        _ => return None,
    })
}
