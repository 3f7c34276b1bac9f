//! Reading and leading an army: cards, names, selections, fronts and withdrawals.

use crate::grid::{Facing, Rect, Tile};
use crate::history::Action;
use crate::rules::command::{Command, Target};
use crate::rules::content::{TunableValue, TunableValues};
use crate::rules::state::{Actor, FormationId, Order, UnitId};
use crate::ui::intent::{FieldIntent, TimeIntent};
use crate::ui::tests::window::Window;
use egui::{Modifiers, PointerButton};

const ARMIES: &str = r#"(version: 1, size: (60, 44), sides: [
    (name: "Red", player: Human, formations: [
        (type: "closed_line", at: (15, 30), units: {"swordsman": 20}),
        (type: "closed_line", at: (25, 30), units: {"swordsman": 20}),
        (type: "closed_line", at: (20, 36), units: {"archer": 12})]),
    (name: "Blue", formations: [(name: "Foe", type: "closed_line", at: (50, 5), facing: S, stance: "passive", units: {"swordsman": 12})])])"#;
const LEFT: FormationId = FormationId(0);
const RIGHT: FormationId = FormationId(1);
const FOE: FormationId = FormationId(3);

fn armies() -> Window {
    let mut window = Window::on(Some(ARMIES));
    window.app.playback.asks_each_move = None;
    window.frame(Vec::new());
    window
}

fn play_turns(window: &mut Window, turns: u32) {
    for _ in 0..turns {
        window.apply(TimeIntent::EndTurn);
        window.settle();
    }
}

/// The tiles of the front rank of some formations that face north.
fn front_of(window: &Window, formations: &[FormationId]) -> Rect {
    let battle = window.battle();
    let tiles: Vec<Tile> = formations.iter().flat_map(|&id| battle[id].members()).map(|unit| battle[unit].at).collect();
    let top = tiles.iter().map(|tile| tile.y).min().unwrap();
    let front = tiles.iter().filter(|tile| tile.y == top);
    front.map(|&tile| Rect::at(tile)).reduce(|all, one| all.including(one.min)).unwrap()
}

#[test]
fn cards_and_banners_tell_formations_apart_and_shift_adds_whole_ones() {
    let mut window = armies();
    let names: Vec<String> = window.frame(Vec::new()).banners.into_iter().map(|banner| banner.name).collect();
    assert_eq!(names, ["Swordsman I", "Swordsman II", "Archer I", "Foe"]);

    window.press_button("card Archer I");
    assert_eq!(window.app.field.controls.selection.len(), 12);
    for expected in [32, 12] {
        window.drag(PointerButton::Primary, Tile::new(15, 30), Tile::new(15, 30), Modifiers::SHIFT);
        assert_eq!(window.app.field.controls.selection.len(), expected);
    }
}

#[test]
fn the_front_that_is_drawn_is_the_front_that_is_formed() {
    for (formations, width) in [(&[LEFT][..], 8), (&[LEFT], 9), (&[LEFT], 13), (&[LEFT], 20), (&[LEFT, RIGHT], 31)] {
        let mut window = armies();
        for &formation in formations {
            window.apply(FieldIntent::Pick { actor: formation.into(), adds: formation != LEFT });
        }
        let drawn = Rect { min: Tile::new(10, 26), max: Tile::new(9 + width, 26) };
        window.drag(PointerButton::Secondary, drawn.min, drawn.max, Modifiers::NONE);
        play_turns(&mut window, 9);
        assert_eq!(front_of(&window, formations), drawn);
    }
}

#[test]
fn a_depth_and_a_drawn_front_each_take_over_from_the_other() {
    let mut window = armies();
    window.press_button("card Swordsman I");
    for _ in 0..2 {
        window.drag(PointerButton::Secondary, Tile::new(10, 26), Tile::new(18, 26), Modifiers::NONE);
        play_turns(&mut window, 4);
        assert_eq!(front_of(&window, &[LEFT]).width(), 9);

        let depth = TunableValues::from([("depth".into(), TunableValue::Number(5.0))]);
        window.apply(Action::Params(LEFT, depth));
        play_turns(&mut window, 4);
        assert_eq!(front_of(&window, &[LEFT]).width(), 4);
    }
}

#[test]
fn an_attack_follows_its_target() {
    let mut window = armies();
    window.press_button("card Swordsman II");
    window.right_click(Tile::new(50, 5));
    window.apply(Action::Console("battle:formation('Foe'):order({ move = { 20, 4 } })".to_owned()));
    play_turns(&mut window, 5);

    let Some(&Order::Attack { assault, .. }) = window.battle()[RIGHT].order.as_deref() else { panic!("no Attack") };
    let foe = window.battle()[FOE].anchor;
    // The area is where the foe stood when the attacker last moved.
    assert!(foe.x < 30 && assault.area.centre.distance(foe) <= 8, "{foe} is far from {:?}", assault.area);
}

#[test]
fn a_right_click_with_ctrl_is_a_withdrawal() {
    let mut window = armies();
    window.press_button("card Swordsman I");
    window.drag(PointerButton::Secondary, Tile::new(12, 34), Tile::new(12, 34), Modifiers::COMMAND);
    play_turns(&mut window, 4);
    assert_eq!((window.battle()[LEFT].anchor, window.battle()[LEFT].facing), (Tile::new(12, 34), Facing::N));
}

#[test]
fn a_man_who_dodges_ends_with_his_face_to_his_enemy() {
    let duel = r#"(version: 1, dice: false, size: (12, 12), sides: [
        (name: "Red", player: Human, units: [(type: "swordsman", at: (5, 5), facing: E)]),
        (name: "Blue", units: [(type: "spearman", at: (6, 5), facing: W, stance: "stand_ground")])])"#;
    for (goal, facing) in [(Tile::new(7, 4), Facing::SW), (Tile::new(3, 5), Facing::E)] {
        let mut window = Window::on(Some(duel));
        window.settle();
        assert_eq!(window.awaited().map(|entry| entry.actor), Some(Actor::Unit(UnitId(0))));
        window.apply(Action::Play(Command::Skill("base:dodge".into(), Target::None)));
        window.right_click(goal);
        assert_eq!((window.battle()[UnitId(0)].at, window.battle()[UnitId(0)].facing), (goal, facing));
    }
}
