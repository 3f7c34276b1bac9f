//! The set-up, and going between it and the battle.

use crate::grid::Facing;
use crate::rules::state::{FormationId, SideId};
use crate::testing::tile;
use crate::ui::app::switching;
use crate::ui::documents::saving::SaveKind;
use crate::ui::input::brush::Tool;
use crate::ui::input::copying;
use crate::ui::intent::{Departure, GameIntent, Mode};
use crate::ui::tests::window::Window;
use egui::{Key, Modifiers, PointerButton};

fn men_and_elephants() -> Window {
    let mut window = Window::on(None);
    window.apply(Departure::to_empty_field());
    window.frame(Vec::new());
    assert_eq!(window.app.mode(), Mode::SetUp);
    window.brush().tool = Tool::Unit("base:swordsman".into());
    window.drag(PointerButton::Primary, tile(8, 6), tile(9, 15), Modifiers::SHIFT);
    window.key(Key::Tab, Modifiers::NONE);
    window.brush().tool = Tool::Unit("base:elephant".into());
    window.drag(PointerButton::Primary, tile(30, 9), tile(30, 11), Modifiers::NONE);
    window
}

fn counts(window: &Window) -> [usize; 2] {
    [0, 1].map(|side| window.battle().units().filter(|&unit| window.battle()[unit].side == SideId(side)).count())
}

#[test]
fn a_set_up_outlives_its_battles_and_keeps_its_undo() {
    let mut window = men_and_elephants();
    let facings: Vec<Facing> = window.battle().units().map(|unit| window.battle()[unit].facing).collect();
    assert_eq!(facings, [[Facing::E; 20].as_slice(), &[Facing::W; 3]].concat());
    window.key(Key::Enter, Modifiers::NONE);
    window.settle();
    assert!(window.battle().outcome().is_some() && counts(&window) != [20, 3]);
    let ended = window.battle().digest();

    window.key(Key::E, Modifiers::NONE);
    assert_eq!(counts(&window), [20, 3]);
    window.key(Key::E, Modifiers::NONE);
    assert_eq!(window.battle().digest(), ended, "a look at the set-up cost the battle");
    window.apply(GameIntent::Restart);
    assert_eq!(counts(&window), [20, 3]);
    window.apply(GameIntent::BackToEarlierBattle);
    assert_eq!(window.battle().digest(), ended);

    window.key(Key::E, Modifiers::NONE);
    window.key(Key::Z, Modifiers::COMMAND);
    assert_eq!(counts(&window), [20, 0]);
}

#[test]
fn a_dragged_formation_has_that_width_and_its_mirror_faces_it() {
    let mut window = Window::on(None);
    window.apply(Departure::to_empty_field());
    window.frame(Vec::new());
    window.brush().tool = Tool::Unit("base:swordsman".into());
    window.brush().shape = Some("base:closed_line".into());
    window.drag(PointerButton::Primary, tile(8, 14), tile(8, 6), Modifiers::NONE);
    let edits = copying::mirrored(window.battle(), SideId(0), SideId(1));
    window.apply(edits);
    let stands = |body| (window.battle()[FormationId(body)].anchor, window.battle()[FormationId(body)].facing);
    assert_eq!(
        (counts(&window), stands(0), stands(1)),
        ([18, 18], (tile(8, 10), Facing::E), (tile(31, 10), Facing::W))
    );
}

#[test]
fn a_generated_map_keeps_the_troops_and_a_save_keeps_the_set_up() {
    let mut window = men_and_elephants();
    let plain = window.battle().state().map.clone();
    let edits = copying::generated(window.battle(), 5).unwrap();
    window.apply(edits);
    assert!(window.battle().state().map != plain && counts(&window) == [20, 3]);
    window.key(Key::Enter, Modifiers::NONE);
    window.write("save.ron", SaveKind::Battle).unwrap();
    window.open("save.ron");
    switching::after_opening(&mut window.app);
    window.key(Key::E, Modifiers::NONE);
    assert!(window.battle().state().map != plain && counts(&window) == [20, 3]);
}
