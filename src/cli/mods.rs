//! `new`, `copy`, `pack` and `list`.

use super::check::warnings_of;
use super::terminal::{Done, Terminal, counted};
use crate::files::{Output, Scenario};
use crate::project::{copy_built_in_mod, write_new_mod};
use crate::rules::Fault;
use crate::script::{self, LoadOptions, ModSource, without_printing};
use serde_json::json;
use std::path::{Path, PathBuf};

/// `pack` names no more than this many of the files that it leaves out.
const MOST_NAMED: usize = 10;

/// The flag that later commands need in order to find the same folder.
fn mods_flag(terminal: &Terminal) -> String {
    let Some(folder) = terminal.project.folders.first() else { return String::new() };
    format!(" --mods {}", shlex::try_quote(&folder.to_string_lossy()).unwrap_or_default())
}

pub fn new(terminal: &mut Terminal, name: &str) -> Done {
    let folder = write_new_mod(terminal.project.first_folder(), name)?;
    let flag = mods_flag(terminal);
    if terminal.library.mods.get(name).is_some_and(|source| source.folder.is_none()) {
        terminal.note(format!("note: it takes the place of the built-in mod `{name}`"));
    }
    terminal.result(&json!({ "mod": name, "folder": folder.to_string_lossy() }), || {
        let commands = [
            format!("show {name}:arrowhead --units swordsman=6,archer=3"),
            format!("test {name}"),
            format!("play {name}:{name}"),
        ];
        let lines = commands.map(|command| format!("  acies {command}{flag}")).join("\n");
        format!("Wrote {}. Try:\n{lines}", folder.display())
    })
}

pub fn copy(terminal: &mut Terminal, name: &str) -> Done {
    let folder = copy_built_in_mod(terminal.project.first_folder(), name)?;
    terminal.result(&json!({ "mod": name, "folder": folder.to_string_lossy() }), || {
        format!("Wrote {}, which now takes the place of the built-in `{name}`.", folder.display())
    })
}

/// Loads only the mod and those that it needs, since faults in the user's other mods would not travel with it.
fn options_for_only(terminal: &Terminal, source: &ModSource) -> LoadOptions {
    let needed = script::search_path(&terminal.library, source);
    let mut options = terminal.project.options.clone();
    options.enabled.push(source.id.clone());
    options.disabled.extend(terminal.library.mods.keys().filter(|other| !needed.contains(other)).cloned());
    options
}

pub fn note_left_out(terminal: &Terminal, files: &[String]) {
    if files.is_empty() {
        return;
    }
    let count = counted(files.len(), "file");
    let named = files[..files.len().min(MOST_NAMED)].join(", ");
    let more = if files.len() > MOST_NAMED { " and more" } else { "" };
    terminal.note(format!("note: left out {count}, which Acies does not read: {named}{more}"));
}

/// `name` may be the path of the mod's folder, as a shell completes it.
pub fn pack(terminal: &mut Terminal, name: &Path, out: Option<&Path>) -> Done {
    let mods = &terminal.library.mods;
    let id = &*name.file_name().unwrap_or_default().to_string_lossy();
    let source = mods.get(id).ok_or_else(|| Fault::unknown("mod", id, mods.keys().map(String::as_str)))?;
    if !source.folder.as_deref().is_some_and(Path::is_dir) {
        return Err(Fault::new(format!("`{id}` is built in or is a zip already, so it has no folder to pack")).into());
    }

    let loaded = without_printing(|| terminal.library.load(&options_for_only(terminal, source)));
    let warnings = without_printing(|| warnings_of(terminal, &loaded));
    terminal.print_warnings(&warnings);
    loaded.into_rules()?;

    let file = out.map_or_else(|| PathBuf::from(format!("{id}.zip")), Path::to_owned);
    let packed = script::pack(&terminal.library, id)?;
    let output = Output::Pack { is_there: script::is_pack_of(id, &file) };
    output.check_target(&file)?;
    terminal.write(output, &file, &packed.to_zip(id)?)?;
    note_left_out(terminal, &packed.left_out);

    terminal.result(&json!({ "mod": id, "file": file.to_string_lossy() }), || {
        let doubts =
            if warnings.is_empty() { String::new() } else { format!(", with {}", counted(warnings.len(), "warning")) };
        format!("Wrote {}{doubts}. It loads as it is from a folder of mods.", file.display())
    })
}

pub fn list(terminal: &mut Terminal) -> Done {
    terminal.warn_of_skipped_files();
    list_mods(terminal)?;
    list_scenarios(terminal)?;

    let mut faults = terminal.library.faults.clone();
    for source in terminal.library.mods.values() {
        faults.extend_from_slice(&source.faults);
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.into()) }
}

fn list_mods(terminal: &Terminal) -> Done {
    if !terminal.json {
        terminal.say("Mods")?;
    }
    for (id, source) in &terminal.library.mods {
        let manifest = &source.manifest;
        let fields = json!({
            "mod": id,
            "version": manifest.version,
            "optional": manifest.optional,
            "folder": source.folder.as_deref().map(Path::to_string_lossy),
            "description": manifest.description,
        });
        let label = if !source.faults.is_empty() {
            format!("{id} (broken)")
        } else if manifest.optional {
            format!("{id} (optional)")
        } else {
            id.clone()
        };
        terminal.result(&fields, || format!("  {label:<32} {}", manifest.description).trim_end().to_owned())?;
    }
    Ok(())
}

fn list_scenarios(terminal: &Terminal) -> Done {
    if !terminal.json {
        terminal.say("\nScenarios")?;
    }
    for (id, document) in terminal.library.scenarios() {
        let Scenario { name, description, .. } = Scenario::parse(&document).unwrap_or_else(|fault| {
            terminal.print_warnings(&[fault]);
            Scenario::default()
        });
        let fields = json!({ "scenario": id, "name": name, "description": description });
        terminal.result(&fields, || format!("  {id:<32} {name}"))?;
    }
    Ok(())
}
