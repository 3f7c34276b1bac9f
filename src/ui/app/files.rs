//! Carrying out opening, saving and quitting, and asking before anything unsaved is lost.

use crate::files::Output;
use crate::platform::{IS_PAGE, Job, open_with_the_system};
use crate::project::{TEMPLATE_FORMATION, write_new_mod};
use crate::ui::app::state::App;
use crate::ui::app::switching;
use crate::ui::background::clip::Clip;
use crate::ui::documents::autosave::Autosave;
use crate::ui::documents::saving::{self, SaveKind};
use crate::ui::editor;
use crate::ui::intent::{Departure, FileIntent, Mode};
use crate::ui::page::messages::ToPage;
use crate::ui::panels::custom_battle::CustomBattleDialog;
use crate::ui::panels::dialog::{Dialog, WorkAtRisk};
use crate::ui::panels::open_dialog::OpenDialog;
use crate::ui::panels::save_dialog::SaveDialog;
use crate::ui::panels::start::StartScreen;
use crate::ui::trace::trace;
use std::path::{Path, PathBuf};

pub fn apply(app: &mut App, intent: FileIntent) {
    match intent {
        FileIntent::ShowStartScreen => {
            app.shared.start_screen = Some(StartScreen::new(&app.workspace, app.shared.last_group.as_deref()));
        }
        FileIntent::CloseStartScreen => app.shared.close_start_screen(),
        FileIntent::ChooseFileToOpen if IS_PAGE => ToPage::ShowFiles.send(),
        FileIntent::ChooseFileToOpen => show_open_dialog(app, Path::new(""), None),
        FileIntent::ChooseCustomBattle => {
            app.shared.dialog = Some(Dialog::CustomBattle(Box::new(CustomBattleDialog::new(&app.workspace))));
        }
        FileIntent::ShowOwnFolder if IS_PAGE => ToPage::ShowFiles.send(),
        FileIntent::ShowOwnFolder => show_own_folder(app),
        FileIntent::ChooseFileToSave(kind) => {
            let then = close_dialog(app);
            app.shared.dialog = Some(Dialog::Save(SaveDialog::new(&app.workspace, kind, false), then));
        }
        FileIntent::ChooseFileToShare => {
            let kind = SaveKind::to_share(&app.workspace.games);
            app.shared.dialog = Some(Dialog::Save(SaveDialog::new(&app.workspace, kind, true), None));
        }
        FileIntent::ChooseFileForChallenge(challenge) => {
            app.workspace.new_challenge = Some(*challenge);
            apply(app, FileIntent::ChooseFileToSave(SaveKind::Challenge));
        }
        FileIntent::Save(path, kind) => save(app, &path, kind),
        FileIntent::Leave(Departure::Quit) if IS_PAGE => {}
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
                app.clip = Some(Job::start(Clip::of(&app.workspace)));
                app.tell("Drawing the clip…");
            }
        }
        FileIntent::StartMod(name) => start_mod(app, name),
        FileIntent::OpenInEditor(place) => open_in_editor(app, &place),
    }
}

fn open_in_editor(app: &mut App, place: &str) {
    app.workspace.rescan_mods();
    match editor::open(&app.workspace.mods.library, place) {
        Ok(Some(notice)) => app.tell(notice),
        Ok(None) => {}
        Err(error) if IS_PAGE => app.refuse(format!("Cannot open {place}: {error}.")),
        Err(error) => {
            app.refuse(format!("Cannot open {place}: {error}. Name your editor in the environment variable VISUAL."))
        }
    }
}

fn start_mod(app: &mut App, mut name: String) {
    let mods = &app.workspace.mods;
    // A mod from a shared file would hide one of the user's that had its name.
    while mods.library.is_shared(&name) {
        name = format!("my_{name}");
    }
    if !mods.library.mods.contains_key(&name) {
        match write_new_mod(mods.project().first_folder(), &name) {
            Ok(folder) => app.workspace.notices.push(format!("Wrote {}", folder.display())),
            Err(fault) => {
                app.shared.close_start_screen();
                return app.refuse(fault);
            }
        }
    }
    ask_or_leave(app, Departure::OpenFile(format!("{name}:{name}").into()));
    // The briefing would hide the formation that he is about to change.
    app.modes.play.briefing.close();
    open_in_editor(app, &format!("{name}/{TEMPLATE_FORMATION}"));
}

/// Once the clip is drawn, the page downloads it. On the desktop it takes the first free name in the working folder.
pub fn finish_clip(app: &mut App) {
    let Some(done) = app.clip.as_mut().and_then(Job::take) else { return };
    app.clip = None;
    let gif = match done.result {
        Ok(gif) => gif,
        Err(faults) => return app.refuse(&faults[0]),
    };
    if IS_PAGE {
        return ToPage::Download { name: "clip.gif" }.send_with(&gif);
    }
    let mut names = (1..).map(|number| PathBuf::from(format!("clip-{number}.gif")));
    let path = names.find(|path| !path.exists()).unwrap_or_default();
    match Output::Clip.write(&path, &gif) {
        Ok(()) => app.tell(format!("Wrote {}", path.display())),
        Err(fault) => app.refuse(fault),
    }
}

fn show_own_folder(app: &mut App) {
    let Some(folder) = app.workspace.own_folder.clone() else { return };
    if let Err(error) = std::fs::create_dir_all(&folder).and_then(|()| open_with_the_system(&folder)) {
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
    let result = saving::write(&mut app.workspace, path, kind);
    if let Some(Dialog::Save(dialog, _)) = &mut app.shared.dialog {
        dialog.problem = result.clone().err();
        if IS_PAGE && dialog.is_sharing && result.is_ok() {
            ToPage::DownloadFile { path }.send();
        }
    }
    if result.is_ok()
        && let Some(departure) = close_dialog(app)
    {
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
        Departure::OpenVariation(scenario) => match app.workspace.open_variation(*scenario) {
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
