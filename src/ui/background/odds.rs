//! The live odds: which counts are wanted for the position on show, and starting them again when it changes.

use crate::lab::Variant;
use crate::lab::solve::{Point, crossing};
use crate::rules::content::Kind;
use crate::rules::state::{SideId, State};
use crate::script::authoring::Number;
use crate::script::{Library, LoadOptions};
use crate::ui::background::odds_count::{Count, Findings, Tally, Task};
use crate::ui::documents::mods::LoadedRules;
use crate::ui::documents::workspace::Workspace;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

const BATTLES: u64 = 1000;
const POINTS_OF_A_CURVE: usize = 9;
const BATTLES_A_POINT: u64 = 200;
/// With fewer battles than this at any point, a curve's crossing would be chance.
const FEWEST_BATTLES_A_POINT: u64 = 12;
/// A drag changes the rules in every frame, and a count that began so often would never show a figure.
const SHORTEST_LIFE: Duration = Duration::from_millis(250);

/// Files and options to load rules from.
#[derive(Clone)]
struct RuleSource {
    library: Library,
    fingerprint: u64,
    options: LoadOptions,
}

impl RuleSource {
    fn of(rules: &LoadedRules) -> Self {
        Self {
            library: rules.library.clone(),
            fingerprint: rules.library.fingerprint(),
            options: rules.options.clone(),
        }
    }

    fn with_value(&self, number: &Number, value: f64) -> Self {
        let tweak = number.tweak(value);
        let mut source = self.clone();
        source.options.tweaks.retain(|other| other.path != tweak.path);
        source.options.tweaks.push(tweak);
        source
    }

    fn variant(&self) -> Variant {
        Variant::new("", &self.library, &self.options, Default::default())
    }
}

impl PartialEq for RuleSource {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint && self.options == other.options
    }
}

#[derive(Clone)]
struct Position {
    /// The workspace's revision, and the moment of the battle.
    made_for: (u64, u64),
    state: Arc<State>,
    digest: String,
    in_force: RuleSource,
}

/// A count, with the digest of the position and the rules that it was started for.
struct RunningCount {
    digest: String,
    sources: Vec<RuleSource>,
    count: Count,
    began: Instant,
}

#[derive(Default)]
struct Counter {
    running: Option<RunningCount>,
    /// The running count is of something else than is wanted, but is too young to be replaced.
    is_outdated: bool,
}

impl Counter {
    fn update(&mut self, position: &Position, sources: Vec<RuleSource>, battles_each: u64) {
        if let Some(running) = &mut self.running {
            running.count.update();
            let is_wanted = running.digest == position.digest && running.sources == sources;
            if is_wanted || running.began.elapsed() <= SHORTEST_LIFE {
                self.is_outdated = !is_wanted;
                return;
            }
        }
        *self = Self::default();
        if sources.is_empty() {
            return;
        }

        let count = Count::start(Task {
            position: Arc::clone(&position.state),
            in_force: position.in_force.variant(),
            variants: sources.iter().map(RuleSource::variant).collect(),
            battles_each,
        });
        self.running = Some(RunningCount { digest: position.digest.clone(), sources, count, began: Instant::now() });
    }

    fn is_counting(&self) -> bool {
        self.is_outdated || self.running.as_ref().is_some_and(|running| !running.count.is_finished())
    }

    fn findings(&self) -> Option<Findings> {
        Some(self.running.as_ref()?.count.findings.clone())
    }
}

pub struct CurvePoint {
    pub value: f64,
    pub tally: Tally,
}

/// How the odds go with one number.
pub struct Curve {
    pub number: Number,
    pub points: Vec<CurvePoint>,
}

impl Curve {
    pub fn is_known(&self) -> bool {
        !self.points.is_empty() && self.points.iter().all(|point| point.tally.battles >= FEWEST_BATTLES_A_POINT)
    }

    /// The value at which the side wins as often as it loses.
    pub fn even_at(&self, side: SideId) -> Option<f64> {
        if !self.is_known() {
            return None;
        }
        let mut scores = Vec::new();
        for CurvePoint { value, tally } in &self.points {
            let wins = tally.wins(side);
            scores.push(Point { value: *value, wins, losses: tally.battles - tally.draws - wins });
        }
        let rises = self.points.last()?.tally.share(side) > self.points.first()?.tally.share(side);
        let even = crossing(&scores, rises)?;
        let is_whole = self.points.iter().all(|point| point.value.fract() == 0.0);
        Some(if is_whole { even.round() } else { even })
    }
}

/// The number whose curve is wanted, the values to try, and their count.
struct Plot {
    number: Number,
    values: Vec<f64>,
    counter: Counter,
}

#[derive(Default)]
pub struct Odds {
    position: Option<Position>,
    now: Counter,
    pinned_rules: Option<RuleSource>,
    pinned: Counter,
    plot: Option<Plot>,
    pub shows_deaths: bool,
    /// Design always shows the odds. With this, Play does too.
    pub is_shown_in_play: bool,
}

impl Odds {
    pub fn is_counting(&self) -> bool {
        let is_plotting = self.plot.as_ref().is_some_and(|plot| plot.counter.is_counting());
        self.now.is_counting() || self.pinned.is_counting() || is_plotting
    }

    pub fn stop(&mut self) {
        self.now = Counter::default();
        self.pinned = Counter::default();
        if let Some(plot) = &mut self.plot {
            plot.counter = Counter::default();
        }
    }

    /// Keeps these rules as a baseline.
    pub fn pin(&mut self, rules: &LoadedRules) {
        self.pinned_rules = Some(RuleSource::of(rules));
    }

    pub fn unpin(&mut self) {
        self.pinned_rules = None;
    }

    /// Asks for the curve of a number, at values that are spread over a range and rounded to a step.
    pub fn plot(&mut self, number: Number, range: RangeInclusive<f64>, step: f64) {
        let (low, high) = range.into_inner();
        let mut values = Vec::new();
        for point in 0..POINTS_OF_A_CURVE {
            let above_low = (high - low) * point as f64 / (POINTS_OF_A_CURVE - 1) as f64;
            values.push(low + (above_low / step).round() * step);
        }
        values.dedup();

        let is_plotted = |plot: &Plot| plot.number.path() == number.path() && plot.values == values;
        if !self.plot.as_ref().is_some_and(is_plotted) {
            self.plot = Some(Plot { number, values, counter: Counter::default() });
        }
    }

    pub fn forget_curve(&mut self) {
        self.plot = None;
    }

    /// The odds under the rules in force.
    pub fn now(&self) -> Option<Findings> {
        self.now.findings()
    }

    /// The odds under the pinned rules.
    pub fn baseline(&self) -> Option<Findings> {
        self.pinned.findings()
    }

    pub fn curve(&self) -> Option<Curve> {
        let plot = self.plot.as_ref()?;
        let mut points = Vec::new();
        for (&value, tally) in plot.values.iter().zip(plot.counter.findings()?.tallies) {
            if tally.battles > 0 {
                points.push(CurvePoint { value, tally });
            }
        }
        Some(Curve { number: plot.number.clone(), points })
    }

    /// Starts each count that is wanted and not yet running. `moment` tells one position from the next.
    pub fn update(&mut self, workspace: &Workspace, moment: u64) {
        let made_for = (workspace.revision(), moment);
        self.position.take_if(|position| position.made_for != made_for);
        let position = self.position.get_or_insert_with(|| {
            let battle = workspace.games.visible_battle();
            let in_force = RuleSource::of(&workspace.mods.in_force);
            Position { made_for, state: battle.state().clone().into(), digest: battle.digest(), in_force }
        });

        self.now.update(position, vec![position.in_force.clone()], BATTLES);
        self.pinned.update(position, self.pinned_rules.as_slice().to_vec(), BATTLES);
        if let Some(Plot { number, values, counter }) = &mut self.plot {
            let sources = values.iter().map(|&value| position.in_force.with_value(number, value)).collect();
            let mut position = position.clone();
            // A value that the battle has chosen for a setting would hide each of those that are tried.
            if number.kind == Kind::Setting && position.state.chosen.contains_key(&number.id) {
                Arc::make_mut(&mut position.state).chosen.remove(&number.id);
            }
            counter.update(&position, sources, BATTLES_A_POINT);
        }
    }
}
