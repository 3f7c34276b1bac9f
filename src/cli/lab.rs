//! `lab`, `matrix` and `report`.

use super::arguments::{self, Lab, Seeds};
use super::terminal::{Done, Stop, Terminal, columns, counted};
use crate::files::{Document, Output, decode, read_limited};
use crate::lab::{Matrix, Progress, Report, Row, Variant, play_all, read_csv, write_csv};
use crate::rules::combat::AttackArc;
use crate::rules::content::split_id;
use crate::rules::{Fault, StringEnum};
use crate::script::{Library, Tweak};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// Plays with a progress bar, until done or Ctrl+C. Returns whether it was interrupted.
fn play(terminal: &Terminal, variants: &[Variant], seeds: &Seeds) -> Result<(Vec<Row>, Done), Stop> {
    let progress = std::sync::Arc::new(Progress::default());
    let for_handler = std::sync::Arc::clone(&progress);
    // If the handler cannot be set, Ctrl+C ends the program as it usually does.
    let _ = ctrlc::set_handler(move || for_handler.stop.store(true, Relaxed));
    let total = seeds.battles * variants.len() as u64;
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} battles, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(total).with_style(style);
    let (running, finished) = channel::<()>();
    let rows = std::thread::scope(|scope| {
        let (bar, progress) = (&bar, &*progress);
        scope.spawn(move || {
            while finished.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                bar.set_position(progress.done.load(Relaxed));
            }
        });
        let rows = play_all(variants, seeds.seed..seeds.seed + seeds.battles, seeds.jobs.unwrap_or(0).into(), progress);
        drop(running);
        rows
    });
    bar.finish_and_clear();
    let rows = rows?;
    let interrupted = (rows.len() as u64) < total;
    if interrupted {
        terminal.note(format!(
            "interrupted: these are the {} of {total} that were finished",
            counted(rows.len(), "battle")
        ));
    }
    Ok((rows, if interrupted { Err(Stop::Interrupted) } else { Ok(()) }))
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn describe(report: &Report) -> String {
    let mut rows = vec![["  side", "wins", "rate", "95% interval", "lost", "alive"].map(str::to_owned).to_vec()];
    rows.extend(report.sides.iter().map(|side| {
        let (wins, interval) = (report.wins[&side.name].to_string(), side.interval.map(percent).join(" to "));
        vec![
            format!("  {}", side.name),
            wins,
            percent(side.win_rate),
            interval,
            format!("{:.1}", side.lost),
            format!("{:.1}", side.alive),
        ]
    }));
    let by_arc = |amounts: &BTreeMap<&str, f64>| {
        let total = amounts.values().sum::<f64>().max(f64::MIN_POSITIVE);
        AttackArc::names().map(|arc| format!("{arc} {}", percent(amounts[arc] / total))).collect::<Vec<_>>().join(", ")
    };
    let mut by_type: Vec<_> = report.damage_by_type.iter().collect();
    by_type.sort_by(|a, b| b.1.total_cmp(a.1));
    let by_type: Vec<String> =
        by_type.into_iter().map(|(kind, amount)| format!("{} {amount:.0}", split_id(kind).1)).collect();
    let lines = [
        format!(
            "{}: {}, {}, {:.1} turns on average",
            report.variant,
            counted(report.battles as usize, "battle"),
            counted(report.draws as usize, "draw"),
            report.turns
        ),
        columns(&rows),
        format!("  damage a battle: {}", if by_type.is_empty() { "none".to_owned() } else { by_type.join(", ") }),
        format!("  damage by arc:   {}", by_arc(&report.damage_by_arc)),
        format!("  blows by arc:    {}", by_arc(&report.blows_by_arc)),
    ];
    lines
        .into_iter()
        .chain(report.comparison.iter().map(|comparison| format!("  {}", comparison.verdict())))
        .collect::<Vec<_>>()
        .join("\n")
}

fn print_reports(terminal: &Terminal, rows: &[Row]) -> Done {
    let reports = Report::of_all(rows);
    reports.iter().enumerate().try_for_each(|(index, report)| {
        terminal.result(report, || format!("{}{}", if index > 0 { "\n" } else { "" }, describe(report)))
    })
}

fn variants(terminal: &mut Terminal, arguments: &Lab) -> Result<Vec<Variant>, Stop> {
    let opened = terminal.open(&arguments.file)?;
    let mut combinations: Vec<Vec<Tweak>> = vec![Vec::new()];
    for sweep in &arguments.vary {
        let extended = |chosen: &Vec<Tweak>| {
            sweep.0.iter().map(|tweak| [&chosen[..], std::slice::from_ref(tweak)].concat()).collect::<Vec<_>>()
        };
        combinations = combinations.iter().flat_map(extended).collect();
    }
    let baseline = arguments
        .against
        .iter()
        .map(|folder| (folder.display().to_string(), Library::scan(std::slice::from_ref(folder)), Vec::new()));
    let own = combinations.into_iter().map(|tweaks| {
        let label = tweaks.iter().map(|tweak| format!("{}={}", tweak.path, tweak.value)).collect::<Vec<_>>().join(" ");
        (if label.is_empty() { "current mods".to_owned() } else { label }, terminal.library.clone(), tweaks)
    });
    let mut variants = Vec::new();
    for (label, library, tweaks) in baseline.chain(own).collect::<Vec<_>>() {
        let mut options = opened.load_options(&library, &terminal.project.options);
        options.tweaks.extend(tweaks);
        if let Err(faults) = opened.load(&library, &options) {
            terminal.library = library;
            let is_baseline = variants.is_empty() && arguments.against.is_some();
            let placed =
                |fault: Fault| if is_baseline { fault.within(format!("with the mods in {label}")) } else { fault };
            return Err(faults.into_iter().map(placed).collect::<Vec<_>>().into());
        }
        let variant = Variant {
            label,
            library,
            options,
            scenario: opened.scenario.clone(),
            document: opened.document.clone(),
            form: None,
        };
        for form in &arguments.form {
            let label = if arguments.vary.is_empty() && arguments.against.is_none() {
                form.clone()
            } else {
                format!("{} {form}", variant.label)
            };
            variants.push(Variant { label, form: Some(form.clone()), ..variant.clone() });
        }
        if arguments.form.is_empty() {
            variants.push(variant);
        }
    }
    Ok(variants)
}

pub fn lab(terminal: &mut Terminal, arguments: &Lab) -> Done {
    // Before the battles, which may take an hour.
    if let Some(path) = &arguments.csv {
        Output::LabTable.check_target(path)?;
    }
    let variants = variants(terminal, arguments)?;
    let (rows, finished) = play(terminal, &variants, &arguments.seeds)?;
    let write = |path: &PathBuf| {
        terminal.write(Output::LabTable, path, &write_csv(&rows).map_err(|error| Fault::new(error.to_string()))?)
    };
    let written = arguments.csv.as_ref().filter(|_| !rows.is_empty()).map(write);
    let printed = print_reports(terminal, &rows);
    written.transpose()?;
    printed.and(finished)
}

pub fn report(terminal: &mut Terminal, files: &[PathBuf]) -> Done {
    let mut rows: Vec<Row> = Vec::new();
    let mut seen: BTreeMap<(String, u64), usize> = BTreeMap::new();
    for file in files {
        let name = file.display().to_string();
        let bytes =
            read_limited(file, 1024, "a CSV file").map_err(|fault| Fault::new(format!("{name} {}", fault.message)))?;
        for row in read_csv(terminal.document.insert(Document::new("", &name, decode(&bytes))))? {
            let sides = |row: &Row| row.sides.iter().map(|side| side.name.clone()).collect::<Vec<_>>();
            if rows.first().is_some_and(|first| sides(first) != sides(&row)) {
                return Err(Fault::new(format!(
                    "{name} has other sides than the files before it, so it is of another scenario"
                ))
                .into());
            }
            // Overlapping ranges hold the same battle twice, which must count once.
            match seen.get(&(row.variant.clone(), row.seed)) {
                Some(&earlier) if rows[earlier] == row => {}
                Some(_) => {
                    return Err(Fault::new(format!(
                        "{name} has another result for seed {} than an earlier row, so the rules differed",
                        row.seed
                    ))
                    .into());
                }
                None => {
                    seen.insert((row.variant.clone(), row.seed), rows.len());
                    rows.push(row);
                }
            }
        }
    }
    if rows.is_empty() { Err(Fault::new("the files hold no battles").into()) } else { print_reports(terminal, &rows) }
}

pub fn matrix(terminal: &mut Terminal, arguments: &arguments::Matrix) -> Done {
    let matrix = Matrix::new(&terminal.library, &terminal.project.options, &arguments.units, &arguments.formations)?;
    matrix.barred.iter().for_each(|(kind, why)| terminal.note(format!("left out {kind}: {why}")));
    let (rows, finished) = play(terminal, &matrix.variants, &arguments.seeds)?;
    let mut table = vec![
        [String::new()]
            .into_iter()
            .chain((1..=matrix.entrants.len()).map(|number| number.to_string()))
            .chain(["all".to_owned()])
            .collect(),
    ];
    for (index, entrant) in matrix.entrants.iter().enumerate() {
        let scores: Vec<(usize, usize)> =
            matrix.entrants.iter().map(|opponent| Matrix::score(&rows, entrant, opponent)).collect();
        let overall = scores.iter().fold((0, 0), |sum, score| (sum.0 + score.0, sum.1 + score.1));
        let rate = |&(won, played): &(usize, usize)| {
            if played == 0 { "-".to_owned() } else { format!("{:.0}%", 100.0 * won as f64 / played as f64) }
        };
        table.push(
            [format!("{:>2} {}", index + 1, split_id(entrant).1)]
                .into_iter()
                .chain(scores.iter().chain([&overall]).map(rate))
                .collect::<Vec<_>>(),
        );
        if terminal.json {
            let opponents = matrix.entrants.iter().zip(&scores).filter(|(opponent, _)| *opponent != entrant);
            let against: BTreeMap<_, _> =
                opponents.map(|(opponent, score)| (opponent, json!({ "wins": score.0, "battles": score.1 }))).collect();
            terminal.say(json!({ "formation": entrant, "against": against }))?;
        }
    }
    if !terminal.json {
        terminal.say(format!("How often each row beats each column\n{}", columns(&table)))?;
    }
    finished
}
