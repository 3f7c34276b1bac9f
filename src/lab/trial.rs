//! Playing seeds, on all cores.

use crate::files::{Document, Scenario};
use crate::history::{Action, Edit, SideSummary, Summary};
use crate::rules::content::Ruleset;
use crate::rules::state::{Event, Settings, State};
use crate::rules::{Battle, Failure, Fault, string_enum};
use crate::script::{Library, LoadOptions, built};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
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
    /// Where each battle goes on from, in place of the scenario's start.
    pub position: Option<Arc<State>>,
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
    /// What mods recorded.
    pub metrics: BTreeMap<String, f64>,
    pub stopping: Stopping,
}

string_enum! {
    /// How the run that a battle was part of came to its number of battles, which its statistics must allow for.
    #[derive(Default)]
    Stopping { #[default] Fixed = "fixed", WhenDecided = "when decided", WhenSolved = "when solved" }
}

impl Row {
    /// 1 if the first side won, -1 if it lost, and 0 for a draw.
    pub fn result(&self) -> i32 {
        let is_won = self.sides.first().is_some_and(|first| self.is_won_by(&first.name));
        if self.winner.is_none() {
            0
        } else if is_won {
            1
        } else {
            -1
        }
    }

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

const MOST_METRICS: usize = 1000;

/// The battles that were finished, and the faults of the first that could not be.
#[derive(Default)]
pub struct Played {
    pub rows: Vec<Row>,
    pub faults: Vec<Fault>,
}

impl Played {
    pub fn whole(self) -> Result<Vec<Row>, Vec<Fault>> {
        if self.faults.is_empty() { Ok(self.rows) } else { Err(self.faults) }
    }
}

/// Plays to the end and keeps nothing of the way there. False if it was stopped first.
pub fn play_out(battle: &mut Battle, stop: &AtomicBool) -> Result<bool, Fault> {
    while battle.outcome().is_none() && !stop.load(Ordering::Relaxed) {
        battle.play_on()?;
        battle.forget_before(battle.checkpoint());
    }
    Ok(battle.outcome().is_some())
}

/// `jobs` of 0 means all cores.
pub(super) fn pool(jobs: usize) -> Result<rayon::ThreadPool, Fault> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(16 << 20).build();
    pool.map_err(|error| Fault::new(format!("cannot start {jobs} jobs: {error}")))
}

impl Variant {
    pub fn new(label: impl Into<String>, library: &Library, options: &LoadOptions, scenario: Scenario) -> Self {
        let library = library.clone();
        let options = options.clone();
        Self {
            label: label.into(),
            library,
            options,
            scenario,
            document: Document::default(),
            form: None,
            position: None,
        }
    }

    pub fn rules(&self) -> Result<Rc<Ruleset>, Vec<Fault>> {
        self.library.load(&self.options).into_rules()
    }

    /// As `acies run --seed` begins it.
    pub fn begin(&self, rules: &Rc<Ruleset>, seed: u64) -> Result<Battle, Vec<Fault>> {
        if let Some(position) = &self.position {
            let mut battle = Battle::resume(Rc::clone(rules), State::clone(position));
            if seed != position.settings.seed && battle.outcome().is_none() {
                Action::Edit(Edit::Settings(Settings { seed, ..position.settings }))
                    .perform(&mut battle)
                    .map_err(Failure::into_fault)?;
            }
            return Ok(battle);
        }
        let seeded = Scenario { seed: Some(seed), ..self.scenario.clone() };
        let scenario = built(&seeded, rules)?;
        let varied = self.form.as_ref().map(|form| scenario.with_first_formation(form)).transpose()?;
        varied.as_ref().unwrap_or(&scenario).battle(rules, &self.document)
    }

    /// None if it was stopped.
    fn play(&self, rules: &Rc<Ruleset>, seed: u64, stop: &AtomicBool) -> Result<Option<Row>, Vec<Fault>> {
        let mut battle = self.begin(rules, seed)?;
        let mut row = Row { variant: self.label.clone(), seed, ..Row::default() };
        let mut dealt = Vec::new();
        let mut events = battle.take_opening();
        battle.swap_events(&mut Vec::new());
        loop {
            for event in &events {
                match *event {
                    Event::Attacked { arc, .. } => row.blows_by_arc[arc as usize] += 1,
                    Event::Damaged { amount, source, arc, .. } => {
                        arc.into_iter().for_each(|arc| row.damage_by_arc[arc as usize] += amount);
                        dealt.extend(source.map(|source| (battle[source].kind, amount)));
                    }
                    Event::Recorded(ref count) => *row.metrics.entry(count.0.clone()).or_default() += count.1,
                    _ => {}
                }
            }
            if row.metrics.len() > MOST_METRICS {
                return Err(Fault::new("`battle:record` is past the limit of 1,000 names in a battle").into());
            } else if battle.outcome().is_some() {
                break;
            } else if stop.load(Ordering::Relaxed) {
                return Ok(None);
            }
            battle.play_on()?;
            battle.forget_before(battle.checkpoint());
            battle.swap_events(&mut events);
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

/// The rules that one job has loaded, by variant. Lua holds none of a battle's state, so they serve for the next one.
#[derive(Default)]
struct LoadedRules(BTreeMap<usize, Rc<Ruleset>>);

impl LoadedRules {
    /// Each has a Lua state of a few megabytes.
    const MOST: usize = 32;

    fn of(&mut self, variants: &[Variant], index: usize) -> Result<Rc<Ruleset>, Vec<Fault>> {
        if let Some(rules) = self.0.get(&index) {
            return Ok(Rc::clone(rules));
        }
        let rules = variants[index].rules()?;
        if self.0.len() < Self::MOST {
            self.0.insert(index, Rc::clone(&rules));
        }
        Ok(rules)
    }
}

/// Every variant on every seed, by variant and then seed. `jobs` of 0 means all cores.
pub fn play_all(variants: &[Variant], seeds: Range<u64>, jobs: usize, progress: &Progress) -> Played {
    let pool = match pool(jobs) {
        Ok(pool) => pool,
        Err(fault) => return Played { rows: Vec::new(), faults: fault.into() },
    };
    // Handed out in order, so all before the first battle with a fault are finished, whatever `jobs` is.
    let failed = AtomicBool::new(false);
    let battles = seeds.flat_map(|seed| (0..variants.len()).map(move |variant| (variant, seed)));
    let battles = battles.take_while(|_| !failed.load(Ordering::Relaxed) && !progress.stop.load(Ordering::Relaxed));
    let play = |loaded: &mut LoadedRules, (variant, seed): (usize, u64)| {
        let result =
            loaded.of(variants, variant).and_then(|rules| variants[variant].play(&rules, seed, &progress.stop));
        failed.fetch_or(result.is_err(), Ordering::Relaxed);
        progress.done.fetch_add(1, Ordering::Relaxed);
        (seed, variant, result)
    };
    let mut results: Vec<_> = pool.install(|| battles.par_bridge().map_init(LoadedRules::default, play).collect());
    results.sort_by_key(|&(seed, variant, _)| (seed, variant));
    let mut rows = Vec::new();
    let mut faults = Vec::new();
    for (seed, variant, result) in results {
        match result {
            Ok(row) => rows.extend(row.map(|row| (variant, row))),
            Err(found) => {
                let label =
                    if variants.len() > 1 { format!(" and {}", variants[variant].label) } else { String::new() };
                faults = found.into_iter().map(|fault| fault.within(format!("with seed {seed}{label}"))).collect();
                break;
            }
        }
    }
    rows.sort_by_key(|&(variant, _)| variant);
    Played { rows: rows.into_iter().map(|(_, row)| row).collect(), faults }
}
