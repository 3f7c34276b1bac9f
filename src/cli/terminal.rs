//! Results to stdout, diagnostics to stderr, and the exit status.

use crate::files::{Document, Output};
use crate::project::{Opened, Project, sharing};
use crate::rules::content::Kind;
use crate::rules::{Fault, printable};
use crate::script::{Library, LoadOptions, is_shared_file, render};
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

/// Why a command did not succeed.
pub enum Stop {
    Faults(Vec<Fault>),
    /// The command's output has already said why.
    Failed,
    /// The signal of this number told it to stop.
    Interrupted(u8),
    /// The results could not be written to stdout.
    Output(std::io::Error),
}

pub type Done = Result<(), Stop>;

impl From<Vec<Fault>> for Stop {
    fn from(faults: Vec<Fault>) -> Self {
        Self::Faults(faults)
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Faults(vec![fault])
    }
}

pub struct Terminal<'a> {
    pub project: &'a Project,
    pub library: Library,
    pub json: bool,
    /// The file outside the mods that faults may point into.
    pub document: Option<Document>,
}

impl<'a> Terminal<'a> {
    pub fn new(project: &'a Project, library: Library, json: bool) -> Self {
        Self { project, library, json, document: None }
    }

    /// Says what the folders of mods hold that was passed over.
    pub fn warn_of_skipped_files(&self) {
        self.print_warnings(&self.library.warnings);
    }

    pub fn open(&mut self, file: &Path) -> Result<Opened, Fault> {
        self.warn_of_skipped_files();
        if is_shared_file(file) {
            sharing::use_shared(&mut self.library, &sharing::read_shared(file)?);
        }
        Opened::parse(self.document.insert(Opened::find(&self.library, file)?))
    }

    /// The project's options, with the optional mods switched on that these names or its `--set` paths need.
    pub fn options_providing(&self, names: impl IntoIterator<Item = (Kind, String)>) -> LoadOptions {
        let mut options = self.project.options.clone();
        self.library.switch_on_providers(&mut options, names);
        options
    }

    /// Says how the mods differ from those that a save was made with.
    pub fn warn_of_changes(&self, notes: Vec<String>) {
        self.print_warnings(&notes.into_iter().map(Fault::new).collect::<Vec<_>>());
    }

    pub fn say(&self, line: impl Display) -> Done {
        writeln!(std::io::stdout(), "{}", printable(&line.to_string())).map_err(Stop::Output)
    }

    /// Prints one result, as JSON if that was asked for and otherwise as text.
    pub fn result(&self, fields: &impl serde::Serialize, text: impl FnOnce() -> String) -> Done {
        if !self.json {
            return self.say(text());
        }
        let json = serde_json::to_string(fields).map_err(|error| Stop::Output(error.into()))?;
        self.say(json)
    }

    pub fn note(&self, line: impl Display) {
        // With stderr gone there is nowhere left to say so.
        let _ = writeln!(std::io::stderr(), "{}", printable(&line.to_string()));
    }

    pub fn print_errors(&self, faults: &[Fault]) {
        self.print_faults(faults, false);
    }

    pub fn print_warnings(&self, faults: &[Fault]) {
        self.print_faults(faults, true);
    }

    fn print_faults(&self, faults: &[Fault], are_warnings: bool) {
        let styled = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        for fault in faults {
            // This does not use `note`, which would take the colours for a mod's own escape codes.
            let text = render(fault, are_warnings, &self.library, self.document.as_ref(), styled);
            let _ = writeln!(std::io::stderr(), "{text}\n");
        }
    }

    /// If the file cannot be written, its contents are kept in the system's temporary folder.
    pub fn write(&self, kind: Output, path: &Path, bytes: &[u8]) -> Result<(), Fault> {
        kind.write(path, bytes).map_err(|fault| match write_temporary_copy(path, bytes) {
            Ok(copy) => fault.hint(format!("it was written to {} instead", copy.display())),
            Err(_) => fault,
        })
    }

    /// Says why a command stopped, and gives the exit status.
    pub fn explain(&self, stop: Stop) -> u8 {
        match stop {
            Stop::Faults(faults) => self.print_errors(&faults),
            Stop::Output(error) => self.note(format!("error: cannot write the results to stdout: {error}")),
            Stop::Interrupted(signal) => return 128 + signal,
            Stop::Failed => {}
        }
        1
    }
}

fn write_temporary_copy(path: &Path, bytes: &[u8]) -> std::io::Result<PathBuf> {
    let suffix = format!("-{}", path.file_name().unwrap_or_default().to_string_lossy());
    let mut file = tempfile::Builder::new().prefix("acies-").suffix(&suffix).tempfile()?;
    file.write_all(bytes)?;
    let (_, copy) = file.keep()?;
    Ok(copy)
}

/// Lines up the columns of a table: the first to the left, and the rest to the right.
pub fn columns(rows: &[Vec<String>]) -> String {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }

    let mut lines = Vec::new();
    for row in rows {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let width = widths[column];
            line += &if column == 0 { format!("{cell:<width$}") } else { format!("  {cell:>width$}") };
        }
        lines.push(line.trim_end().to_owned());
    }
    lines.join("\n")
}

pub fn counted(count: usize, noun: &str) -> String {
    let ending = if noun.ends_with('s') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { ending })
}
