//! An army under the player's orders.

use crate::grid::Facing;
use crate::history::Action;
use crate::rules::state::{Actor, FormationId, Order, Outcome, SideId, Topic, UnitId};
use crate::testing::tile;
use crate::ui::app::switching;
use crate::ui::intent::{Mode, WindowIntent};
use crate::ui::panels::result::turning_points;
use crate::ui::tests::window::{FIELD, Window};
use egui::{Event, Key, Modifiers, PointerButton, pos2};

const ARMIES: &str = r#"(version: 1, size: (50, 30), sides: [
    (name: "red", player: Human, formations: [(type: "closed_line", at: (6, 8), facing: E, units: {"swordsman": 12}),
        (type: "closed_line", at: (6, 18), facing: E, units: {"swordsman": 12})]),
    (name: "blue", formations: [(type: "closed_line", at: (26, 8), facing: W, stance: "stand_ground", units: {"swordsman": 12})])])"#;

fn armies() -> Window {
    commanding(ARMIES)
}

fn commanding(scenario: &str) -> Window {
    let mut window = Window::on(Some(scenario));
    window.app.playback.asks_each_move = None;
    switching::after_another_game(&mut window.app);
    window
}

impl Window {
    fn press(&mut self, key: Key) {
        self.key(key, Modifiers::NONE);
        self.settle();
    }

    fn advice_at(&mut self, tile: crate::grid::Tile) -> String {
        self.frame(vec![Event::PointerMoved(self.app.field.camera.centre_of(tile))]);
        self.app.field.hints.preview.lines.join(" ")
    }

    fn journey(&self, formation: u32) -> (crate::grid::Tile, Option<Facing>) {
        let Some(Order::Move(journey)) = self.battle().state().order_of(FormationId(formation).into()) else {
            panic!("no Move")
        };
        (journey.goal, journey.facing)
    }
}

#[test]
fn every_turn_waits_for_orders_and_running_on_stops_at_contact() {
    let mut window = armies();
    window.click(tile(6, 8));
    let advice = window.advice_at(tile(26, 8));
    assert!(["Strikes in", "on their front", "Likely losses"].iter().all(|words| advice.contains(words)), "{advice}");
    window.right_click(tile(26, 8));
    assert_eq!(window.battle().turn(), 1);
    window.press(Key::Enter);
    assert!(window.battle().turn() == 2 && window.app.playback.awaits_orders(&window.app.workspace.games));
    // It stops once when the enemy comes into sight, and again when they meet.
    window.press(Key::R);
    assert!(window.battle().turn() > 2);
    window.press(Key::R);
    assert!(window.battle()[FormationId(0)].anchor.x > 22 && window.battle().outcome().is_none());
    assert_eq!(window.battle()[FormationId(1)].anchor, tile(6, 18), "those with no order moved");
}

#[test]
fn one_drag_gives_place_width_and_facing() {
    let mut window = armies();
    window.click(tile(6, 8));
    window.drag(PointerButton::Secondary, tile(12, 4), tile(15, 4), Modifiers::NONE);
    assert_eq!(window.journey(0).1, Some(Facing::N));
    while window.battle()[FormationId(0)].order.is_some() && window.battle().turn() < 20 {
        window.press(Key::R);
    }
    let places: Vec<_> = window.battle()[FormationId(0)].members().map(|unit| window.battle()[unit].at).collect();
    let columns: std::collections::BTreeSet<i32> = places.iter().map(|at| at.x).collect();
    assert!(columns.len() == 4 && places.iter().all(|at| at.distance(tile(13, 4)) <= 2), "{places:?}");
}

#[test]
fn several_formations_wheel_as_one() {
    let mut window = armies();
    window.key(Key::A, Modifiers::COMMAND);
    window.drag(PointerButton::Secondary, tile(21, 24), tile(19, 24), Modifiers::NONE);
    assert_eq!(
        [0, 1].map(|body| window.journey(body)),
        [(tile(25, 24), Some(Facing::S)), (tile(15, 24), Some(Facing::S))]
    );
}

#[test]
fn one_who_dodges_keeps_facing_his_enemy() {
    let mut window = Window::on(Some(FIELD));
    window.apply(Action::Console(r#"battle:push(battle:unit("scout"), { 5, 2 })"#.to_owned()));
    let scout = window.battle()[UnitId(0)].at;
    assert_eq!(scout, tile(5, 2));
    window.right_click(tile(5, 1));
    let step = window.app.workspace.games.shown().record().steps.iter().rev().find_map(|step| match &step.action {
        Action::Play(command) | Action::Order(Actor::Unit(_), command) => Some(format!("{command:?}")),
        _ => None,
    });
    assert!(step.as_ref().is_some_and(|step| step.contains("facing: Some(SE)")), "{step:?} {:?}", window.notice());
}

#[test]
fn typing_in_the_console_fires_no_shortcut() {
    let mut window = armies();
    window.press(Key::C);
    for key in [Key::E, Key::P, Key::R, Key::Enter, Key::L] {
        window.press(key);
    }
    assert_eq!((window.app.mode(), window.app.playback.paused, window.battle().turn()), (Mode::Design, false, 1));
}

#[test]
fn a_drag_that_leaves_the_window_ends_at_its_edge() {
    let mut window = armies();
    window.drag_between(
        PointerButton::Primary,
        window.app.field.camera.centre_of(tile(9, 13)),
        pos2(-9e4, 9e4),
        Modifiers::NONE,
    );
    assert_eq!(window.app.field.controls.sole_formation(window.battle()), Some(FormationId(1)));
}

#[test]
fn banners_cover_no_troops_and_panels_leave_most_of_the_field() {
    let mut window = Window::on(None);
    window.app.field.controls.select(window.app.workspace.games.battle(), FormationId(0).into());
    for mode in [Mode::Play, Mode::Design, Mode::Lab, Mode::SetUp] {
        window.apply(WindowIntent::SwitchTo(mode));
        window.frame(Vec::new());
        let picture = window.frame(Vec::new());
        let squares: Vec<_> = window
            .battle()
            .units()
            .map(|unit| window.app.field.camera.square(window.battle()[unit].at).shrink(1.0))
            .collect();
        assert!(
            picture.banners.len() >= 3
                && picture.banners.iter().all(|banner| squares.iter().all(|square| !square.intersects(banner.rect)))
        );
        let points = (0..128).flat_map(|x| (0..72).map(move |y| pos2(10.0 * x as f32 + 5.0, 10.0 * y as f32 + 5.0)));
        let free = points
            .filter(|&at| window.context.layer_id_at(at).is_none_or(|layer| layer == egui::LayerId::background()))
            .count();
        assert!(free * 100 >= 70 * 128 * 72, "{mode:?} leaves {}%", free * 100 / (128 * 72));
    }
}

/// Follows the lessons to the letter, or else brings the new line up beside the first.
fn first_battle(seed: u64, flanks: bool) -> Window {
    let mut window = Window::on(None);
    window.app.workspace.open_file("first_battle".as_ref()).unwrap();
    switching::after_opening(&mut window.app);
    switching::restart(&mut window.app, Some(seed));
    window.frame(Vec::new());
    let hastati = FormationId(0);
    let gauls = FormationId(1);
    window.click(window.battle()[hastati].anchor);
    window.right_click(tile(13, 9));
    window.press(Key::Enter);
    assert!(window.battle().state().messages.last().unwrap().text.starts_with("Form:"));
    window.drag(PointerButton::Primary, tile(2, 16), tile(15, 20), Modifiers::NONE);
    window.apply(window.app.field.controls.form(&window.app.workspace.games, "base:closed_line".into()));
    let lesson = |window: &Window| window.battle().state().messages.last().unwrap().text.clone();
    assert!(lesson(&window).starts_with("March:"));
    window.right_click(if flanks { *window.battle().state().marks.keys().next().unwrap() } else { tile(10, 9) });
    window.press(Key::R);
    if !lesson(&window).starts_with("Flank:") {
        window.press(Key::R);
    }
    assert_eq!(lesson(&window).starts_with("Flank:"), flanks);
    window.key(Key::A, Modifiers::COMMAND);
    window.right_click(window.battle()[window.battle().commander(gauls).unwrap()].at);
    while window.battle().outcome().is_none() && window.battle().turn() < 60 {
        window.press(Key::R);
    }
    window
}

#[test]
fn the_first_battle_is_won_by_flanking_and_says_why() {
    let is_won = |window: &Window| window.battle().outcome() == Some(Outcome::Won(SideId(0)));
    let [mut flanking, head_on] =
        [true, false].map(|flanks| (1..=6).map(|seed| first_battle(seed, flanks)).filter(is_won).collect::<Vec<_>>());
    assert!(flanking.len() >= 5 && head_on.len() <= 2, "{} and {}", flanking.len(), head_on.len());
    flanking[0].key(Key::A, Modifiers::COMMAND);
    assert_eq!(flanking[0].advice_at(tile(14, 4)), "", "an order is offered after the end");
    let why = &flanking[0].battle().state().reasons[&Topic::Verdict];
    let turning_points = turning_points(flanking[0].app.view().game());
    let points: Vec<&str> = turning_points.iter().map(|point| point.text.as_str()).collect();
    assert!(
        why.contains("Gaul gives up") && points.iter().any(|point| point.contains("Warband breaks")),
        "{why} {points:?}"
    );
}

#[test]
fn the_pointer_names_an_enemy_in_the_way_of_a_march() {
    let mut window = commanding(&ARMIES.replace("(6, 8)", "(16, 8)"));
    window.click(window.battle()[FormationId(0)].anchor);
    assert!(window.advice_at(tile(36, 8)).contains("is in their way"));
    assert!(window.advice_at(tile(20, 25)).contains("They cannot fight on the way"));
}

#[test]
fn a_broken_man_takes_no_order_though_those_selected_with_him_do() {
    let runner = r#"player: Human, units: [(name: "runner", type: "swordsman", at: (12, 13))],"#;
    let mut window = commanding(&ARMIES.replace("player: Human,", runner));
    window.apply(Action::Console("battle:add_status(battle:unit('runner'), 'broken')".into()));
    let runner = window.battle().unit_at(tile(12, 13)).unwrap();
    window.click(tile(12, 13));
    window.right_click(tile(20, 20));
    assert_eq!(window.notice(), "They are past taking orders.");
    window.key(Key::A, Modifiers::COMMAND);
    window.right_click(tile(20, 20));
    assert!(window.battle()[runner].order.is_none() && window.battle()[FormationId(0)].order.is_some());
}
