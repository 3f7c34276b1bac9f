//! `share`.

use super::mods::note_left_out;
use super::terminal::{Done, Terminal};
use crate::files::Output;
use crate::project::sharing;
use crate::script::is_shared_file;
use serde_json::json;
use std::path::{Path, PathBuf};

/// A scenario such as `my_mod:duel` gives `duel.acies`. A name with another ending gets this one after it.
fn file_to_write(opened: &Path, out: Option<&Path>) -> PathBuf {
    let stem = opened.file_stem().unwrap_or_default().to_string_lossy();
    let mut file = out.unwrap_or(Path::new(stem.rsplit(':').next().unwrap_or_default())).to_owned();
    if !is_shared_file(&file) {
        file.as_mut_os_string().push(".acies");
    }
    file
}

pub fn share(terminal: &mut Terminal, name: &Path, out: Option<&Path>) -> Done {
    let file = file_to_write(name, out);
    Output::Shared.check_target(&file)?;
    let opened = terminal.open(name)?;
    let sharing = sharing::share(&terminal.library, &terminal.project.options, &opened)?;
    terminal.write(Output::Shared, &file, &sharing.zip)?;

    note_left_out(terminal, &sharing.left_out);
    if !sharing.unneeded_mods.is_empty() {
        let ids = sharing.unneeded_mods.join(", ");
        terminal
            .note(format!("note: left out the mods that the battle does not use: {ids}; `--enable MOD` puts one in"));
    }
    terminal.result(&json!({ "file": file.to_string_lossy(), "mods": sharing.mods }), || {
        format!("Wrote {}. {}", file.display(), sharing.describe_mods())
    })
}
