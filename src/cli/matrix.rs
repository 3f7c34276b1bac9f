//! `matrix`.

use super::arguments;
use super::lab::play;
use super::terminal::{Done, Terminal, columns};
use crate::lab::Matrix;
use crate::lab::standings::{self, Score, Scores, Standing};
use crate::rules::Fault;
use crate::rules::content::{Kind, split_id};
use serde_json::{Value, json};
use std::collections::BTreeMap;

fn win_rate(Score { wins, battles }: Score) -> String {
    if battles == 0 { "-".to_owned() } else { format!("{:.0}%", 100.0 * wins as f64 / battles as f64) }
}

fn table(names: &[&str], scores: &Scores) -> String {
    let mut header = vec![String::new()];
    header.extend((1..=names.len()).map(|number| number.to_string()));
    header.push("all".to_owned());

    let mut rows = vec![header];
    for (index, own_scores) in scores.iter().enumerate() {
        let mut cells = vec![format!("{:>2} {}", index + 1, names[index])];
        let mut overall = Score::default();
        for &score in own_scores {
            cells.push(win_rate(score));
            overall.wins += score.wins;
            overall.battles += score.battles;
        }
        cells.push(win_rate(overall));
        rows.push(cells);
    }
    columns(&rows)
}

fn verdicts(names: &[&str], standings: &[Standing]) -> String {
    let mut unbeaten = Vec::new();
    let mut dominated = Vec::new();
    let mut mix = Vec::new();
    for (name, standing) in names.iter().zip(standings) {
        if standing.unbeaten {
            unbeaten.push(name.to_string());
        }
        if let Some(&other) = standing.dominated_by.first() {
            dominated.push(format!("{name} (by {})", names[other]));
        }
        if standing.mix >= 0.005 {
            mix.push(format!("{name} {:.0}%", 100.0 * standing.mix));
        }
    }

    let listed = |parts: Vec<String>| if parts.is_empty() { "none".to_owned() } else { parts.join(", ") };
    format!(
        "Unbeaten: {}\nDominated: {}\nThe mix that cannot be exploited: {}",
        listed(unbeaten),
        listed(dominated),
        listed(mix)
    )
}

fn entrant_as_json(entrants: &[String], entrant: &str, scores: &[Score], standing: &Standing) -> Value {
    let mut against = BTreeMap::new();
    for (opponent, score) in entrants.iter().zip(scores) {
        if opponent != entrant {
            against.insert(opponent, json!({ "wins": score.wins, "battles": score.battles }));
        }
    }
    let dominated_by: Vec<&String> = standing.dominated_by.iter().map(|&other| &entrants[other]).collect();
    json!({
        "formation": entrant,
        "against": against,
        "unbeaten": standing.unbeaten,
        "dominated_by": dominated_by,
        "mix": standing.mix,
    })
}

fn pairings(terminal: &Terminal, arguments: &arguments::Matrix) -> Result<Matrix, Vec<Fault>> {
    if let Some(units) = &arguments.units {
        let formations = arguments.formations.iter().map(|name| (Kind::Formation, name.clone()));
        let options = terminal.options_providing(units.names().chain(formations));
        return Matrix::of_formations(&terminal.library, &options, units, &arguments.formations);
    }
    let options = terminal.options_providing(arguments.types.iter().map(|name| (Kind::Unit, name.clone())));
    Matrix::of_unit_types(&terminal.library, &options, arguments.budget.unwrap_or(0).into(), &arguments.types)
}

pub fn matrix(terminal: &mut Terminal, arguments: &arguments::Matrix) -> Done {
    terminal.warn_of_skipped_files();
    let matrix = pairings(terminal, arguments)?;
    for (kind, why) in &matrix.barred {
        terminal.note(format!("left out {kind}: {why}"));
    }

    let (rows, finished) = play(terminal, &matrix.variants, &arguments.seeds, false);
    if rows.is_empty() {
        return finished;
    }

    let entrants = &matrix.entrants;
    let scores_of = |own: &String| entrants.iter().map(|other| Matrix::score(&rows, own, other)).collect();
    let scores: Vec<Vec<Score>> = entrants.iter().map(scores_of).collect();
    let standings = standings::from_scores(&scores);
    if terminal.json {
        for (index, entrant) in entrants.iter().enumerate() {
            let mut line = entrant_as_json(entrants, entrant, &scores[index], &standings[index]);
            if arguments.budget.is_some() {
                line["unit"] = json!(entrant);
            }
            terminal.say(line)?;
        }
    } else {
        let names: Vec<&str> = entrants.iter().map(|entrant| split_id(entrant).1).collect();
        let table = table(&names, &scores);
        let verdicts = verdicts(&names, &standings);
        terminal.say(format!("How often each row beats each column\n{table}\n\n{verdicts}"))?;
    }
    finished
}
