//! Shared files in the window, and what the page asks of it.

use crate::rules::state::{Life, State};
use crate::ui::app::state::App;
use crate::ui::documents::autosave::Autosave;
use crate::ui::documents::saving::SaveKind;
use crate::ui::intent::{Departure, FileIntent, TimeIntent};
use crate::ui::page::belongings::backup;
use crate::ui::page::link::{carry_out, marked_faults};
use crate::ui::page::messages::FromPage;
use crate::ui::tests::window::{FIELD, TRIAL, Window, workspace_in};
use egui::{Key, Modifiers};

impl Window {
    fn guards_hitpoints(&mut self) -> String {
        self.app.workspace.run_lua("battle:unit('scout'):stat('hitpoints')").unwrap()
    }

    fn upload(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        carry_out(&mut self.app, FromPage::Uploaded { path }).map_err(|fault| fault.to_string())
    }
}

fn with_data_folder() -> Window {
    let mut window = Window::on(Some(FIELD));
    window.app.use_data_folder(&window.path(".data"));
    window
}

fn shared_battle() -> Vec<u8> {
    let mut home = with_data_folder();
    home.play_turns(2);
    home.apply(FileIntent::ChooseFileToShare);
    home.frame(Vec::new());
    home.frame(Vec::new());
    home.key(Key::Enter, Modifiers::NONE);
    assert!(home.notice().contains("It holds the mod trial."), "{}", home.notice());
    std::fs::read(home.path(".data/battles/Untitled, turn 3.acies")).unwrap()
}

/// His own mod has the same name as the one in the file, and stronger guards.
fn friend_with_the_file_open() -> Window {
    let mut friend = with_data_folder();
    friend.save_mod(&TRIAL.replace("hitpoints = 100", "hitpoints = 777"));
    std::fs::write(friend.path(".sent.acies"), shared_battle()).unwrap();
    friend.open(".sent.acies");
    friend
}

#[test]
fn a_shared_file_has_its_own_mods_for_as_long_as_it_is_open() {
    let mut friend = friend_with_the_file_open();
    std::fs::remove_file(friend.path(".sent.acies")).unwrap();
    friend.app.workspace.rescan_mods();
    assert_eq!((friend.battle().turn(), friend.guards_hitpoints()), (3, "100".to_owned()));

    std::fs::write(friend.path(".bad.acies"), "not a zip").unwrap();
    assert!(friend.app.workspace.open_file(&friend.path(".bad.acies")).is_err());
    assert_eq!(friend.guards_hitpoints(), "100");

    friend.open("field.ron");
    assert_eq!(friend.guards_hitpoints(), "777");
}

#[test]
fn a_shared_battle_outlives_a_crash_and_is_saved_with_its_mods() {
    let mut friend = friend_with_the_file_open();
    friend.play_turns(1);
    let folder = friend.path(".crash");
    Autosave::in_folder(&folder).unwrap().write_if_due(&friend.app.workspace).unwrap();

    friend.app = App::new(workspace_in(&friend.mods, None));
    friend.app.use_data_folder(&folder);
    let left = friend.app.autosave.as_ref().unwrap().abandoned().unwrap();
    friend.apply(FileIntent::RestoreAutosave(left));
    assert_eq!((friend.battle().turn(), friend.guards_hitpoints()), (4, "100".to_owned()));

    friend.apply(FileIntent::ChooseFileToSave(SaveKind::Battle));
    friend.frame(Vec::new());
    friend.frame(Vec::new());
    friend.key(Key::Enter, Modifiers::NONE);
    friend.open("field.ron");
    friend.open(".crash/battles/Untitled, turn 4.acies");
    assert_eq!(friend.guards_hitpoints(), "100");
}

#[test]
fn a_number_tuned_in_a_shared_battle_is_written_where_it_harms_no_other() {
    let mut friend = friend_with_the_file_open();
    friend.drag_hitpoints(150.0);
    friend.app.workspace.write_numbers().unwrap();
    assert_eq!(friend.guards_hitpoints(), "150");
    friend.open("field.ron");
    assert_eq!(friend.guards_hitpoints(), "777");
}

#[test]
fn a_challenge_is_shared_without_the_players_army_and_keeps_its_own_medal() {
    let mut window = Window::on(None);
    window.save_mod("");
    window.apply(Departure::OpenFile("challenges:hedge".into()));
    assert_eq!(SaveKind::to_share(&window.app.workspace.games), SaveKind::TriedChallenge);
    window.write(".hedge.acies", SaveKind::TriedChallenge).unwrap();
    window.open(".hedge.acies");
    assert!(window.app.workspace.games.attempt.as_ref().unwrap().id.ends_with(".hedge.acies"));
}

#[test]
fn a_backup_restores_battles_mods_and_settings_and_replaces_no_file() {
    let old = with_data_folder();
    old.mods.write("extra/init.lua", "acies.register_formation('pair', { width = 2 })");
    old.mods.write(".data/battles/mine.ron", FIELD);
    old.mods.write(".data/settings.json", r#"{ "volume": 0.25 }"#);
    old.mods.write(".data/medals.json", r#"{ "a:b": { "medal": "gold", "cost": 1, "wins": 99, "army": "()" } }"#);
    let zip = backup(&old.app.workspace).unwrap();

    let mut new = with_data_folder();
    new.mods.write("trial/init.lua", &format!("{TRIAL} -- newer"));
    new.mods.write(".data/battles/mine.ron", "another");
    new.upload("acies-backup.zip", &zip).unwrap();
    let read = |file: &str| std::fs::read_to_string(new.path(file)).unwrap();
    assert_eq!([read(".data/battles/mine.ron"), read(".data/battles/(2) mine.ron")], ["another", FIELD]);
    assert!(read("trial/init.lua").ends_with("newer") && new.app.workspace.mods.is_loaded("extra"));
    assert_eq!((new.app.preferences.volume, new.app.workspace.medals.best("a:b").unwrap().wins), (0.25, 99));
}

#[test]
fn an_upload_is_kept_only_if_it_can_be_read() {
    let mut window = with_data_folder();
    assert!(window.upload("bad.acies", b"x").unwrap_err().starts_with("bad.acies cannot be read as a zip"));
    assert!(window.upload("bad.ron", b"(").unwrap_err().contains("cut short"));
    assert!(window.upload("photo.jpg", b"x").unwrap_err().contains("not a kind of file"));
    assert!(!window.path(".data/battles").exists());

    window.upload("sent.acies", &shared_battle()).unwrap();
    assert!(window.path(".data/battles/sent.acies").exists() && window.battle().turn() == 3);

    let zip = crate::script::write_zip("", [("pairs/a.lua".to_owned(), &b"return 1"[..])]).unwrap();
    window.upload("pairs.zip", &zip).unwrap();
    assert!(window.path("pairs/a.lua").exists());
    assert!(window.upload("pairs.zip", &zip).unwrap_err().contains("already have a mod named `pairs`"));
}

#[test]
fn the_page_is_told_the_line_of_a_mistake() {
    let mut window = Window::on(Some(FIELD));
    window.mods.write("trial/init.lua", &TRIAL.replace("width", "widht"));
    carry_out(&mut window.app, FromPage::FilesChanged).unwrap();
    let fault = &marked_faults(&window.app.workspace.mods)[0];
    assert_eq!((&*fault.mod_id, &*fault.file, fault.line), ("trial", "init.lua", Some(3)));
}

#[test]
fn a_step_waits_for_the_commanders_without_holding_the_window_up() {
    let mut window = Window::on(Some(&FIELD.replace(r#"name: "blue","#, r#"name: "blue", commander: "general","#)));
    window.app.workspace.open_file(&window.path("field.ron")).unwrap();
    assert!(window.battle().awaits_plans());
    window.apply(TimeIntent::Step { then_pause: true });
    while window.app.playback.is_step_due() {
        window.frame(Vec::new());
    }
    assert!(!window.battle().awaits_plans());
}

/// The odds under fog are counted from such a state.
#[test]
fn a_state_with_hidden_units_is_copied_whole_for_a_web_worker() {
    let mut state = Window::on(Some(FIELD)).battle().state().clone();
    state.units[0].life = Life::Unseen;
    let copy: State = rmp_serde::from_slice(&rmp_serde::to_vec_named(&state).unwrap()).unwrap();
    assert_eq!(copy.digest(), state.digest());
}
