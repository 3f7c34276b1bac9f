//! `price`.

use super::arguments;
use super::progress::with_progress_bar;
use super::terminal::{Done, Stop, Terminal, columns};
use crate::lab::price::{Estimate, Price, Pricing};
use crate::rules::content::{Id, Kind, bare_name};
use crate::script::without_printing;

fn interval(Estimate { interval: [least, most], .. }: Estimate) -> String {
    format!("{least} to {most}")
}

fn listed(units: &[Id]) -> String {
    let names: Vec<&str> = units.iter().map(|unit| bare_name(unit)).collect();
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}

fn describe(price: &Price) -> String {
    let mut rows = vec![["against", "it is an even buy at", "95% interval"].map(str::to_owned).to_vec()];
    for matchup in &price.matchups {
        let estimate = matchup.estimate;
        rows.push(vec![bare_name(&matchup.against).to_owned(), estimate.price.to_string(), interval(estimate)]);
    }

    let mut lines = vec![columns(&rows), String::new()];
    if price.escorted {
        lines.push("It has no weapon, so it was tried behind a line of each opponent.".to_owned());
    }
    let Price { unit, cost, estimate, battles, .. } = price;
    let worth = format!("{} ({})", estimate.price, interval(*estimate));
    lines.push(format!("{unit} is worth {worth}, from {battles} battles. It costs {cost}."));
    lines.push(format!("At that price it beats: {}", listed(&price.beats)));
    lines.push(format!("It is beaten by: {}", listed(&price.beaten_by)));
    lines.join("\n")
}

pub fn price(terminal: &mut Terminal, arguments: &arguments::Price) -> Done {
    terminal.warn_of_skipped_files();
    let options = terminal.options_providing([(Kind::Unit, arguments.unit.clone())]);
    let pricing = without_printing(|| {
        Pricing::new(&terminal.library, &options, &arguments.unit, arguments.battles, arguments.seed)
    })?;
    let jobs = arguments.jobs.unwrap_or(0).into();
    let (found, signal) = with_progress_bar(pricing.battles(), |progress| pricing.run(jobs, progress));
    let Some(price) = found? else { return Err(Stop::Interrupted(signal.unwrap_or(0))) };

    if terminal.json {
        for matchup in &price.matchups {
            terminal.result(matchup, String::new)?;
        }
    }
    terminal.result(&price, || describe(&price))
}
