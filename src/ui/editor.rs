//! Opens a `file:line` in the user's editor.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::files::Document;
use crate::platform::{IS_PAGE, open_with_the_system};
use crate::rules::Origin;
use crate::script::Library;
use crate::ui::page::messages::ToPage;

const COPY_NOTICE: &str = "That mod has no folder, so this is a copy of its file, and changes to it do nothing. `acies copy MOD` gives you a built-in mod to change.";

/// With no editor named, the first of these that is installed is used. All have a window, and can go to a line.
const USUAL_EDITORS: [&str; 12] = [
    "code",
    "codium",
    "cursor",
    "zed",
    "subl",
    "kate",
    "gnome-text-editor",
    "gedit",
    "notepad++",
    "C:/Program Files/Notepad++/notepad++.exe",
    "C:/Program Files/Sublime Text/subl.exe",
    "/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code",
];

/// Opens a place that is written as in a fault, such as `base/units.lua:12:3`. It may return a notice for the user.
pub fn open(library: &Library, place: &str) -> io::Result<Option<String>> {
    let (name, line) = split_line_number(place);
    if IS_PAGE {
        open_in_page(library, name, line)?;
        return Ok(None);
    }
    let file = file_on_disk(library, name)?;
    let path = std::path::absolute(file.path)?;
    // A missing file is an error here, since an editor would quietly open an empty one.
    path.metadata()?;

    match editor_command().or_else(usual_editor).as_deref() {
        Some([editor, options @ ..]) => {
            // On Windows `code` is a script, which `Command` would not find by its bare name.
            let program =
                which::which(editor).map_err(|_| io::Error::other(format!("there is no program `{editor}`")))?;
            let mut child = Command::new(program).args(options).args(arguments_for(editor, &path, line)).spawn()?;
            // Waiting for the editor keeps it from becoming a zombie process when it ends.
            std::thread::spawn(move || child.wait());
        }
        _ => open_with_the_system(&path)?,
    }

    if file.is_copy { Ok(Some(COPY_NOTICE.to_owned())) } else { Ok(None) }
}

/// `name` is either a path, or the id of a mod and the name of its file.
fn open_in_page(library: &Library, name: &str, line: u32) -> io::Result<()> {
    for source in library.mods.values() {
        for Document { origin, text } in source.documents() {
            if origin.to_string() == name || library.path_of(origin) == name {
                ToPage::Edit { mod_id: &source.id, file: &origin.file, line, text }.send();
                return Ok(());
            }
        }
    }
    Err(io::Error::other("it is not a file of a mod"))
}

/// Splits `file:line:column` into the file and the line. With no numbers, the line is 1.
fn split_line_number(place: &str) -> (&str, u32) {
    let mut name = place;
    let mut line = 1;
    while let Some((before, last_part)) = name.rsplit_once(':')
        && let Ok(number) = last_part.parse()
    {
        name = before;
        line = number;
    }
    (name, line)
}

struct FileOnDisk {
    path: PathBuf,
    /// Whether it is a temporary copy, so that editing it would change nothing.
    is_copy: bool,
}

/// Finds the file for a name such as `base/units.lua`. A name that is in no mod is taken as a path.
/// The file of a mod that has no folder, such as a built-in one, is copied to a temporary folder.
fn file_on_disk(library: &Library, name: &str) -> io::Result<FileOnDisk> {
    let (mod_id, file) = name.split_once('/').unwrap_or_default();
    let origin = Origin { mod_id: mod_id.to_owned(), file: file.to_owned(), line: None };
    let Some(document) = library.document(&origin) else {
        return Ok(FileOnDisk { path: name.into(), is_copy: false });
    };

    let has_folder = library.mods[mod_id].folder.as_ref().is_some_and(|folder| folder.is_dir());
    if has_folder {
        return Ok(FileOnDisk { path: library.path_of(&origin).into(), is_copy: false });
    }

    let folder = tempfile::Builder::new().prefix("acies-copy-").tempdir()?.keep();
    let path = folder.join(Path::new(file).file_name().unwrap_or_default());
    std::fs::write(&path, &*document.text)?;
    Ok(FileOnDisk { path, is_copy: true })
}

/// The program and the options that `VISUAL` names, or else `EDITOR`.
fn editor_command() -> Option<Vec<String>> {
    let command = non_blank_variable("VISUAL").or_else(|| non_blank_variable("EDITOR"))?;
    // The path of a program may have spaces in it, and must then not be split.
    if Path::new(&command).is_file() {
        return Some(vec![command]);
    }
    // On Windows a backslash is part of a path, and escapes nothing.
    shlex::split(&if cfg!(windows) { command.replace('\\', "/") } else { command })
}

fn usual_editor() -> Option<Vec<String>> {
    let editor = USUAL_EDITORS.into_iter().find(|editor| which::which(editor).is_ok())?;
    Some(vec![editor.to_owned()])
}

fn non_blank_variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

/// The arguments that make an editor open a file at a line.
fn arguments_for(editor: &str, path: &Path, line: u32) -> Vec<String> {
    let name = Path::new(editor).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let path = path.display();
    match name.as_str() {
        "code" | "code-insiders" | "codium" | "cursor" => vec!["-g".to_owned(), format!("{path}:{line}")],
        "subl" | "sublime_text" | "zed" | "hx" => vec![format!("{path}:{line}")],
        "kate" | "idea" | "idea64" | "rustrover" | "rustrover64" => {
            vec!["--line".to_owned(), line.to_string(), path.to_string()]
        }
        "notepad++" => vec![format!("-n{line}"), path.to_string()],
        "notepad" => vec![path.to_string()],
        _ => vec![format!("+{line}"), path.to_string()],
    }
}
