//! Results to stdout, diagnostics to stderr, and the exit status.

use crate::files::{Document, Output};
use crate::project::{Opened, Project};
use crate::rules::content::Kind;
use crate::rules::{Fault, printable};
use crate::script::{Library, LoadOptions, render};
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::path::Path;

pub enum Stop {
    Faults(Vec<Fault>),
    /// The output has said why.
    Failed,
    /// By the signal of this number.
    Interrupted(u8),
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
    pub fn warn_of_strays(&self) {
        self.diagnose(&self.library.warnings, true);
    }

    pub fn open(&mut self, file: &Path) -> Result<Opened, Fault> {
        self.warn_of_strays();
        Opened::parse(self.document.insert(Opened::find(&self.library, file)?))
    }

    /// The project's options, with the optional mods switched on that these names or its `--set` paths need.
    pub fn options_naming(&self, names: impl IntoIterator<Item = (Kind, String)>) -> LoadOptions {
        let mut options = self.project.options.clone();
        self.library.switch_on_providers(&mut options, names);
        options
    }

    /// Says how the mods differ from those that a save was made with.
    pub fn warn_of_changes(&self, notes: Vec<String>) {
        self.diagnose(&notes.into_iter().map(Fault::new).collect::<Vec<_>>(), true);
    }

    pub fn say(&self, line: impl Display) -> Done {
        writeln!(std::io::stdout(), "{}", printable(&line.to_string())).map_err(Stop::Output)
    }

    /// One result: as JSON if that was asked for, else as text.
    pub fn result(&self, fields: &impl serde::Serialize, text: impl FnOnce() -> String) -> Done {
        self.say(if self.json {
            serde_json::to_string(fields).map_err(|error| Stop::Output(error.into()))?
        } else {
            text()
        })
    }

    pub fn note(&self, line: impl Display) {
        // With stderr gone there is nowhere left to say so.
        let _ = writeln!(std::io::stderr(), "{}", printable(&line.to_string()));
    }

    pub fn diagnose(&self, faults: &[Fault], are_warnings: bool) {
        let styled = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        for fault in faults {
            // Not by `note`, which would take the colours for a mod's own escape codes.
            let text = render(fault, are_warnings, &self.library, self.document.as_ref(), styled);
            let _ = writeln!(std::io::stderr(), "{text}\n");
        }
    }

    /// If the file cannot be written, its contents are kept in the system's temporary folder.
    pub fn write(&self, kind: Output, path: &Path, bytes: &[u8]) -> Result<(), Fault> {
        kind.write(path, bytes).map_err(|fault| {
            let suffix = format!("-{}", path.file_name().unwrap_or_default().to_string_lossy());
            let rescue = || -> std::io::Result<_> {
                let mut file = tempfile::Builder::new().prefix("acies-").suffix(&suffix).tempfile()?;
                file.write_all(bytes)?;
                Ok(file.keep()?.1)
            };
            rescue()
                .into_iter()
                .fold(fault, |fault, kept| fault.hint(format!("it was written to {} instead", kept.display())))
        })
    }

    /// Says why a command stopped, and gives the exit status.
    pub fn explain(&self, stop: Stop) -> u8 {
        match stop {
            Stop::Faults(faults) => self.diagnose(&faults, false),
            Stop::Output(error) => self.note(format!("error: cannot write the results to stdout: {error}")),
            Stop::Interrupted(signal) => return 128 + signal,
            Stop::Failed => {}
        }
        1
    }

    pub fn conclude(mut self, command: &dyn Fn(&mut Self) -> Done) -> u8 {
        command(&mut self).map_or_else(|stop| self.explain(stop), |()| 0)
    }
}

/// Rows with their columns lined up: the first to the left, the rest to the right.
pub fn columns(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let cell = |(column, text): (usize, &String)| {
        if column == 0 { format!("{text:<0$}", width(0)) } else { format!("  {text:>0$}", width(column)) }
    };
    rows.iter()
        .map(|row| row.iter().enumerate().map(cell).collect::<String>().trim_end().to_owned())
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn counted(count: usize, noun: &str) -> String {
    let ending = if noun.ends_with('s') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { ending })
}
