//! Playing seeds, on all cores.

use crate::files::{Document, Scenario};
use crate::history::{SideSummary, Summary};
use crate::rules::Fault;
use crate::rules::state::Event;
use crate::script::{Library, LoadOptions, built};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

/// One scenario under one set of rules.
#[derive(Clone)]
pub struct Variant {
    pub label: String,
    pub library: Library,
    pub options: LoadOptions,
    pub scenario: Scenario,
    pub document: Document,
    /// Another type for the first side's first formation.
    pub form: Option<String>,
}

/// One battle.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub variant: String,
    pub seed: u64,
    pub winner: Option<String>,
    pub turns: u32,
    pub digest: String,
    pub sides: Vec<SideSummary>,
    /// Front, flank, rear.
    pub blows_by_arc: [u64; 3],
    pub damage_by_arc: [f64; 3],
    /// By the type of the unit that dealt it.
    pub damage_by_type: BTreeMap<String, f64>,
}

impl Row {
    /// Allies win together.
    pub fn is_won_by(&self, name: &str) -> bool {
        let team = |name: &str| self.sides.iter().find(|side| side.name == name).and_then(|side| side.team.as_ref());
        self.winner
            .as_deref()
            .is_some_and(|winner| winner == name || (team(name).is_some() && team(name) == team(winner)))
    }
}

/// Shared with whoever watches a run, or wants it to stop.
#[derive(Default)]
pub struct Progress {
    pub done: AtomicU64,
    pub stop: AtomicBool,
}

impl Variant {
    /// None if it was stopped. Each battle has a fresh Lua state, so no battle can depend on which came before it.
    fn play(&self, seed: u64, stop: &AtomicBool) -> Result<Option<Row>, Vec<Fault>> {
        let rules = self.library.load(&self.options).into_rules()?;
        let seeded = Scenario { seed: Some(seed), ..self.scenario.clone() };
        let scenario = built(&seeded, &rules).map_err(|fault| fault.within(format!("with seed {seed}")))?;
        let varied = self.form.as_ref().map(|form| scenario.with_first_formation(form)).transpose()?;
        let mut battle = varied.as_ref().unwrap_or(&scenario).battle(&rules, &self.document, None)?;
        let (mut row, mut dealt) = (Row { variant: self.label.clone(), seed, ..Row::default() }, Vec::new());
        let mut events = Vec::new();
        battle.swap_events(&mut events);
        while battle.outcome().is_none() {
            if stop.load(Ordering::Relaxed) {
                return Ok(None);
            }
            battle.play_on().map_err(|fault| fault.within(format!("with seed {seed}")))?;
            battle.forget_before(battle.checkpoint());
            battle.swap_events(&mut events);
            for event in &events {
                match *event {
                    Event::Attacked { arc, .. } => row.blows_by_arc[arc as usize] += 1,
                    Event::Damaged { amount, source, arc, .. } => {
                        arc.into_iter().for_each(|arc| row.damage_by_arc[arc as usize] += amount);
                        dealt.extend(source.map(|source| (battle[source].kind, amount)));
                    }
                    _ => {}
                }
            }
        }
        let mut by_type: BTreeMap<&str, f64> = BTreeMap::new();
        dealt.into_iter().for_each(|(kind, amount)| *by_type.entry(kind.as_str()).or_default() += amount);
        // Rounded as the CSV file has them, so that a report from files equals the report from the run.
        let rounded = |amount: f64| (amount * 100.0).round() / 100.0;
        let damage_by_type = by_type
            .into_iter()
            .map(|(kind, amount)| (kind.to_owned(), rounded(amount)))
            .filter(|entry| entry.1 > 0.0)
            .collect();
        let Summary { winner, turns, digest, sides, .. } = Summary::of(&battle);
        Ok(Some(Row {
            winner,
            turns,
            digest,
            sides,
            damage_by_type,
            damage_by_arc: row.damage_by_arc.map(rounded),
            ..row
        }))
    }
}

/// Every variant on every seed, by variant and then seed. If it is stopped, gives the battles that were finished.
/// `jobs` of 0 means all cores.
pub fn play_all(
    variants: &[Variant],
    seeds: Range<u64>,
    jobs: usize,
    progress: &Progress,
) -> Result<Vec<Row>, Vec<Fault>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(16 << 20).build();
    let pool = pool.map_err(|error| Fault::new(format!("cannot start {jobs} jobs: {error}")))?;
    // Handed out in order, so the fault that is reported is that of the first battle to have one, whatever `jobs` is.
    let failed = AtomicBool::new(false);
    let battles = seeds.flat_map(|seed| (0..variants.len()).map(move |variant| (variant, seed)));
    let battles = battles.take_while(|_| !failed.load(Ordering::Relaxed) && !progress.stop.load(Ordering::Relaxed));
    let play = |(variant, seed): (usize, u64)| {
        let result = variants[variant].play(seed, &progress.stop);
        failed.fetch_or(result.is_err(), Ordering::Relaxed);
        progress.done.fetch_add(1, Ordering::Relaxed);
        (seed, variant, result)
    };
    let mut results: Vec<_> = pool.install(|| battles.par_bridge().map(play).collect());
    results.sort_by_key(|&(seed, variant, _)| (seed, variant));
    let rows = results.into_iter().map(|(_, variant, result)| result.map(|row| (variant, row)));
    let mut rows = rows.collect::<Result<Vec<_>, _>>()?;
    rows.sort_by_key(|&(variant, _)| variant);
    Ok(rows.into_iter().filter_map(|(_, row)| row).collect())
}
