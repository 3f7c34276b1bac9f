//! Saves and replays.

use crate::test_folder::{TestFolder, each, edited, encodings};

/// Uses dice, statuses and storage with shared tables, all of which a save must keep.
const WEATHER: &str = "acies.register_status('soaked', { penalty = { speed = 0.3 } })
acies.on('turn_ended', function(battle)
  local storage, units = battle.storage, battle:units()
  local unit = units[battle:random(#units)]
  storage.log = storage.log or {}
  storage.alias = storage.alias or storage.log
  table.insert(storage.alias, { [unit] = battle.turn / 3, text = '\"é\\n' })
  battle:add_status(unit, 'soaked', 3, { bonus = { hitpoints = #storage.log / 7 } })
end)
";

fn saved() -> TestFolder {
    let folder = TestFolder::with_lua(WEATHER);
    folder.run("run fight.ron --turns 2 --save save.ron").succeeds();
    folder
}

#[test]
fn a_resumed_battle_ends_as_an_unbroken_one() {
    each(["fight.ron", "demo", "bridge"], |scenario| {
        let folder = TestFolder::with_lua(WEATHER);
        folder.run(&format!("run {scenario} --seed 5 --turns 0 --save save.ron")).succeeds();
        for turns in [1, 2, 4] {
            folder.run(&format!("run save.ron --turns {turns} --save save.ron")).succeeds();
        }
        let unbroken = folder.json(&format!("run {scenario} --seed 5"));
        assert_eq!(folder.json("run save.ron --save save.ron"), unbroken);
        assert_eq!(folder.json("run save.ron"), unbroken);
        folder.run("replay save.ron").succeeds();
    });
}

#[test]
fn a_save_is_the_same_however_it_is_stored() {
    let folder = saved();
    let digest = folder.digest("save.ron");
    each(encodings(&folder.read("save.ron")), |bytes| {
        folder.write("stored.ron", bytes);
        assert_eq!(folder.digest("stored.ron"), digest);
    });
}

#[test]
fn changed_mods_are_noted_but_not_changed_line_ends() {
    let folder = saved();
    folder.write("mods/m/init.lua", WEATHER.replace('\n', "\r\n"));
    assert_eq!(folder.run("run save.ron").succeeds().stderr, "");
    folder.write("mods/m/init.lua", edited(WEATHER, "0.3", "0.4"));
    folder.run("run save.ron").succeeds().says(&["`m`", "changed"]);
}

#[test]
fn missing_mods_and_content_are_named() {
    let folder = saved();
    folder.write("mods/m/init.lua", "");
    folder.run("run save.ron").succeeds().says(&["m:soaked", "gone"]);
    folder.rename("mods", "away");
    folder.run("run save.ron").fails(&["missing: m"]);
}

#[test]
fn a_save_switches_its_optional_mods_on() {
    let folder = TestFolder::with(&[("mods/m/init.lua", WEATHER), ("mods/m/mod.ron", "(optional: true)")]);
    folder.run("run fight.ron --enable m --turns 2 --save save.ron").succeeds();
    assert_eq!(folder.digest("save.ron"), folder.digest("fight.ron --enable m"));
}

#[test]
fn a_bad_save_is_refused_and_left_as_it_is() {
    let folder = TestFolder::new();
    folder.run("run fight.ron --turns 0 --save save.ron").succeeds();
    let good = folder.read("save.ron");
    let (head, present) = good.split_once("present:").unwrap();
    let with = |old, new| format!("{head}present:{}", edited(present, old, new));
    let cases = [
        (String::new(), "empty"),
        (good[..good.len() / 2].to_owned(), "cut short"),
        (edited(&good, "version: 3", "version: 4"), "version 4"),
        (with("at: (1, 2)", "at: (1, 4)"), "impossible"),
        (with("at: (1, 2)", "at: (99, 2)"), "impossible"),
        (with("side: 0", "side: 7"), "impossible"),
        (with("Unit(0)", "Unit(70)"), "impossible"),
        (with("Unit(0)", "Formation(0)"), "impossible"),
        (with("map: 0", "map: 5"), "impossible"),
        (with("health: (", "health: (-"), "impossible"),
        (with("outcome: None", "outcome: Won(9)"), "impossible"),
        (with("base:archer", "base:nobody"), "base:nobody"),
    ];
    each(cases, |(text, cause)| {
        folder.write("bad.ron", &text);
        folder.run("run bad.ron --save bad.ron").fails(&["bad.ron", cause]);
        folder.run("replay bad.ron").exits(1);
        assert_eq!(folder.read("bad.ron"), text);
    });
}

#[test]
fn replay_fails_only_when_the_battle_differs() {
    let folder = TestFolder::with_lua("");
    folder.run("run fight.ron --save save.ron").succeeds();
    folder.write("mods/m/init.lua", "acies.override('unit', 'base:elephant', { hitpoints = 1 })");
    folder.run("replay save.ron").succeeds().prints(&["same"]);
    folder.write("mods/m/init.lua", "acies.override('unit', 'base:swordsman', { hitpoints = 1 })");
    folder.run("replay save.ron").exits(1).prints(&["first differs on turn", "recorded", "replayed"]);
}

#[test]
fn a_flaw_in_a_save_is_shown_on_its_own_line() {
    let folder = TestFolder::new();
    folder.run("run fight.ron --turns 0 --save save.ron").succeeds();
    let save = folder.read("save.ron");
    let (head, present) = save.split_at(save.find("present:").unwrap());
    let cases = [
        ("at: (10, 4)", "at: (99, 4)", "this unit is off the map"),
        ("base:archer", "base:arher", "did you mean `base:archer`"),
        ("contested", "contestd", "did you mean `contested`"),
    ];
    each(cases, |(old, new, cause)| {
        let text = head.to_owned() + &edited(present, old, new);
        folder.write("bad.ron", &text);
        let line = text.lines().position(|line| line.contains(new)).unwrap() + 1;
        folder.run("run bad.ron").fails(&[&format!("bad.ron:{line}:"), cause]);
    });
}
