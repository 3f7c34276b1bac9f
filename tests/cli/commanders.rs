//! Commanders through saves, replays and the lab.

use crate::desk::Desk;

#[test]
fn a_battle_with_commanders_goes_on_from_a_save_and_replays() {
    let desk = Desk::new();
    let led = "skirmish --set side.West.commander=general --set side.East.commander=general";
    desk.run(&format!("run {led} --turns 6 --save part.ron")).succeeds();
    assert_eq!(desk.digest("part.ron"), desk.digest(led));
    assert_ne!(desk.digest(led), desk.digest("skirmish"));
    desk.run("replay part.ron").succeeds();
}

#[test]
fn a_commander_that_oversteps_is_named_with_its_line() {
    let desk = Desk::with_lua(
        "acies.register_commander('cheat', { plan = function(battle)\n battle:damage(battle:units()[1], 5)\nend })",
    );
    desk.run("run fight.ron --set side.West.commander=cheat").fails(&["init.lua:2", "not allowed in a commander"]);
    desk.run("run fight.ron --set side.West.commander=genral")
        .fails(&["did you mean `general`", "side.West.commander"]);
    desk.run("run fight.ron --set side.Wets.commander=general").fails(&["did you mean `West`"]);
}

#[test]
fn the_general_leads_another_games_army() {
    let result = Desk::new().json("run muskets:farm --set side.Blue.commander=general");
    assert!(result["over"] == true && result["attacks"].as_u64() > Some(20), "{result}");
}
