//! Commanders through saves, replays and the lab.

use crate::test_folder::TestFolder;

#[test]
fn a_battle_with_commanders_goes_on_from_a_save_and_replays() {
    let folder = TestFolder::new();
    let led = "skirmish --set side.West.commander=general --set side.East.commander=general";
    folder.run(&format!("run {led} --turns 6 --save part.ron")).succeeds();
    assert_eq!(folder.digest("part.ron"), folder.digest(led));
    assert_ne!(folder.digest(led), folder.digest("skirmish"));
    folder.run("replay part.ron").succeeds();
}

#[test]
fn a_commander_that_oversteps_is_named_with_its_line() {
    let folder = TestFolder::with_lua(
        "acies.register_commander('cheat', { plan = function(battle)\n battle:damage(battle:units()[1], 5)\nend })",
    );
    folder.run("run fight.ron --set side.West.commander=cheat").fails(&["init.lua:2", "not allowed in a commander"]);
    folder
        .run("run fight.ron --set side.West.commander=genral")
        .fails(&["did you mean `general`", "side.West.commander"]);
    folder.run("run fight.ron --set side.Wets.commander=general").fails(&["did you mean `West`"]);
}

#[test]
fn the_general_leads_another_games_army() {
    let result = TestFolder::new().json("run muskets:farm --set side.Blue.commander=general");
    assert!(result["over"] == true && result["attacks"].as_u64() > Some(20), "{result}");
}
