//! `lab --solve`.

use super::arguments::{Seeds, Span};
use super::progress::with_progress_bar;
use super::terminal::{Done, Stop, Terminal};
use super::variants::{variant_of, with_tweaks};
use crate::lab::solve::{self, Even, Scale};
use crate::lab::{Row, Stopping, Variant, play_all};
use crate::project::Opened;
use crate::rules::Fault;
use crate::rules::content::{Kind, TunableValue, TweakPath};
use crate::script::Tweak;
use serde_json::json;
use std::sync::atomic::Ordering::Relaxed;

/// About how many times `--battles` a search plays.
const ROUNDS: u64 = 24;

/// A setting's own step, or 1 for a number that may not have a fraction.
fn step_of(
    span: &Span,
    seed: u64,
    variant: &dyn Fn(f64) -> Result<Variant, Vec<Fault>>,
) -> Result<Option<f64>, Vec<Fault>> {
    let rules_with = |value: f64| {
        let variant = variant(value)?;
        let rules = variant.rules()?;
        variant.begin(&rules, seed).map(|_| rules)
    };
    let rules = rules_with(span.high).and(rules_with(span.low))?;

    if let TweakPath::Setting(name) = &span.path
        && let Some(setting) = rules.names.find(Kind::Setting, name, None)
        && let Some(step) = rules.settings[setting].tunable.step
    {
        return Ok(Some(step));
    }

    let fraction = span.low + ((span.high - span.low) / 2.0).min(0.5);
    let refuses_fractions = rules_with(fraction).is_err();
    Ok(if refuses_fractions { Some(1.0) } else { None })
}

fn describe(span: &Span, even: Option<Even>) -> String {
    let Span { path, low: least, high: most } = span;
    let Some(Even { value, interval: [low, high] }) = even else {
        return format!("\nThere is no even point with {path} from {least} to {most}. Try a wider range.");
    };
    let caveat = if low <= *least || high >= *most {
        "\nThe interval reaches an end of the range, and may go on past it."
    } else {
        ""
    };
    format!("\nEven at {path}={value} (95% interval: {low} to {high}){caveat}")
}

pub struct Solved {
    /// Every battle that was played.
    pub rows: Vec<Row>,
    /// The even point if there is one, or why the search did not end.
    pub even: Result<Option<Even>, Stop>,
}

pub fn solve(terminal: &Terminal, opened: &Opened, span: &Span, seeds: &Seeds) -> Result<Solved, Stop> {
    let variant = |value: f64| {
        let tweak = Tweak { path: span.path.clone(), value: TunableValue::Number(value) };
        let options = with_tweaks(&terminal.project.options, &[tweak]);
        variant_of(&format!("{}={value}", span.path), opened, &terminal.library, &options)
    };
    let scale = Scale::new(span.low, span.high, step_of(span, seeds.seed, &variant)?);

    let mut played = Vec::new();
    let (even, signal) = with_progress_bar(ROUNDS * seeds.battles, |progress| {
        solve::solve(scale, seeds.battles, |value, range| {
            let batch_seeds = seeds.seed + range.start..seeds.seed + range.end;
            let batch = play_all(&[variant(value)?], batch_seeds, seeds.jobs(), progress);
            let wins = batch.rows.iter().filter(|row| row.result() == 1).count() as u64;
            let losses = batch.rows.iter().filter(|row| row.result() == -1).count() as u64;
            played.extend(batch.rows.into_iter().map(|row| (value, row)));

            // A signal ends the search with an empty list of faults.
            if !batch.faults.is_empty() || progress.stop.load(Relaxed) {
                return Err(batch.faults);
            }
            Ok((wins, losses))
        })
    });

    played.sort_by(|(one, _), (other, _)| one.total_cmp(other));
    let rows = played.into_iter().map(|(_, row)| Row { stopping: Stopping::WhenSolved, ..row }).collect();
    let even = even.map_err(|faults| match signal {
        Some(signal) if faults.is_empty() => Stop::Interrupted(signal),
        _ => Stop::Faults(faults),
    });
    Ok(Solved { rows, even })
}

pub fn print_solution(terminal: &Terminal, span: &Span, even: Option<Even>, battles: usize) -> Done {
    let solution = even.map(|even| even.value);
    let interval = even.map(|even| even.interval);
    let fields = json!({ "path": span.path, "solution": solution, "interval": interval, "battles": battles });
    terminal.result(&fields, || describe(span, even))
}
