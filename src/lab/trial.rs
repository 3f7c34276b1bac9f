//! One battle of the lab: beginning it, playing it, and the row that it makes.

use crate::files::{Document, Scenario, with_owner};
use crate::history::{Action, Edit, SideSummary, Summary};
use crate::rules::content::{Id, Ruleset};
use crate::rules::state::{Event, Settings, State};
use crate::rules::{Battle, Failure, Fault, string_enum};
use crate::script::{Library, LoadOptions, build_scenario};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// One scenario under one set of rules.
#[derive(Clone, Serialize, Deserialize)]
pub struct Variant {
    pub label: String,
    pub library: Library,
    pub options: LoadOptions,
    #[serde(with = "with_owner")]
    pub scenario: Scenario,
    pub document: Document,
    /// Another type for the first side's first formation.
    pub form: Option<String>,
    /// Where each battle goes on from, in place of the scenario's start.
    pub position: Option<Arc<State>>,
}

/// One battle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    #[derive(Default, Serialize, Deserialize)]
    Stopping { #[default] Fixed = "fixed", WhenDecided = "when decided", WhenSolved = "when solved" }
}

impl Row {
    /// 1 if the first side won, -1 if it lost, and 0 for a draw.
    pub fn result(&self) -> i32 {
        if self.winner.is_none() {
            return 0;
        }
        let is_won = self.sides.first().is_some_and(|first| self.is_won_by(&first.name));
        if is_won { 1 } else { -1 }
    }

    /// Allies win together.
    pub fn is_won_by(&self, name: &str) -> bool {
        let Some(winner) = &self.winner else { return false };
        let team = |name: &str| self.sides.iter().find(|side| side.name == name).and_then(|side| side.team.as_ref());
        winner == name || (team(name).is_some() && team(name) == team(winner))
    }
}

const MOST_METRICS: usize = 1000;

/// Plays to the end and keeps nothing of the way there. Gives false if it was stopped first.
pub fn play_out(battle: &mut Battle, stop: &AtomicBool) -> Result<bool, Fault> {
    while battle.outcome().is_none() && !stop.load(Ordering::Relaxed) {
        battle.play_on()?;
        battle.forget_before(battle.checkpoint());
    }
    Ok(battle.outcome().is_some())
}

impl Variant {
    pub fn new(label: impl Into<String>, library: &Library, options: &LoadOptions, scenario: Scenario) -> Self {
        Self {
            label: label.into(),
            library: library.clone(),
            options: options.clone(),
            scenario,
            document: Document::default(),
            form: None,
            position: None,
        }
    }

    pub fn rules(&self) -> Result<Rc<Ruleset>, Vec<Fault>> {
        self.library.load(&self.options).into_rules()
    }

    /// Begins the battle as `acies run --seed` would.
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
        let scenario = build_scenario(&seeded, rules)?;
        match &self.form {
            Some(form) => scenario.with_first_formation(form)?.battle(rules, &self.document),
            None => scenario.battle(rules, &self.document),
        }
    }

    /// Gives the battle as it ended, and its row. Gives none if it was stopped first.
    pub fn play(&self, rules: &Rc<Ruleset>, seed: u64, stop: &AtomicBool) -> Result<Option<(Battle, Row)>, Vec<Fault>> {
        let mut battle = self.begin(rules, seed)?;
        let mut totals = Totals::default();
        let mut events = battle.take_setup_events();
        battle.take_events_into(&mut Vec::new());
        totals.add(&battle, &events)?;
        while battle.outcome().is_none() {
            if stop.load(Ordering::Relaxed) {
                return Ok(None);
            }
            battle.play_on()?;
            battle.forget_before(battle.checkpoint());
            battle.take_events_into(&mut events);
            totals.add(&battle, &events)?;
        }
        let row = totals.into_row(&battle, &self.label, seed);
        Ok(Some((battle, row)))
    }
}

/// The parts of a row that are added up from a battle's events.
#[derive(Default)]
struct Totals {
    blows_by_arc: [u64; 3],
    damage_by_arc: [f64; 3],
    damage_by_type: FxHashMap<Id, f64>,
    metrics: BTreeMap<String, f64>,
}

impl Totals {
    fn add(&mut self, battle: &Battle, events: &[Event]) -> Result<(), Fault> {
        for event in events {
            match *event {
                Event::Attacked { arc, .. } => self.blows_by_arc[arc as usize] += 1,
                Event::Damaged { amount, source, arc, .. } => {
                    if let Some(arc) = arc {
                        self.damage_by_arc[arc as usize] += amount;
                    }
                    if let Some(source) = source {
                        *self.damage_by_type.entry(battle[source].kind).or_default() += amount;
                    }
                }
                Event::Recorded(ref recorded) => {
                    let (name, amount) = &**recorded;
                    *self.metrics.entry(name.clone()).or_default() += amount;
                }
                _ => {}
            }
        }
        if self.metrics.len() > MOST_METRICS {
            return Err(battle.add_moment(Fault::new("`battle:record` is past the limit of 1,000 names in a battle")));
        }
        Ok(())
    }

    fn into_row(self, battle: &Battle, variant: &str, seed: u64) -> Row {
        // Damage is rounded as the CSV file has it, so that a report from files equals the report from the run.
        let rounded = |amount: f64| (amount * 100.0).round() / 100.0;
        let mut damage_by_type = BTreeMap::new();
        for (kind, amount) in self.damage_by_type {
            if rounded(amount) > 0.0 {
                damage_by_type.insert(kind.to_string(), rounded(amount));
            }
        }
        let Summary { winner, turns, digest, sides, .. } = Summary::of(battle);
        Row {
            variant: variant.to_owned(),
            seed,
            winner,
            turns,
            digest,
            sides,
            blows_by_arc: self.blows_by_arc,
            damage_by_arc: self.damage_by_arc.map(rounded),
            damage_by_type,
            metrics: self.metrics,
            stopping: Stopping::default(),
        }
    }
}
