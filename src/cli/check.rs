//! `check`.

use super::terminal::{Done, Stop, Terminal, counted};
use crate::embedded;
use crate::files::Document;
use crate::project::Opened;
use crate::rules::content::{Kind, Ruleset};
use crate::rules::{Fault, StringEnum};
use crate::script::{Loaded, ModSource, left_out};
use serde_json::{Value, json};
use std::rc::Rc;

pub fn fault_as_json(fault: &Fault) -> Value {
    let origin = fault.origin.clone().unwrap_or_default();
    let unless_empty = |text: String| if text.is_empty() { None } else { Some(text) };
    let mod_id = unless_empty(origin.mod_id);
    let file = unless_empty(origin.file);
    let mut fields = json!({ "mod": mod_id, "file": file, "line": origin.line, "message": fault.explanation() });
    let trail = fault.notes(ToString::to_string);
    if !trail.is_empty() {
        fields["trail"] = json!(trail);
    }
    fields
}

/// A scenario that does not open leaves the rules sound, so its faults are warnings.
fn scenario_faults(terminal: &Terminal, loaded: &Loaded) -> Vec<Fault> {
    let Some(rules) = &loaded.rules else { return Vec::new() };
    let mut faults = Vec::new();
    for (_, document) in terminal.library.scenarios() {
        let owner = loaded.mods.iter().find(|source| source.id == document.origin.mod_id);
        let is_on_disk = owner.is_some_and(|source| source.folder.is_some());
        if is_on_disk && let Err(found) = try_scenario(terminal, &document, loaded, rules) {
            faults.extend(found);
        }
    }
    faults
}

/// Sets the scenario out. The mods are loaded again only if it needs one that is not loaded.
fn try_scenario(
    terminal: &Terminal,
    document: &Document,
    loaded: &Loaded,
    rules: &Rc<Ruleset>,
) -> Result<(), Vec<Fault>> {
    let opened = Opened::parse(document)?;
    let needed = opened.load_options(&terminal.library, &terminal.project.options).enabled;
    if needed.iter().all(|id| is_loaded(loaded, id)) {
        opened.fresh_battle(rules)?;
    } else {
        let (own_rules, _) = opened.load(&terminal.library, &terminal.project.options)?;
        opened.fresh_battle(&own_rules)?;
    }
    Ok(())
}

fn is_loaded(loaded: &Loaded, id: &str) -> bool {
    loaded.mods.iter().any(|source| source.id == id)
}

pub fn warnings_of(terminal: &Terminal, loaded: &Loaded) -> Vec<Fault> {
    [loaded.warnings.clone(), loaded.lints(), scenario_faults(terminal, loaded)].concat()
}

/// A mod is the user's own unless it is built in, or is a copy of a built-in one with its Lua unchanged.
fn is_own_work(source: &ModSource) -> bool {
    let built_in = |file| embedded::mods().get_file(format!("{}/{file}", source.id))?.contents_utf8();
    let is_changed = source.lua.iter().any(|(file, lua)| built_in(file) != Some(&*lua.document.text));
    is_changed || embedded::mods().get_dir(&source.id).is_none()
}

/// A line for each of the user's own mods that is switched off.
fn unchecked(terminal: &Terminal, loaded: &Loaded) -> String {
    let options = &terminal.project.options;
    let reasons = left_out(&terminal.library, &options.enabled, &options.disabled);
    let mut lines = String::new();
    for (id, source) in &terminal.library.mods {
        if is_own_work(source) && !is_loaded(loaded, id) {
            lines += &match reasons.get(id) {
                Some(why) => format!("\nThe mod `{id}` was not checked: {why}."),
                None => format!("\nThe mod `{id}` is off, so it was not checked: add `--enable {id}`."),
            };
        }
    }
    lines
}

fn describe(terminal: &Terminal, loaded: &Loaded, warnings: &[Fault], ok: bool) -> String {
    let faults = format!("{}, {}", counted(loaded.errors.len(), "error"), counted(warnings.len(), "warning"));
    if !ok {
        return format!("failed: {faults}");
    }
    let mods = counted(loaded.mods.len(), "mod");
    let kinds = [Kind::Unit, Kind::Formation, Kind::Skill, Kind::Stance];
    let registered = kinds.map(|kind| counted(loaded.names.ids(kind).len(), kind.as_str())).join(", ");
    format!("ok: {mods} with {registered}; {faults}{}", unchecked(terminal, loaded))
}

pub fn check(terminal: &mut Terminal, strict: bool) -> Done {
    let loaded = terminal.library.load(&terminal.options_providing([]));
    let warnings = warnings_of(terminal, &loaded);
    let ok = loaded.errors.is_empty() && (warnings.is_empty() || !strict);
    terminal.print_errors(&loaded.errors);
    terminal.print_warnings(&warnings);

    let ids: serde_json::Map<String, Value> =
        Kind::ALL.iter().map(|&kind| (kind.to_string(), json!(loaded.names.ids(kind)))).collect();
    let as_json = |faults: &[Fault]| faults.iter().map(fault_as_json).collect::<Vec<_>>();
    let mods: Vec<&str> = loaded.mods.iter().map(|source| source.id.as_str()).collect();
    let fields = json!({
        "ok": ok,
        "errors": as_json(&loaded.errors),
        "warnings": as_json(&warnings),
        "mods": mods,
        "ids": ids,
    });
    terminal.result(&fields, || describe(terminal, &loaded, &warnings, ok))?;
    if ok { Ok(()) } else { Err(Stop::Failed) }
}
