//! `profile`.

use super::terminal::{Done, Terminal, columns, counted};
use crate::project::Started;
use crate::script::{Cost, profiled};
use serde_json::json;
use std::cmp::Reverse;
use std::path::Path;
use std::time::{Duration, Instant};

const ROWS: usize = 12;

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn table(title: &str, costs: &[Cost], whole: Duration) -> String {
    let row = |cost: &Cost| {
        let name = if cost.name.is_empty() { String::new() } else { format!("  {}", cost.name) };
        vec![
            format!("  {}{name}", cost.origin),
            format!("{:.1} ms", milliseconds(cost.time)),
            format!("{:.0}%", 100.0 * cost.time.div_duration_f64(whole)),
            if cost.calls == 0 { String::new() } else { counted(cost.calls as usize, "call") },
        ]
    };
    format!("\n\n{title}\n{}", columns(&costs.iter().take(ROWS).map(row).collect::<Vec<_>>()))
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
    let [functions, callbacks] = [profile.functions.into_values().collect(), profile.callbacks.into_values().collect()]
        .map(|mut costs: Vec<Cost>| {
            costs.sort_by_key(|cost| Reverse(cost.time));
            costs
        });
    let lua: Duration = functions.iter().map(|cost| cost.time).sum();
    let as_json = |costs: &[Cost]| {
        let row = |Cost { name, origin, time, calls }: &Cost| {
            let calls = Some(calls).filter(|&&calls| calls > 0);
            json!({ "mod": origin.mod_id, "file": origin.file, "line": origin.line, "name": name, "ms": milliseconds(*time), "calls": calls })
        };
        costs.iter().map(row).collect::<Vec<_>>()
    };
    let fields = json!({ "ms": milliseconds(whole), "lua_ms": milliseconds(lua), "functions": as_json(&functions), "callbacks": as_json(&callbacks) });
    // A battle that a runaway function ended is the one most worth a profile.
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
