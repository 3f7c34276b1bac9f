//! Searching for the shape that does best as the first side's first formation.
//!
//! Each generation races new shapes and the leaders so far on seeds that none has met, and drops the losers early.
//! The best of each width and depth breeds, which keeps different answers alive.

use super::genome::{Genome, pick};
use super::trial::{Progress, Variant, play_out, pool};
use crate::files::Scenario;
use crate::grid::Tile;
use crate::rules::content::{Category, Id, Slot};
use crate::rules::state::{Dice, Outcome, SideId};
use crate::rules::{Battle, Fault};
use crate::script::authoring::ShapeFile;
use crate::script::built;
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
    /// Marked down while it rests on few battles, or the luckiest would lead.
    fn merit(self) -> f64 {
        (self.sum / self.battles.max(1) as f64) - 0.8 / (self.battles.max(1) as f64).sqrt()
    }
}

/// Mostly who won. By how much counts a little, which gives a slope where nobody wins yet.
fn score_of(battle: &Battle) -> f64 {
    let friends = battle.allies_of(SideId(0));
    let won = matches!(battle.outcome(), Some(Outcome::Won(side)) if battle.allies_of(side) == friends);
    let signed = |side| battle.state().lost(side) as f64 * if battle.allies_of(side) == friends { -1.0 } else { 1.0 };
    f64::from(won) + battle.sides().map(signed).sum::<f64>() / battle.state().units.len() as f64
}

pub struct Search {
    /// The scenario as it is.
    pub original: Variant,
    pub kind: Id,
    /// The new mod's id and manifest, and all that its formations keep of the original's.
    pub mod_id: String,
    pub manifest: String,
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
        original.scenario = built(&Scenario { seed: Some(seed), ..original.scenario.clone() }, &rules)?.into_owned();
        original.options.tweaks.retain(|tweak| !tweak.path.is_side());
        let rules = original.rules()?;
        let entry =
            original.scenario.sides.first().and_then(|side| side.formations.first()).filter(|entry| !entry.loose);
        let entry = entry.ok_or_else(|| Fault::new("the scenario's first side has no first formation to reshape"))?;
        let troops = entry.units.resolve(&rules.names, original.scenario.owner.as_deref())?;
        let battle = original.begin(&rules, seed)?;
        let body = battle
            .state()
            .formations
            .first()
            .ok_or_else(|| Fault::new("the first formation is gone as the battle begins"))?;
        if !(2..=MOST_MEN as u64).contains(&entry.units.count()) {
            return Err(Fault::new(format!("`evolve` takes a formation of 2 to {MOST_MEN} units")).into());
        }
        let category = |&(kind, count): &(Id, u32)| std::iter::repeat_n(rules.units[kind].category, count as usize);
        let mut men: Vec<Category> = troops.iter().flat_map(category).collect();
        men.sort();
        let seated = body.seated().map(|(slot, unit)| {
            (Tile::new(body.slots[slot].right, body.slots[slot].back), battle.kind_of(unit).category)
        });
        let start = Genome::plain_shapes(&men).into_iter().chain([Genome::new(seated)]).collect();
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

    /// None if it cannot be set out there, as at the edge of the map.
    fn try_out(&self, shape: &Genome, seeds: Range<u64>, progress: &Progress) -> Result<Option<Score>, Vec<Fault>> {
        let variant = self.variant("trial", &self.file.lua("trial", "", &shape.slots()));
        let rules = variant.rules()?;
        let mut score = Score::default();
        for seed in seeds {
            let Ok(mut battle) = variant.begin(&rules, seed) else { return Ok(None) };
            if !play_out(&mut battle, &progress.stop).map_err(|fault| fault.within(format!("with seed {seed}")))? {
                break;
            }
            score = Score { sum: score.sum + score_of(&battle), battles: score.battles + 1 };
            progress.done.fetch_add(1, Relaxed);
        }
        Ok(Some(score))
    }

    /// Returns how many battles it took.
    fn race(&mut self, mut field: Vec<Genome>, heats: &[u64], progress: &Progress) -> Result<u64, Vec<Fault>> {
        let mut played = 0;
        for &battles in heats {
            let seeds = self.next_seed..self.next_seed + battles;
            let scores: Vec<_> = field.par_iter().map(|shape| self.try_out(shape, seeds.clone(), progress)).collect();
            (self.next_seed, played) = (seeds.end, played + battles * field.len() as u64);
            for (shape, score) in field.iter().zip(scores) {
                if let Some(score) = score?.filter(|score| score.battles > 0) {
                    let total = self.scores.entry(shape.clone()).or_default();
                    *total = Score { sum: total.sum + score.sum, battles: total.battles + score.battles };
                }
            }
            field.retain(|shape| self.scores.contains_key(shape));
            let mean = |shape: &Genome| self.scores[shape].sum / self.scores[shape].battles as f64;
            field.sort_by(|one, other| mean(other).total_cmp(&mean(one)));
            field.truncate(field.len().div_ceil(3));
        }
        Ok(played)
    }

    /// The best first. Each has a width and depth of its own, and differs from those before it by so many men.
    fn leaders(&self, count: usize, apart: usize) -> Vec<Genome> {
        let mut ranked: Vec<(&Genome, &Score)> = self.scores.iter().collect();
        ranked.sort_by(|one, other| other.1.merit().total_cmp(&one.1.merit()));
        let mut leaders: Vec<Genome> = Vec::new();
        for (shape, _) in ranked {
            if leaders.len() < count
                && leaders.iter().all(|other| other.size() != shape.size() && other.distance(shape) >= apart)
            {
                leaders.push(shape.clone());
            }
        }
        leaders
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
            let mut played =
                self.race(self.start.clone(), &HEATS.map(|heat| heat.min(battles.div_ceil(150))), progress)?;
            while played < battles * 7 / 8 && !progress.stop.load(Relaxed) && !self.scores.is_empty() {
                let parents = self.leaders(PARENTS, 0);
                let ranks: Vec<usize> = (0..parents.len()).collect();
                let child = |_| parents[pick(&mut dice, &ranks).min(pick(&mut dice, &ranks))].mutated(&mut dice);
                let children = (0..50 * CHILDREN).filter_map(child).filter(|child| !self.scores.contains_key(child));
                let field: BTreeSet<Genome> = children.take(CHILDREN).chain(parents.iter().take(3).cloned()).collect();
                played += self.race(field.into_iter().collect(), &HEATS, progress)?;
            }
            self.race(self.leaders(6, apart), &[battles.div_ceil(48)], progress)
        })?;
        Ok(self.leaders(4, apart).iter().map(Genome::slots).collect())
    }
}
