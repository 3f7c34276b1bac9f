//! A temporary mod with one of everything, and the running of its tests.

use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use tempfile::TempDir;

const SCENARIO: &str = r#"(version: 1, size: (4, 4), sides: [(name: "sample")])"#;

pub struct SampleMod(TempDir);

pub struct Run {
    /// For each test file that ran, its errors.
    pub errors: BTreeMap<String, Vec<String>>,
    /// What Lua printed.
    pub printed: String,
}

impl SampleMod {
    pub fn new() -> Self {
        let sample = Self(TempDir::new().unwrap());
        // Empty mods take the places of the built-in ones, so that no change to their content bears on these tests.
        for built_in in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/mods")).unwrap() {
            let folder = sample.0.path().join("mods").join(built_in.unwrap().file_name());
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join("mod.ron"), "()").unwrap();
        }
        // The helpers remember what callbacks are given, which only a file under `tests` may do.
        sample.write("tests/sample.lua", include_str!("lua/sample.lua"));
        sample.write("scenarios/sample.ron", SCENARIO);
        let picture = include_bytes!("../../mods/fantasy/art/spark.png");
        fs::write(sample.0.path().join("mods/base/sample.png"), picture).unwrap();
        sample
    }

    pub fn write(&self, file: &str, text: &str) {
        let path = self.0.path().join("mods/base").join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn test(&self) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_acies"));
        let output = command.args(["test", "base", "--json"]).current_dir(self.0.path()).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{}: {printed}", output.status);

        let mut errors = BTreeMap::<_, Vec<_>>::new();
        for line in String::from_utf8(output.stdout).unwrap().lines() {
            let outcome: Value = serde_json::from_str(line).unwrap();
            if let Some(file) = outcome["file"].as_str()
                && let Some(faults) = outcome["errors"].as_array()
            {
                let describe = |fault: &Value| {
                    format!("{}:{}: {}", fault["file"], fault["line"], fault["message"].as_str().unwrap())
                };
                errors.entry(file.to_owned()).or_default().extend(faults.iter().map(describe));
            }
        }
        assert!(!errors.is_empty(), "no test ran: {printed}");
        Run { errors, printed }
    }
}
