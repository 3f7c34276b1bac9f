//! Imports run one way, as docs/code-map.md says.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const LAYERS: [&str; 12] =
    ["embedded", "grid", "rules", "ai", "history", "files", "script", "watch", "project", "lab", "ui", "cli"];
const SCRIPT_FOLDERS: [&str; 8] = ["syntax", "vm", "mods", "value", "api", "load", "testing", "authoring"];

/// Each module under a folder, as `script::vm::host`, with its text up to its tests.
fn modules(folder: &Path, name: &str) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let own = if name.is_empty() { stem.to_owned() } else { format!("{name}::{stem}") };
        if stem == "tests" {
            continue;
        } else if path.is_dir() {
            found.extend(modules(&path, &own));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            found.insert(own, text.split("mod tests").next().unwrap().to_owned());
        }
    }
    found
}

fn source() -> BTreeMap<String, String> {
    modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "")
}

/// The paths that follow `crate::`.
fn paths(text: &str) -> impl Iterator<Item = &str> {
    text.split("crate::")
        .skip(1)
        .filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).next())
}

fn assert_ordered(prefix: &str, order: &[&str]) {
    let rank = |path: &str| {
        order.iter().position(|name| path.strip_prefix(prefix).and_then(|rest| rest.split("::").next()) == Some(name))
    };
    let mut imports = 0;
    for (module, text) in source() {
        for path in paths(&text) {
            if let (Some(own), Some(used)) = (rank(&module), rank(path)) {
                assert!(used <= own, "{module} uses {path}");
                imports += 1;
            }
        }
    }
    assert!(imports > 100, "only {imports} imports were found");
}

#[test]
fn each_layer_uses_only_those_before_it() {
    assert_ordered("", &LAYERS);
    assert_ordered("script::", &SCRIPT_FOLDERS);
}

#[test]
fn no_files_of_script_import_each_other_in_a_circle() {
    let mut left = source();
    left.retain(|module, _| module.starts_with("script::"));
    assert!(left.values().all(|text| !text.contains("super::")), "in `script`, import by `crate::script::…`");
    while !left.is_empty() {
        let uses =
            |text: &str, other: &str| paths(text).any(|path| format!("{path}::").starts_with(&format!("{other}::")));
        let is_leaf = |text: &str| !left.keys().any(|other| uses(text, other));
        let leaves: BTreeSet<String> =
            left.iter().filter(|(_, text)| is_leaf(text)).map(|(name, _)| name.clone()).collect();
        assert!(!leaves.is_empty(), "a circle is among {:?}", left.keys());
        left.retain(|module, _| !leaves.contains(module));
    }
}

#[test]
fn battles_use_no_maths_that_differs_between_systems() {
    let calls = [
        "sin", "cos", "tan", "sin_cos", "atan", "atan2", "exp", "ln", "log", "log2", "log10", "powf", "hypot", "cbrt",
        "mul_add",
    ];
    for (module, text) in source().iter().filter(|(module, _)| !module.starts_with("ui::")) {
        let found = calls.iter().find(|call| text.contains(&format!(".{call}(")));
        assert_eq!(found, None, "{module} should call `libm`");
    }
}
