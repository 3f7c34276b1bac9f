//! The claims of docs/balance.md, on fixed seeds. The margins leave room for a small change to the engine.

use serde_json::Value;
use std::process::Command;

/// How the first side fared in one variant.
#[derive(Debug)]
struct Outcome {
    win_rate: f64,
    draw_rate: f64,
    lost: f64,
}

fn lab(file: &str, battles: u32, arguments: &[&str]) -> Vec<Outcome> {
    let output = Command::new(env!("CARGO_BIN_EXE_acies"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        // Tests already run side by side.
        .args(["lab", file, "--json", "--jobs", "1", "--battles", &battles.to_string()])
        .args(arguments)
        .output()
        .unwrap();
    assert!(output.status.success(), "{file}: {}", String::from_utf8_lossy(&output.stderr));
    let outcome = |line: &str| {
        let report: Value = serde_json::from_str(line).unwrap();
        let number = |path: &str| report.pointer(path).and_then(Value::as_f64).unwrap();
        Outcome {
            win_rate: number("/sides/0/win_rate"),
            draw_rate: number("/draws") / f64::from(battles),
            lost: number("/sides/0/lost"),
        }
    };
    String::from_utf8(output.stdout).unwrap().lines().map(outcome).collect()
}

fn built_in(name: &str) -> String {
    format!("assets/scenarios/{name}.ron")
}

fn own(name: &str) -> String {
    format!("tests/scenarios/{name}.ron")
}

fn play(file: &str, battles: u32) -> Outcome {
    lab(file, battles, &[]).remove(0)
}

/// Each of `worse`, put in the place of `better`, wins 15 fewer battles in 100 or loses twice the men.
fn assert_better(scenario: &str, better: &str, worse: &[&str]) {
    let outcomes = lab(&built_in(scenario), 50, &["--form", &format!("{better},{}", worse.join(","))]);
    assert_eq!(outcomes.len(), worse.len() + 1);
    let best = &outcomes[0];
    for (name, other) in worse.iter().zip(&outcomes[1..]) {
        let saves_men = best.win_rate >= other.win_rate && 2.0 * best.lost < other.lost;
        assert!(best.win_rate >= other.win_rate + 0.15 || saves_men, "{scenario}: {better} {best:?}, {name} {other:?}");
    }
}

#[test]
fn a_line_beats_a_mob_of_its_own_size() {
    let line = play(&built_in("mob"), 100);
    assert!(line.win_rate >= 0.75, "{line:?}");
}

#[test]
fn a_line_beats_a_slightly_larger_mob() {
    let line = play(&own("mob_26"), 100);
    assert!(line.win_rate > 0.5, "{line:?}");
}

#[test]
fn counters_hold_at_equal_cost() {
    for name in ["spears_horse", "horse_archers", "horse_javelins", "javelins_spears"] {
        let counter = play(&own(name), 30);
        assert!(counter.win_rate >= 0.8, "{name}: {counter:?}");
    }
}

#[test]
fn each_formation_beats_the_same_units_loose_at_its_own_job() {
    for (formation, scenario) in [
        ("box", "last_stand"),
        ("closed_column", "pursuit"),
        ("closed_line", "mob"),
        ("open_column", "road"),
        ("open_line", "marsh"),
        ("skirmish", "skirmishers"),
        ("wedge", "wedge"),
        ("testudo", "testudo"),
        ("phalanx", "phalanx"),
    ] {
        assert_better(scenario, formation, &["loose"]);
    }
}

#[test]
fn each_formation_is_bettered_somewhere() {
    assert_better("mob", "closed_line", &["open_line"]);
    assert_better("pursuit", "closed_column", &["box", "closed_line", "testudo"]);
    assert_better("volleys", "closed_line", &["skirmish"]);
    assert_better("marsh", "open_line", &["wedge", "phalanx"]);
}

#[test]
fn built_in_scenarios_end_and_their_featured_side_usually_wins() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/scenarios")).unwrap();
    for path in folder.map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let battles = if name == "hundreds" { 20 } else { 40 };
        let win_rates = match name {
            "hundreds" => 0.1..=0.9,
            // It is won by a flank attack, which stances do not make. Base's own tests play one.
            "demo" => 0.0..=0.25,
            _ => 0.55..=1.0,
        };
        let first = play(&built_in(name), battles);
        assert!(first.draw_rate <= 0.05 && win_rates.contains(&first.win_rate), "{name}: {first:?}");
    }
}

#[test]
fn an_example_wins_its_own_scenario() {
    for name in ["cantabrian", "feigned_retreat", "schiltron", "shield_wall", "shove", "triple_line"] {
        let first = play(&format!("{name}:{name}"), 30);
        assert!(first.win_rate >= 0.5, "{name}: {first:?}");
    }
}

#[test]
fn every_formation_of_24_swordsmen_has_a_counter() {
    let arguments = ["matrix", "--units", "swordsman=24", "--battles", "40", "--json", "--jobs", "1"];
    let output = Command::new(env!("CARGO_BIN_EXE_acies")).args(arguments).output().unwrap();
    let lines = String::from_utf8(output.stdout).unwrap();
    let rows = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let rows: Vec<Value> = rows.filter(|row| row["against"].is_object()).collect();
    assert!(rows.len() >= 9);
    for row in rows {
        let fewest = row["against"].as_object().unwrap().values().filter_map(|cell| cell["wins"].as_u64()).min();
        assert!(fewest.unwrap() < 20, "{row}");
    }
}

/// Each pair of facings is one battle with its sides listed in either order.
fn assert_even(kind: &str) {
    const BATTLES: u32 = 200;
    // Three and a half standard errors: with eight such checks, a fair engine fails one about once in 300 changes.
    let margin = |battles: u32| 3.5 * 0.5 / f64::from(battles).sqrt();
    let mut first_listed = 0.0;
    let mut seed = 1;
    for facings in [["n", "s"], ["e", "w"], ["ne", "sw"]] {
        let [one, other] = facings.map(|facing| {
            // Mirrors on the same seeds would roll the same dice, and so not be separate trials.
            let first =
                lab(&own(&format!("mirror_{kind}_{facing}")), BATTLES, &["--seed", &seed.to_string()]).remove(0);
            seed += BATTLES;
            assert!(first.draw_rate < 0.05, "{kind} {facing}: {first:?}");
            first.win_rate + first.draw_rate / 2.0
        });
        assert!((one - other).abs() / 2.0 < margin(2 * BATTLES), "{kind}: {facings:?} win {one} and {other}");
        first_listed += (one + other) / 6.0;
    }
    assert!((first_listed - 0.5).abs() < margin(6 * BATTLES), "{kind}: the side listed first wins {first_listed}");
}

#[test]
fn mirrored_lines_are_even() {
    assert_even("line");
}

#[test]
fn mirrored_mobs_are_even() {
    assert_even("loose");
}

#[test]
fn depth_wins_by_pushing_and_mud_ruins_a_phalanx() {
    for (scenario, rule, least) in [("deep_thin", "pushing", 0.2), ("pikes_mud", "disorder", 0.4)] {
        let outcomes = lab(&own(scenario), 60, &["--vary", &format!("rule.{rule}=true,false")]);
        assert!((outcomes[0].win_rate - outcomes[1].win_rate).abs() >= least, "{rule}: {outcomes:?}");
    }
}

/// docs/history.md has the figures on more seeds.
#[test]
fn the_great_battles_come_out_as_they_did_and_for_their_reasons() {
    for name in ["marathon", "leuctra", "cannae", "zama", "cynoscephalae", "carrhae", "pharsalus", "hastings"] {
        // Zama has the narrowest gap, which twenty battles are too few to show.
        let battles = if name == "zama" { 60 } else { 20 };
        let outcomes = lab(&format!("history:{name}"), battles, &["--vary", "setting.what_if=false,true"]);
        let as_it_was = outcomes[0].win_rate;
        let what_if = outcomes[1].win_rate;
        assert!(as_it_was >= 0.6 && what_if <= as_it_was - 0.25, "{name}: {as_it_was} and {what_if}");
    }
}
