//! Moving single units, editing, reloading, and keeping work safe.

use crate::grid::Facing;
use crate::history::{Action, Edit};
use crate::rules::command::{Command, Move};
use crate::rules::content::Gaits;
use crate::rules::state::{Area, Assault, Entry, FormationId, Order, Phase, SideId, UnitId};
use crate::rules::stats;
use crate::testing::{assert_sound, seeded, tile};
use crate::ui::app::state::App;
use crate::ui::documents::autosave::Autosave;
use crate::ui::documents::saving::SaveKind;
use crate::ui::input::brush::Tool;
use crate::ui::intent::Departure;
use crate::ui::tests::window::{BLOCK, FIELD, SCOUT, TRIAL, Window, workspace_in};
use egui::{Key, Modifiers, PointerButton, pos2};
use proptest::prelude::*;

#[test]
fn a_right_drag_moves_the_active_unit_and_sets_its_facing() {
    let mut window = Window::on(Some(FIELD));
    window.drag(PointerButton::Secondary, tile(4, 1), tile(4, 5), Modifiers::NONE);
    assert_eq!((window.battle()[UnitId(0)].at, window.battle()[UnitId(0)].facing), (tile(4, 1), Facing::S));
    assert_eq!(window.app.field.controls.selection, [UnitId(1)].into(), "the next to move is not selected");
}

#[test]
fn a_far_place_makes_a_standing_order_and_a_refusal_says_why() {
    let mut window = Window::on(Some(FIELD));
    window.right_click(tile(2, 4));
    assert_eq!(window.notice(), "(2, 4) is held by another unit");
    window.right_click(tile(2, 18));
    assert!(
        matches!(window.battle().state().order_of(SCOUT), Some(Order::Move(journey)) if journey.goal == tile(2, 18))
    );
}

#[test]
fn a_click_takes_a_formation_and_a_second_click_one_member() {
    let mut window = Window::on(Some(FIELD));
    window.click(tile(6, 12));
    assert_eq!(window.app.field.controls.sole_formation(window.battle()), Some(FormationId(0)));
    window.key(Key::Num3, Modifiers::COMMAND);
    window.click(tile(6, 12));
    assert_eq!(window.app.field.controls.selection.len(), 1);
    window.key(Key::Num3, Modifiers::NONE);
    assert_eq!(window.app.field.controls.selection.len(), 6);
}

#[test]
fn shift_adds_waypoints_and_a_dragged_area_is_an_attack() {
    let mut window = Window::on(Some(FIELD));
    window.click(tile(6, 12));
    window.drag(PointerButton::Secondary, tile(12, 12), tile(12, 12), Modifiers::SHIFT);
    window.right_click(tile(12, 5));
    assert_eq!(
        *window.last_action(),
        Action::Order(
            BLOCK,
            Command::Move(Move { to: Some(tile(12, 5)), via: vec![tile(12, 12)], facing: Some(Facing::N) })
        )
    );
    window.key(Key::A, Modifiers::NONE);
    window.drag(PointerButton::Primary, tile(6, 2), tile(9, 3), Modifiers::NONE);
    assert_eq!(
        *window.last_action(),
        Action::Order(BLOCK, Command::AttackArea(Assault::on(Area { centre: tile(6, 2), radius: 3 })))
    );
}

#[test]
fn a_box_selects_only_ones_own_and_they_move_as_a_group() {
    let mut window = Window::on(Some(FIELD));
    window.drag(PointerButton::Primary, tile(0, 0), tile(8, 6), Modifiers::NONE);
    window.right_click(tile(20, 15));
    assert!(matches!(window.last_action(), Action::OrderGroup { units, .. } if *units == [0, 1, 2].map(UnitId)));
}

#[test]
fn only_those_with_something_to_do_are_waited_for_and_undo_comes_back_to_them() {
    let mut window = Window::on(Some(FIELD));
    window.drag(PointerButton::Secondary, tile(5, 2), tile(9, 2), Modifiers::NONE);
    for _ in 0..3 {
        window.key(Key::W, Modifiers::NONE);
        window.settle();
    }
    assert_eq!(window.awaited(), Some(Entry { actor: SCOUT, phase: Phase::Attack }));
    let before = window.battle().digest();
    let enemy = window.battle().state().unit_named("e").unwrap();
    window.click(tile(6, 2));
    assert_eq!((stats::hp(window.battle(), enemy), window.battle().turn()), (92.0, 2));
    window.key(Key::Z, Modifiers::COMMAND);
    assert_eq!(window.battle().digest(), before);
    window.key(Key::T, Modifiers::NONE);
    window.settle();
    assert_eq!((stats::hp(window.battle(), enemy), window.battle().turn()), (92.0, 2));
}

#[test]
fn a_move_that_runs_into_the_enemy_waits_for_the_player() {
    let mut window = Window::on(Some(FIELD));
    window.right_click(tile(2, 18));
    let pin = r#"battle:push(battle:unit("e"), { 3, 6 })"#;
    window.apply(Action::Console(pin.to_owned()));
    for key in [Key::T, Key::Enter] {
        window.key(key, Modifiers::NONE);
        window.settle();
    }
    assert_eq!(window.awaited(), Some(Entry { actor: SCOUT, phase: Phase::Move }));
    window.right_click(tile(2, 18));
    assert!(window.notice().starts_with("Fully engaged"));
}

#[test]
fn the_editor_places_moves_turns_paints_and_saves() {
    let mut window = Window::on(Some(FIELD));
    window.key(Key::E, Modifiers::NONE);
    window.drag(PointerButton::Primary, tile(6, 12), tile(16, 12), Modifiers::NONE);
    window.right_click(tile(16, 12));
    assert_eq!(*window.last_action(), Action::Edit(Edit::Relocate(BLOCK, tile(16, 12), Facing::NE)));
    window.brush().tool = Tool::Terrain("base:water".into());
    window.drag(PointerButton::Primary, tile(1, 1), tile(2, 2), Modifiers::SHIFT);
    assert_eq!(
        [tile(1, 1), tile(2, 2)].map(|tile| window.battle().ground(Gaits::PLAIN).passable(tile)),
        [false, true],
        "a unit was drowned"
    );
    window.brush().tool = Tool::Unit("base:archer".into());
    window.drag(PointerButton::Primary, tile(20, 1), tile(22, 2), Modifiers::SHIFT);
    assert_eq!(window.battle().units().count(), 16);
    window.key(Key::Z, Modifiers::COMMAND);
    assert_eq!(window.battle().units().count(), 10);
    window.key(Key::Y, Modifiers::COMMAND);

    window.write("edited.ron", SaveKind::SetUp).unwrap();
    window.open("edited.ron");
    assert_eq!((window.battle().units().count(), window.battle().state().place_of(BLOCK)), (16, tile(16, 12)));
    assert!(
        !window.battle().ground(Gaits::PLAIN).passable(tile(1, 1)) && window.app.workspace.games.is_human(SideId(0))
    );
}

#[test]
fn nothing_unsaved_is_lost_without_asking() {
    let mut window = Window::on(Some(FIELD));
    window.right_click(tile(3, 1));
    window.apply(Departure::Quit);
    assert!(!window.app.has_quit && window.app.shared.has_modal());
    window.write("save.ron", SaveKind::Battle).unwrap();
    window.apply(Departure::Quit);
    assert!(window.app.has_quit);
}

#[test]
fn only_an_autosave_that_no_window_holds_is_offered() {
    let mut window = Window::on(Some(FIELD));
    window.right_click(tile(3, 1));
    let folder = window.path(".data");
    let mut crashing = Autosave::in_folder(&folder).unwrap();
    let next = Autosave::in_folder(&folder).unwrap();
    crashing.write_if_due(&window.app.workspace).unwrap();
    assert_eq!(next.abandoned(), None);
    drop(crashing);
    let digest = window.battle().digest();
    window.app.workspace.open_file(&next.abandoned().unwrap()).unwrap();
    assert_eq!(window.battle().digest(), digest);
}

#[test]
fn a_mistake_keeps_the_old_rules_and_a_failing_callback_pauses_until_it_is_mended() {
    let mut window = Window::on(Some(FIELD));
    window.save_mod(&TRIAL.replace("width = 3", "widht = 6"));
    let errors = &window.app.workspace.mods.status.errors;
    assert!(
        errors.iter().any(|error| error.text.contains("init.lua:3") && error.text.contains("did you mean `width`"))
    );
    assert_eq!(window.app.workspace.mods.revision, 0);

    window.save_mod(&format!("{TRIAL}\nacies.on('turn_ended', function() error('oops') end)"));
    window.key(Key::T, Modifiers::NONE);
    window.settle();
    assert!(window.app.workspace.mods.status.failure.as_ref().unwrap().text.contains("init.lua:4"));
    assert_eq!((window.battle().turn(), window.app.workspace.mods.status.errors.len()), (1, 0));
    window.save_mod(TRIAL);
    window.settle();
    assert_eq!(window.battle().turn(), 2);
}

#[test]
fn saving_replaces_only_a_file_of_its_own_kind() {
    let mut window = Window::on(Some(FIELD));
    assert_eq!(window.write("save.ron", SaveKind::Battle), Ok(()));
    assert_eq!(window.write("save.ron", SaveKind::Battle), Ok(()));
    assert_eq!(window.write("field.ron", SaveKind::Position), Ok(()));
    let mismatches = [
        ("field.ron", SaveKind::Battle),
        ("save.ron", SaveKind::Position),
        ("trial/init.lua", SaveKind::Battle),
        ("trial/init.lua", SaveKind::Position),
    ];
    for (file, kind) in mismatches {
        let before = std::fs::read(window.path(file)).unwrap();
        assert!(window.write(file, kind).unwrap_err().contains("would write over"));
        assert_eq!(std::fs::read(window.path(file)).unwrap(), before);
    }
}

#[test]
fn a_save_whose_mod_is_missing_shows_its_last_position() {
    let mut window = Window::on(Some(FIELD));
    window.right_click(tile(3, 1));
    window.write("save.ron", SaveKind::Battle).unwrap();
    std::fs::remove_dir_all(window.path("trial")).unwrap();
    let digest = window.battle().digest();
    window.app = App::new(workspace_in(&window.mods, Some(&window.path("save.ron"))));
    window.key(Key::T, Modifiers::NONE);
    assert!(window.app.workspace.missing_mods.as_ref().unwrap().contains("missing: trial"));
    assert_eq!(window.battle().digest(), digest);
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn random_input_leaves_the_battle_sound(inputs in prop::collection::vec((0..8_u8, prop::array::uniform2((0.0..1280_f32, 30.0..720_f32)), 0..100_usize), 300)) {
        const KEYS: [Key; 16] =
            [Key::A, Key::W, Key::Space, Key::Enter, Key::T, Key::E, Key::E, Key::F, Key::K, Key::M, Key::H, Key::Escape, Key::Escape, Key::Delete, Key::F5, Key::N];
        let mut window = Window::on(None);
        for (kind, places, pick) in inputs {
            let [from, to] = places.map(|(x, y)| pos2(x, y));
            let button = if pick % 3 == 0 { PointerButton::Secondary } else { PointerButton::Primary };
            match kind {
                // A dialog could write files.
                _ if window.app.shared.has_modal() => window.key(Key::Escape, Modifiers::NONE),
                0 => window.key(KEYS[pick % KEYS.len()], Modifiers::NONE),
                1 if pick < 40 => window.key(if pick < 30 { Key::Z } else { Key::Y }, Modifiers::COMMAND),
                2 | 3 => window.drag_between(button, from, to, Modifiers::NONE),
                _ => window.drag_between(button, from, from, if pick < 10 { Modifiers::SHIFT } else { Modifiers::NONE }),
            }
            assert_sound(window.battle());
        }
    }
}
