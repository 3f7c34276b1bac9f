//! Each command's plain use.

use crate::test_folder::{TestFolder, each, finish};
use serde_json::json;

const TESTS: &str = r#"
acies.test("sums", function(t) t:equal({ 1 + 1 }, { 2 }) end)
acies.test("halves", function(t) t:near(1 / 2, 0.6) end)
"#;

#[test]
fn the_lua_tests_in_the_repository_pass() {
    each(["test --mods mods --mods tests/mods", "check --strict"], |arguments| {
        finish(TestFolder::new().command(arguments).current_dir(env!("CARGO_MANIFEST_DIR"))).succeeds();
    });
}

#[test]
fn every_help_has_an_example() {
    let folder = TestFolder::new();
    let help = folder.run("--help").succeeds().prints(&["Example"]).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<_> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(["play", "run", "check", "test", "new", "show", "lab", "replay"].iter().all(|name| names.contains(name)));
    each(names, |name| {
        folder.run(&format!("{name} --help")).succeeds().prints(&["Example", &format!("  acies {name}")]);
    });
}

#[test]
fn wrong_usage_exits_with_2() {
    let folder = TestFolder::new();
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
    each(lines, |line| assert_eq!(folder.run(line).exits(2).stdout, ""));
}

#[test]
fn a_name_that_is_not_there_exits_with_1() {
    let folder = TestFolder::new();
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
    each(cases, |(line, word)| drop(folder.run(line).fails(&[word])));
}

#[test]
#[cfg(target_os = "linux")]
fn play_without_a_display_points_to_run() {
    each(["", "play", "play fight.ron"], |line| drop(TestFolder::new().run(line).fails(&["display", "acies run"])));
}

#[test]
fn run_reports_a_whole_battle() {
    let result = TestFolder::new().json("run fight.ron --set rule.rout=false");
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
        let result = TestFolder::new().json(&format!("run fight.ron --turns {turns}"));
        assert_eq!(json!([result["winner"], result["turns"], result["unit_turns"]]), json!([null, turns, 4 * turns]));
    });
}

#[test]
fn every_built_in_scenario_plays_and_resumes() {
    let folder = TestFolder::new();
    let listing = folder.run("list").succeeds().stdout;
    let rows = listing.lines().skip_while(|line| *line != "Scenarios").skip(1);
    let names: Vec<_> = rows.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"demo"));
    each(names, |name| {
        folder.run(&format!("run {name} --turns 4 --save save.ron")).succeeds();
        assert_eq!(folder.json("run save.ron --turns 4"), folder.json(&format!("run {name} --turns 8")), "{name}");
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
    each([TestFolder::new(), TestFolder::with_lua(walker)], |folder| {
        let first = folder.digest("demo --seed 3 --turns 6");
        for _ in 1..20 {
            assert_eq!(folder.digest("demo --seed 3 --turns 6"), first);
        }
        assert_ne!(folder.digest("demo --seed 4 --turns 6"), first);
    });
}

#[test]
fn test_counts_filters_and_fails() {
    let folder = TestFolder::with(&[("mods/m/tests/arithmetic.lua", TESTS)]);
    assert!(folder.run("test").fails(&["arithmetic.lua:3", "0.6"]).stdout.ends_with("\n1 passed, 1 failed\n"));
    folder.run("test m --filter sums").succeeds().prints(&["1 passed, 0 failed"]);
    folder.run("test --filter arith").exits(1).prints(&["1 passed, 1 failed"]);
    folder.run("test --filter nothing").fails(&["no tests"]);
}

#[test]
fn each_test_file_has_a_fresh_state() {
    let file = r#"runs = (runs or 0) + 1
        acies.register_status("own", {})
        acies.test("first", function(t) t:equal(runs, 1) end)"#;
    let folder = TestFolder::with(&[("mods/m/tests/a.lua", file), ("mods/m/tests/b.lua", file)]);
    folder.run("test").succeeds().prints(&["2 passed, 0 failed"]);
}

#[test]
fn print_stays_out_of_the_results() {
    let outcome = TestFolder::with_lua("print('hello', 7)").run("check --json").succeeds().says(&["hello\t7"]);
    assert_eq!(outcome.json()["ok"], true);
}

#[test]
fn show_draws_the_seating_at_a_facing() {
    let folder = TestFolder::with_lua(r#"acies.register_formation("tee", { min = 2, shape = "m2 m1 m3\n. r4 ." })"#);
    let rows = |facing: &str| {
        let drawn = folder.run(&format!("show tee --units swordsman=3,archer=1 --facing {facing}")).succeeds().stdout;
        let cells = |row: &str| row.split_whitespace().collect::<Vec<_>>().join(" ");
        drawn.split("\n\n").nth(1).unwrap().lines().map(cells).collect::<Vec<_>>()
    };
    assert_eq!(rows("N"), ["SW2 SW1 SW3", ". AR4 ."]);
    assert_eq!(rows("E"), [". SW2", "AR4 SW1", ". SW3"]);
    folder.run("show tee --units swordsman=5").succeeds().prints(&["left out: 2"]);
    folder.run("show tee --units swordsman=1").fails(&["too_few"]);
    folder.run("show tee --units swordsman=4000000000").fails(&["4,096"]);
}

#[test]
fn new_writes_a_working_mod_and_never_overwrites() {
    let folder = TestFolder::new();
    folder.run("new legion").succeeds();
    let ids = folder.json("check --strict")["ids"].take();
    each(["formation", "skill", "stance"], |kind| assert!(ids[kind].to_string().contains("\"legion:"), "no {kind}"));
    folder.run("test").succeeds();
    folder.run("lab legion --battles 2").succeeds();
    assert!(folder.read("mods/legion/.luarc.json").contains("Lua 5.1"));

    folder.write("mods/legion/mod.ron", "(name: \"Mine\")");
    folder.run("new legion").fails(&["already exists"]);
    assert_eq!(folder.read("mods/legion/mod.ron"), "(name: \"Mine\")");
}

#[test]
fn a_copy_of_base_takes_its_place() {
    let folder = TestFolder::new();
    let built_in = folder.digest("fight.ron");
    folder.run("copy base").succeeds();
    assert_eq!(folder.digest("fight.ron"), built_in);
    folder.write("mods/base/extra.lua", r#"acies.register_status("extra", {})"#);
    folder.run("check --json").succeeds().prints(&["base:extra"]);
    folder.run("copy base").fails(&["already exists"]);
}
