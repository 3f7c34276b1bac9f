//! The chance of winning from the position on show, found by playing it out again and again in the background.

use super::session::Session;
use crate::grid::Tile;
use crate::lab::solve::{Point, crossing};
use crate::lab::{Variant, interval, play_out};
use crate::rules::content::Kind;
use crate::rules::edit::reload;
use crate::rules::state::{Life, Outcome, SideId, State};
use crate::rules::{Battle, Failure, Fault, catch_panic};
use crate::script::authoring::Number;
use crate::script::{Library, LoadOptions, capture_printed};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// For a figure, and for each point of a curve.
const BATTLES: u64 = 1000;
const BATTLES_A_POINT: u64 = 200;
const POINTS: usize = 9;
/// A drag changes the rules in every frame, and a count that began so often would never show a figure.
const SHORTEST_LIFE: Duration = Duration::from_millis(250);

#[derive(Clone, Default)]
pub struct Tally {
    pub battles: u64,
    pub draws: u64,
    wins: BTreeMap<SideId, u64>,
}

impl Tally {
    pub fn wins(&self, side: SideId) -> u64 {
        self.wins.get(&side).copied().unwrap_or(0)
    }

    pub fn share(&self, side: SideId) -> f64 {
        self.wins(side) as f64 / self.battles.max(1) as f64
    }

    pub fn interval(&self, side: SideId) -> [f64; 2] {
        interval(self.wins(side), self.battles)
    }
}

#[derive(Clone, Default)]
pub struct Findings {
    /// One for each variant.
    pub tallies: Vec<Tally>,
    pub deaths: BTreeMap<Tile, u32>,
    pub problem: Option<String>,
}

struct Work {
    /// The rules that the position was played under, which others must adapt it from.
    in_force: Variant,
    variants: Vec<Variant>,
    battles: u64,
    next: AtomicU64,
    stop: AtomicBool,
    findings: Mutex<Findings>,
}

impl Work {
    fn findings(&self) -> std::sync::MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    fn play(&self) -> Result<(), Vec<Fault>> {
        let in_force = self.in_force.rules()?;
        let prepare = |variant: &Variant| {
            let has_same_files = variant.library.fingerprint() == self.in_force.library.fingerprint();
            let is_in_force = has_same_files && variant.options == self.in_force.options;
            let rules = if is_in_force { Rc::clone(&in_force) } else { variant.rules()? };
            let mut battle = Battle::resume(
                Rc::clone(&rules),
                State::clone(variant.position.as_ref().expect("odds are of a position")),
            );
            let losses = reload::adapt(&mut battle, &in_force).map_err(Failure::into_fault)?;
            // The odds of troops who have lost their formation would be no baseline.
            if let Some(loss) = losses.first().filter(|_| !has_same_files) {
                return Err(Fault::new(loss.as_report()).into());
            }
            Ok::<_, Vec<Fault>>((Variant { position: Some(battle.state().clone().into()), ..variant.clone() }, rules))
        };
        let mut prepared = BTreeMap::new();
        let count = self.variants.len() as u64;
        while let number = self.next.fetch_add(1, Relaxed)
            && number < self.battles * count
            && !self.stop.load(Relaxed)
        {
            let index = (number % count) as usize;
            let (variant, rules) = match prepared.entry(index).or_insert_with(|| prepare(&self.variants[index])) {
                Ok(ready) => ready,
                // A curve may reach values that the mods cannot have.
                Err(_) if count > 1 => continue,
                Err(faults) => return Err(faults.clone()),
            };
            // Not the battle's own seed, whose dice are the very ones that are to come.
            let mut battle = variant.begin(rules, (1 << 62) + number / count)?;
            let living: Vec<_> = battle.units().collect();
            if play_out(&mut battle, &self.stop)? {
                let findings = &mut *self.findings();
                let fallen = living.into_iter().filter(|&unit| battle[unit].life == Life::Dead);
                fallen.for_each(|unit| *findings.deaths.entry(battle[unit].at).or_default() += 1);
                let tally = &mut findings.tallies[index];
                tally.battles += 1;
                tally.draws += u64::from(battle.outcome() == Some(Outcome::Draw));
                let has_won = |&side: &SideId| matches!(battle.outcome(), Some(Outcome::Won(winner)) if battle.allies_of(winner) == battle.allies_of(side));
                battle.sides().filter(has_won).for_each(|side| *tally.wins.entry(side).or_default() += 1);
            }
        }
        Ok(())
    }
}

/// The position's digest, and the files and options of each variant.
type Question = (String, Vec<(u64, LoadOptions)>);

struct Count {
    question: Question,
    work: Arc<Work>,
    threads: Vec<JoinHandle<()>>,
    began: Instant,
}

impl Drop for Count {
    fn drop(&mut self) {
        self.work.stop.store(true, Relaxed);
    }
}

impl Count {
    fn start(question: Question, in_force: Variant, variants: Vec<Variant>, battles: u64, threads: usize) -> Self {
        let findings = Findings { tallies: vec![Tally::default(); variants.len()], ..Findings::default() }.into();
        let work = Arc::new(Work { in_force, variants, battles, next: 0.into(), stop: false.into(), findings });
        let spawn = |_| {
            let work = Arc::clone(&work);
            let run = move || {
                // The window comes first. Where that cannot be had, it only runs less smoothly.
                let _ = thread_priority::set_current_thread_priority(thread_priority::ThreadPriority::Min);
                capture_printed();
                if let Err(faults) =
                    catch_panic("the odds were counted", || work.play()).unwrap_or_else(|fault| Err(fault.into()))
                {
                    work.stop.store(true, Relaxed);
                    work.findings().problem = faults.first().map(ToString::to_string);
                }
            };
            std::thread::Builder::new().stack_size(16 << 20).spawn(run).ok()
        };
        Self { question, threads: (0..threads).filter_map(spawn).collect(), work, began: Instant::now() }
    }
}

/// How the odds go with one number.
pub struct Curve {
    pub number: Number,
    pub points: Vec<(f64, Tally)>,
}

impl Curve {
    /// Until then, any crossing would be chance.
    pub fn is_known(&self) -> bool {
        !self.points.is_empty() && self.points.iter().all(|(_, tally)| tally.battles >= 12)
    }

    pub fn even_at(&self, side: SideId) -> Option<f64> {
        let point = |(value, tally): &(f64, Tally)| Point {
            value: *value,
            wins: tally.wins(side),
            losses: tally.battles - tally.draws - tally.wins(side),
        };
        let (first, last) = self.points.first().zip(self.points.last()).filter(|_| self.is_known())?;
        let even =
            crossing(&self.points.iter().map(point).collect::<Vec<_>>(), last.1.share(side) > first.1.share(side))?;
        Some(if self.points.iter().all(|(value, _)| value.fract() == 0.0) { even.round() } else { even })
    }
}

#[derive(Clone)]
struct Position {
    revisions: (u64, u64),
    state: Arc<State>,
    digest: String,
    /// The fingerprint of those in force.
    files: u64,
}

#[derive(Default)]
pub struct Odds {
    position: Option<Position>,
    pinned: Option<(u64, Library, LoadOptions)>,
    /// The number whose curve is wanted, and the values to try.
    plotted: Option<(Number, Vec<f64>)>,
    /// Now, under the pinned rules, and along the curve.
    counts: [Option<Count>; 3],
    is_outdated: bool,
    pub shows_deaths: bool,
}

impl Odds {
    pub fn is_counting(&self) -> bool {
        self.is_outdated
            || self.counts.iter().flatten().flat_map(|count| &count.threads).any(|thread| !thread.is_finished())
    }

    pub fn rest(&mut self) {
        (self.counts, self.is_outdated) = Default::default();
    }

    pub fn pin(&mut self, session: Option<&Session>) {
        self.pinned = session.map(|session| {
            (session.library_in_force.fingerprint(), session.library_in_force.clone(), session.options_in_force.clone())
        });
    }

    pub fn plot(&mut self, number: &Number, [low, high]: [f64; 2], step: f64) {
        let value = |point: usize| low + ((high - low) * point as f64 / (POINTS - 1) as f64 / step).round() * step;
        let mut values: Vec<f64> = (0..POINTS).map(value).collect();
        values.dedup();
        self.plotted = Some((number.clone(), values));
    }

    /// A Write changes the value of the number whose curve is shown.
    pub fn follow(&mut self, number: &Number) {
        if let Some((plotted, _)) = self.plotted.as_mut().filter(|(plotted, _)| plotted.path() == number.path()) {
            plotted.value = number.value;
        }
    }

    pub fn forget_curve(&mut self) {
        self.plotted = None;
    }

    pub fn now(&self) -> Option<Findings> {
        Some(self.counts[0].as_ref()?.work.findings().clone())
    }

    pub fn baseline(&self) -> Option<Tally> {
        Some(self.counts[1].as_ref()?.work.findings().tallies[0].clone())
    }

    pub fn baseline_problem(&self) -> Option<String> {
        self.counts[1].as_ref()?.work.findings().problem.clone()
    }

    pub fn curve(&self) -> Option<Curve> {
        let ((number, values), count) = self
            .plotted
            .clone()
            .zip(self.counts[2].as_ref().filter(|count| count.work.variants[0].label == self.plotted_path()))?;
        let points = values
            .into_iter()
            .zip(count.work.findings().tallies.clone())
            .filter(|(_, tally)| tally.battles > 0)
            .collect();
        Some(Curve { number, points })
    }

    fn plotted_path(&self) -> String {
        self.plotted.as_ref().map(|(number, _)| number.path()).unwrap_or_default()
    }

    /// `moment` tells one position from the next.
    pub fn keep_up(&mut self, session: &Session, moment: u64) {
        let battle = session.view();
        let revisions = (session.rules_revision, moment);
        let library = &session.library_in_force;
        self.position.take_if(|position| position.revisions != revisions);
        let take = || Position {
            revisions,
            state: battle.state().clone().into(),
            digest: battle.digest(),
            files: library.fingerprint(),
        };
        let Position { state, digest, files, .. } = self.position.get_or_insert_with(take).clone();
        let with_value = |number: &Number, value: f64| {
            let mut options = session.options_in_force.clone();
            options.tweaks.retain(|tweak| tweak.path != number.path());
            options.tweaks.push(number.tweak(value));
            (files, library, options)
        };
        let wanted: [Vec<(u64, &Library, LoadOptions)>; 3] = [
            vec![(files, library, session.options_in_force.clone())],
            self.pinned.iter().map(|(files, library, options)| (*files, library, options.clone())).collect(),
            self.plotted
                .iter()
                .flat_map(|(number, values)| values.iter().map(|&value| with_value(number, value)))
                .collect(),
        ];
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let path = self.plotted_path();
        let shares = [(BATTLES, cores), (BATTLES, cores.div_ceil(2)), (BATTLES_A_POINT, cores)];
        self.is_outdated = false;
        for ((count, wanted), (battles, threads)) in self.counts.iter_mut().zip(wanted).zip(shares) {
            let question =
                (digest.clone(), wanted.iter().map(|(files, _, options)| (*files, options.clone())).collect());
            count.take_if(|count| count.question != question && count.began.elapsed() > SHORTEST_LIFE);
            self.is_outdated |= count.as_ref().is_some_and(|count| count.question != question);
            if count.is_none() && !wanted.is_empty() {
                let mut state = Arc::clone(&state);
                if let Some((number, _)) =
                    self.plotted.as_ref().filter(|(number, _)| number.kind == Kind::Setting && wanted.len() > 1)
                {
                    Arc::make_mut(&mut state).chosen.remove(&number.id);
                }
                let variant = |library, options: &LoadOptions| Variant {
                    position: Some(Arc::clone(&state)),
                    ..Variant::new(&path, library, options, Default::default())
                };
                let variants = wanted.iter().map(|(_, library, options)| variant(library, options)).collect();
                *count = Some(Count::start(
                    question,
                    variant(library, &session.options_in_force),
                    variants,
                    battles,
                    threads,
                ));
            }
        }
    }
}
