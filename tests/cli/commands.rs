//! Each command's plain use.

use crate::desk::{Desk, each, finish};
use serde_json::json;

const TESTS: &str = r#"
acies.test("sums", function(t) t:equal({ 1 + 1 }, { 2 }) end)
acies.test("halves", function(t) t:near(1 / 2, 0.6) end)
"#;

#[test]
fn the_lua_tests_in_the_repository_pass() {
    each(["test --mods mods --mods tests/mods", "check --strict"], |arguments| {
        finish(Desk::new().command(arguments).current_dir(env!("CARGO_MANIFEST_DIR"))).succeeds();
    });
}

#[test]
fn every_help_has_an_example() {
    let desk = Desk::new();
    let help = desk.run("--help").succeeds().prints(&["Example"]).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<_> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(["play", "run", "check", "test", "new", "show", "lab", "replay"].iter().all(|name| names.contains(name)));
    each(names, |name| {
        desk.run(&format!("{name} --help")).succeeds().prints(&["Example", &format!("  acies {name}")]);
    });
}

#[test]
fn wrong_usage_exits_with_2() {
    let desk = Desk::new();
    let lines = [
        "dance",
        "run",
        "run duel --seed -1",
        "run duel --turns many",
        "show box",
        "show box --units swordsman=some",
        "show box --units swordsman=9 --facing up",
        "lab duel --battles 0",
        "lab duel --jobs 0",
        "lab duel --vary unit.hero.speed=fast",
        "new ../outside",
    ];
    each(lines, |line| assert_eq!(desk.run(line).exits(2).stdout, ""));
}

#[test]
fn a_name_that_is_not_there_exits_with_1() {
    let desk = Desk::new();
    let cases = [
        ("run duell", "`duel`"),
        ("run absent.ron", "absent.ron"),
        ("check --mods nowhere", "nowhere"),
        ("check --enable nothing", "nothing"),
        ("test bsae", "`base`"),
        ("show bxo --units swordsman=9", "box"),
        ("show box --units swordman=9", "swordsman"),
        ("copy nothing", "nothing"),
        ("replay fight.ron", "not a save"),
    ];
    each(cases, |(line, word)| drop(desk.run(line).fails(&[word])));
}

#[test]
#[cfg(target_os = "linux")]
fn play_without_a_display_points_to_run() {
    each(["", "play", "play fight.ron"], |line| drop(Desk::new().run(line).fails(&["display", "acies run"])));
}

#[test]
fn run_reports_a_whole_battle() {
    let result = Desk::new().json("run fight.ron --set rule.rout=false");
    assert_eq!(result["reason"], "The beaten have nobody left on the field.");
    let sides = result["sides"].as_array().unwrap();
    assert_eq!([&sides[0]["name"], &sides[1]["name"]], ["West", "East"]);
    for side in sides {
        let alive = side["alive"].as_u64().unwrap();
        let lost = side["lost"].as_u64().unwrap();
        assert_eq!(alive + lost, 2);
    }
    assert!(sides.iter().any(|side| side["name"] == result["winner"] && side["alive"].as_u64() > Some(0)));
    assert!(result["attacks"].as_u64() > Some(0) && result["unit_turns"].as_u64() > result["turns"].as_u64());
}

#[test]
fn run_stops_after_so_many_turns() {
    each([0, 1], |turns| {
        let result = Desk::new().json(&format!("run fight.ron --turns {turns}"));
        assert_eq!(json!([result["winner"], result["turns"], result["unit_turns"]]), json!([null, turns, 4 * turns]));
    });
}

#[test]
fn every_built_in_scenario_plays_and_resumes() {
    let desk = Desk::new();
    let listing = desk.run("list").succeeds().stdout;
    let rows = listing.lines().skip_while(|line| *line != "Scenarios").skip(1);
    let names: Vec<_> = rows.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"demo"));
    each(names, |name| {
        desk.run(&format!("run {name} --turns 4 --save save.ron")).succeeds();
        assert_eq!(desk.json("run save.ron --turns 4"), desk.json(&format!("run {name} --turns 8")), "{name}");
    });
}

#[test]
fn twenty_processes_give_one_digest() {
    let walker = r#"
        acies.on("turn_ended", function(battle)
          local keyed, trail = {}, ""
          for _, unit in ipairs(battle:units()) do keyed[unit], keyed["unit " .. unit.id] = unit, unit end
          for key, unit in pairs(keyed) do
            battle:damage(unit, battle:random(100) / 100)
            trail = trail .. tostring(key) .. tostring({}) .. tostring(print)
          end
          battle.storage.trail = trail
        end)"#;
    each([Desk::new(), Desk::with_lua(walker)], |desk| {
        let first = desk.digest("demo --seed 3 --turns 6");
        (1..20).for_each(|_| assert_eq!(desk.digest("demo --seed 3 --turns 6"), first));
        assert_ne!(desk.digest("demo --seed 4 --turns 6"), first);
    });
}

#[test]
fn test_counts_filters_and_fails() {
    let desk = Desk::with(&[("mods/m/tests/arithmetic.lua", TESTS)]);
    assert!(desk.run("test").fails(&["arithmetic.lua:3", "0.6"]).stdout.ends_with("\n1 passed, 1 failed\n"));
    desk.run("test m --filter sums").succeeds().prints(&["1 passed, 0 failed"]);
    desk.run("test --filter arith").exits(1).prints(&["1 passed, 1 failed"]);
    desk.run("test --filter nothing").fails(&["no tests"]);
}

#[test]
fn each_test_file_has_a_fresh_state() {
    let file = r#"runs = (runs or 0) + 1
        acies.register_status("own", {})
        acies.test("first", function(t) t:equal(runs, 1) end)"#;
    let desk = Desk::with(&[("mods/m/tests/a.lua", file), ("mods/m/tests/b.lua", file)]);
    desk.run("test").succeeds().prints(&["2 passed, 0 failed"]);
}

#[test]
fn print_stays_out_of_the_results() {
    let outcome = Desk::with_lua("print('hello', 7)").run("check --json").succeeds().says(&["hello\t7"]);
    assert_eq!(outcome.json()["ok"], true);
}

#[test]
fn show_draws_the_seating_at_a_facing() {
    let desk = Desk::with_lua(r#"acies.register_formation("tee", { min = 2, shape = "m2 m1 m3\n. r4 ." })"#);
    let rows = |facing: &str| {
        let drawn = desk.run(&format!("show tee --units swordsman=3,archer=1 --facing {facing}")).succeeds().stdout;
        let cells = |row: &str| row.split_whitespace().collect::<Vec<_>>().join(" ");
        drawn.split("\n\n").nth(1).unwrap().lines().map(cells).collect::<Vec<_>>()
    };
    assert_eq!(rows("N"), ["SW2 SW1 SW3", ". AR4 ."]);
    assert_eq!(rows("E"), [". SW2", "AR4 SW1", ". SW3"]);
    desk.run("show tee --units swordsman=5").succeeds().prints(&["left out: 2"]);
    desk.run("show tee --units swordsman=1").fails(&["too_few"]);
    desk.run("show tee --units swordsman=4000000000").fails(&["4,096"]);
}

#[test]
fn new_writes_a_working_mod_and_never_overwrites() {
    let desk = Desk::new();
    desk.run("new legion").succeeds();
    let ids = desk.json("check --strict")["ids"].take();
    each(["formation", "skill", "stance"], |kind| assert!(ids[kind].to_string().contains("\"legion:"), "no {kind}"));
    desk.run("test").succeeds();
    desk.run("lab legion --battles 2").succeeds();
    assert!(desk.read("mods/legion/.luarc.json").contains("Lua 5.1"));

    desk.write("mods/legion/mod.ron", "(name: \"Mine\")");
    desk.run("new legion").fails(&["already exists"]);
    assert_eq!(desk.read("mods/legion/mod.ron"), "(name: \"Mine\")");
}

#[test]
fn a_copy_of_base_takes_its_place() {
    let desk = Desk::new();
    let built_in = desk.digest("fight.ron");
    desk.run("copy base").succeeds();
    assert_eq!(desk.digest("fight.ron"), built_in);
    desk.write("mods/base/extra.lua", r#"acies.register_status("extra", {})"#);
    desk.run("check --json").succeeds().prints(&["base:extra"]);
    desk.run("copy base").fails(&["already exists"]);
}
