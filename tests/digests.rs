//! Every built-in scenario ends as it did, so that a change meant to keep the results can show that it does.
//!
//! After changing a rule on purpose, run `ACIES_BLESS=1 cargo test --release --test digests`.

use serde_json::Value;
use std::process::Command;

const PINNED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/digests.txt");
const SEEDS: [&str; 3] = ["1", "2", "3"];

/// Runs in an empty folder, so that only built-in content is found.
fn json_lines(arguments: &[&str]) -> Vec<Value> {
    let folder = tempfile::TempDir::new().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_acies"));
    let output = command.current_dir(&folder).args(arguments).arg("--json").output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn digests() -> String {
    let mut table = String::new();
    for scenario in json_lines(&["list"]).iter().filter_map(|line| line["scenario"].as_str()) {
        let digest = |seed| json_lines(&["run", scenario, "--seed", seed])[0]["digest"].as_str().unwrap().to_owned();
        table += &format!("{scenario:<32} {}\n", SEEDS.map(digest).join(" "));
    }
    table
}

#[test]
fn built_in_scenarios_end_with_their_pinned_digests() {
    let digests = digests();
    if std::env::var_os("ACIES_BLESS").is_some() {
        std::fs::write(PINNED, &digests).unwrap();
    }
    let pinned = std::fs::read_to_string(PINNED).unwrap().replace('\r', "");
    let changed: Vec<&str> = digests.lines().filter(|line| !pinned.contains(line)).collect();
    assert!(
        digests == pinned,
        "these differ from tests/digests.txt:\n{}\nIf that is meant, run `ACIES_BLESS=1 cargo test --release --test digests`",
        changed.join("\n")
    );
}
