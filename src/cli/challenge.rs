//! `challenge`.

use super::arguments;
use super::progress::with_progress_bar;
use super::terminal::{Done, Stop, Terminal, columns};
use crate::files::{Challenge, Document, Scenario, SideEntry, decode, read_limited};
use crate::lab::challenge::Terms;
use crate::lab::judging::{BATTLES, Entry, Score, WINS_FOR_BRONZE, WINS_FOR_SILVER, cost_for_gold};
use crate::project::Opened;
use crate::rules::content::bare_name;
use crate::rules::{Fault, format_number};
use crate::script::without_printing;
use serde_json::{Map, Value, json};
use std::path::Path;

pub fn challenge(terminal: &mut Terminal, arguments: &arguments::Challenge) -> Done {
    let Some(name) = &arguments.name else { return list(terminal) };
    let opened = terminal.open(name)?;
    match &arguments.army {
        Some(army) => judge(terminal, &opened, army, arguments.jobs.unwrap_or(0).into()),
        None => {
            let (fields, row) = summarise(terminal, &name.to_string_lossy(), &opened)?;
            terminal.result(&fields, || describe(&opened.scenario, &row))
        }
    }
}

fn list(terminal: &mut Terminal) -> Done {
    terminal.warn_of_skipped_files();
    let mut challenges = Vec::new();
    for (id, document) in terminal.library.scenario_files() {
        if document.has("challenge") {
            challenges.push((id, Opened::parse(&document)?));
        }
    }
    challenges.sort_by_key(|(_, opened)| opened.scenario.order.unwrap_or(u32::MAX));

    let mut rows = vec![["challenge", "budget", "zone", "for sale"].map(str::to_owned).to_vec()];
    for (id, opened) in &challenges {
        let (fields, row) = summarise(terminal, id, opened)?;
        if terminal.json {
            terminal.result(&fields, String::new)?;
        }
        rows.push(row);
    }
    if terminal.json { Ok(()) } else { terminal.say(columns(&rows)) }
}

/// A challenge's terms, as the fields of `--json` and as a row of the list.
fn summarise(terminal: &Terminal, id: &str, opened: &Opened) -> Result<(Value, Vec<String>), Stop> {
    let (rules, _) = without_printing(|| opened.load(&terminal.library, &terminal.project.options))?;
    let terms =
        Terms::of(&opened.scenario, &rules).map_err(|fault| fault.at(opened.document.origin_of(&["challenge"])))?;

    let mut costs = Map::new();
    let mut limits = Map::new();
    let mut for_sale = Vec::new();
    for &(unit, most) in &terms.units {
        let cost = rules.units[unit].cost;
        costs.insert(unit.to_string(), cost.into());
        let mut words = format!("{} at {}", bare_name(&unit), format_number(cost));
        if let Some(most) = most {
            limits.insert(unit.to_string(), most.into());
            words = format!("{most} × {words}");
        }
        for_sale.push(words);
    }

    let Terms { budget, zone, task, .. } = terms;
    let fields = json!({
        "challenge": id, "name": opened.scenario.name, "budget": budget,
        "zone": [[zone.min.x, zone.min.y], [zone.max.x, zone.max.y]],
        "units": costs, "most": limits, "design": task,
    });
    let row = vec![id.to_owned(), format_number(budget), format!("{} to {}", zone.min, zone.max), for_sale.join(", ")];
    Ok((fields, row))
}

fn describe(scenario: &Scenario, row: &[String]) -> String {
    let [_, budget, zone, for_sale] = row else { return String::new() };
    let terms = format!("You have {budget} to spend on {for_sale}. Your zone is from {zone}.");
    format!("{}\n{}\n{terms}", scenario.name, scenario.description)
}

fn judge(terminal: &mut Terminal, challenge: &Opened, path: &Path, jobs: usize) -> Done {
    let shown = path.to_string_lossy();
    let bytes = read_limited(path, Challenge::ARMY_MEGABYTES, "an army");
    let bytes = bytes.map_err(|fault| Fault::new(format!("{shown} {}", fault.message)))?;
    let army_file = terminal.document.insert(Document::new("", &shown, decode(&bytes))).clone();
    let army = SideEntry::parse(&army_file)?;

    let entry =
        without_printing(|| Entry::new(&terminal.library, &terminal.project.options, challenge, &army, &army_file))?;
    let (judged, signal) = with_progress_bar(BATTLES, |progress| entry.judge(jobs, progress));
    let Some(score) = judged? else { return Err(Stop::Interrupted(signal.unwrap_or(0))) };
    terminal.result(&score, || describe_score(&score, challenge.scenario.challenge.as_ref()))
}

fn describe_score(score: &Score, challenge: Option<&Challenge>) -> String {
    let [least, most] = score.interval.map(|rate| (100.0 * rate).round());
    let Score { wins, battles, .. } = score;
    let cost = format!("{} of {}", format_number(score.cost), format_number(score.budget));
    let mut lines = vec![format!("The army costs {cost}, and wins {wins} of {battles} battles ({least}% to {most}%).")];
    lines.push(match (score.medal, &score.disqualified) {
        (_, Some(why)) => format!("It can earn no medal. {why}"),
        (Some(medal), None) => format!("It earns {medal}."),
        (None, None) => "It earns no medal.".to_owned(),
    });
    let gold = format_number(cost_for_gold(score.budget));
    lines.push(format!(
        "Bronze takes {WINS_FOR_BRONZE} wins, silver {WINS_FOR_SILVER}, and gold as many for {gold} or less."
    ));
    if let Some(challenge) = challenge.filter(|challenge| score.medal.is_some() && !challenge.lesson.is_empty()) {
        lines.push(format!("The idea behind this challenge: {}", challenge.lesson));
    }
    lines.join("\n")
}
