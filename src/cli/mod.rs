//! Arguments and terminal output.

mod arguments;
mod check;
mod evolve;
mod lab;
mod matrix;
mod mods;
mod profile;
mod progress;
mod report;
mod run;
mod show;
mod solve;
mod terminal;
mod test;
mod variants;

use crate::project::{Project, Watcher};
use crate::rules::printable;
use crate::script::{Library, LoadOptions};
use arguments::{Arguments, Command, Play};
use clap::Parser;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;
use terminal::{Done, Stop, Terminal};

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    // A write past the user's quota of file size then fails as on a full disk, and does not end the program.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    let Arguments { command, mods, enable, disable, set, json } = Arguments::parse();
    let command = command.unwrap_or_else(|| Command::Play(Play::parse_from(["play"])));
    let options = LoadOptions { enabled: enable, disabled: disable, tweaks: set };
    let mut project = Project { folders: mods, zips: Vec::new(), options };
    if let Some(file) = command.file() {
        project.include_if_zip(file);
    }
    if let Some(folder) = project.folder_overhead() {
        let advice = "run from the folder that holds it, or name it with `--mods`";
        let folder = printable(&folder.to_string_lossy());
        let _ = writeln!(std::io::stderr(), "note: the mods in {folder} are not loaded: {advice}");
    }
    let once =
        |command: &dyn Fn(&mut Terminal) -> Done| Terminal::new(&project, project.scan(), json).conclude(command);
    let maybe_watching = |watch: bool, file: Option<&Path>, command: &dyn Fn(&mut Terminal) -> Done| match watch {
        true => keep_watching(&project, file, json, command),
        false => once(command),
    };
    ExitCode::from(match &command {
        Command::Play(arguments) => once(&|terminal| run::play(terminal, arguments)),
        Command::Run(arguments) => {
            maybe_watching(arguments.watch, Some(&arguments.file), &|terminal| run::run(terminal, arguments))
        }
        Command::Replay { save } => once(&|terminal| run::replay(terminal, save)),
        &Command::Check { strict, watch } => maybe_watching(watch, None, &|terminal| check::check(terminal, strict)),
        Command::Test { names, filter, watch } => {
            maybe_watching(*watch, None, &|terminal| test::test(terminal, names, filter))
        }
        Command::Show(arguments) => maybe_watching(arguments.watch, None, &|terminal| show::show(terminal, arguments)),
        Command::Lab(arguments) => once(&|terminal| lab::lab(terminal, arguments)),
        Command::Matrix(arguments) => once(&|terminal| matrix::matrix(terminal, arguments)),
        Command::Evolve(arguments) => once(&|terminal| evolve::evolve(terminal, arguments)),
        Command::Report { files } => once(&|terminal| report::report(terminal, files)),
        Command::New { name } => once(&|terminal| mods::new(terminal, name)),
        Command::Copy { name } => once(&|terminal| mods::copy(terminal, name)),
        Command::Pack { name, out } => once(&|terminal| mods::pack(terminal, name, out.as_deref())),
        Command::Profile { file, seed, turns } => once(&|terminal| profile::profile(terminal, file, *seed, *turns)),
        Command::Licences => once(&|terminal| {
            let text = crate::embedded::LICENCES;
            terminal.result(&serde_json::json!({ "licences": text }), || text.to_owned())
        }),
        Command::List => once(&mods::list),
    })
}

/// Runs a command now and after every change, until nobody reads its output.
fn keep_watching(project: &Project, file: Option<&Path>, json: bool, command: &dyn Fn(&mut Terminal) -> Done) -> u8 {
    let mut watcher = Watcher::new(project.clone(), file.filter(|file| file.is_file()).map(Path::to_owned));
    loop {
        let library: Option<Library> = watcher.changed(Duration::from_secs(3600));
        let Some(mut terminal) = library.map(|library| Terminal::new(project, library, json)) else { continue };
        match command(&mut terminal) {
            Err(stop @ Stop::Output(_)) => return terminal.explain(stop),
            Err(stop) => drop(terminal.explain(stop)),
            Ok(()) => {}
        }
        terminal.note("watching for changes; Ctrl+C stops");
    }
}
