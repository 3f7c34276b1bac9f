//! `test`.

use super::check::fault_as_json;
use super::terminal::{Done, Stop, Terminal};
use crate::rules::Fault;
use crate::script::{ModSource, left_out, run_test_file};
use serde_json::json;

/// If none is named, the mods on disk are tested. If there are none of those either, the built-in ones are.
fn mods_to_test<'a>(terminal: &'a Terminal, names: &[String]) -> Result<Vec<&'a ModSource>, Fault> {
    let mods = &terminal.library.mods;
    let mut chosen: Vec<&ModSource> = Vec::new();
    for name in names {
        chosen.push(mods.get(name).ok_or_else(|| Fault::unknown("mod", name, mods.keys().map(String::as_str)))?);
    }
    if !chosen.is_empty() {
        return Ok(chosen);
    }

    let any_on_disk = !terminal.project.folders.is_empty() || mods.values().any(|source| source.folder.is_some());
    let unloaded = left_out(&terminal.library, &terminal.project.options.enabled, &terminal.project.options.disabled);
    for source in mods.values() {
        if (source.folder.is_some() || !any_on_disk) && !unloaded.contains_key(&source.id) {
            chosen.push(source);
        }
    }
    Ok(chosen)
}

pub fn test(terminal: &mut Terminal, names: &[String], filter: &str) -> Done {
    if !terminal.library.faults.is_empty() {
        return Err(terminal.library.faults.clone().into());
    }
    terminal.print_warnings(&terminal.library.warnings);

    let mut passed = 0;
    let mut failed = 0;
    let mut shown = Vec::new();
    for source in mods_to_test(terminal, names)? {
        for file in source.test_files() {
            for outcome in run_test_file(&terminal.library, &terminal.project.options, &source.id, file, filter) {
                let ok = outcome.faults.is_empty();
                if ok {
                    passed += 1;
                } else {
                    failed += 1;
                }

                let fields = json!({
                    "mod": source.id,
                    "file": file,
                    "line": outcome.origin.line,
                    "title": outcome.title,
                    "ok": ok,
                    "errors": outcome.faults.iter().map(fault_as_json).collect::<Vec<_>>(),
                });
                let verdict = if ok { "ok  " } else { "FAIL" };
                terminal.result(&fields, || format!("{verdict} {}/{file}: {}", source.id, outcome.title))?;

                // A mod that does not load fails each of its test files, and once is enough to say why.
                if outcome.faults != shown && !ok {
                    terminal.print_errors(&outcome.faults);
                    shown = outcome.faults;
                }
            }
        }
    }

    if passed + failed == 0 {
        let hint = if filter.is_empty() {
            "tests are `acies.test` calls in files under a mod's `tests` folder"
        } else {
            "no file name or title holds the filter's text"
        };
        terminal.print_errors(&[Fault::new("no tests ran").hint(hint)]);
    }
    terminal.result(&json!({ "passed": passed, "failed": failed }), || format!("{passed} passed, {failed} failed"))?;
    if passed > 0 && failed == 0 { Ok(()) } else { Err(Stop::Failed) }
}
