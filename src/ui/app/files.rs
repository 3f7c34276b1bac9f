//! Carrying out opening, saving and quitting, and asking before anything unsaved is lost.

use crate::ui::app::state::App;
use crate::ui::app::switching;
use crate::ui::background::clip::Clip;
use crate::ui::documents::autosave::Autosave;
use crate::ui::documents::saving::{self, SaveKind};
use crate::ui::editor;
use crate::ui::intent::{Departure, FileIntent, Mode};
use crate::ui::panels::custom_battle::CustomBattleDialog;
use crate::ui::panels::dialog::{Dialog, WorkAtRisk};
use crate::ui::panels::open_dialog::OpenDialog;
use crate::ui::panels::save_dialog::SaveDialog;
use crate::ui::panels::start::StartScreen;
use crate::ui::trace::trace;
use std::path::Path;

pub fn apply(app: &mut App, intent: FileIntent) {
    match intent {
        FileIntent::ShowStartScreen => {
            app.shared.start_screen = Some(StartScreen::new(&app.workspace, app.shared.last_group.as_deref()));
        }
        FileIntent::CloseStartScreen => app.shared.close_start_screen(),
        FileIntent::ChooseFileToOpen => show_open_dialog(app, Path::new(""), None),
        FileIntent::ChooseCustomBattle => {
            app.shared.dialog = Some(Dialog::CustomBattle(Box::new(CustomBattleDialog::new(&app.workspace))));
        }
        FileIntent::ShowOwnFolder => show_own_folder(app),
        FileIntent::ChooseFileToSave(kind) => {
            let then = close_dialog(app);
            app.shared.dialog = Some(Dialog::Save(SaveDialog::new(&app.workspace, kind), then));
        }
        FileIntent::ChooseFileForChallenge(challenge) => {
            app.workspace.new_challenge = Some(*challenge);
            apply(app, FileIntent::ChooseFileToSave(SaveKind::Challenge));
        }
        FileIntent::Save(path, kind) => save(app, &path, kind),
        FileIntent::Leave(departure) => ask_or_leave(app, departure),
        FileIntent::WriteNumbersAndLeave => {
            let Some(departure) = close_dialog(app) else { return };
            match app.workspace.write_numbers() {
                Ok(_) => ask_or_leave(app, departure),
                Err(why) => app.refuse(why),
            }
        }
        FileIntent::DiscardAndLeave => {
            if let Some(departure) = close_dialog(app) {
                leave(app, departure);
            }
        }
        FileIntent::CloseDialog => app.shared.dialog = None,
        FileIntent::RestoreAutosave(path) => restore(app, &path),
        FileIntent::DeleteAutosave(path) => {
            Autosave::discard(&path);
            app.shared.dialog = None;
        }
        FileIntent::WriteClip => {
            if app.check_fog_is_off() && app.clip.is_none() {
                app.clip = Some(Clip::of(&app.workspace).write_in_background());
                app.tell("Drawing the clip…");
            }
        }
        FileIntent::OpenInEditor(place) => match editor::open(&app.workspace.mods.library, &place) {
            Ok(Some(notice)) => app.tell(notice),
            Ok(None) => {}
            Err(error) => app
                .refuse(format!("Cannot open {place}: {error}. Name your editor in the environment variable VISUAL.")),
        },
    }
}

fn show_own_folder(app: &mut App) {
    let Some(folder) = app.workspace.own_folder.clone() else { return };
    if let Err(error) = std::fs::create_dir_all(&folder).and_then(|()| open::that_detached(&folder)) {
        app.refuse(format!("Cannot open {}: {error}", folder.display()));
    }
}

/// Gives what the user was about to do when the dialog came between.
fn close_dialog(app: &mut App) -> Option<Departure> {
    app.shared.dialog.take()?.into_departure()
}

fn show_open_dialog(app: &mut App, path: &Path, problem: Option<String>) {
    app.shared.dialog = Some(Dialog::Open(OpenDialog::new(&app.workspace.mods.library, path, problem)));
}

fn save(app: &mut App, path: &Path, kind: SaveKind) {
    if let Err(why) = saving::write(&mut app.workspace, path, kind) {
        if let Some(Dialog::Save(dialog, _)) = &mut app.shared.dialog {
            dialog.problem = Some(why);
        }
    } else if let Some(departure) = close_dialog(app) {
        ask_or_leave(app, departure);
    }
}

fn ask_or_leave(app: &mut App, departure: Departure) {
    if WorkAtRisk::of(&departure, &app.workspace).is_empty() {
        leave(app, departure);
    } else {
        trace(|| "asking about unsaved work".to_owned());
        app.shared.dialog = Some(Dialog::Unsaved(departure));
    }
}

fn leave(app: &mut App, departure: Departure) {
    app.shared.dialog = None;
    match departure {
        Departure::Quit => {
            if let Some(autosave) = app.autosave.take() {
                autosave.finish();
            }
            app.save_preferences();
            app.has_quit = true;
        }
        Departure::OpenFile(path) => match app.workspace.open_file(&path) {
            Ok(()) => switching::after_opening(app),
            Err(problem) => show_open_dialog(app, &path, Some(problem)),
        },
        Departure::OpenScenario(scenario) => match app.workspace.open_scenario(*scenario) {
            Ok(()) => switching::after_opening(app),
            Err(problem) => show_open_dialog(app, Path::new(""), Some(problem)),
        },
        Departure::SetUpScenario(scenario, budget) => {
            leave(app, Departure::OpenScenario(scenario));
            if app.shared.dialog.is_none() {
                switching::switch_to(app, Mode::SetUp);
                app.workspace.games.budget = Some(budget);
                let rules = app.workspace.games.battle().rules();
                app.modes.set_up.palette.brush.shape = rules.units.iter().find_map(|unit| unit.default_formation);
            }
        }
        Departure::Adopt(game) => {
            app.workspace.adopt(*game);
            switching::after_opening(app);
        }
    }
}

/// Goes on from what a window that crashed left behind.
fn restore(app: &mut App, save: &Path) {
    app.shared.dialog = None;
    let Some(autosave) = &mut app.autosave else { return };
    let result = autosave.restore(&mut app.workspace, save);
    switching::after_opening(app);
    app.playback.paused = true;
    if let Err(problem) = result {
        show_open_dialog(app, save, Some(problem));
    }
}
