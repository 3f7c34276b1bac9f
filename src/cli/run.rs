//! `play`, `run` and `replay`.

use super::arguments::{Play, Run};
use super::terminal::{Done, Stop, Terminal, columns, counted};
use crate::files::{Output, Save};
use crate::history::narration::{Line, narrate};
use crate::history::{Action, Comparison, Edit, Game, Replay, Summary};
use crate::lab::Variant;
use crate::project::sharing::share_text;
use crate::project::{Opened, Started};
use crate::rules::content::{Kind, TweakPath};
use crate::rules::state::Settings;
use crate::rules::{Battle, Failure, Fault};
use crate::script::{LoadOptions, Tweak, is_shared_file};
use crate::ui;
use std::path::Path;

pub fn play(terminal: &mut Terminal, arguments: &Play) -> Done {
    if let Some(path) = &arguments.clip {
        let file = arguments.file.clone().unwrap_or_else(|| terminal.project.first_scenario(&terminal.library));
        let opened = terminal.open(&file)?;
        return clip(terminal, opened, arguments, path);
    }
    // A file that cannot be opened at all is reported here, not in a window.
    match &arguments.file {
        Some(file) => _ = terminal.open(file)?,
        None => terminal.warn_of_skipped_files(),
    }
    if let Some(path) = &arguments.screenshot {
        Output::Picture.check_target(path)?;
    }

    ui::open(ui::Launch {
        project: terminal.project.clone(),
        file: arguments.file.clone(),
        seed: arguments.seed,
        turns: arguments.turns,
        screenshot: arguments.screenshot.clone(),
        size: arguments.size,
    })?;
    Ok(())
}

/// A save's commands are given again, and stances then play it to its end.
fn clip(terminal: &Terminal, mut opened: Opened, arguments: &Play, path: &Path) -> Done {
    Output::Clip.check_target(path)?;
    let (_, loaded) = opened.load(&terminal.library, &terminal.project.options)?;
    terminal.warn_of_changes(opened.changed_mods(&loaded.saved_mods()));

    opened.scenario.seed = arguments.seed.or(opened.scenario.seed);
    let options = opened.load_options(&terminal.library, &terminal.project.options);
    let battle =
        Variant { document: opened.document, ..Variant::new("", &terminal.library, &options, opened.scenario) };
    let steps = opened.save.map(|save| save.record.steps).unwrap_or_default();
    let gif = ui::Clip { battle, steps, stop: None, size: arguments.size.unwrap_or(ui::Clip::SIZE) }.to_gif()?;
    Ok(terminal.write(Output::Clip, path, &gif)?)
}

fn describe(summary: &Summary) -> String {
    let mut lines = Vec::new();
    for message in &summary.messages {
        lines.push(format!("Turn {}: {}", message.turn, message.text));
    }
    lines.push(summary.headline());
    if let Some(reason) = &summary.reason {
        lines.push(reason.to_string());
    }

    let mut sides = Vec::new();
    for side in &summary.sides {
        let mut row = vec![format!("  {}", side.name), format!("{} alive", side.alive), format!("{} lost", side.lost)];
        if side.removed > 0 {
            row.push(format!("{} left the field", side.removed));
        }
        sides.push(row);
    }
    lines.push(columns(&sides));

    let attacks = counted(summary.attacks as usize, "attack");
    lines.push(format!("{attacks}, seed {}, digest {}", summary.seed, summary.digest));
    lines.join("\n")
}

/// Points out each `--set` of a unit type that no unit in the battle has, or is based on.
fn note_absent_units(terminal: &Terminal, battle: &Battle) {
    let rules = battle.rules();
    let ancestry = |kind| std::iter::successors(Some(kind), |&id| rules.units[id].about.based_on);
    for Tweak { path, .. } in &terminal.project.options.tweaks {
        let TweakPath::Field { kind: Kind::Unit, name, .. } = path else { continue };
        let Some(kind) = rules.names.find(Kind::Unit, name, None) else { continue };
        let is_present = battle.state().units.iter().any(|unit| ancestry(unit.kind).any(|id| id == kind));
        if !is_present {
            terminal.note(format!("note: `{path}` changed nothing, since this battle has no `{kind}`"));
        }
    }
}

fn print_line(terminal: &Terminal, line: &Line) -> Done {
    terminal.result(line, || format!("{:>3}  {}", line.turn, line.text))
}

/// Each line is printed as it happens, so that the log leads up to any failure.
fn run_with_log(terminal: &Terminal, game: &mut Game, turns: u32, is_from_the_start: bool) -> Done {
    if is_from_the_start {
        for entry in &game.record().log {
            print_line(terminal, &Line { turn: game.battle().turn(), text: entry.describe(game.battle()) })?;
        }
    }
    let until = game.battle().turn().saturating_add(turns);
    while game.battle().outcome().is_none() && game.battle().turn() < until {
        let turn = game.battle().turn();
        game.play_on()?;
        for line in narrate(game.battle(), game.events(), turn) {
            print_line(terminal, &line)?;
        }
    }
    Ok(())
}

/// A file that ends in `.acies` gets the battle's mods too.
fn write_save(terminal: &Terminal, save: Save, path: &Path) -> Result<(), Vec<Fault>> {
    let library = &terminal.library;
    if is_shared_file(path) {
        let sharing = share_text(library, &LoadOptions::default(), None, save.into_ron()?)?;
        return Ok(terminal.write(Output::Shared, path, &sharing.zip)?);
    }
    if save.mods.iter().any(|saved| library.is_shared(&saved.id)) {
        terminal.note("note: the save needs the shared file's mods; end its name in `.acies` to keep them with it");
    }
    Ok(terminal.write(Output::Save, path, save.into_ron()?.as_bytes())?)
}

pub fn run(terminal: &mut Terminal, arguments: &Run) -> Done {
    let mut opened = terminal.open(&arguments.file)?;
    let (rules, loaded) = opened.load(&terminal.library, &terminal.project.options)?;
    let turns = arguments.turns.unwrap_or(u32::MAX);
    if opened.save.is_none() {
        opened.scenario.seed = arguments.seed.or(opened.scenario.seed);
    }

    // With no save to read or write, no history needs to be kept.
    if opened.save.is_none() && arguments.save.is_none() && !arguments.log {
        let mut battle = opened.fresh_battle(&rules)?;
        battle.run(turns, |battle| battle.forget_before(battle.checkpoint()))?;
        note_absent_units(terminal, &battle);
        let summary = Summary::of(&battle);
        return terminal.result(&summary, || describe(&summary));
    }

    let mods = loaded.saved_mods();
    let Started { mut game, players, notes } = opened.start(&rules, &mods)?;
    terminal.warn_of_changes(notes);
    let settings = game.battle().state().settings;
    if let Some(seed) = arguments.seed
        && seed != settings.seed
        && game.battle().outcome().is_none()
    {
        game.act(Action::Edit(Edit::Settings(Settings { seed, ..settings }))).map_err(Failure::into_fault)?;
    }
    if arguments.log {
        run_with_log(terminal, &mut game, turns, opened.save.is_none())?;
    } else {
        game.run(turns)?;
    }
    note_absent_units(terminal, game.battle());
    let summary = Summary::of(game.battle());

    let mut written = Ok(());
    if let Some(path) = &arguments.save {
        let options = opened.load_options(&terminal.library, &terminal.project.options);
        let save = opened.to_save(&game, mods, &players, &options);
        // This frees memory before the save's text is built.
        drop(game);
        written = write_save(terminal, save, path);
    }
    let printed = terminal.result(&summary, || describe(&summary));
    written?;
    printed
}

pub fn replay(terminal: &mut Terminal, file: &Path) -> Done {
    let opened = terminal.open(file)?;
    let Some(save) = &opened.save else {
        let fault = Fault::new(format!("{} is a scenario, not a save", file.display()));
        return Err(fault.hint("make a save with `acies run FILE --save OUT`").into());
    };
    let (rules, loaded) = opened.load(&terminal.library, &terminal.project.options)?;
    terminal.warn_of_changes(opened.changed_mods(&loaded.saved_mods()));

    let recorded = Battle::resume(std::rc::Rc::clone(&rules), save.present.clone());
    let mut replay = Replay::of(&recorded, &save.record, opened.fresh_battle(&rules)?);
    while replay.advance()? {}
    let comparison = replay.compare(&recorded, &save.record);
    terminal.result(&comparison, || describe_replay(&comparison))?;
    if comparison.same { Ok(()) } else { Err(Stop::Failed) }
}

fn describe_replay(comparison: &Comparison) -> String {
    if comparison.same {
        return format!("The replay is the same as the record.\n{}", describe(&comparison.replayed));
    }

    let mut text = match &comparison.first_difference {
        Some(first) => format!(
            "The replay first differs on turn {}:\n  recorded: {}\n  replayed: {}",
            first.turn, first.recorded, first.replayed
        ),
        None => "Every entry of the log is the same, but the final state differs.".to_owned(),
    };
    if comparison.skipped_commands > 0 {
        text += &format!("\nStances took over from {}.", counted(comparison.skipped_commands, "command"));
    }
    format!("{text}\n\n{}", columns(&comparison.side_by_side()))
}
