//! Imports run one way, as docs/code-map.md says.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const LAYERS: [&str; 12] =
    ["embedded", "grid", "rules", "platform", "ai", "history", "files", "script", "project", "lab", "ui", "cli"];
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

/// The paths that follow `crate::`. A group, as in `crate::ui::{theme, fonts}`, gives a path for each name in it.
fn paths(text: &str) -> impl Iterator<Item = String> {
    let mut found = Vec::new();
    for rest in text.split("crate::").skip(1) {
        let path = rest.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).next().unwrap();
        let Some(group) = rest[path.len()..].strip_prefix('{') else {
            found.push(path.to_owned());
            continue;
        };
        let names = group.split('}').next().unwrap().split(',').map(str::trim);
        found.extend(names.filter(|name| !name.is_empty()).map(|name| format!("{path}{name}")));
    }
    found.into_iter()
}

fn assert_ordered(prefix: &str, order: &[&str]) {
    let rank = |path: &str| {
        order.iter().position(|name| path.strip_prefix(prefix).and_then(|rest| rest.split("::").next()) == Some(name))
    };
    let mut imports = 0;
    for (module, text) in source() {
        for path in paths(&text) {
            if let (Some(own), Some(used)) = (rank(&module), rank(&path)) {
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

/// Takes away the files that import none of those that are left, until none is left or only circles are.
fn assert_no_circles(folder: &str) {
    let mut left = source();
    left.retain(|module, _| module.starts_with(&format!("{folder}::")));
    assert!(left.len() > 50, "only {} files were found in `{folder}`", left.len());
    for (module, text) in &left {
        assert!(!text.contains("super::"), "{module} should import by `crate::{folder}::…`");
        // What a `mod.rs` passes on, or defines, would hide a circle from this test.
        for path in paths(text).filter(|path| path.starts_with(&format!("{folder}::"))) {
            let names_a_file = left.keys().any(|other| is_within(&path, other));
            assert!(names_a_file, "{module} should import {path} from the file that defines it");
        }
    }

    while !left.is_empty() {
        let mut leaves = BTreeSet::new();
        for (module, text) in &left {
            let imports_another = paths(text).any(|path| left.keys().any(|other| is_within(&path, other)));
            if !imports_another {
                leaves.insert(module.clone());
            }
        }
        assert!(!leaves.is_empty(), "a circle is among {:?}", left.keys());
        left.retain(|module, _| !leaves.contains(module));
    }
}

fn is_within(path: &str, module: &str) -> bool {
    format!("{path}::").starts_with(&format!("{module}::"))
}

#[test]
fn no_files_of_script_import_each_other_in_a_circle() {
    assert_no_circles("script");
}

#[test]
fn no_files_of_the_window_import_each_other_in_a_circle() {
    assert_no_circles("ui");
}

/// Cargo would otherwise take two versions without complaint, and the bindings would not fit the library.
#[test]
fn luau_is_built_from_the_version_that_its_bindings_name() {
    assert_eq!(include_str!("../Cargo.lock").matches("name = \"luau0-src\"").count(), 1);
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

#[test]
fn only_the_platform_module_chooses_between_the_desktop_and_the_page() {
    let choosers: Vec<String> =
        source().into_iter().filter(|(_, text)| text.contains("\"emscripten\"")).map(|(module, _)| module).collect();
    assert_eq!(choosers, ["platform::mod"]);
}
