//! `new`, `copy`, `pack` and `list`.

use super::check::warnings_of;
use super::terminal::{Done, Terminal, counted};
use crate::files::{Output, Scenario};
use crate::project::{copy_built_in_mod, write_new_mod};
use crate::rules::Fault;
use crate::script::{self, unprinted};
use serde_json::json;
use std::path::{Path, PathBuf};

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
        format!(
            "Wrote {}. Try:\n{}",
            folder.display(),
            commands.map(|command| format!("  acies {command}{flag}")).join("\n")
        )
    })
}

pub fn copy(terminal: &mut Terminal, name: &str) -> Done {
    let folder = copy_built_in_mod(terminal.project.first_folder(), name)?;
    terminal.result(&json!({ "mod": name, "folder": folder.to_string_lossy() }), || {
        format!("Wrote {}, which now takes the place of the built-in `{name}`.", folder.display())
    })
}

/// `name` may be the path of the mod's folder, as a shell completes it.
pub fn pack(terminal: &mut Terminal, name: &Path, out: Option<&Path>) -> Done {
    let mods = &terminal.library.mods;
    let id = &*name.file_name().unwrap_or_default().to_string_lossy();
    let source = mods.get(id).ok_or_else(|| Fault::unknown("mod", id, mods.keys().map(String::as_str)))?;
    let no_folder = || Fault::new(format!("`{id}` is built in or is a zip already, so it has no folder to pack"));
    let folder = source.folder.as_ref().filter(|folder| folder.is_dir()).ok_or_else(no_folder)?;
    let mut options = terminal.project.options.clone();
    options.enabled.push(id.to_owned());
    // Faults of the user's other mods would not travel with it.
    let needed = script::search_path(&terminal.library, source);
    options.disabled.extend(mods.keys().filter(|other| !needed.contains(other)).cloned());
    let loaded = unprinted(|| terminal.library.load(&options));
    let warnings = unprinted(|| warnings_of(terminal, &loaded));
    terminal.diagnose(&warnings, true);
    loaded.into_rules()?;
    let file = out.map_or_else(|| PathBuf::from(format!("{id}.zip")), Path::to_owned);
    let packed = script::pack(id, folder)?;
    let output = Output::Pack { is_there: script::is_pack_of(id, &file) };
    output.check_target(&file)?;
    terminal.write(output, &file, &packed.zip)?;
    if !packed.left_out.is_empty() {
        const MOST_NAMED: usize = 10;
        let named = packed.left_out[..packed.left_out.len().min(MOST_NAMED)].join(", ");
        let more = if packed.left_out.len() > MOST_NAMED { " and more" } else { "" };
        terminal.note(format!(
            "note: left out {}, which Acies does not read: {named}{more}",
            counted(packed.left_out.len(), "file")
        ));
    }
    terminal.result(&json!({ "mod": id, "file": file.to_string_lossy() }), || {
        let doubts =
            if warnings.is_empty() { String::new() } else { format!(", with {}", counted(warnings.len(), "warning")) };
        format!("Wrote {}{doubts}. It loads as it is from a folder of mods.", file.display())
    })
}

pub fn list(terminal: &mut Terminal) -> Done {
    let heading = |text: &str| if terminal.json { Ok(()) } else { terminal.say(text) };
    terminal.warn_of_strays();
    heading("Mods")?;
    let mut faults = terminal.library.faults.clone();
    for (id, source) in &terminal.library.mods {
        let optional = source.manifest.optional;
        let description = &source.manifest.description;
        let folder = source.folder.as_deref().map(Path::to_string_lossy);
        let fields = json!({ "mod": id, "version": source.manifest.version, "optional": optional, "folder": folder, "description": description });
        let label = match optional {
            _ if !source.faults.is_empty() => format!("{id} (broken)"),
            true => format!("{id} (optional)"),
            false => id.clone(),
        };
        faults.extend(source.faults.iter().cloned());
        terminal.result(&fields, || format!("  {label:<32} {description}").trim_end().to_owned())?;
    }
    heading("\nScenarios")?;
    for (id, document) in terminal.library.scenarios() {
        let Scenario { name, description, .. } = Scenario::parse(&document).unwrap_or_else(|fault| {
            terminal.diagnose(&[fault], true);
            Scenario::default()
        });
        terminal.result(&json!({ "scenario": id, "name": name, "description": description }), || {
            format!("  {id:<32} {name}")
        })?;
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.into()) }
}
