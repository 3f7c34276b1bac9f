//! `evolve`.

use super::arguments::Evolve;
use super::progress::watching;
use super::report::percent;
use super::terminal::{Done, Stop, Terminal};
use super::variants::variant_of;
use crate::lab::evolve::Search;
use crate::lab::{Report, Variant, play_all};
use crate::project::write_mod;
use crate::rules::Fault;
use crate::rules::content::is_usable_name;
use crate::script::authoring::drawing;
use serde_json::json;
use std::path::Path;

const NAMES: [&str; 4] = ["best", "second", "third", "fourth"];
/// The most seeds on which what was found is measured, and those after Ctrl+C.
const PROOF: u64 = 400;
const HURRIED_PROOF: u64 = 40;

/// Before the search, so that none of it is lost to a bad name.
fn mod_id(terminal: &Terminal, out: &Path) -> Result<String, Fault> {
    let id = out.file_name().map(|name| name.to_string_lossy().into_owned()).filter(|name| is_usable_name(name));
    let id = id.ok_or_else(|| {
        Fault::new(format!("{} cannot name a mod", out.display()))
            .hint("a mod's name is 1 to 64 letters, digits, `_` or `-`")
    })?;
    if out.exists() && !out.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(Fault::new(format!("{} already exists, and was left as it is", out.display()))
            .hint("choose another `--out`"));
    } else if terminal.library.mods.get(&id).is_some_and(|other| !other.lua.is_empty()) {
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
    let mut search = Search::new(original, &mod_id(terminal, out)?, *seed)?;
    if search.has_special_slots {
        terminal.note("note: the original's slots have bonuses, tags or classes, which the new shapes' slots will not");
    }
    let (shapes, interrupted) = watching(*battles, |progress| search.run(*battles, *seed, jobs, progress));
    let shapes = shapes?;
    if shapes.is_empty() {
        return Err(match interrupted {
            Some(signal) => Stop::Interrupted(signal),
            None => Fault::new("no other shape can be set out where that formation stands").into(),
        });
    }

    let description =
        format!("Found by `acies evolve` for {}.", file.file_name().unwrap_or_default().to_string_lossy());
    let lua: Vec<String> =
        NAMES.iter().zip(&shapes).map(|(name, slots)| search.file.lua(name, &description, slots)).collect();
    let files = NAMES.iter().zip(&lua).map(|(name, lua)| (format!("{name}.lua").into(), lua.clone().into_bytes()));
    write_mod(out, files.chain([("mod.ron".into(), search.manifest.clone().into_bytes())]).collect())?;
    terminal.note(format!("Wrote {}. Measuring it on seeds that the search never saw.", out.display()));

    let found = NAMES.iter().zip(&lua).map(|(name, lua)| search.variant(name, lua));
    let variants: Vec<Variant> = [search.original.clone()].into_iter().chain(found).collect();
    let proof = if interrupted.is_some() { HURRIED_PROOF } else { PROOF.min(battles.div_ceil(10).max(HURRIED_PROOF)) };
    let (played, cut_short) =
        watching(proof * variants.len() as u64, |progress| play_all(&variants, *seed..seed + proof, jobs, progress));
    let reports = Report::of_all(&played.whole()?);
    // The best comes last, whatever this last measure says: to choose by it would flatter the figure.
    for index in [0].into_iter().chain((1..variants.len()).rev()) {
        let Some(report) = reports.iter().find(|report| report.variant == variants[index].label) else { continue };
        let side = &report.sides[0];
        let shape = index.checked_sub(1).map(|place| drawing(&shapes[place]));
        let formation = if index == 0 { search.kind.as_str() } else { &report.variant };
        let fields = json!({ "formation": formation, "win_rate": side.win_rate, "interval": side.interval, "battles": report.battles, "shape": shape, "comparison": report.comparison });
        terminal.result(&fields, || {
            let figure = format!(
                "{formation} wins {} ({}) of {}",
                percent(side.win_rate),
                side.interval.map(percent).join(" to "),
                report.battles
            );
            [figure]
                .into_iter()
                .chain(shape.iter().flatten().map(|row| format!("    {row}")))
                .collect::<Vec<_>>()
                .join("\n")
        })?;
    }
    interrupted.or(cut_short).map_or(Ok(()), |signal| Err(Stop::Interrupted(signal)))
}
