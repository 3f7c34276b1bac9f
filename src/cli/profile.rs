//! `profile`.

use super::terminal::{Done, Terminal, columns, counted};
use crate::project::Started;
use crate::script::{Cost, profiled};
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::path::Path;
use std::time::{Duration, Instant};

const ROWS: usize = 12;

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn slowest_first(costs: impl Iterator<Item = Cost>) -> Vec<Cost> {
    let mut costs: Vec<Cost> = costs.collect();
    costs.sort_by_key(|cost| Reverse(cost.time));
    costs
}

fn table(title: &str, costs: &[Cost], whole: Duration) -> String {
    let mut rows = Vec::new();
    for cost in costs.iter().take(ROWS) {
        let name = if cost.name.is_empty() { String::new() } else { format!("  {}", cost.name) };
        rows.push(vec![
            format!("  {}{name}", cost.origin),
            format!("{:.1} ms", milliseconds(cost.time)),
            format!("{:.0}%", 100.0 * cost.time.div_duration_f64(whole)),
            if cost.calls == 0 { String::new() } else { counted(cost.calls as usize, "call") },
        ]);
    }
    format!("\n\n{title}\n{}", columns(&rows))
}

fn cost_as_json(cost: &Cost) -> Value {
    json!({
        "mod": cost.origin.mod_id,
        "file": cost.origin.file,
        "line": cost.origin.line,
        "name": cost.name,
        "ms": milliseconds(cost.time),
        "calls": if cost.calls == 0 { None } else { Some(cost.calls) },
    })
}

pub fn profile(terminal: &mut Terminal, file: &Path, seed: Option<u64>, turns: Option<u32>) -> Done {
    let mut opened = terminal.open(file)?;
    opened.scenario.seed = seed.or(opened.scenario.seed);
    let (rules, loaded) = opened.load(&terminal.library, &terminal.project.options)?;

    let began = Instant::now();
    let (played, profile) = profiled(&rules, || {
        let Started { mut game, notes, .. } = opened.start(&rules, &loaded.saved_mods())?;
        terminal.warn_of_changes(notes);
        Ok(game.run(turns.unwrap_or(u32::MAX))?)
    })?;
    let whole = began.elapsed().saturating_sub(profile.overhead);

    let functions = slowest_first(profile.functions.into_values());
    let callbacks = slowest_first(profile.callbacks.into_values());
    let lua: Duration = functions.iter().map(|cost| cost.time).sum();
    let fields = json!({
        "ms": milliseconds(whole),
        "lua_ms": milliseconds(lua),
        "functions": functions.iter().map(cost_as_json).collect::<Vec<_>>(),
        "callbacks": callbacks.iter().map(cost_as_json).collect::<Vec<_>>(),
    });
    // The profile is printed even if the battle failed, since a runaway function is what most needs one.
    terminal.result(&fields, || {
        format!(
            "The battle took {:.1} ms, {:.1} ms of it in Lua and in what Lua asked of the engine.{}{}",
            milliseconds(whole),
            milliseconds(lua),
            table("Functions, each without the Lua that it calls", &functions, whole),
            table("Callbacks, each with the functions that it calls", &callbacks, whole)
        )
    })?;
    played
}
