//! Arguments and terminal output.

mod arguments;
mod challenge;
mod check;
mod evolve;
mod lab;
mod matrix;
mod mods;
mod price;
mod profile;
mod progress;
mod report;
mod run;
mod share;
mod show;
mod solve;
mod terminal;
mod test;
mod variants;

use crate::project::{Project, Watcher};
use crate::rules::printable;
use crate::script::LoadOptions;
use arguments::{Arguments, Command, Play};
use clap::Parser;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;
use terminal::{Done, Stop, Terminal};

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    let Arguments { command, mods, enable, disable, set, json } = Arguments::parse();
    let command = command.unwrap_or_else(|| Command::Play(Play::parse_from(["play"])));
    let options = LoadOptions { enabled: enable, disabled: disable, tweaks: set, fair_play: None };
    let mut project = Project { folders: mods, options, ..Project::default() };
    if let Some(file) = command.file() {
        project.include_if_zip(file);
    }
    if let Some(folder) = project.enclosing_mods_folder() {
        let advice = "run from the folder that holds it, or name it with `--mods`";
        let folder = printable(&folder.to_string_lossy());
        let _ = writeln!(std::io::stderr(), "note: the mods in {folder} are not loaded: {advice}");
    }

    let status = if command.watches() {
        keep_watching(&project, &command, json)
    } else {
        let mut terminal = Terminal::new(&project, project.scan(), json);
        match execute(&mut terminal, &command) {
            Ok(()) => 0,
            Err(stop) => terminal.explain(stop),
        }
    };
    ExitCode::from(status)
}

fn execute(terminal: &mut Terminal, command: &Command) -> Done {
    match command {
        Command::Play(arguments) => run::play(terminal, arguments),
        Command::Run(arguments) => run::run(terminal, arguments),
        Command::Replay { save } => run::replay(terminal, save),
        Command::Check { strict, .. } => check::check(terminal, *strict),
        Command::Test { names, filter, .. } => test::test(terminal, names, filter),
        Command::Show(arguments) => show::show(terminal, arguments),
        Command::Lab(arguments) => lab::lab(terminal, arguments),
        Command::Matrix(arguments) => matrix::matrix(terminal, arguments),
        Command::Price(arguments) => price::price(terminal, arguments),
        Command::Challenge(arguments) => challenge::challenge(terminal, arguments),
        Command::Evolve(arguments) => evolve::evolve(terminal, arguments),
        Command::Report { files } => report::report(terminal, files),
        Command::New { name } => mods::new(terminal, name),
        Command::Copy { name } => mods::copy(terminal, name),
        Command::Pack { name, out } => mods::pack(terminal, name, out.as_deref()),
        Command::Share { file, out } => share::share(terminal, file, out.as_deref()),
        Command::Profile { file, seed, turns } => profile::profile(terminal, file, *seed, *turns),
        Command::Licences => {
            let text = crate::embedded::LICENCES;
            terminal.result(&serde_json::json!({ "licences": text }), || text.to_owned())
        }
        Command::List => mods::list(terminal),
    }
}

/// Runs a command now and after every change, until nobody reads its output.
fn keep_watching(project: &Project, command: &Command, json: bool) -> u8 {
    let file = command.file().filter(|file| file.is_file());
    let mut watcher = Watcher::new(project.clone(), file.map(Path::to_owned));
    loop {
        let Some(library) = watcher.changed(Duration::from_secs(3600)) else { continue };
        let mut terminal = Terminal::new(project, library, json);
        if let Err(stop) = execute(&mut terminal, command) {
            let is_output_closed = matches!(stop, Stop::Output(_));
            let status = terminal.explain(stop);
            if is_output_closed {
                return status;
            }
        }
        terminal.note("watching for changes; Ctrl+C stops");
    }
}
