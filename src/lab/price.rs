//! What a unit is worth, from how many of it are an even match for each of base's troops.
//!
//! Against each opponent a few staircases are run: after a win the next battle has fewer of the unit, and after a loss
//! more, by ever smaller steps. Each ends near the ratio at which the battle is even, and the opponent's cost turns that
//! into a price. The unit's price is the geometric mean over the opponents. Its interval comes from how far the
//! staircases disagree, so it covers the luck of the dice and not the choice of opponents.

use crate::lab::armies::{Army, face_to_face};
use crate::lab::runner::pool;
use crate::lab::{Progress, Variant};
use crate::rules::Fault;
use crate::rules::content::{BASE_MOD, Id, Kind, Ruleset, UnitType, mod_of};
use crate::script::{Library, LoadOptions};
use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Against an opponent that it beats, a unit is worth at least this many times its price.
const CLEAR_MARGIN: f64 = 1.1;
/// The battles against each opponent.
pub const USUAL_BATTLES: u64 = 64;
pub const FEWEST_BATTLES: u64 = 32;

const STAIRCASES: u64 = 4;
/// Student's t for 95%, with one degree of freedom fewer than there are staircases.
const T_FOR_ONE_OPPONENT: f64 = 3.18;
/// The same for the mean over several opponents, which has many more.
const T_FOR_ALL: f64 = 2.1;

/// The two armies' sizes have this geometric mean.
const ARMY_SIZE: f64 = 16.0;
/// An unarmed unit is tried behind so many of the opponent's type, against as many and some more.
const ESCORT: u32 = 12;
const FOLLOWERS: f64 = 3.0;
/// Neither army has more than so many times the men of the other.
const MOST_RATIO: f64 = 100.0;
/// The steps of a staircase, as the logarithm of the factor by which the ratio changes.
const FIRST_STEP: f64 = 0.7;
const LEAST_STEP: f64 = 0.05;

/// A cost at which the unit is an even buy, with its 95% interval.
#[derive(Clone, Copy, Serialize)]
pub struct Estimate {
    pub price: f64,
    pub interval: [f64; 2],
}

#[derive(Clone, Serialize)]
pub struct Matchup {
    pub against: Id,
    #[serde(flatten)]
    pub estimate: Estimate,
}

#[derive(Clone, Serialize)]
pub struct Price {
    pub unit: Id,
    /// What its definition says.
    pub cost: f64,
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The opponents that it clearly beats when it is bought at that price, and those that clearly beat it.
    pub beats: Vec<Id>,
    pub beaten_by: Vec<Id>,
    /// Whether it was priced as an addition to an army, since it has no weapon.
    pub escorted: bool,
    pub battles: u64,
    #[serde(skip)]
    pub matchups: Vec<Matchup>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Pricing {
    pub library: Library,
    pub options: LoadOptions,
    first_seed: u64,
    unit: Id,
    cost: f64,
    is_escorted: bool,
    opponents: Vec<Opponent>,
    battles_per_staircase: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Opponent {
    id: Id,
    cost: f64,
}

/// Base's armed troops. A game without base is measured by its own.
fn opponents(rules: &Ruleset, unit: Id) -> Vec<Opponent> {
    let has_base = rules.units.iter().any(|other| mod_of(&other.about.id) == BASE_MOD);
    let is_a_measure = |other: &&UnitType| {
        let is_of_the_roster = if has_base { mod_of(&other.about.id) == BASE_MOD } else { other.about.id != unit };
        is_of_the_roster && other.cost > 0.0 && !other.weapons.is_empty()
    };
    rules.units.iter().filter(is_a_measure).map(|other| Opponent { id: other.about.id, cost: other.cost }).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn variance_of_mean(values: &[f64]) -> f64 {
    let mean = mean(values);
    let count = values.len() as f64;
    values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / (count - 1.0) / count
}

impl Estimate {
    /// Armies come in whole men, so the interval is never narrower than a staircase's last step.
    fn from_logarithm(mean: f64, margin: f64) -> Self {
        let margin = margin.max(LEAST_STEP / 2.0);
        let rounded = |logarithm| format!("{:.2e}", libm::exp(logarithm)).parse().unwrap_or(0.0);
        Self { price: rounded(mean), interval: [rounded(mean - margin), rounded(mean + margin)] }
    }
}

impl Pricing {
    /// `battles` is about how many to play against each opponent.
    pub fn new(
        library: &Library,
        options: &LoadOptions,
        unit: &str,
        battles: u64,
        first_seed: u64,
    ) -> Result<Self, Vec<Fault>> {
        let rules = library.load(options).into_rules()?;
        let unit = rules.names.resolve(Kind::Unit, unit, None)?;
        let opponents = opponents(&rules, unit);
        if opponents.is_empty() {
            let fault = Fault::new(format!("there is nothing to measure `{unit}` against"));
            return Err(fault.hint("a price needs another unit that has a weapon and a `cost`").into());
        }
        Ok(Self {
            library: library.clone(),
            options: options.clone(),
            first_seed,
            unit,
            cost: rules.units[unit].cost,
            is_escorted: rules.units[unit].weapons.is_empty(),
            opponents,
            battles_per_staircase: battles / STAIRCASES,
        })
    }

    pub fn battles(&self) -> u64 {
        self.staircases() * self.battles_per_staircase
    }

    pub fn staircases(&self) -> u64 {
        self.opponents.len() as u64 * STAIRCASES
    }

    /// Gives none if it was stopped first.
    pub fn run(&self, jobs: usize, progress: &Progress) -> Result<Option<Price>, Vec<Fault>> {
        let climb = |number| {
            let rules = self.library.load(&self.options).into_rules()?;
            self.staircase(&rules, number, &progress.stop, || _ = progress.done.fetch_add(1, Relaxed))
        };
        let results: Vec<_> = pool(jobs)?.install(|| (0..self.staircases()).into_par_iter().map(climb).collect());
        let logarithms: Option<Vec<f64>> = results.into_iter().collect::<Result<_, _>>()?;
        Ok(logarithms.map(|logarithms| self.summarise(&logarithms)))
    }

    /// `logarithms` are what the staircases gave, in their order.
    pub fn summarise(&self, logarithms: &[f64]) -> Price {
        let mut matchups = Vec::new();
        let mut variance = 0.0;
        for (opponent, own) in self.opponents.iter().zip(logarithms.chunks(STAIRCASES as usize)) {
            variance += variance_of_mean(own);
            let estimate = Estimate::from_logarithm(mean(own), T_FOR_ONE_OPPONENT * variance_of_mean(own).sqrt());
            matchups.push(Matchup { against: opponent.id, estimate });
        }
        matchups.sort_by(|one, other| other.estimate.price.total_cmp(&one.estimate.price));

        let t = if matchups.len() < 5 { T_FOR_ONE_OPPONENT } else { T_FOR_ALL };
        let estimate = Estimate::from_logarithm(mean(logarithms), t * variance.sqrt() / matchups.len() as f64);
        let mut beats = Vec::new();
        let mut beaten_by = Vec::new();
        for matchup in &matchups {
            let [least, most] = matchup.estimate.interval;
            if least > estimate.price * CLEAR_MARGIN {
                beats.push(matchup.against);
            } else if most < estimate.price / CLEAR_MARGIN {
                beaten_by.insert(0, matchup.against);
            }
        }
        let Self { unit, cost, is_escorted: escorted, .. } = *self;
        Price { unit, cost, estimate, beats, beaten_by, escorted, battles: self.battles(), matchups }
    }

    /// Gives the logarithm of the price that one staircase finds. It starts from one man for one man, so the unit's own
    /// `cost` has no say.
    pub fn staircase(
        &self,
        rules: &Rc<Ruleset>,
        number: u64,
        stop: &AtomicBool,
        after_battle: impl Fn(),
    ) -> Result<Option<f64>, Vec<Fault>> {
        let opponent = self.opponents[(number / STAIRCASES) as usize];
        let first_seed = self.first_seed + number * self.battles_per_staircase;
        // This is the logarithm of how many opponents there are for each of the unit.
        let mut ratio = 0.0;
        let mut step = FIRST_STEP;
        let mut last_result = 0;
        let mut later_ratios = Vec::new();
        for index in 0..self.battles_per_staircase {
            let (own, theirs) = self.counts_for(ratio);
            let Some(result) = self.play(rules, opponent, own, theirs, first_seed + index, stop)? else {
                return Ok(None);
            };
            after_battle();
            if result != 0 {
                if result == -last_result {
                    step = (step / 2.0).max(LEAST_STEP);
                }
                last_result = result;
            }
            if index >= self.battles_per_staircase / 2 {
                later_ratios.push(libm::log(f64::from(theirs) / f64::from(own)) + f64::from(result) * step / 2.0);
            }
            ratio = (ratio + f64::from(result) * step).clamp(-libm::log(MOST_RATIO), libm::log(MOST_RATIO));
        }
        Ok(Some(mean(&later_ratios) + libm::log(opponent.cost)))
    }

    /// How many of the unit and of the opponent come nearest to a ratio. The smaller army is rounded first.
    fn counts_for(&self, logarithm: f64) -> (u32, u32) {
        let size = if self.is_escorted { FOLLOWERS } else { ARMY_SIZE };
        let ratio = libm::exp(logarithm.abs());
        let fewer = (size / ratio.sqrt()).round().max(1.0);
        let more = (fewer * ratio).round();
        if logarithm > 0.0 { (fewer as u32, more as u32) } else { (more as u32, fewer as u32) }
    }

    /// Gives 1 if the unit's side wins, -1 if it loses, and 0 for a draw.
    fn play(
        &self,
        rules: &Rc<Ruleset>,
        opponent: Opponent,
        own: u32,
        theirs: u32,
        seed: u64,
        stop: &AtomicBool,
    ) -> Result<Option<i32>, Vec<Fault>> {
        let escort = if self.is_escorted { ESCORT } else { 0 };
        let enemy = Army::of_one_type(rules, "opponent", opponent.id, escort + theirs)?;
        let army = if self.is_escorted {
            let mut army = Army::of_one_type(rules, "priced", opponent.id, escort)?;
            army.add_followers(self.unit, own);
            army
        } else {
            Army::of_one_type(rules, "priced", self.unit, own)?
        };

        let variant = Variant::new("price", &self.library, &self.options, face_to_face(&army, &enemy));
        let played = variant.play(rules, seed, stop)?;
        Ok(played.map(|(_, row)| row.result()))
    }
}
