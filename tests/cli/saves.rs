//! Saves and replays.

use crate::desk::{Desk, each, edited, encodings};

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

fn saved() -> Desk {
    let desk = Desk::with_lua(WEATHER);
    desk.run("run fight.ron --turns 2 --save save.ron").succeeds();
    desk
}

#[test]
fn a_resumed_battle_ends_as_an_unbroken_one() {
    each(["fight.ron", "demo", "bridge"], |scenario| {
        let desk = Desk::with_lua(WEATHER);
        desk.run(&format!("run {scenario} --seed 5 --turns 0 --save save.ron")).succeeds();
        for turns in [1, 2, 4] {
            desk.run(&format!("run save.ron --turns {turns} --save save.ron")).succeeds();
        }
        let unbroken = desk.json(&format!("run {scenario} --seed 5"));
        assert_eq!(desk.json("run save.ron --save save.ron"), unbroken);
        assert_eq!(desk.json("run save.ron"), unbroken);
        desk.run("replay save.ron").succeeds();
    });
}

#[test]
fn a_save_is_the_same_however_it_is_stored() {
    let desk = saved();
    let digest = desk.digest("save.ron");
    each(encodings(&desk.read("save.ron")), |bytes| {
        desk.write("stored.ron", bytes);
        assert_eq!(desk.digest("stored.ron"), digest);
    });
}

#[test]
fn changed_mods_are_noted_but_not_changed_line_ends() {
    let desk = saved();
    desk.write("mods/m/init.lua", WEATHER.replace('\n', "\r\n"));
    assert_eq!(desk.run("run save.ron").succeeds().stderr, "");
    desk.write("mods/m/init.lua", edited(WEATHER, "0.3", "0.4"));
    desk.run("run save.ron").succeeds().says(&["`m`", "changed"]);
}

#[test]
fn missing_mods_and_content_are_named() {
    let desk = saved();
    desk.write("mods/m/init.lua", "");
    desk.run("run save.ron").succeeds().says(&["m:soaked", "gone"]);
    desk.rename("mods", "away");
    desk.run("run save.ron").fails(&["missing: m"]);
}

#[test]
fn a_save_switches_its_optional_mods_on() {
    let desk = Desk::with(&[("mods/m/init.lua", WEATHER), ("mods/m/mod.ron", "(optional: true)")]);
    desk.run("run fight.ron --enable m --turns 2 --save save.ron").succeeds();
    assert_eq!(desk.digest("save.ron"), desk.digest("fight.ron --enable m"));
}

#[test]
fn a_bad_save_is_refused_and_left_as_it_is() {
    let desk = Desk::new();
    desk.run("run fight.ron --turns 0 --save save.ron").succeeds();
    let good = desk.read("save.ron");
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
        desk.write("bad.ron", &text);
        desk.run("run bad.ron --save bad.ron").fails(&["bad.ron", cause]);
        desk.run("replay bad.ron").exits(1);
        assert_eq!(desk.read("bad.ron"), text);
    });
}

#[test]
fn replay_fails_only_when_the_battle_differs() {
    let desk = Desk::with_lua("");
    desk.run("run fight.ron --save save.ron").succeeds();
    desk.write("mods/m/init.lua", "acies.override('unit', 'base:elephant', { hitpoints = 1 })");
    desk.run("replay save.ron").succeeds().prints(&["same"]);
    desk.write("mods/m/init.lua", "acies.override('unit', 'base:swordsman', { hitpoints = 1 })");
    desk.run("replay save.ron").exits(1).prints(&["first differs on turn", "recorded", "replayed"]);
}

#[test]
fn a_flaw_in_a_save_is_shown_on_its_own_line() {
    let desk = Desk::new();
    desk.run("run fight.ron --turns 0 --save save.ron").succeeds();
    let save = desk.read("save.ron");
    let (head, present) = save.split_at(save.find("present:").unwrap());
    let cases = [
        ("at: (10, 4)", "at: (99, 4)", "this unit is off the map"),
        ("base:archer", "base:arher", "did you mean `base:archer`"),
        ("contested", "contestd", "did you mean `contested`"),
    ];
    each(cases, |(old, new, cause)| {
        let text = head.to_owned() + &edited(present, old, new);
        desk.write("bad.ron", &text);
        let line = text.lines().position(|line| line.contains(new)).unwrap() + 1;
        desk.run("run bad.ron").fails(&[&format!("bad.ron:{line}:"), cause]);
    });
}
