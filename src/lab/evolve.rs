//! Searching for the shape that does best as the first side's first formation.
//!
//! Each generation races new shapes and the leaders so far on seeds that none has met, and drops the losers early.
//! The best of each width and depth breeds, which keeps different answers alive.

use super::genome::{Genome, pick};
use super::runner::{Progress, pool};
use super::trial::{Variant, play_out};
use crate::files::Scenario;
use crate::grid::Tile;
use crate::rules::content::{Category, Id, Ruleset, Slot};
use crate::rules::state::{Dice, Formation, Outcome, SideId};
use crate::rules::{Battle, Fault};
use crate::script::authoring::ShapeFile;
use crate::script::build_scenario;
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

/// The search plays seeds from here up, where no user's seeds are.
const SEARCH_SEEDS: u64 = 1 << 63;
const CHILDREN: usize = 24;
const PARENTS: usize = 8;
/// The battles of each heat. A third of the shapes go on to the next.
const HEATS: [u64; 3] = [8, 24, 48];
const MOST_MEN: usize = 200;

#[derive(Clone, Copy, Default)]
struct Score {
    sum: f64,
    battles: u64,
}

impl Score {
    fn mean(self) -> f64 {
        self.sum / self.battles.max(1) as f64
    }

    /// The mean, marked down while it rests on few battles. Otherwise the luckiest shape would lead.
    fn cautious_mean(self) -> f64 {
        self.mean() - 0.8 / (self.battles.max(1) as f64).sqrt()
    }
}

/// A win is worth 1. The difference in losses counts a little too, so that shapes can improve before any of them wins.
fn score_of(battle: &Battle) -> f64 {
    let friends = battle.allies_of(SideId(0));
    let has_won = matches!(battle.outcome(), Some(Outcome::Won(side)) if battle.allies_of(side) == friends);
    let for_winning = if has_won { 1.0 } else { 0.0 };

    let mut lead_in_losses = 0.0;
    for side in battle.sides() {
        let lost = battle.state().lost(side) as f64;
        lead_in_losses += if battle.allies_of(side) == friends { -lost } else { lost };
    }
    for_winning + lead_in_losses / battle.state().units.len() as f64
}

/// The shapes that the search starts from: plain blocks of the same men, and the formation's own shape.
fn starting_shapes(battle: &Battle, formation: &Formation, troops: &[(Id, u32)]) -> Vec<Genome> {
    let rules: &Ruleset = battle.rules();
    let mut men: Vec<Category> = Vec::new();
    for &(kind, count) in troops {
        men.extend(std::iter::repeat_n(rules.units[kind].category, count as usize));
    }
    men.sort();

    let own_places = formation.seated().map(|(index, unit)| {
        let slot = &formation.slots[index];
        (Tile::new(slot.right, slot.back), battle.kind_of(unit).category)
    });
    let mut shapes = Vec::from_iter(Genome::plain_shapes(&men));
    shapes.push(Genome::new(own_places));
    shapes
}

pub struct Search {
    /// The scenario as it is.
    pub original: Variant,
    pub kind: Id,
    /// The id of the new mod.
    pub mod_id: String,
    pub manifest: String,
    /// All that the new formations keep of the original.
    pub file: ShapeFile,
    /// Whether any slot of the original has more than a place, a facing and its categories.
    pub has_special_slots: bool,
    start: Vec<Genome>,
    scores: BTreeMap<Genome, Score>,
    next_seed: u64,
}

impl Search {
    pub fn new(mut original: Variant, mod_id: &str, seed: u64) -> Result<Self, Vec<Fault>> {
        let rules = original.rules()?;
        // A script may give each seed other men, whom one shape could not seat.
        original.scenario =
            build_scenario(&Scenario { seed: Some(seed), ..original.scenario.clone() }, &rules)?.into_owned();
        original.options.tweaks.retain(|tweak| !tweak.path.is_side());
        let rules = original.rules()?;

        let first = original.scenario.sides.first().and_then(|side| side.formations.first());
        let Some(entry) = first.filter(|entry| !entry.loose) else {
            return Err(Fault::new("the scenario's first side has no first formation to reshape").into());
        };
        let troops = entry.units.resolve(&rules.names, original.scenario.owner.as_deref())?;
        let battle = original.begin(&rules, seed)?;
        let Some(body) = battle.state().formations.first() else {
            return Err(Fault::new("the first formation is gone as the battle begins").into());
        };
        if !(2..=MOST_MEN as u64).contains(&entry.units.count()) {
            return Err(Fault::new(format!("`evolve` takes a formation of 2 to {MOST_MEN} units")).into());
        }

        let start = starting_shapes(&battle, body, &troops);
        let file = ShapeFile::like(&rules, body.kind, mod_id);
        let manifest =
            file.manifest(&format!("Shapes that `acies evolve` found for {}.", rules.formations.name(body.kind)));
        Ok(Self {
            original,
            kind: body.kind,
            mod_id: mod_id.to_owned(),
            manifest,
            file,
            has_special_slots: body.slots.iter().any(Slot::is_special),
            start,
            scores: BTreeMap::new(),
            next_seed: SEARCH_SEEDS,
        })
    }

    /// The scenario with the formation that a file of the new mod registers.
    pub fn variant(&self, name: &str, lua: &str) -> Variant {
        let mut variant = self.original.clone();
        let id = format!("{}:{name}", self.mod_id);
        variant.library.put_file(&self.mod_id, "mod.ron", &self.manifest);
        variant.library.put_file(&self.mod_id, "shape.lua", lua);
        variant.options.enabled.push(self.mod_id.clone());
        Variant { form: Some(id.clone()), label: id, ..variant }
    }

    /// Plays a shape on some seeds. Returns `None` if it cannot be set out, as at the edge of the map.
    fn try_out(&self, shape: &Genome, seeds: Range<u64>, progress: &Progress) -> Result<Option<Score>, Vec<Fault>> {
        let variant = self.variant("trial", &self.file.lua("trial", "", &shape.slots()));
        let rules = variant.rules()?;
        let mut score = Score::default();
        for seed in seeds {
            let Ok(mut battle) = variant.begin(&rules, seed) else { return Ok(None) };
            if !play_out(&mut battle, &progress.stop).map_err(|fault| fault.within(format!("with seed {seed}")))? {
                break;
            }
            score.sum += score_of(&battle);
            score.battles += 1;
            progress.done.fetch_add(1, Relaxed);
        }
        Ok(Some(score))
    }

    /// Plays the heats, and keeps the best third of the shapes after each. Returns how many battles that took.
    fn race(&mut self, mut field: Vec<Genome>, heats: &[u64], progress: &Progress) -> Result<u64, Vec<Fault>> {
        let mut played = 0;
        for &battles in heats {
            let seeds = self.next_seed..self.next_seed + battles;
            let scores: Vec<_> = field.par_iter().map(|shape| self.try_out(shape, seeds.clone(), progress)).collect();
            self.next_seed = seeds.end;
            played += battles * field.len() as u64;
            for (shape, score) in field.iter().zip(scores) {
                if let Some(score) = score?.filter(|score| score.battles > 0) {
                    let total = self.scores.entry(shape.clone()).or_default();
                    total.sum += score.sum;
                    total.battles += score.battles;
                }
            }

            field.retain(|shape| self.scores.contains_key(shape));
            field.sort_by(|one, other| self.scores[other].mean().total_cmp(&self.scores[one].mean()));
            field.truncate(field.len().div_ceil(3));
        }
        Ok(played)
    }

    /// The best shapes so far, best first. Each has a width and depth of its own, and differs from those before it by
    /// at least `apart` men.
    fn leaders(&self, count: usize, apart: usize) -> Vec<Genome> {
        let mut ranked: Vec<(&Genome, &Score)> = self.scores.iter().collect();
        ranked.sort_by(|(_, one), (_, other)| other.cautious_mean().total_cmp(&one.cautious_mean()));

        let mut leaders: Vec<Genome> = Vec::new();
        for (shape, _) in ranked {
            if leaders.len() == count {
                break;
            }
            if leaders.iter().all(|other| other.size() != shape.size() && other.distance(shape) >= apart) {
                leaders.push(shape.clone());
            }
        }
        leaders
    }

    /// New mutations of the leaders, together with the first three leaders themselves.
    fn next_generation(&self, dice: &mut Dice) -> Vec<Genome> {
        let parents = self.leaders(PARENTS, 0);
        let ranks: Vec<usize> = (0..parents.len()).collect();
        let mut children = Vec::new();
        for _ in 0..50 * CHILDREN {
            // The better of two picks breeds.
            let rank = pick(dice, &ranks).min(pick(dice, &ranks));
            if let Some(child) = parents[rank].mutated(dice)
                && !self.scores.contains_key(&child)
            {
                children.push(child);
            }
            if children.len() == CHILDREN {
                break;
            }
        }

        let distinct: BTreeSet<Genome> = children.into_iter().chain(parents.into_iter().take(3)).collect();
        distinct.into_iter().collect()
    }

    /// Plays about `battles`, and gives the slots of the best few different shapes.
    pub fn run(
        &mut self,
        battles: u64,
        seed: u64,
        jobs: usize,
        progress: &Progress,
    ) -> Result<Vec<Vec<Slot>>, Vec<Fault>> {
        let [mut dice, _] = Dice::streams(seed);
        let apart = self.start[0].slots().len().div_ceil(5);
        pool(jobs)?.install(|| {
            let first_heats = HEATS.map(|heat| heat.min(battles.div_ceil(150)));
            let mut played = self.race(self.start.clone(), &first_heats, progress)?;
            while played < battles * 7 / 8 && !progress.stop.load(Relaxed) && !self.scores.is_empty() {
                played += self.race(self.next_generation(&mut dice), &HEATS, progress)?;
            }
            self.race(self.leaders(6, apart), &[battles.div_ceil(48)], progress)
        })?;
        Ok(self.leaders(4, apart).iter().map(Genome::slots).collect())
    }
}
