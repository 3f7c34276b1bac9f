//! Making one's own battle, keeping it, and the settings.

use crate::files::Scenario;
use crate::grid::Tile;
use crate::lab::custom_battle::{self, Request};
use crate::project::Opened;
use crate::script::{Library, LoadOptions};
use crate::ui::documents::preferences::Preferences;
use crate::ui::documents::saving::SaveKind;
use crate::ui::intent::{Departure, FileIntent, GameIntent, Mode, TimeIntent, WindowIntent};
use crate::ui::panels::save_dialog::file_for;
use crate::ui::playback::speed::Speed;
use crate::ui::tests::window::{FIELD, Window};
use egui::{Event, Key, Modifiers};
use std::path::Path;

fn wait_for_layout(window: &mut Window) {
    for _ in 0..3 {
        window.frame(Vec::new());
    }
}

fn type_into(window: &mut Window, field: &str, text: &str) {
    window.press_button(field);
    window.frame(vec![Event::Text(text.to_owned())]);
    window.key(Key::Enter, Modifiers::NONE);
    wait_for_layout(window);
}

#[test]
fn set_up_gives_a_formation_its_name_and_its_men_in_a_step_each() {
    let mut window = Window::on(Some(&FIELD.replace(r#"name: "f", "#, "")));
    window.apply(WindowIntent::SwitchTo(Mode::SetUp));
    window.frame(Vec::new());
    window.click(Tile::new(6, 12));
    wait_for_layout(&mut window);
    type_into(&mut window, "formation name", "Old Guard");
    type_into(&mut window, "men trial:guard", "11");

    let men = |window: &Window| {
        window.battle()[window.battle().state().formation_named("Old Guard").unwrap()].members().count()
    };
    assert_eq!(men(&window), 11);
    window.apply(TimeIntent::Undo);
    assert_eq!(men(&window), 6);
    window.apply(TimeIntent::Redo);
    window.apply(GameIntent::Fight);
    assert_eq!(men(&window), 11);
}

#[test]
fn a_custom_battle_has_two_armies_of_its_budget_on_any_map() {
    let library = Library::scan(&[]);
    let options = LoadOptions::default();
    for (seed, map, budget) in
        [(1, "skirmish", 200), (2, "skirmish", 600), (3, "skirmish", 1500), (4, "demo", 400), (5, "zama", 3000)]
    {
        let request = Request { seed, budget, commander: Some("base:general".into()), has_own_army: true };
        let made = custom_battle::make(&library, &options, &library.scenario(map).unwrap(), &request).unwrap();
        let written = crate::files::Document::new("", "", made.to_ron());
        let opened = Opened::parse(&written).unwrap();
        let (rules, _) = opened.load(&library, &options).unwrap();
        let battle = opened.fresh_battle(&rules).unwrap();
        for side in battle.sides() {
            let cost: f64 =
                battle.units().filter(|&unit| battle[unit].side == side).map(|unit| battle.kind_of(unit).cost).sum();
            assert!((0.95..=1.0).contains(&(cost / f64::from(budget))), "{map}: {cost} of {budget}");
            assert_eq!(battle[side].commander.is_some(), side.0 == 1);
        }
    }
}

#[test]
fn a_set_up_that_has_been_watched_is_saved_by_name_and_found_in_my_battles() {
    let mut window = Window::on(None);
    window.app.use_data_folder(&window.path("data"));
    window.app.workspace.games.current.game.run(9).unwrap();
    for (kind, name) in
        [(SaveKind::SetUp, "At the start"), (SaveKind::Position, "Turn 9.5"), (SaveKind::Battle, "So far")]
    {
        window.apply(FileIntent::ChooseFileToSave(kind));
        wait_for_layout(&mut window);
        window.frame(vec![Event::Text(name.to_owned())]);
        window.key(Key::Enter, Modifiers::NONE);
        assert!(window.path(&format!("data/battles/{name}.ron")).is_file(), "{name}");
    }

    window.apply(FileIntent::ShowStartScreen);
    wait_for_layout(&mut window);
    window.press_button("My battles");
    wait_for_layout(&mut window);
    window.press_button("At the start.ron");
    assert!(window.app.shared.start_screen.is_none() && window.battle().turn() == 1);
}

#[test]
fn a_position_can_be_saved_on_any_turn() {
    let mut window = Window::on(None);
    while window.battle().outcome().is_none() {
        window.app.workspace.games.current.game.run(1).unwrap();
        let scenario = window.app.workspace.games.position_as_scenario().unwrap();
        let battle = scenario.battle(window.battle().rules(), &Default::default()).unwrap();
        assert_eq!(battle.units().count(), window.battle().units().count());
    }
}

#[test]
fn a_typed_name_goes_to_my_battles_and_a_path_where_it_says() {
    let own = Some(Path::new("/data"));
    assert_eq!(file_for(" Cannae v1.2 ", ".ron", own), Path::new("/data/Cannae v1.2.ron"));
    assert_eq!(file_for("a.RON", ".ron", own), Path::new("/data/a.RON"));
    assert_eq!(file_for("./here", ".ron", own), Path::new("./here.ron"));
    assert_eq!(file_for("~/there", ".ron", own), dirs::home_dir().unwrap().join("there.ron"));
}

#[test]
fn every_built_in_scenario_opens_on_a_briefing_with_an_objective() {
    let mut window = Window::on(None);
    window.save_mod("");
    // A challenge has its own card in place of a briefing.
    for (id, document) in Library::scan(&[]).scenarios().into_iter().filter(|(_, file)| !file.has("challenge")) {
        window.apply(Departure::OpenFile(id.clone().into()));
        assert!(window.app.shared.dialog.is_none(), "{id}");
        assert!(window.app.modes.play.briefing.is_open(window.app.view()), "{id}");
        assert!(!Scenario::parse(&document).unwrap().objective(window.battle()).is_empty(), "{id}");
    }
    window.key(Key::Enter, Modifiers::NONE);
    assert!(!window.app.modes.play.briefing.is_open(window.app.view()));
}

#[test]
fn settings_are_remembered_and_a_damaged_file_is_named() {
    let mut window = Window::on(Some(FIELD));
    let folder = window.path("data");
    window.app.use_data_folder(&folder);
    window.key(Key::F11, Modifiers::NONE);
    window.key(Key::Plus, Modifiers::COMMAND);
    window.key(Key::S, Modifiers::NONE);

    let mut later = Window::on(Some(FIELD));
    later.app.use_data_folder(&folder);
    let expected =
        Preferences { is_full_screen: true, interface_size: 1.1, speed: Speed::Triple, ..Preferences::default() };
    assert!(later.app.preferences == expected && later.app.playback.speed == Speed::Triple);

    std::fs::write(folder.join("settings.json"), "{ volume").unwrap();
    later.app.use_data_folder(&folder);
    later.frame(Vec::new());
    assert!(later.notice().contains("settings.json is damaged"));
}

#[test]
fn the_console_takes_the_keyboard_when_its_tab_is_clicked() {
    let mut window = Window::on(Some(FIELD));
    window.apply(WindowIntent::SwitchTo(Mode::Design));
    wait_for_layout(&mut window);
    window.press_button("Console");
    wait_for_layout(&mut window);
    assert!(window.app.keyboard.is_typing);
}

#[test]
fn a_custom_army_is_drawn_in_formations_against_its_budget() {
    let mut window = Window::on(None);
    let scenario = Opened::parse(&crate::files::Document::new("", "", FIELD)).unwrap().scenario;
    window.apply(Departure::SetUpScenario(Box::new(scenario), 600));
    assert_eq!(window.app.workspace.games.budget, Some(600));
    assert!(window.brush().shape.is_some());
}

#[test]
fn a_mod_that_spoils_the_demo_does_not_keep_the_window_from_opening() {
    let mods = crate::testing::Mods::with("acies.override('unit', 'swordsman', { formations = {} })");
    let workspace = crate::ui::tests::window::workspace_in(&mods, None);
    assert!(workspace.mods.is_loaded("trial") && workspace.notices[0].contains("`demo` does not open"));
}
