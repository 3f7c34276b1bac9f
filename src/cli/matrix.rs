//! `matrix`.

use super::arguments;
use super::lab::play;
use super::terminal::{Done, Terminal, columns};
use crate::lab::Matrix;
use crate::lab::standings::{self, Standing};
use crate::rules::content::{Kind, split_id};
use serde_json::json;
use std::collections::BTreeMap;

fn table(names: &[&str], scores: &standings::Scores) -> String {
    let rate = |(won, played): (usize, usize)| {
        if played == 0 { "-".to_owned() } else { format!("{:.0}%", 100.0 * won as f64 / played as f64) }
    };
    let header =
        [String::new()].into_iter().chain((1..=names.len()).map(|number| number.to_string())).chain(["all".to_owned()]);
    let row = |(index, scores): (usize, &Vec<(usize, usize)>)| {
        let overall = scores.iter().fold((0, 0), |sum, score| (sum.0 + score.0, sum.1 + score.1));
        [format!("{:>2} {}", index + 1, names[index])]
            .into_iter()
            .chain(scores.iter().copied().chain([overall]).map(rate))
            .collect()
    };
    columns(&[header.collect()].into_iter().chain(scores.iter().enumerate().map(row)).collect::<Vec<_>>())
}

fn verdicts(names: &[&str], standings: &[Standing]) -> String {
    let listed = |say: &dyn Fn(&str, &Standing) -> Option<String>| {
        let parts: Vec<String> =
            names.iter().zip(standings).filter_map(|(name, standing)| say(name, standing)).collect();
        if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
    };
    let unbeaten = listed(&|name, own| own.unbeaten.then(|| name.to_owned()));
    let dominated = listed(&|name, own| own.dominated_by.first().map(|&other| format!("{name} (by {})", names[other])));
    let mix = listed(&|name, own| (own.mix >= 0.005).then(|| format!("{name} {:.0}%", 100.0 * own.mix)));
    format!("Unbeaten: {unbeaten}\nDominated: {dominated}\nThe mix that cannot be exploited: {mix}")
}

pub fn matrix(terminal: &mut Terminal, arguments: &arguments::Matrix) -> Done {
    terminal.warn_of_strays();
    let formations = arguments.formations.iter().map(|name| (Kind::Formation, name.clone()));
    let options = terminal.options_naming(arguments.units.names().chain(formations));
    let matrix = Matrix::new(&terminal.library, &options, &arguments.units, &arguments.formations)?;
    matrix.barred.iter().for_each(|(kind, why)| terminal.note(format!("left out {kind}: {why}")));
    let (rows, finished) = play(terminal, &matrix.variants, &arguments.seeds, false);
    let entrants = &matrix.entrants;
    let scores: Vec<Vec<_>> =
        entrants.iter().map(|own| entrants.iter().map(|other| Matrix::score(&rows, own, other)).collect()).collect();
    let standings = standings::of(&scores);
    if rows.is_empty() {
        return finished;
    } else if !terminal.json {
        let names: Vec<&str> = entrants.iter().map(|entrant| split_id(entrant).1).collect();
        terminal.say(format!(
            "How often each row beats each column\n{}\n\n{}",
            table(&names, &scores),
            verdicts(&names, &standings)
        ))?;
        return finished;
    }
    for ((entrant, scores), Standing { dominated_by, unbeaten, mix }) in entrants.iter().zip(&scores).zip(standings) {
        let opponents = entrants.iter().zip(scores).filter(|(opponent, _)| *opponent != entrant);
        let against: BTreeMap<_, _> =
            opponents.map(|(opponent, score)| (opponent, json!({ "wins": score.0, "battles": score.1 }))).collect();
        let dominated_by: Vec<&String> = dominated_by.into_iter().map(|other| &entrants[other]).collect();
        terminal.say(json!({ "formation": entrant, "against": against, "unbeaten": unbeaten, "dominated_by": dominated_by, "mix": mix }))?;
    }
    finished
}
