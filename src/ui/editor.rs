//! Opening a `file:line` in the user's editor.

use crate::rules::Origin;
use crate::script::Library;
use std::path::{Path, PathBuf};

/// The arguments by which an editor is told a line.
fn arguments(editor: &str, path: &Path, line: u32) -> Vec<String> {
    let name = Path::new(editor).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let path = path.display();
    match name.as_str() {
        "code" | "codium" | "cursor" => vec!["-g".to_owned(), format!("{path}:{line}")],
        "subl" | "zed" | "hx" => vec![format!("{path}:{line}")],
        "kate" | "idea" => vec!["--line".to_owned(), line.to_string(), path.to_string()],
        "notepad++" => vec![format!("-n{line}"), path.to_string()],
        "notepad" => vec![path.to_string()],
        _ => vec![format!("+{line}"), path.to_string()],
    }
}

/// A file that is in no folder is opened as a copy.
fn file_for(library: &Library, shown: &str) -> std::io::Result<(PathBuf, bool)> {
    let (mod_id, file) = shown.split_once('/').unwrap_or_default();
    let origin = Origin { mod_id: mod_id.to_owned(), file: file.to_owned(), line: None };
    let Some(document) = library.document(&origin) else { return Ok((shown.into(), false)) };
    if library.mods[mod_id].folder.as_ref().is_some_and(|folder| folder.is_dir()) {
        return Ok((library.path_of(&origin).into(), false));
    }
    let copy = tempfile::Builder::new()
        .prefix("acies-copy-")
        .tempdir()?
        .keep()
        .join(Path::new(file).file_name().unwrap_or_default());
    std::fs::write(&copy, &*document.text).map(|()| (copy, true))
}

/// `place` is as a fault shows it. Gives what the user should know, if anything.
pub fn open(library: &Library, place: &str) -> std::io::Result<Option<String>> {
    let mut shown = place;
    let mut line = 1;
    while let Some((before, number)) =
        shown.rsplit_once(':').and_then(|(before, last)| Some((before, last.parse().ok()?)))
    {
        (shown, line) = (before, number);
    }
    let (path, is_copy) = file_for(library, shown)?;
    let path = std::path::absolute(path)?;
    path.metadata()?;
    let named = ["VISUAL", "EDITOR"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok().filter(|editor| !editor.trim().is_empty()));
    let words =
        named.and_then(|editor| if Path::new(&editor).is_file() { Some(vec![editor]) } else { shlex::split(&editor) });
    match words.as_deref() {
        Some([editor, options @ ..]) => {
            let mut child =
                std::process::Command::new(editor).args(options).args(arguments(editor, &path, line)).spawn()?;
            std::thread::spawn(move || child.wait());
        }
        _ => open::that_detached(&path)?,
    }
    Ok(is_copy.then(|| "That file is built in, so this is a copy. `acies copy MOD` writes one that counts".to_owned()))
}
