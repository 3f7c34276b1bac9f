//! Trying a challenge in the window, and making one.

use crate::grid::Tile;
use crate::lab::challenge::cost_of_army;
use crate::lab::judging::Medal;
use crate::ui::documents::medals::Medals;
use crate::ui::documents::saving::SaveKind;
use crate::ui::intent::{Departure, FileIntent, GameIntent, Mode, WindowIntent};
use crate::ui::tests::window::{FIELD, Window};
use egui::{Modifiers, PointerButton};

fn open(window: &mut Window, name: &str) {
    window.apply(Departure::OpenFile(name.into()));
    if window.app.shared.dialog.is_some() {
        window.apply(FileIntent::DiscardAndLeave);
    }
    for _ in 0..3 {
        window.frame(Vec::new());
    }
}

fn draw_line(window: &mut Window, left: i32, right: i32, y: i32) {
    window.drag(PointerButton::Primary, Tile::new(left, y), Tile::new(right, y), Modifiers::NONE);
}

fn fight_until_judged(window: &mut Window) {
    window.apply(GameIntent::Fight);
    window.frame(Vec::new());
    while window.app.judge.is_running() {
        std::thread::sleep(std::time::Duration::from_millis(20));
        window.frame(Vec::new());
    }
}

#[test]
fn an_army_is_bought_within_the_terms_and_its_medal_is_kept() {
    let mut window = Window::on(None);
    // The mod that the other tests use changes the rules.
    window.save_mod("");
    let file = window.path("medals.json");
    window.app.workspace.medals.keep_in(&file).unwrap();
    open(&mut window, "challenges:hedge");
    assert_eq!(window.app.mode(), Mode::SetUp);

    window.press_button("base:spearman");
    draw_line(&mut window, 12, 17, 9);
    assert!(window.notice().contains("outside your zone"), "{}", window.notice());
    draw_line(&mut window, 8, 19, 16);
    assert!(window.notice().contains("over the budget"), "{}", window.notice());
    assert_eq!(cost_of_army(window.battle()), 0.0);

    draw_line(&mut window, 12, 17, 16);
    assert_eq!(cost_of_army(window.battle()), 120.0);
    fight_until_judged(&mut window);
    let mut kept = Medals::default();
    kept.keep_in(&file).unwrap();
    assert_eq!(kept.best("challenges:hedge").unwrap().medal, Some(Medal::Gold));

    open(&mut window, "challenges:wasps");
    assert_eq!(cost_of_army(window.battle()), 0.0);
    open(&mut window, "challenges:hedge");
    assert_eq!(cost_of_army(window.battle()), 120.0);
}

#[test]
fn changed_rules_keep_no_medal() {
    let mut window = Window::on(None);
    open(&mut window, "challenges:hedge");
    window.press_button("base:spearman");
    draw_line(&mut window, 12, 17, 16);
    fight_until_judged(&mut window);
    assert_eq!(window.app.judge.meddling_mods, ["trial"]);
    assert!(window.app.workspace.medals.best("challenges:hedge").is_none());
}

#[test]
fn set_up_turns_a_battle_into_a_challenge() {
    let mut window = Window::on(Some(FIELD));
    window.apply(WindowIntent::SwitchTo(Mode::SetUp));
    let zone = (Tile::new(0, 8), Tile::new(20, 19));
    let units = vec!["trial:guard".to_owned()];
    let challenge = crate::files::Challenge { budget: 90.0, zone, units, ..Default::default() };
    window.app.workspace.new_challenge = Some(challenge.clone());
    window.write("puzzle.ron", SaveKind::Challenge).unwrap();

    window.open("puzzle.ron");
    assert_eq!(window.app.workspace.games.attempt.as_ref().unwrap().challenge, challenge);
    assert_eq!(window.battle().units().count(), 1);
}

#[test]
fn a_painted_shape_goes_to_the_army_and_a_drag_copies_a_facing() {
    let mut window = Window::on(None);
    window.save_mod("");
    open(&mut window, "challenges:two_fronts");
    window.press_button("Paint a shape…");
    for _ in 0..3 {
        window.frame(Vec::new());
    }
    window.press_button("Facing");
    window.press_button("grid");
    let middle: egui::Pos2 = window.context.data(|data| data.get_temp(egui::Id::unique(("traced", "grid")))).unwrap();
    let press = |pos, pressed| egui::Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let far_right = middle + egui::vec2(250.0, 0.0);
    window.frame(vec![press(middle, true)]);
    window.frame(vec![egui::Event::PointerMoved(far_right)]);
    window.frame(vec![press(far_right, false)]);
    window.press_button("Write shape");

    let battle = window.battle();
    let cohort = &battle[battle.state().formation_named("Cohort").unwrap()];
    assert_eq!(cohort.kind.as_str(), "my_designs:my_closed_line");
    assert!(cohort.slots.iter().filter(|slot| slot.facing == crate::grid::Facing::NE).count() >= 3);
    assert!(window.app.modes.set_up.painter.is_none());
}
