//! The caches of ground and sight stay correct, however the battle gets to a position.

use crate::rules::Battle;
use crate::testing::{Mods, assert_sight_is_true, scenario, start};
use std::rc::Rc;

/// A mod that, over several turns, clears parts of the wood, floods the ford and lets one unit see through anything.
const MEDDLING_MOD: &str = r#"
acies.register_status("seer", { bonus = { sight = 0.5 }, hooks = { sees = function() return true end } })
acies.on("turn_ended", function(battle)
  if battle.turn % 3 == 0 then battle:set_terrain({ 20 + battle.turn, 36 }, "base:grass") end
  if battle.turn == 4 then battle:set_terrain({ 2, 37 }, "base:water") end
  if battle.turn % 4 == 2 and battle:unit(30).alive then battle:add_status(battle:unit(30), "seer", 1) end
end)"#;

/// Two loose armies on either side of a wood and a river, with a far ford.
fn divided_armies() -> Battle {
    let row = |y| match y {
        36 => "f".repeat(72),
        37 => "...".to_owned() + &"~".repeat(69),
        _ => ".".repeat(72),
    };
    let swordsman = |x: i32, y: i32| format!("(type: \"swordsman\", at: ({x}, {y})),");
    let army = |top: i32| (0..120).map(|index| swordsman(8 + index % 60, top + index / 60)).collect::<String>();
    let rows: Vec<String> = (0..72).map(row).collect();
    let text = format!("(version: 1, terrain: {rows:?}, sides: [(units: [{}]), (units: [{}])])", army(31), army(40));
    start(&scenario(&text), &Mods::with(MEDDLING_MOD).rules())
}

#[test]
fn sight_agrees_with_the_plain_search_as_men_move_and_the_ground_changes() {
    let mut battle = divided_armies();
    let mut entries = 0;
    let check = |battle: &mut Battle| {
        entries += 1;
        if entries % 23 == 0 {
            assert_sight_is_true(battle);
        }
    };
    battle.run(9, check).unwrap();
    assert!(entries > 2000);
}

#[test]
fn a_battle_goes_on_alike_after_undo_a_reload_a_fork_and_a_fresh_start() {
    let mut battle = divided_armies();
    for _ in 0..5 {
        let checkpoint = battle.checkpoint();
        let mut afresh = Battle::resume(Rc::clone(battle.rules()), battle.state().clone());

        battle.run(3, |_| {}).unwrap();
        battle.unwind(checkpoint);
        battle.fork_without_hiding(7).run(2, |_| {}).unwrap();

        battle.run(2, |_| {}).unwrap();
        afresh.run(2, |_| {}).unwrap();
        assert_eq!(battle.digest(), afresh.digest());
        battle.swap_rules(Mods::with(MEDDLING_MOD).rules());
    }
}
