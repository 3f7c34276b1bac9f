//! What battles come to, as text, and `report`.

use super::terminal::{Done, Terminal, columns, counted};
use crate::files::{Document, decode, read_limited};
use crate::lab::{Report, Row, Stopping, read_csv};
use crate::rules::combat::AttackArc;
use crate::rules::content::split_id;
use crate::rules::{Fault, StringEnum, format_number};
use std::collections::BTreeMap;
use std::path::PathBuf;

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn sides_table(report: &Report) -> String {
    let mut rows = vec![["  side", "wins", "rate", "95% interval", "lost", "alive"].map(str::to_owned).to_vec()];
    for side in &report.sides {
        rows.push(vec![
            format!("  {}", side.name),
            report.wins[&side.name].to_string(),
            percent(side.win_rate),
            side.interval.map(percent).join(" to "),
            format!("{:.1}", side.lost),
            format!("{:.1}", side.alive),
        ]);
    }
    columns(&rows)
}

fn shares_by_arc(amounts: &BTreeMap<&str, f64>) -> String {
    let total = amounts.values().sum::<f64>().max(f64::MIN_POSITIVE);
    let shares: Vec<String> =
        AttackArc::names().map(|arc| format!("{arc} {}", percent(amounts[arc] / total))).collect();
    shares.join(", ")
}

/// The unit types that dealt the most come first.
fn damage_by_type(report: &Report) -> String {
    let mut amounts: Vec<_> = report.damage_by_type.iter().collect();
    amounts.sort_by(|(_, one), (_, other)| other.total_cmp(one));

    let mut parts = Vec::new();
    for (kind, amount) in amounts {
        let (_, name) = split_id(kind);
        parts.push(format!("{name} {amount:.0}"));
    }
    if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
}

fn describe(report: &Report) -> String {
    let battles = counted(report.battles as usize, "battle");
    let draws = counted(report.draws as usize, "draw");
    let mut lines = vec![
        format!("{}: {battles}, {draws}, {:.1} turns on average", report.variant, report.turns),
        sides_table(report),
        format!("  damage a battle: {}", damage_by_type(report)),
        format!("  damage by arc:   {}", shares_by_arc(&report.damage_by_arc)),
        format!("  blows by arc:    {}", shares_by_arc(&report.blows_by_arc)),
    ];
    for (name, &mean) in &report.metrics {
        lines.push(format!("  {name}: {} a battle", format_number(mean)));
    }
    lines.join("\n")
}

fn sweep_header(first: &Report, has_changes: bool) -> Vec<String> {
    let mut cells =
        vec![String::new(), "battles".to_owned(), format!("{} wins", first.sides[0].name), "95% interval".to_owned()];
    if has_changes {
        cells.push("change".to_owned());
    }
    cells.push("draws".to_owned());
    cells.extend(first.sides.iter().map(|side| format!("{} lost", side.name)));
    cells.push("turns".to_owned());
    cells.extend(first.metrics.keys().cloned());
    cells
}

fn sweep_row(report: &Report, has_changes: bool) -> Vec<String> {
    let side = &report.sides[0];
    let interval = side.interval.map(percent).join(" to ");
    let mut cells = vec![report.variant.clone(), report.battles.to_string(), percent(side.win_rate), interval];
    if has_changes {
        cells.push(match &report.comparison {
            Some(change) => format!("{:+.1}{}", change.points(), if change.significant { "*" } else { " " }),
            None => String::new(),
        });
    }
    cells.push(report.draws.to_string());
    cells.extend(report.sides.iter().map(|side| format!("{:.1}", side.lost)));
    cells.push(format!("{:.1}", report.turns));
    cells.extend(report.metrics.values().map(|&mean| format_number(mean)));
    cells
}

/// A table with a row for each variant.
fn sweep_table(reports: &[Report]) -> String {
    let has_changes = reports.iter().any(|report| report.comparison.is_some());
    let mut rows = vec![sweep_header(&reports[0], has_changes)];
    rows.extend(reports.iter().map(|report| sweep_row(report, has_changes)));
    let table = columns(&rows);

    if let [_, Report { comparison: Some(only), .. }] = reports {
        format!("{table}\n{}", only.verdict())
    } else if has_changes {
        let key =
            "The change is in points, against the first row. * is more than chance, allowing for the number of rows.";
        format!("{table}\n{key}")
    } else {
        table
    }
}

pub fn print_reports(terminal: &Terminal, reports: &[Report]) -> Done {
    if reports.len() > 1 && !terminal.json {
        return terminal.say(sweep_table(reports));
    }
    for report in reports {
        terminal.result(report, || describe(report))?;
    }
    Ok(())
}

/// The experiment that the first row belongs to, which all the others must share.
struct FirstExperiment {
    hash: String,
    file: String,
}

/// The rows of several files, with each battle once.
#[derive(Default)]
struct JoinedRows {
    rows: Vec<Row>,
    /// Where each variant's battle of each seed is in `rows`.
    positions: BTreeMap<(String, u64), usize>,
    first: Option<FirstExperiment>,
}

impl JoinedRows {
    fn check_belongs(&mut self, file: &str, experiment: &str, row: &Row) -> Result<(), Fault> {
        let side_names = |row: &Row| row.sides.iter().map(|side| side.name.clone()).collect::<Vec<_>>();
        if self.rows.first().is_some_and(|first| side_names(first) != side_names(row)) {
            let problem = format!("{file} has other sides than the files before it, so it is of another scenario");
            return Err(Fault::new(problem));
        }

        let first =
            self.first.get_or_insert_with(|| FirstExperiment { hash: experiment.to_owned(), file: file.to_owned() });
        if first.hash != experiment {
            let problem = format!("{file} holds another experiment than the first rows of {}", first.file);
            let fault = Fault::new(format!("{problem}: the scenario, the mods or `--set` differ"));
            return Err(fault.hint("report each by itself"));
        }
        Ok(())
    }

    fn add(&mut self, file: &str, row: Row) -> Result<(), Fault> {
        let key = (row.variant.clone(), row.seed);
        let Some(&position) = self.positions.get(&key) else {
            self.positions.insert(key, self.rows.len());
            self.rows.push(row);
            return Ok(());
        };

        // Overlapping ranges of seeds hold the same battle twice, and it must count once.
        let earlier = &mut self.rows[position];
        if earlier.digest != row.digest {
            let seed = row.seed;
            let problem =
                format!("{file} has another result for seed {seed} than an earlier row, so the rules differed");
            return Err(Fault::new(problem));
        }
        if row.stopping != Stopping::Fixed {
            earlier.stopping = row.stopping;
        }
        Ok(())
    }
}

pub fn report(terminal: &mut Terminal, files: &[PathBuf]) -> Done {
    let mut joined = JoinedRows::default();
    for file in files {
        let name = file.display().to_string();
        let bytes =
            read_limited(file, 1024, "a CSV file").map_err(|fault| Fault::new(format!("{name} {}", fault.message)))?;
        let document = terminal.document.insert(Document::new("", &name, decode(&bytes)));
        for (experiment, row) in read_csv(document)? {
            joined.check_belongs(&name, &experiment, &row)?;
            joined.add(&name, row)?;
        }
    }

    if files.len() > 1 && joined.first.is_some_and(|first| first.hash.is_empty()) {
        terminal.note("note: these tables have no `experiment` column, so nothing shows that they belong together");
    }
    if joined.rows.is_empty() {
        return Err(Fault::new("the files hold no battles").into());
    }
    print_reports(terminal, &Report::of_all(&joined.rows))
}
