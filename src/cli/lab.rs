//! `lab`.

use super::arguments::{Lab, Seeds};
use super::progress::watching;
use super::report::print_reports;
use super::solve::{print_solution, solve};
use super::terminal::{Done, Stop, Terminal, counted};
use super::variants::{experiment, variants};
use crate::files::Output;
use crate::lab::{Played, Progress, Report, Row, Stopping, Variant, play_all, write_csv};
use crate::rules::Fault;
use crate::script::unprinted;
use std::sync::atomic::Ordering::Relaxed;

/// The fewest seeds between two looks at whether a comparison is decided.
const BATCH: u64 = 10;
/// A `--set` is left out again for so many seeds, to see whether it did anything.
const TRIED_WITHOUT: usize = 5;

fn until_decided(variants: &[Variant], seeds: &Seeds, progress: &Progress) -> Played {
    let mut all = Played::default();
    let mut next = seeds.seed;
    let end = seeds.range().end;
    let is_decided = |rows: &[Row]| {
        let reports = Report::of_all(rows);
        reports.len() > 1
            && reports.iter().filter_map(|report| report.comparison.as_ref()).all(|against| against.significant)
    };
    while next < end && all.faults.is_empty() && !progress.stop.load(Relaxed) && !is_decided(&all.rows) {
        let batch = next..end.min(next + BATCH.max((next - seeds.seed) / 10));
        next = batch.end;
        let played = play_all(variants, batch, seeds.jobs(), progress);
        all.rows.extend(played.rows.into_iter().map(|row| Row { stopping: Stopping::WhenDecided, ..row }));
        all.faults = played.faults;
    }
    all.rows.sort_by_cached_key(|row| variants.iter().position(|variant| variant.label == row.variant));
    all
}

/// The battles that were finished, and why the rest were not.
pub fn play(terminal: &Terminal, variants: &[Variant], seeds: &Seeds, stops_early: bool) -> (Vec<Row>, Done) {
    let total = seeds.battles * variants.len() as u64;
    let (Played { rows, faults }, interrupted) = watching(total, |progress| match stops_early {
        false => play_all(variants, seeds.range(), seeds.jobs(), progress),
        true => until_decided(variants, seeds, progress),
    });
    let (why, finished) = match interrupted {
        _ if !faults.is_empty() => ("stopped by an error", Err(Stop::Faults(faults))),
        Some(signal) => ("interrupted", Err(Stop::Interrupted(signal))),
        None => ("decided early", Ok(())),
    };
    if (rows.len() as u64) < total && (interrupted.is_some() || !rows.is_empty()) {
        terminal.note(format!("{why}: these are the {} of {total} that were finished", counted(rows.len(), "battle")));
    }
    (rows, finished)
}

fn note_changes_without_effect(terminal: &Terminal, variants: &[Variant], rows: &[Row], seeds: &Seeds) {
    // Not by digest, which differs with a setting even if no blow does.
    let course =
        |row: &Row| Row { variant: String::new(), digest: String::new(), stopping: Stopping::Fixed, ..row.clone() };
    let courses =
        |variant: &Variant| rows.iter().filter(|row| row.variant == variant.label).map(course).collect::<Vec<_>>();
    let played: Vec<_> = variants.iter().map(courses).collect();
    for (pair, played) in variants.windows(2).zip(played.windows(2)) {
        if played[0] == played[1] {
            terminal.note(format!(
                "note: `{}` changed nothing: its battles are those of `{}`",
                pair[1].label, pair[0].label
            ));
        }
    }
    let Some((variant, with)) = variants.last().zip(played.last()) else { return };
    let with = &with[..with.len().min(TRIED_WITHOUT)];
    for tweak in &terminal.project.options.tweaks {
        let mut without = variant.clone();
        without.options.tweaks.retain(|other| other.path != tweak.path);
        let again =
            play_all(&[without], seeds.seed..seeds.seed + with.len() as u64, seeds.jobs(), &Progress::default());
        let is_in_the_position = variant.position.is_some() && tweak.path.is_in_battle_state();
        if !is_in_the_position && again.rows.iter().map(course).eq(with.iter().cloned()) {
            terminal.note(format!(
                "note: `--set {}` changed nothing in the first {}",
                tweak.path,
                counted(with.len(), "battle")
            ));
        }
    }
}

pub fn lab(terminal: &mut Terminal, arguments: &Lab) -> Done {
    // Before the battles, which may take an hour.
    if let Some(path) = &arguments.csv {
        Output::LabTable.check_target(path)?;
    }
    let opened = terminal.open(&arguments.file)?;
    if opened.save.as_ref().is_some_and(|save| save.present.progress.outcome.is_some()) {
        terminal.note("note: the saved battle is over, so every seed ends as it did; save it earlier, with `--turns`");
    }
    let (rules, loaded) = unprinted(|| opened.load(&terminal.library, &terminal.project.options))?;
    if opened.save.is_some() {
        terminal.warn_of_changes(unprinted(|| opened.start(&rules, &loaded.saved_mods()))?.notes);
    }
    let experiment = experiment(terminal, &opened, &loaded, arguments);
    if let Some(span) = &arguments.solve {
        let (rows, even) = solve(terminal, &opened, span, &arguments.seeds)?;
        let written = write_table(terminal, arguments, &experiment, &rows);
        let printed = print_reports(terminal, &Report::of_all(&rows));
        written?;
        return printed.and(print_solution(terminal, span, even?, rows.len()));
    }
    let variants = variants(terminal, &opened, arguments)?;
    if arguments.until_decided && variants.len() < 2 {
        let fault = Fault::new("`--until-decided` has nothing to compare");
        return Err(fault.hint("add `--vary`, `--form` or `--against`").into());
    }
    let (rows, finished) = play(terminal, &variants, &arguments.seeds, arguments.until_decided);
    // The table comes first, since whoever told the lab to stop may not wait long.
    let written = write_table(terminal, arguments, &experiment, &rows);
    if finished.is_ok() {
        note_changes_without_effect(terminal, &variants, &rows, &arguments.seeds);
    }
    let printed = print_reports(terminal, &Report::of_all(&rows));
    written?;
    finished.and(printed)
}

fn write_table(terminal: &Terminal, arguments: &Lab, experiment: &str, rows: &[Row]) -> Result<(), Fault> {
    let Some(path) = arguments.csv.as_ref().filter(|_| !rows.is_empty()) else { return Ok(()) };
    let table = write_csv(experiment, rows).map_err(|error| Fault::new(error.to_string()))?;
    terminal.write(Output::LabTable, path, &table)
}
