//! `check`.

use super::terminal::{Done, Stop, Terminal, counted};
use crate::embedded;
use crate::project::Opened;
use crate::rules::content::Kind;
use crate::rules::{Fault, StringEnum};
use crate::script::{Loaded, ModSource, left_out};
use serde_json::{Value, json};

pub fn fault_as_json(fault: &Fault) -> Value {
    let origin = fault.origin.clone().unwrap_or_default();
    let [mod_id, file] = [origin.mod_id, origin.file].map(|text| Some(text).filter(|text| !text.is_empty()));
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
    let source_of = |id: &String| loaded.mods.iter().find(|source| source.id == *id);
    let documents = terminal.library.scenarios().into_iter().map(|(_, document)| document);
    let on_disk =
        documents.filter(|document| source_of(&document.origin.mod_id).is_some_and(|source| source.folder.is_some()));
    let try_opening = |document| {
        let opened = Opened::parse(&document)?;
        let needed = opened.load_options(&terminal.library, &terminal.project.options).enabled;
        match needed.iter().all(|id| source_of(id).is_some()) {
            true => opened.fresh_battle(rules)?,
            false => opened.fresh_battle(&opened.load(&terminal.library, &terminal.project.options)?.0)?,
        };
        Ok::<_, Vec<Fault>>(())
    };
    on_disk.filter_map(|document| try_opening(document).err()).flatten().collect()
}

pub fn warnings_of(terminal: &Terminal, loaded: &Loaded) -> Vec<Fault> {
    [loaded.warnings.clone(), loaded.lints(), scenario_faults(terminal, loaded)].concat()
}

/// Anything but a built-in mod, or a copy of one whose Lua has not been changed.
fn is_own_work(source: &ModSource) -> bool {
    let built_in = |file| embedded::mods().get_file(format!("{}/{file}", source.id))?.contents_utf8();
    let is_changed = source.lua.iter().any(|(file, lua)| built_in(file) != Some(&*lua.document.text));
    is_changed || embedded::mods().get_dir(&source.id).is_none()
}

/// A line for each of the user's own mods that is switched off.
fn unchecked(terminal: &Terminal, loaded: &Loaded) -> String {
    let out = left_out(&terminal.library, &terminal.project.options.enabled, &terminal.project.options.disabled);
    let is_off = |id: &&String| is_own_work(&terminal.library.mods[*id]) && loaded.mods.iter().all(|on| on.id != **id);
    let line = |id| match out.get(id) {
        Some(why) => format!("\nThe mod `{id}` was not checked: {why}."),
        None => format!("\nThe mod `{id}` is off, so it was not checked: add `--enable {id}`."),
    };
    terminal.library.mods.keys().filter(is_off).map(line).collect()
}

pub fn check(terminal: &mut Terminal, strict: bool) -> Done {
    let loaded = terminal.library.load(&terminal.options_naming([]));
    let warnings = warnings_of(terminal, &loaded);
    let ok = loaded.errors.is_empty() && (warnings.is_empty() || !strict);
    terminal.diagnose(&loaded.errors, false);
    terminal.diagnose(&warnings, true);

    let ids: serde_json::Map<String, Value> =
        Kind::ALL.iter().map(|&kind| (kind.to_string(), json!(loaded.names.ids(kind)))).collect();
    let [errors, listed_warnings] =
        [&loaded.errors, &warnings].map(|faults| faults.iter().map(fault_as_json).collect::<Vec<_>>());
    let mods: Vec<&str> = loaded.mods.iter().map(|source| source.id.as_str()).collect();
    terminal.result(
        &json!({ "ok": ok, "errors": errors, "warnings": listed_warnings, "mods": mods, "ids": ids }),
        || {
            let registered = [Kind::Unit, Kind::Formation, Kind::Skill, Kind::Stance]
                .map(|kind| counted(loaded.names.ids(kind).len(), kind.as_str()));
            let faults = format!("{}, {}", counted(errors.len(), "error"), counted(warnings.len(), "warning"));
            if ok {
                format!("ok: {} with {}; {faults}", counted(mods.len(), "mod"), registered.join(", "))
                    + &unchecked(terminal, &loaded)
            } else {
                format!("failed: {faults}")
            }
        },
    )?;
    if ok { Ok(()) } else { Err(Stop::Failed) }
}
