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

fn describe(report: &Report) -> String {
    let mut rows = vec![["  side", "wins", "rate", "95% interval", "lost", "alive"].map(str::to_owned).to_vec()];
    rows.extend(report.sides.iter().map(|side| {
        let wins = report.wins[&side.name].to_string();
        let interval = side.interval.map(percent).join(" to ");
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
        .chain(report.metrics.iter().map(|(name, &mean)| format!("  {name}: {} a battle", format_number(mean))))
        .collect::<Vec<_>>()
        .join("\n")
}

/// A row for each variant.
fn sweep_table(reports: &[Report]) -> String {
    let first = &reports[0];
    let mut header = vec![String::new(), "battles".to_owned()];
    let compares = reports.iter().any(|report| report.comparison.is_some());
    header.extend([format!("{} wins", first.sides[0].name), "95% interval".to_owned()]);
    header.extend(compares.then(|| "change".to_owned()).into_iter().chain(["draws".to_owned()]));
    header.extend(
        first
            .sides
            .iter()
            .map(|side| format!("{} lost", side.name))
            .chain(["turns".to_owned()])
            .chain(first.metrics.keys().cloned()),
    );
    let row = |report: &Report| {
        let change = report
            .comparison
            .as_ref()
            .map(|against| format!("{:+.1}{}", against.points(), if against.significant { "*" } else { " " }));
        let side = &report.sides[0];
        let mut cells = vec![report.variant.clone(), report.battles.to_string()];
        cells.extend([percent(side.win_rate), side.interval.map(percent).join(" to ")]);
        cells.extend(compares.then(|| change.unwrap_or_default()).into_iter().chain([report.draws.to_string()]));
        cells.extend(report.sides.iter().map(|side| side.lost).chain([report.turns]).map(|mean| format!("{mean:.1}")));
        cells.into_iter().chain(report.metrics.values().map(|&mean| format_number(mean))).collect()
    };
    let table = columns(&[header].into_iter().chain(reports.iter().map(row)).collect::<Vec<_>>());
    match reports {
        [_, Report { comparison: Some(only), .. }] => format!("{table}\n{}", only.verdict()),
        _ if !compares => table,
        _ => format!(
            "{table}\nThe change is in points, against the first row. * is more than chance, allowing for the number of rows."
        ),
    }
}

pub fn print_reports(terminal: &Terminal, reports: &[Report]) -> Done {
    match reports {
        reports @ [_, _, ..] if !terminal.json => terminal.say(sweep_table(reports)),
        reports => reports.iter().try_for_each(|report| terminal.result(report, || describe(report))),
    }
}

pub fn report(terminal: &mut Terminal, files: &[PathBuf]) -> Done {
    let mut rows: Vec<Row> = Vec::new();
    let mut seen: BTreeMap<(String, u64), usize> = BTreeMap::new();
    let mut first_experiment = None;
    for file in files {
        let name = file.display().to_string();
        let bytes =
            read_limited(file, 1024, "a CSV file").map_err(|fault| Fault::new(format!("{name} {}", fault.message)))?;
        for (experiment, row) in read_csv(terminal.document.insert(Document::new("", &name, decode(&bytes))))? {
            let sides = |row: &Row| row.sides.iter().map(|side| side.name.clone()).collect::<Vec<_>>();
            if rows.first().is_some_and(|first| sides(first) != sides(&row)) {
                return Err(Fault::new(format!(
                    "{name} has other sides than the files before it, so it is of another scenario"
                ))
                .into());
            }
            let (first, its_file) = first_experiment.get_or_insert_with(|| (experiment.clone(), name.clone()));
            if *first != experiment {
                let problem = format!(
                    "{name} holds another experiment than the first rows of {its_file}: the scenario, the mods or `--set` differ"
                );
                return Err(Fault::new(problem).hint("report each by itself").into());
            }
            // Overlapping ranges hold the same battle twice, which must count once.
            match seen.get(&(row.variant.clone(), row.seed)) {
                Some(&earlier) if rows[earlier].digest == row.digest => {
                    if row.stopping != Stopping::Fixed {
                        rows[earlier].stopping = row.stopping;
                    }
                }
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
    if files.len() > 1 && first_experiment.is_some_and(|(experiment, _)| experiment.is_empty()) {
        terminal.note("note: these tables have no `experiment` column, so nothing shows that they belong together");
    }
    if rows.is_empty() {
        Err(Fault::new("the files hold no battles").into())
    } else {
        print_reports(terminal, &Report::of_all(&rows))
    }
}
