//! Under fog of war, nothing on the screen depends on an enemy who is not seen.

use crate::history::Action;
use crate::rules::state::SideId;
use crate::testing::tile;
use crate::ui::intent::{Mode, Tab, WindowIntent};
use crate::ui::tests::window::Window;
use egui::{Event, Key, Modifiers, Shape};

/// A rider south of a wood, one enemy in plain sight, and north of the wood whatever is given.
fn behind_trees(hidden: &str) -> Window {
    let rows: Vec<String> = (0..20).map(|y| if y == 10 { "f" } else { "." }.repeat(30)).collect();
    let mut window = Window::on(Some(&format!(
        r#"(version: 1, dice: false, terrain: {rows:?}, sides: [
            (name: "red", player: Human, units: [(type: "cavalry", at: (15, 12))]),
            (name: "blue", units: [(type: "worker", at: (20, 18), stance: "passive"), {hidden}])])"#
    )));
    window.key(Key::F, Modifiers::NONE);
    window.settle();
    window
}

fn words_in(shape: &Shape, words: &mut Vec<String>) {
    match shape {
        Shape::Text(text) => words.push(text.galley.text().to_owned()),
        Shape::Path(line) => words.push(format!("{:?}", line.points)),
        Shape::Vec(shapes) => {
            for shape in shapes {
                words_in(shape, words);
            }
        }
        _ => {}
    }
}

/// Every text and line of the panels, and the number of quads in the field.
fn screen(window: &mut Window) -> Vec<String> {
    window.app.playback.animation.skip();
    let quads = window.frame(Vec::new()).canvas.quads.len();
    let (_, shapes) = window.draw(Vec::new());
    let mut words = vec![quads.to_string()];
    for clipped in &shapes {
        words_in(&clipped.shape, &mut words);
    }
    words
}

fn all_screens(hidden: &str, lua: &str) -> Vec<Vec<String>> {
    let mut window = behind_trees(hidden);
    window.apply(Action::Console(lua.to_owned()));
    window.click(tile(15, 12));
    let mut screens = Vec::new();
    for place in [tile(15, 8), tile(15, 7), tile(14, 9)] {
        window.frame(vec![Event::PointerMoved(window.app.field.camera.centre_of(place))]);
        screens.push(screen(&mut window));
    }
    window.apply(WindowIntent::SwitchTo(Mode::Design));
    for tab in [Tab::Log, Tab::Inspect] {
        window.app.modes.design.tab = tab;
        while window.app.odds.now().is_none() || window.app.odds.is_counting() {
            window.frame(Vec::new());
        }
        screens.push(screen(&mut window));
    }
    assert!(window.app.odds.now().unwrap().tallies[0].share(SideId(0)) > 0.99);
    screens
}

#[test]
fn the_screen_is_the_same_whatever_is_hidden() {
    let lone = all_screens(r#"(type: "worker", at: (1, 1), stance: "passive")"#, "battle:damage(battle:unit(3), 1)");
    let ambush = r#"(type: "elephant", at: (15, 8), facing: S, stance: "passive"),
        (type: "elephant", at: (14, 8), facing: S, stance: "passive"), (type: "archer", at: (2, 2), stance: "passive")"#;
    let lua = "battle:log('They gather', battle:unit(3)) battle:log('So do they') battle:damage(battle:unit(5), 999)
        battle:mark(battle:unit(3), { label = 'here' })";
    assert_eq!(all_screens(ambush, lua), lone);
    assert!(lone[0].iter().any(|text| text == "blue  1 seen"), "{lone:?}");
}
