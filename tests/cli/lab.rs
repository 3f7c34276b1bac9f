//! `lab`, `report` and `matrix`.

use crate::test_folder::{SCENARIO, TestFolder, each, edited};
use serde_json::Value;

fn count(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

#[test]
fn results_do_not_depend_on_jobs() {
    // A cache is filled by different battles in each job.
    let caching = "local wound = acies.cached(function(turn) return { turn % 9 } end)
        acies.on('turn_ended', function(b) b:damage(b:units()[1], wound(b.turn)[1]) end)";
    each([TestFolder::new(), TestFolder::with_lua(caching)], |folder| {
        let lab = |jobs| {
            (folder.json(&format!("lab fight.ron --battles 24 --jobs {jobs} --csv a.csv")), folder.read("a.csv"))
        };
        let (report, rows) = lab(1);
        assert_eq!(count(&report["wins"]["West"]) + count(&report["wins"]["East"]) + count(&report["draws"]), 24);
        assert_eq!((count(&report["battles"]), rows.lines().count()), (24, 25));
        assert!(lab(5) == (report, rows), "five jobs differ from one");
    });
}

#[test]
fn a_row_is_the_battle_that_its_seed_gives() {
    let folder = TestFolder::new();
    folder.run("lab fight.ron --battles 3 --seed 40 --csv a.csv").succeeds();
    let rows = folder.read("a.csv");
    let row = rows.lines().find(|row| row.starts_with("42,")).unwrap();
    assert!(row.contains(&folder.digest("fight.ron --seed 42")), "{row}");
}

/// West's swordsman is `m:champion`, whom the tests make weak or strong.
fn champion(folder: &str, hitpoints: u32) -> (String, String) {
    let fields = format!("category = 'melee', weapon = 'melee', melee_damage = 500, hitpoints = {hitpoints}");
    (format!("{folder}/m/init.lua"), format!("acies.register_unit('champion', {{ {fields} }})"))
}

fn contest() -> TestFolder {
    let (new, strong) = champion("mods", 100_000);
    let (old, weak) = champion("old", 1);
    TestFolder::with(&[(&new, &strong), (&old, &weak), ("fight.ron", &edited(SCENARIO, "swordsman", "champion"))])
}

#[test]
fn vary_sweeps_a_registered_number() {
    let folder = contest();
    let lines =
        folder.run("lab fight.ron --battles 20 --vary unit.champion.hitpoints=1,100000 --json").succeeds().json_lines();
    assert_eq!(lines.len(), 2);
    assert!(count(&lines[0]["wins"]["West"]) < count(&lines[1]["wins"]["West"]));
    let cases = [
        ("unit.champoin.hitpoints=1", "champion"),
        ("unit.champion.hitpionts=1", "hitpoints"),
        ("unit.champion.hitpoints=-1", "above 0"),
        ("formation.box.bonus.melee_armr=1", "melee_armour"),
    ];
    each(cases, |(sweep, hint)| drop(folder.run(&format!("lab fight.ron --battles 1 --vary {sweep}")).fails(&[hint])));
}

#[test]
fn against_says_whether_a_difference_is_more_than_chance() {
    let folder = contest();
    each([("old", true), ("mods", false)], |(mods, significant)| {
        let lines = folder.run(&format!("lab fight.ron --battles 40 --against {mods} --json")).succeeds().json_lines();
        assert_eq!(lines[1]["comparison"]["significant"], significant);
    });
    folder.run("lab fight.ron --against nowhere").fails(&["nowhere"]);
}

#[test]
fn split_seed_ranges_report_as_one_run() {
    let folder = TestFolder::new();
    let lab = |seeds: &str| {
        folder.run(&format!("lab fight.ron --vary unit.archer.range=3,6 --json {seeds}")).succeeds().stdout
    };
    lab("--battles 7 --csv a.csv");
    lab("--battles 5 --seed 8 --csv b.csv");
    let whole = lab("--battles 12");
    folder.write("joined.csv", folder.read("a.csv") + &folder.read("b.csv"));
    each(["a.csv b.csv", "b.csv a.csv", "joined.csv"], |files| {
        assert_eq!(folder.run(&format!("report {files} --json")).succeeds().stdout, whole);
    });
    folder.run("report fight.ron").fails(&["fight.ron:1", "column"]);
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_come_back_whole() {
    let names = [("=1+1", "'=1+1"), ("007", "'007"), ("May 1", "'May 1"), ("a, b", "\"a, b\""), ("Légion", "Légion")];
    each(names, |(name, cell)| {
        let folder = contest();
        folder.write("fight.ron", edited(&folder.read("fight.ron"), "West", name));
        let report = folder.json("lab fight.ron --battles 4 --csv a.csv");
        assert!(folder.read("a.csv").contains(&format!(",{cell},")), "{}", folder.read("a.csv"));
        assert_eq!(folder.json("report a.csv"), report);
    });
}

#[test]
fn a_failing_mod_stops_the_lab() {
    let folder = TestFolder::with_lua("acies.on('unit_died', function() error('no mourning') end)");
    folder.run("lab fight.ron --battles 100000").fails(&["m/init.lua:1", "no mourning", "seed"]);
}

#[test]
#[cfg(unix)]
fn an_interrupt_keeps_what_is_done() {
    use crate::test_folder::{PATIENCE, Running};
    let folder = TestFolder::with_lua("acies.on('battle_ended', function() print('ended') end)");
    let running = Running::start(&mut folder.command("lab fight.ron --battles 10000000 --jobs 1 --csv a.csv --json"));
    for _ in 0..3 {
        running.stderr.recv_timeout(PATIENCE).unwrap();
    }
    let kill = format!("kill -INT {}", running.child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    let report = running.finish().exits(130).says(&["interrupted"]).json();
    assert!(count(&report["battles"]) >= 2);
    assert_eq!(folder.json("report a.csv"), report);
}

#[test]
fn a_matrix_plays_each_pair_whatever_the_jobs() {
    let folder = TestFolder::new();
    let arguments = "matrix --units swordsman=9 --formations box,closed_line --battles 4 --json";
    let matrix = |jobs| folder.run(&format!("{arguments} --jobs {jobs}")).succeeds().json_lines();
    let rows = matrix(1);
    assert_eq!(rows.iter().map(|row| &row["formation"]).collect::<Vec<_>>(), ["base:box", "base:closed_line", "loose"]);
    let one = &rows[0]["against"]["base:closed_line"];
    let other = &rows[1]["against"]["base:box"];
    assert!(one["battles"] == 4 && count(&one["wins"]) + count(&other["wins"]) <= 4);
    assert_eq!(matrix(3), rows);
}

#[test]
fn a_rule_is_switched_off_and_varied_by_its_name() {
    let folder =
        TestFolder::with_lua("acies.register_rule('count', { on = { turn_ended = function(b) b:record('n') end } })");
    folder.run("lab fight.ron --battles 1 --vary rule.count=true,false --csv a.csv").succeeds();
    assert!(folder.read("a.csv").contains("rule.count=false"));
    assert_eq!(
        folder.json("lab fight.ron --battles 1 --set rule.count=false")["metrics"].as_object().unwrap().len(),
        0
    );
    assert_eq!(folder.json("lab fight.ron --battles 1")["metrics"].as_object().unwrap().len(), 1);
    assert_eq!(folder.json("check")["ids"]["rule"].as_array().unwrap().last().unwrap(), "m:count");
}
