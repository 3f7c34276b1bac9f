//! The window's behaviour, with egui run on made-up input and nothing drawn.

mod briefing;
mod commanding;
mod designing;
mod fog;
mod saving;
mod setting_up;

use super::app::App;
use super::table::autosave::Autosave;
use super::table::session::Session;
use super::table::work::Piece;
use crate::grid::{Facing, Tile};
use crate::history::{Action, Edit};
use crate::project::Project;
use crate::rules::command::{Command, Move};
use crate::rules::state::{Actor, Area, Assault, Entry, FormationId, Order, Phase, SideId, UnitId};
use crate::rules::{Battle, stats};
use crate::testing::{Mods, assert_sound, seeded, tile};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2};
use proptest::prelude::*;

const FIELD: &str = r#"(version: 1, dice: false, size: (30, 20), sides: [
    (name: "red", player: Human,
     units: [(name: "scout", type: "trial:guard", at: (2, 2)), (type: "trial:guard", at: (2, 4)), (type: "trial:guard", at: (3, 4))],
     formations: [(name: "f", type: "trial:block", at: (6, 12), units: {"trial:guard": 6})]),
    (name: "blue", units: [(name: "e", type: "trial:guard", at: (6, 2), facing: W, stance: "passive")])])"#;
const TRIAL: &str = r#"
    acies.register_unit("guard", { category = "melee", formations = "any", weapon = "melee", hitpoints = 100, melee_damage = 10, traits = { "fearless" } })
    acies.register_formation("block", { min = 2, width = 3 }) acies.remove("rule", "base:charge")"#;

const SCOUT: Actor = Actor::Unit(UnitId(0));
const BLOCK: Actor = Actor::Formation(FormationId(0));

struct Window {
    app: App,
    context: egui::Context,
    mods: Mods,
}

impl Window {
    fn on(scenario: Option<&str>) -> Self {
        let mods = Mods::with(TRIAL);
        mods.write("field.ron", scenario.unwrap_or_default());
        let project = Project { folders: vec![mods.0.path().to_owned()], ..Project::default() };
        let session =
            Session::start(project, scenario.map(|_| mods.0.path().join("field.ron")).as_deref(), None).unwrap();
        let mut window = Self { app: App::new(session, None), context: egui::Context::default(), mods };
        super::theme::apply(&window.context);
        window.app.pace.one_by_one = scenario.map(|_| true);
        window.app.pace.speed = super::table::pace::SPEEDS.len() - 1;
        window.frame(Vec::new());
        window
    }

    fn frame(&mut self, events: Vec<Event>) -> super::render::Picture {
        let screen_rect = Some(egui::Rect::from_min_size(Pos2::ZERO, egui::vec2(1280.0, 720.0)));
        let mut picture = None;
        for events in [events, Vec::new()] {
            let input = egui::RawInput { events, screen_rect, ..Default::default() };
            drop(self.context.run(input, |context| picture = Some(self.app.frame(context, &[]))));
        }
        picture.unwrap()
    }

    /// Runs until it waits for the player.
    fn settle(&mut self) {
        self.app.pace.speed = super::table::pace::SPEEDS.len() - 1;
        while self.app.pace.is_running(&self.app.session) && !self.app.is_editing() {
            self.frame(Vec::new());
        }
    }

    fn drag_between(&mut self, button: PointerButton, from: Pos2, to: Pos2, modifiers: Modifiers) {
        let change = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        self.frame(vec![Event::PointerMoved(from), change(from, true), Event::PointerMoved(to)]);
        self.frame(vec![change(to, false)]);
    }

    fn drag(&mut self, button: PointerButton, from: Tile, to: Tile, modifiers: Modifiers) {
        self.drag_between(button, self.app.camera.centre_of(from), self.app.camera.centre_of(to), modifiers);
        self.settle();
    }

    fn click(&mut self, at: Tile) {
        self.drag(PointerButton::Primary, at, at, Modifiers::NONE);
    }

    fn right_click(&mut self, at: Tile) {
        self.drag(PointerButton::Secondary, at, at, Modifiers::NONE);
    }

    fn key(&mut self, key: Key, modifiers: Modifiers) {
        self.frame(
            [true, false]
                .map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
                .to_vec(),
        );
    }

    fn battle(&self) -> &Battle {
        self.app.session.battle()
    }

    fn last_action(&self) -> &Action {
        &self.app.session.game.record().steps.last().unwrap().action
    }

    fn save_mod(&mut self, lua: &str) {
        self.mods.write("trial/init.lua", lua);
        while !self.app.watch_mods(std::time::Duration::from_secs(10)) {}
        self.frame(Vec::new());
    }
}

#[test]
fn a_right_drag_moves_the_active_unit_and_sets_its_facing() {
    let mut window = Window::on(Some(FIELD));
    window.drag(PointerButton::Secondary, tile(4, 1), tile(4, 5), Modifiers::NONE);
    assert_eq!((window.battle()[UnitId(0)].at, window.battle()[UnitId(0)].facing), (tile(4, 1), Facing::S));
    assert_eq!(window.app.controls.selection, [UnitId(1)].into(), "the next to move is not selected");
}

#[test]
fn a_far_place_makes_a_standing_order_and_a_refusal_says_why() {
    let mut window = Window::on(Some(FIELD));
    window.right_click(tile(2, 4));
    assert_eq!(window.app.notice.as_ref().unwrap().text, "(2, 4) is held by another unit");
    window.right_click(tile(2, 18));
    assert!(
        matches!(window.battle().state().order_of(SCOUT), Some(Order::Move(journey)) if journey.goal == tile(2, 18))
    );
}

#[test]
fn a_click_takes_a_formation_and_a_second_click_one_member() {
    let mut window = Window::on(Some(FIELD));
    window.click(tile(6, 12));
    assert_eq!(window.app.controls.sole_formation(window.battle()), Some(FormationId(0)));
    window.key(Key::Num3, Modifiers::COMMAND);
    window.click(tile(6, 12));
    assert_eq!(window.app.controls.selection.len(), 1);
    window.key(Key::Num3, Modifiers::NONE);
    assert_eq!(window.app.controls.selection.len(), 6);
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
    assert_eq!(window.app.pace.awaited(&window.app.session), Some(Entry { actor: SCOUT, phase: Phase::Attack }));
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
    window.app.perform(Ok(vec![Action::Console(pin.to_owned())]));
    for key in [Key::T, Key::Enter] {
        window.key(key, Modifiers::NONE);
        window.settle();
    }
    assert_eq!(window.app.pace.awaited(&window.app.session), Some(Entry { actor: SCOUT, phase: Phase::Move }));
    window.right_click(tile(2, 18));
    assert!(window.app.notice.as_ref().unwrap().text.starts_with("Fully engaged"));
}

#[test]
fn the_editor_places_moves_turns_paints_and_saves() {
    use super::input::brush::Tool;
    let mut window = Window::on(Some(FIELD));
    window.key(Key::E, Modifiers::NONE);
    window.drag(PointerButton::Primary, tile(6, 12), tile(16, 12), Modifiers::NONE);
    window.right_click(tile(16, 12));
    assert_eq!(*window.last_action(), Action::Edit(Edit::Relocate(BLOCK, tile(16, 12), Facing::NE)));
    window.app.brush.tool = Tool::Terrain("base:water".into());
    window.drag(PointerButton::Primary, tile(1, 1), tile(2, 2), Modifiers::SHIFT);
    assert_eq!(
        [tile(1, 1), tile(2, 2)].map(|tile| window.battle().ground(crate::rules::content::Gaits::PLAIN).passable(tile)),
        [false, true],
        "a unit was drowned"
    );
    window.app.brush.tool = Tool::Unit("base:archer".into());
    window.drag(PointerButton::Primary, tile(20, 1), tile(22, 2), Modifiers::SHIFT);
    assert_eq!(window.battle().units().count(), 16);
    window.key(Key::Z, Modifiers::COMMAND);
    assert_eq!(window.battle().units().count(), 10);
    window.key(Key::Y, Modifiers::COMMAND);

    let path = window.mods.0.path().join("edited.ron");
    window.app.session.write(&path, Piece::SetUp).unwrap();
    window.app.session.open_file(&path).unwrap();
    assert_eq!((window.battle().units().count(), window.battle().state().place_of(BLOCK)), (16, tile(16, 12)));
    assert!(
        !window.battle().ground(crate::rules::content::Gaits::PLAIN).passable(tile(1, 1))
            && window.app.session.is_human(SideId(0))
    );
}

#[test]
fn nothing_unsaved_is_lost_without_asking() {
    let mut window = Window::on(Some(FIELD));
    window.right_click(tile(3, 1));
    window.app.request_quit();
    assert!(!window.app.has_quit() && window.app.panels.has_dialog());
    window.app.session.write(&window.mods.0.path().join("save.ron"), Piece::Battle).unwrap();
    window.app.request_quit();
    assert!(window.app.has_quit());
}

#[test]
fn only_an_autosave_that_no_window_holds_is_offered() {
    let mut window = Window::on(Some(FIELD));
    window.right_click(tile(3, 1));
    let folder = window.mods.0.path().join(".data");
    let mut crashing = Autosave::in_folder(&folder).unwrap();
    let next = Autosave::in_folder(&folder).unwrap();
    crashing.keep_up(&window.app.session).unwrap();
    assert_eq!(next.abandoned(), None);
    drop(crashing);
    let digest = window.battle().digest();
    window.app.session.open_file(&next.abandoned().unwrap()).unwrap();
    assert_eq!(window.battle().digest(), digest);
}

#[test]
fn a_mistake_keeps_the_old_rules_and_a_failing_callback_pauses_until_it_is_mended() {
    let mut window = Window::on(Some(FIELD));
    window.save_mod(&TRIAL.replace("width = 3", "widht = 6"));
    assert!(
        window
            .app
            .session
            .status
            .errors
            .iter()
            .any(|error| error.contains("init.lua:3") && error.contains("did you mean `width`"))
    );
    assert_eq!(window.app.session.rules_revision, 0);

    window.save_mod(&format!("{TRIAL}\nacies.on('turn_ended', function() error('oops') end)"));
    window.key(Key::T, Modifiers::NONE);
    window.settle();
    assert!(window.app.session.status.failure.as_ref().unwrap().contains("init.lua:4"));
    assert_eq!((window.battle().turn(), window.app.session.status.errors.len()), (1, 0));
    window.save_mod(TRIAL);
    window.settle();
    assert_eq!(window.battle().turn(), 2);
}

#[test]
fn saving_replaces_only_a_file_of_its_own_kind() {
    let mut window = Window::on(Some(FIELD));
    let [scenario, save, lua] = ["field.ron", "save.ron", "trial/init.lua"].map(|file| window.mods.0.path().join(file));
    let session = &mut window.app.session;
    assert_eq!(
        [
            session.write(&save, Piece::Battle),
            session.write(&save, Piece::Battle),
            session.write(&scenario, Piece::Position)
        ],
        [const { Ok(()) }; 3]
    );
    for (path, piece) in
        [(&scenario, Piece::Battle), (&save, Piece::Position), (&lua, Piece::Battle), (&lua, Piece::Position)]
    {
        let before = std::fs::read(path).unwrap();
        assert!(session.write(path, piece).unwrap_err().contains("would write over"));
        assert_eq!(std::fs::read(path).unwrap(), before);
    }
}

#[test]
fn a_save_whose_mod_is_missing_shows_its_last_position() {
    let mut window = Window::on(Some(FIELD));
    window.right_click(tile(3, 1));
    let path = window.mods.0.path().join("save.ron");
    window.app.session.write(&path, Piece::Battle).unwrap();
    std::fs::remove_dir_all(window.mods.0.path().join("trial")).unwrap();
    let project = Project { folders: vec![window.mods.0.path().to_owned()], ..Project::default() };
    let digest = window.battle().digest();
    window.app = App::new(Session::start(project, Some(&path), None).unwrap(), None);
    window.key(Key::T, Modifiers::NONE);
    assert!(window.app.session.frozen.as_ref().unwrap().contains("missing: trial"));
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
                _ if window.app.panels.has_dialog() => window.key(Key::Escape, Modifiers::NONE),
                0 => window.key(KEYS[pick % KEYS.len()], Modifiers::NONE),
                1 if pick < 40 => window.key(if pick < 30 { Key::Z } else { Key::Y }, Modifiers::COMMAND),
                2 | 3 => window.drag_between(button, from, to, Modifiers::NONE),
                _ => window.drag_between(button, from, from, if pick < 10 { Modifiers::SHIFT } else { Modifiers::NONE }),
            }
            assert_sound(window.battle());
        }
    }
}
