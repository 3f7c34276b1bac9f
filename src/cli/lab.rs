//! `lab`.

use super::arguments::{Lab, Seeds};
use super::progress::with_progress_bar;
use super::report::print_reports;
use super::solve::{Solved, print_solution, solve};
use super::terminal::{Done, Stop, Terminal, counted};
use super::variants::{experiment, variants};
use crate::files::Output;
use crate::lab::{Played, Progress, Report, Row, Stopping, Variant, play_all, write_csv};
use crate::rules::Fault;
use crate::script::without_printing;
use std::sync::atomic::Ordering::Relaxed;

/// The fewest seeds between two looks at whether a comparison is decided.
const BATCH: u64 = 10;
/// Each `--set` is left out for this many seeds, to see whether it did anything.
const TRIED_WITHOUT: usize = 5;

/// Whether every variant differs from the first by more than chance.
fn is_decided(rows: &[Row]) -> bool {
    let reports = Report::of_all(rows);
    let mut comparisons = reports.iter().filter_map(|report| report.comparison.as_ref());
    reports.len() > 1 && comparisons.all(|comparison| comparison.significant)
}

fn play_until_decided(variants: &[Variant], seeds: &Seeds, progress: &Progress) -> Played {
    let mut all = Played::default();
    let mut next = seeds.seed;
    let end = seeds.range().end;
    while next < end && all.faults.is_empty() && !progress.stop.load(Relaxed) && !is_decided(&all.rows) {
        let batch_size = BATCH.max((next - seeds.seed) / 10);
        let batch = next..end.min(next + batch_size);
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
    let (Played { rows, faults }, interrupted) = with_progress_bar(total, |progress| {
        if stops_early {
            play_until_decided(variants, seeds, progress)
        } else {
            play_all(variants, seeds.range(), seeds.jobs(), progress)
        }
    });

    let finished = if !faults.is_empty() {
        Err(Stop::Faults(faults))
    } else if let Some(signal) = interrupted {
        Err(Stop::Interrupted(signal))
    } else {
        Ok(())
    };
    if (rows.len() as u64) < total && (interrupted.is_some() || !rows.is_empty()) {
        let why = match finished {
            Ok(()) => "decided early",
            Err(Stop::Interrupted(_)) => "interrupted",
            Err(_) => "stopped by an error",
        };
        terminal.note(format!("{why}: these are the {} of {total} that were finished", counted(rows.len(), "battle")));
    }
    (rows, finished)
}

/// Keeps only what happened in the battle. Even the digest goes, since a setting changes it when no blow differs.
fn events_only(row: &Row) -> Row {
    Row { variant: String::new(), digest: String::new(), stopping: Stopping::Fixed, ..row.clone() }
}

fn battles_of(variant: &Variant, rows: &[Row]) -> Vec<Row> {
    rows.iter().filter(|row| row.variant == variant.label).map(events_only).collect()
}

fn note_variants_without_effect(terminal: &Terminal, variants: &[Variant], rows: &[Row]) {
    let battles: Vec<Vec<Row>> = variants.iter().map(|variant| battles_of(variant, rows)).collect();
    for index in 1..variants.len() {
        if battles[index] == battles[index - 1] {
            let label = &variants[index].label;
            let previous = &variants[index - 1].label;
            terminal.note(format!("note: `{label}` changed nothing: its battles are those of `{previous}`"));
        }
    }
}

/// Plays the first few seeds of the last variant again without each `--set`.
fn note_tweaks_without_effect(terminal: &Terminal, variants: &[Variant], rows: &[Row], seeds: &Seeds) {
    let Some(variant) = variants.last() else { return };
    let mut with_all = battles_of(variant, rows);
    with_all.truncate(TRIED_WITHOUT);
    let first_seeds = seeds.seed..seeds.seed + with_all.len() as u64;

    for tweak in &terminal.project.options.tweaks {
        let mut without = variant.clone();
        without.options.tweaks.retain(|other| other.path != tweak.path);
        let again = play_all(&[without], first_seeds.clone(), seeds.jobs(), &Progress::default());
        // A saved position already holds such a change, so leaving it out shows nothing.
        let is_in_the_position = variant.position.is_some() && tweak.path.is_in_battle_state();
        if !is_in_the_position && battles_of(variant, &again.rows) == with_all {
            let battles = counted(with_all.len(), "battle");
            terminal.note(format!("note: `--set {}` changed nothing in the first {battles}", tweak.path));
        }
    }
}

pub fn lab(terminal: &mut Terminal, arguments: &Lab) -> Done {
    // This is checked before the battles, which may take an hour.
    if let Some(path) = &arguments.csv {
        Output::LabTable.check_target(path)?;
    }
    let opened = terminal.open(&arguments.file)?;
    if opened.save.as_ref().is_some_and(|save| save.present.progress.outcome.is_some()) {
        terminal.note("note: the saved battle is over, so every seed ends as it did; save it earlier, with `--turns`");
    }
    let (rules, loaded) = without_printing(|| opened.load(&terminal.library, &terminal.project.options))?;
    if opened.save.is_some() {
        terminal.warn_of_changes(without_printing(|| opened.start(&rules, &loaded.saved_mods()))?.notes);
    }

    let experiment = experiment(terminal, &opened, &loaded, arguments);
    if let Some(span) = &arguments.solve {
        let Solved { rows, even } = solve(terminal, &opened, span, &arguments.seeds)?;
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
        note_variants_without_effect(terminal, &variants, &rows);
        note_tweaks_without_effect(terminal, &variants, &rows, &arguments.seeds);
    }
    let printed = print_reports(terminal, &Report::of_all(&rows));
    written?;
    finished.and(printed)
}

fn write_table(terminal: &Terminal, arguments: &Lab, experiment: &str, rows: &[Row]) -> Result<(), Fault> {
    let Some(path) = &arguments.csv else { return Ok(()) };
    if rows.is_empty() {
        return Ok(());
    }
    let table = write_csv(experiment, rows).map_err(|error| Fault::new(error.to_string()))?;
    terminal.write(Output::LabTable, path, &table)
}
