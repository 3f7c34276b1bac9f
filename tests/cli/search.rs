//! `lab --solve`, `--until-decided`, `evolve`, and what a mod records.

use crate::test_folder::{TestFolder, each};

const LINES: &str = r#"(version: 1, size: (24, 20), sides: [
    (name: "A", formations: [(type: "closed_line", at: (7, 10), facing: E, units: {"swordsman": 11})]),
    (name: "B", formations: [(type: "closed_line", at: (16, 10), facing: W, units: {"swordsman": 12})]),
])"#;

fn lines() -> TestFolder {
    TestFolder::with(&[("lines.ron", LINES)])
}

#[test]
fn solve_finds_equal_armies_even_and_says_when_nothing_is() {
    let solved = |range: &str| {
        let arguments = format!("lab lines.ron --battles 30 --json --solve side.A.first.units.swordsman={range}");
        lines().run(&arguments).succeeds().json_lines().pop().unwrap()
    };
    let even = solved("9..19");
    let low = even["interval"][0].as_f64().unwrap();
    let high = even["interval"][1].as_f64().unwrap();
    assert!((9.0..=12.0).contains(&low) && (12.0..=16.0).contains(&high), "{low} to {high}");
    assert!(solved("20..24")["solution"].is_null());
}

#[test]
fn a_clear_comparison_stops_early_and_a_change_without_effect_is_named() {
    let arguments = "lab lines.ron --battles 5000 --until-decided --vary side.A.first.units.swordsman=9,20 --json";
    let reports = lines().run(arguments).succeeds().says(&["decided early"]).json_lines();
    assert!(reports[1]["battles"].as_u64() < Some(100) && reports[1]["comparison"]["significant"] == true);
    each(
        ["--vary unit.elephant.speed=2,3", "--set unit.elephant.speed=2", "--vary setting.gives_up_at=0.1,0.2"],
        |change| {
            lines().run(&format!("lab lines.ron --battles 3 {change}")).succeeds().says(&["changed nothing"]);
        },
    );
    assert_eq!(lines().run("lab lines.ron --battles 2 --form box,base:box --json").succeeds().json()["battles"], 2);
}

#[test]
fn evolve_writes_a_mod_whose_rate_the_lab_confirms_whatever_the_jobs() {
    let evolved = |jobs: u32| {
        let folder = lines();
        let arguments = format!("evolve lines.ron --out mods/found --battles 900 --json --jobs {jobs}");
        let best = folder.run(&arguments).succeeds().json_lines().pop().unwrap();
        (best, folder)
    };
    let (best, folder) = evolved(1);
    assert_eq!((&best, &best["formation"]), (&evolved(3).0, &"found:best".into()));
    folder.run("check --strict").succeeds();
    let confirmed = folder.json(&format!("lab lines.ron --form found:best --battles {}", best["battles"]));
    assert_eq!(confirmed["sides"][0]["win_rate"], best["win_rate"]);
    let written = folder.read("mods/found/best.lua");
    folder.run("evolve lines.ron --out mods/found").fails(&["already exists"]);
    assert_eq!(folder.read("mods/found/best.lua"), written);
}

#[test]
fn what_a_mod_records_adds_up_in_the_report_and_the_table() {
    let folder =
        TestFolder::with_lua("acies.on('turn_started', function(battle) battle:record('half turns', 0.5) end)");
    let report = folder.json("lab fight.ron --battles 8 --csv a.csv");
    assert_eq!(report["metrics"]["half turns"].as_f64().unwrap(), report["turns"].as_f64().unwrap() / 2.0);
    folder.write("titled.csv", format!("My experiment\n\n{}\n,,,\n", folder.read("a.csv")));
    assert_eq!(folder.json("report titled.csv"), report);
}

#[test]
fn a_save_keeps_its_position_for_the_lab_and_what_was_set() {
    let folder = lines();
    let set = "--set unit.swordsman.hitpoints=400";
    folder.run(&format!("run lines.ron --turns 3 --save early.ron {set}")).succeeds();
    assert_eq!(folder.digest("early.ron"), folder.digest(&format!("lines.ron {set}")));
    let ended = folder.json("run lines.ron --save over.ron");
    let report = folder.run("lab over.ron --battles 4 --json").succeeds().says(&["is over"]).json();
    assert_eq!(report["wins"][ended["winner"].as_str().unwrap()], 4);
}

#[test]
fn a_clip_is_a_moving_picture_and_needs_no_display() {
    let folder = lines();
    folder.run("play lines.ron --clip a.gif --size 320x320").succeeds();
    let clip = gif::Decoder::new(std::fs::File::open(folder.path("a.gif")).unwrap()).unwrap();
    assert_eq!(clip.width(), 320);
    let moves = |frame: &gif::Frame| frame.buffer.iter().any(|&index| Some(index) != frame.transparent);
    assert!(clip.into_iter().flatten().filter(moves).count() > 20);
    folder.run("play lines.ron --clip lines.ron").fails(&["lines.ron"]);
}
