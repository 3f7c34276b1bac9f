//! A scenario with advice opens on a briefing, and one with a recorded result is compared with it.

use crate::history::Action;
use crate::rules::state::SideId;
use crate::ui::panels::result::against_the_record;
use crate::ui::tests::window::Window;

fn marathon() -> Window {
    let mut window = Window::on(Some(r#"(version: 1, mods: ["history"], script: "history:marathon", sides: [])"#));
    for _ in 0..3 {
        window.frame(Vec::new());
    }
    window
}

#[test]
fn the_battle_waits_for_the_player_to_take_a_side_from_its_commander() {
    let mut window = marathon();
    assert!(window.app.modes.play.briefing.is_open(window.app.view()));
    assert_eq!(window.battle().turn(), 1);

    window.press_button("Lead Persia");
    assert!(!window.app.modes.play.briefing.is_open(window.app.view()));
    let sides = [SideId(0), SideId(1)];
    assert_eq!(sides.map(|side| window.app.workspace.games.is_human(side)), [false, true]);
    assert_eq!(sides.map(|side| window.battle()[side].commander.is_some()), [true, false]);
    let battle = window.battle();
    assert!(battle.formations().all(|body| battle[body].side == sides[0] || battle[body].stance.is_none()));
}

#[test]
fn the_result_is_set_beside_the_recorded_one() {
    let mut window = marathon();
    window.press_button("Watch");
    window.apply(Action::Console(
        "for i = 1, 9 do battle:damage(battle:units('Athens')[1], 1000) end battle:finish('Persia')".to_owned(),
    ));
    let expected = [
        "Athens won the real battle.",
        "Athens: 10% dead here, and about 2% then.",
        "Persia: 0% dead here, and about 32% then.",
    ];
    assert_eq!(against_the_record(window.battle()), expected);
}
