//! `evolve`.

use super::arguments::Evolve;
use super::progress::with_progress_bar;
use super::report::percent;
use super::terminal::{Done, Stop, Terminal};
use super::variants::variant_of;
use crate::lab::evolve::Search;
use crate::lab::{Report, play_all};
use crate::project::write_mod;
use crate::rules::Fault;
use crate::rules::content::{Slot, is_usable_name};
use crate::script::authoring::drawing;
use serde_json::json;
use std::path::Path;

const NAMES: [&str; 4] = ["best", "second", "third", "fourth"];
/// The most seeds on which the shapes that were found are measured.
const MOST_TEST_SEEDS: u64 = 400;
/// The fewest, which is also how many are played after Ctrl+C.
const FEWEST_TEST_SEEDS: u64 = 40;

/// Checks the new mod's name, makes its folder and returns its id. This comes first, so that no search is lost to a
/// bad name.
fn prepare_mod_folder(terminal: &Terminal, out: &Path) -> Result<String, Fault> {
    let id = out.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if !is_usable_name(&id) {
        let fault = Fault::new(format!("{} cannot name a mod", out.display()));
        return Err(fault.hint("a mod's name is 1 to 64 letters, digits, `_` or `-`"));
    }
    let is_empty_folder = out.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    if out.exists() && !is_empty_folder {
        let fault = Fault::new(format!("{} already exists, and was left as it is", out.display()));
        return Err(fault.hint("choose another `--out`"));
    }
    if terminal.library.mods.get(&id).is_some_and(|other| !other.lua.is_empty()) {
        return Err(Fault::new(format!("there is already a mod named `{id}`")).hint("choose another `--out`"));
    }

    std::fs::create_dir_all(out).map_err(|error| Fault::new(format!("cannot write {}: {error}", out.display())))?;
    Ok(id)
}

pub fn evolve(terminal: &mut Terminal, arguments: &Evolve) -> Done {
    let Evolve { file, out, battles, seed, jobs } = arguments;
    let opened = terminal.open(file)?;
    let jobs = jobs.unwrap_or(0).into();
    if opened.save.is_some() {
        return Err(Fault::new("`evolve` needs a scenario: a save's formations are already on the field").into());
    }

    let original = variant_of("the original", &opened, &terminal.library, &terminal.project.options)?;
    let mut search = Search::new(original, &prepare_mod_folder(terminal, out)?, *seed)?;
    if search.has_special_slots {
        terminal.note("note: the original's slots have bonuses, tags or classes, which the new shapes' slots will not");
    }
    let (shapes, interrupted) = with_progress_bar(*battles, |progress| search.run(*battles, *seed, jobs, progress));
    let shapes = shapes?;
    if shapes.is_empty() {
        return Err(match interrupted {
            Some(signal) => Stop::Interrupted(signal),
            None => Fault::new("no other shape can be set out where that formation stands").into(),
        });
    }

    let scenario_name = file.file_name().unwrap_or_default().to_string_lossy();
    let description = format!("Found by `acies evolve` for {scenario_name}.");
    let mut files = Vec::new();
    let mut variants = vec![search.original.clone()];
    for (name, slots) in NAMES.iter().zip(&shapes) {
        let lua = search.file.lua(name, &description, slots);
        variants.push(search.variant(name, &lua));
        files.push((format!("{name}.lua").into(), lua.into_bytes()));
    }
    files.push(("mod.ron".into(), search.manifest.clone().into_bytes()));
    write_mod(out, files)?;
    terminal.note(format!("Wrote {}. Measuring it on seeds that the search never saw.", out.display()));

    let most_seeds = if interrupted.is_some() { FEWEST_TEST_SEEDS } else { MOST_TEST_SEEDS };
    let seeds = battles.div_ceil(10).clamp(FEWEST_TEST_SEEDS, most_seeds);
    let (played, cut_short) = with_progress_bar(seeds * variants.len() as u64, |progress| {
        play_all(&variants, *seed..seed + seeds, jobs, progress)
    });
    let reports = Report::of_all(&played.whole()?);
    let report_of = |label: &str| reports.iter().find(|report| report.variant == label);

    if let Some(report) = report_of(&search.original.label) {
        print_measurement(terminal, &search.kind, None, report)?;
    }
    // The search's best comes last, whatever this measurement says. To choose by it would flatter the figure.
    for (variant, slots) in variants[1..].iter().zip(&shapes).rev() {
        if let Some(report) = report_of(&variant.label) {
            print_measurement(terminal, &variant.label, Some(slots), report)?;
        }
    }

    match interrupted.or(cut_short) {
        Some(signal) => Err(Stop::Interrupted(signal)),
        None => Ok(()),
    }
}

fn print_measurement(terminal: &Terminal, formation: &str, slots: Option<&[Slot]>, report: &Report) -> Done {
    let side = &report.sides[0];
    let shape = slots.map(drawing);
    let fields = json!({
        "formation": formation,
        "win_rate": side.win_rate,
        "interval": side.interval,
        "battles": report.battles,
        "shape": shape,
        "comparison": report.comparison,
    });
    terminal.result(&fields, || {
        let interval = side.interval.map(percent).join(" to ");
        let mut text = format!("{formation} wins {} ({interval}) of {}", percent(side.win_rate), report.battles);
        for row in shape.unwrap_or_default() {
            text += &format!("\n    {row}");
        }
        text
    })
}
