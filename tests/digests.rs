//! Every built-in scenario ends as it did, so that a change meant to keep the results can show that it does.
//!
//! After changing a rule on purpose, run `ACIES_BLESS=1 cargo test --release --test digests`.

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const PINNED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/digests.txt");
const MODS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/mods");
const SEEDS: [&str; 3] = ["1", "2", "3"];

fn json_lines(folder: &Path, arguments: &[&str]) -> Vec<Value> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_acies"));
    let output = command.current_dir(folder).args(arguments).arg("--json").output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn scenarios(folder: &Path) -> Vec<String> {
    json_lines(folder, &["list"]).iter().filter_map(|line| line["scenario"].as_str()).map(str::to_owned).collect()
}

fn digest(folder: &Path, scenario: &str, seed: &str) -> String {
    json_lines(folder, &["run", scenario, "--seed", seed])[0]["digest"].as_str().unwrap().to_owned()
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_under(&path));
        } else {
            files.push(path);
        }
    }
    files
}

#[test]
fn built_in_scenarios_end_with_their_pinned_digests() {
    // Only built-in content is found from an empty folder.
    let empty = TempDir::new().unwrap();
    let mut digests = String::new();
    for scenario in scenarios(empty.path()) {
        let of_each_seed = SEEDS.map(|seed| digest(empty.path(), &scenario, seed));
        digests += &format!("{scenario:<32} {}\n", of_each_seed.join(" "));
    }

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

/// Built-in Lua is compiled without the guards that a user's gets. A comment at the end of a file makes it a user's.
///
/// This also fails if a file was added to `mods/` and is not built in yet. Cargo does not notice a new file, so run
/// `touch src/main.rs`.
#[test]
fn built_in_mods_play_as_a_users_copy_of_them_does() {
    let with_copies = TempDir::new().unwrap();
    for file in files_under(Path::new(MODS)) {
        let mut contents = std::fs::read(&file).unwrap();
        if file.extension().is_some_and(|extension| extension == "lua") {
            contents.extend(b"\n-- This is a copy.\n");
        }
        let copy = with_copies.path().join("mods").join(file.strip_prefix(MODS).unwrap());
        std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
        std::fs::write(copy, contents).unwrap();
    }

    let empty = TempDir::new().unwrap();
    let scenarios = scenarios(empty.path());
    assert!(scenarios.len() > 20, "only {scenarios:?} were found");
    for scenario in scenarios {
        assert_eq!(digest(with_copies.path(), &scenario, "1"), digest(empty.path(), &scenario, "1"), "{scenario}");
    }
}
